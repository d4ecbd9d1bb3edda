package eks

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strconv"
)

const upgradeReadiness = "UPGRADE_READINESS"

// Insight is a finding about a cluster's readiness to upgrade.
type Insight struct {
	Name string
	// Status is PASSING, WARNING, ERROR or UNKNOWN. An ERROR blocks an upgrade that is not forced.
	Status                 string
	Reason, Recommendation string
	// KubernetesVersion defaults to the cluster's next minor.
	KubernetesVersion string
}

func (c *cluster) insightSummary(index int) reply {
	insight := c.insights[index]
	return reply{
		"id": fmt.Sprintf("insight-%d", index), "name": insight.Name, "category": upgradeReadiness, "description": insight.Name,
		"kubernetesVersion": c.insightVersion(insight), "lastRefreshTime": now(), "lastTransitionTime": c.CreatedAt,
		"insightStatus": reply{"status": insight.Status, "reason": insight.Reason},
	}
}

func (c *cluster) insightVersion(insight Insight) string {
	return cmp.Or(insight.KubernetesVersion, fmt.Sprintf("1.%d", minorNumber(c.Version)+1))
}

func (s *Service) listInsights(c *cluster, r *request) (reply, error) {
	in := struct {
		Filter     struct{ Categories, KubernetesVersions, Statuses []string }
		MaxResults int
		NextToken  string
	}{MaxResults: 100}
	if len(r.body) > 0 {
		if err := r.decode(&in); err != nil {
			return nil, err
		}
	}
	passes := func(wanted []string, value string) bool { return len(wanted) == 0 || slices.Contains(wanted, value) }
	var found []reply
	for index, insight := range c.insights {
		if passes(in.Filter.Categories, upgradeReadiness) && passes(in.Filter.Statuses, insight.Status) &&
			passes(in.Filter.KubernetesVersions, c.insightVersion(insight)) {
			found = append(found, c.insightSummary(index))
		}
	}
	return page(s, url.Values{"maxResults": {strconv.Itoa(in.MaxResults)}, "nextToken": {in.NextToken}}, "insights", found)
}

func (s *Service) describeInsight(c *cluster, r *request) (reply, error) {
	for index, insight := range c.insights {
		if full := c.insightSummary(index); full["id"] == r.path["id"] {
			full["recommendation"] = insight.Recommendation
			return reply{"insight": full}, nil
		}
	}
	return nil, notFound("No insight found for id: %s", r.path["id"])
}
