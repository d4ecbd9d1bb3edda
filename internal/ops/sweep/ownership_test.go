package sweep

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func tagsOf(text string) map[string]string {
	tags := map[string]string{}
	for pair := range strings.FieldsSeq(text) {
		key, value, _ := strings.Cut(pair, "=")
		tags[key] = value
	}
	return tags
}

func TestProofOfOwnership(t *testing.T) {
	const owned, unlisted = "kubernetes.io/cluster/shop=owned ", Action("unlisted")
	for _, test := range []struct {
		tags, name, description string
		want                    Action
		reason                  string
	}{
		{"elbv2.k8s.aws/cluster=shop", "k8s-traffic", "", Delete, "load balancer controller"},
		{"eks:eks-cluster-name=shop", "k8s-web", "", Delete, "Auto Mode"},
		{"aws:eks:cluster-name=shop", "eks-cluster-sg-shop-1234", "", Delete, "EKS"},
		{owned, "eks-cluster-sg-shop-1234", "", Delete, "EKS"},
		{owned, "k8s-elb-a1b2", "", Delete, "Service"},
		{owned, "k8s-default-web", "[k8s] Managed SecurityGroup for LoadBalancer", Delete, "Service"},
		{owned, "shop-node", "made by hand", Keep, "nothing shows"},
		{owned, "eks-cluster-sg-shop-2-1234", "", Keep, "nothing shows"},
		{owned + "kubernetes.io/cluster/shop-2=shared", "k8s-elb-a1b2", "", Keep, "also tagged for cluster shop-2"},
		{owned + "elbv2.k8s.aws/cluster=shop-2", "k8s-elb-a1b2", "", Keep, "also tagged for cluster shop-2"},
		{"elbv2.k8s.aws/cluster=shop kubernetes.io/cluster/shop=shared", "", "", Keep, "shared"},
		{"elbv2.k8s.aws/cluster=shop keelson/stack=shop/prod", "", "", Keep, "managed by stack shop/prod"},
		{"elbv2.k8s.aws/cluster=shop aws:cloudformation:stack-name=edge", "", "", Keep, "CloudFormation"},
		{"elbv2.k8s.aws/cluster=shop-2", "k8s-traffic-shop", "", unlisted, ""},
		{"elbv2.k8s.aws/cluster=Shop", "", "", unlisted, ""},
		{"kubernetes.io/cluster/shop-2=owned", "k8s-elb-a1b2", "", unlisted, ""},
		{"kubernetes.io/cluster/shop=shared", "k8s-elb-a1b2", "", unlisted, ""},
		{"keelson/cluster=shop", "", "", unlisted, ""},
		{"", "eks-cluster-sg-shop-1234", "", unlisted, ""},
	} {
		t.Run(test.tags+" "+test.name, func(t *testing.T) {
			gone, live, tags := owner{cluster: "shop"}, owner{cluster: "shop", live: true}, tagsOf(test.tags)
			assert.Equal(t, test.want != unlisted, gone.claims(tags))
			if test.want == unlisted {
				return
			}
			maker := gone.securityGroupMaker(tags, test.name, test.description)
			item := gone.judge(&Item{}, tags, maker)
			assert.Equal(t, test.want, item.Action)
			assert.Contains(t, item.Reason, test.reason)
			assert.Equal(t, Keep, live.judge(&Item{}, tags, maker).Action)
		})
	}
}
