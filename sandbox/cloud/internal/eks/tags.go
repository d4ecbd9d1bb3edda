package eks

import (
	"maps"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/keelson/keelson/sandbox/cloud/internal/moto"
)

const (
	maxTags     = 50
	maxTagKey   = 128
	maxTagValue = 256
)

var tagText = regexp.MustCompile(`^[\p{L}\p{Z}\p{N}_.:/=+\-@]*$`)

// tagged is embedded in everything that has tags.
type tagged struct {
	Tags map[string]string `json:"tags"`
}

// checkTags also makes sure that there is a map to add to.
func (t *tagged) checkTags() error {
	if t.Tags == nil {
		t.Tags = map[string]string{}
	}
	if len(t.Tags) > maxTags {
		return invalid("A resource may have at most %d tags.", maxTags)
	}
	for key, value := range t.Tags {
		if strings.HasPrefix(strings.ToLower(key), "aws:") {
			return invalid("Tag keys cannot start with the reserved prefix aws: (%s)", key)
		}
		if key == "" || utf8.RuneCountInString(key) > maxTagKey || utf8.RuneCountInString(value) > maxTagValue || !tagText.MatchString(key+value) {
			return invalid("The tag %q=%q is not valid.", key, value)
		}
	}
	return nil
}

// resources lists everything, sharing each one's tags.
func (s *Service) resources() []moto.Resource {
	var all []moto.Resource
	add := func(kind, arn, status string, t tagged) {
		all = append(all, moto.Resource{Type: "eks:" + kind, ID: arn, State: status, Tags: t.Tags})
	}
	for _, c := range s.clusters {
		add("cluster", c.ARN, c.Status, c.tagged)
		for _, g := range c.groups {
			add("nodegroup", g.ARN, g.Status, g.tagged)
		}
		for _, p := range c.profiles {
			add("fargateprofile", p.ARN, p.Status, p.tagged)
		}
		for _, e := range c.entries {
			add("access-entry", e.ARN, "", e.tagged)
		}
		for _, a := range c.addons {
			add("addon", a.ARN, "", a.tagged)
		}
		for _, p := range c.podIdentities {
			add("podidentityassociation", p.ARN, "", p.tagged)
		}
		if c.provider != nil {
			add("identityproviderconfig", c.provider.ARN, c.provider.Status, c.provider.tagged)
		}
	}
	return all
}

func onTags(handle func(map[string]string, *request) (reply, error)) handler {
	return func(s *Service, r *request) (reply, error) {
		for _, resource := range s.resources() {
			if resource.ID == r.path["resourceArn"] {
				return handle(resource.Tags, r)
			}
		}
		return nil, notFound("Resource %s was not found.", r.path["resourceArn"])
	}
}

func listTags(tags map[string]string, _ *request) (reply, error) { return reply{"tags": tags}, nil }

func addTags(tags map[string]string, r *request) (reply, error) {
	merged := tagged{maps.Clone(tags)}
	if err := first(r.decode(&merged), merged.checkTags()); err != nil {
		return nil, err
	}
	maps.Copy(tags, merged.Tags)
	return reply{}, nil
}

func removeTags(tags map[string]string, r *request) (reply, error) {
	for _, key := range r.query["tagKeys"] {
		delete(tags, key)
	}
	return reply{}, nil
}
