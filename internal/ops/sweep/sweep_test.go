package sweep

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/aws/smithy-go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keelson/keelson/internal/ops/awstest"
)

// pagedEC2 has a cluster that is gone and, in each EC2 list, one item a page. The sandbox's EC2 never pages these.
func pagedEC2(w http.ResponseWriter, r *http.Request) {
	tag := func(key string) string {
		return "<tagSet><item><key>" + key + "</key><value>shop</value></item></tagSet>"
	}
	list := func(element string, pages ...string) {
		if r.FormValue("NextToken") == "" && len(pages) > 1 {
			_, _ = fmt.Fprintf(w, "<R><%s><item>%s</item></%[1]s><nextToken>more</nextToken></R>", element, pages[0])
			return
		}
		_, _ = fmt.Fprintf(w, "<R><%s><item>%s</item></%[1]s></R>", element, pages[len(pages)-1])
	}
	detached := "<status>available</status>" + tag(tagCNI)
	switch action := r.FormValue("Action"); {
	case strings.HasPrefix(r.URL.Path, "/clusters/"):
		awstest.Refuse(w, http.StatusNotFound, "ResourceNotFoundException")
	case action == "DescribeNetworkInterfaces" && r.FormValue("Filter.1.Name") == "status":
		list("networkInterfaceSet", "<networkInterfaceId>eni-1</networkInterfaceId>"+detached, "<networkInterfaceId>eni-2</networkInterfaceId>"+detached)
	case action == "DescribeNetworkInterfaces":
		user := cmp.Or(map[string]string{"sg-2": "eni-of-a-database"}[r.FormValue("Filter.1.Value.1")], "eni-2")
		list("networkInterfaceSet", "<networkInterfaceId>eni-1</networkInterfaceId>", "<networkInterfaceId>"+user+"</networkInterfaceId>")
	case action == "DescribeSecurityGroups":
		list("securityGroupInfo", "<groupId>sg-1</groupId>"+tag(tagEKS), "<groupId>sg-2</groupId>"+tag(tagLoadBalancerController))
	case action == "DescribeVolumes":
		list("volumeSet", "<volumeId>vol-1</volumeId>"+tag(tagEBSDriver), "<volumeId>vol-2</volumeId>"+tag(tagLegacy))
	case action == "":
		_, _ = fmt.Fprint(w, "{}")
	default:
		_, _ = fmt.Fprintf(w, "<R><%sResult/></R>", action)
	}
}

func outcomes(report *Report) (lines []string) {
	for _, item := range report.Items {
		lines = append(lines, item.ID+" "+string(item.Action))
	}
	return lines
}

func TestFindReadsEveryPage(t *testing.T) {
	report, err := Find(t.Context(), awstest.Serve(t, pagedEC2), "shop")
	require.NoError(t, err)
	assert.Empty(t, report.Errors)
	assert.Equal(t, []string{"eni-1 delete", "eni-2 delete", "sg-1 delete", "sg-2 keep", "vol-1 keep", "vol-2 keep"}, outcomes(report))
}

func TestFindStopsUnlessItKnowsWhetherTheClusterExists(t *testing.T) {
	cfg := awstest.Serve(t, func(w http.ResponseWriter, _ *http.Request) {
		awstest.Refuse(w, http.StatusForbidden, "AccessDeniedException")
	})
	_, err := Find(t.Context(), cfg, "shop")
	assert.ErrorContains(t, err, "AccessDeniedException")
}

func TestDeleteWaitsForReleaseAndGoesOnAfterAFailure(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		item := func(kind Kind, id, code string, refusals int, holders ...*Item) *Item {
			return &Item{Kind: kind, ID: id, Action: Delete, holders: holders, remove: func(context.Context) error {
				if refusals--; refusals >= 0 {
					return &smithy.GenericAPIError{Code: code}
				}
				return nil
			}}
		}
		denied := item(LoadBalancer, "denied", "AccessDenied", 1)
		report := &Report{Items: []*Item{
			denied,
			item(TargetGroup, "held", "", 0, denied),
			item(NetworkInterface, "gone", "InvalidNetworkInterfaceID.NotFound", 1),
			item(SecurityGroup, "slow", "DependencyViolation", 4),
			item(SecurityGroup, "stuck", "DependencyViolation", 1000),
			item(LogGroup, "last", "", 0),
			{Kind: Volume, ID: "data", Action: Keep},
		}}
		start := time.Now()
		report.Delete(t.Context(), time.Minute, func(string) {})
		assert.Equal(t, []string{"denied failed", "held failed", "gone deleted", "slow deleted", "stuck failed", "last deleted", "data keep"},
			outcomes(report))
		assert.LessOrEqual(t, time.Since(start), time.Minute)
	})
}
