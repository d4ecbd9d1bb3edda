package karpenter_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gopkg.in/yaml.v3"

	"github.com/keelson/keelson/internal/plan/plantest"
)

func TestPoolObjects(t *testing.T) {
	const pool, class = "NodePool.p.spec.", "EC2NodeClass.p.spec."
	tests := []struct{ name, settings, path, want string }{
		{"default instances", "{}", pool + "template.spec.requirements", `[
			{key: kubernetes.io/os, operator: In, values: [linux]},
			{key: kubernetes.io/arch, operator: In, values: [amd64]},
			{key: karpenter.sh/capacity-type, operator: In, values: [on-demand]},
			{key: karpenter.k8s.aws/instance-category, operator: In, values: [c, m, r]},
			{key: karpenter.k8s.aws/instance-generation, operator: Gt, values: ["4"]}]`},
		{"families", "{instanceFamilies: [m7g, c7g]}", pool + "template.spec.requirements.3",
			"{key: karpenter.k8s.aws/instance-family, operator: In, values: [c7g, m7g]}"},
		{"limits", "{limits: {cpu: 200, memory: 1Ti}}", pool + "limits", `{cpu: "200", memory: 1Ti}`},
		{"labels", "{labels: {team: a}}", pool + "template.metadata.labels", "{team: a}"},
		{"taints", "{taints: [{key: gpu, effect: NO_SCHEDULE}]}", pool + "template.spec.taints", "[{key: gpu, effect: NoSchedule}]"},
		{"default consolidation", "{}", pool + "disruption", "{consolidationPolicy: WhenEmptyOrUnderutilized, consolidateAfter: 1m}"},
		{"no consolidation", "{consolidation: {policy: when-empty, after: never}}", pool + "disruption",
			"{consolidationPolicy: WhenEmpty, consolidateAfter: Never}"},
		{"metadata needs a token and stays on the node", "{}", class + "metadataOptions",
			"{httpEndpoint: enabled, httpProtocolIPv6: disabled, httpTokens: required, httpPutResponseHopLimit: 1}"},
		{"tags", "{tags: {team: a}}", class + "tags", "{team: a, keelson/cluster: shop, keelson/stack: keelson/test}"},
		{"disks are encrypted", "{disk: {sizeGiB: 80, iops: 4000, throughput: 250}}", class + "blockDeviceMappings", `[
			{deviceName: /dev/xvda, rootVolume: true, ebs: {volumeSize: 80Gi, volumeType: gp3, iops: 4000, throughput: 250,
			 encrypted: true, kmsKeyID: "KEY", deleteOnTermination: true}}]`},
		{"Bottlerocket's second disk is sized", "{os: bottlerocket, disk: {kmsKey: alias/data}}", class + "blockDeviceMappings", `[
			{deviceName: /dev/xvda, ebs: {volumeSize: 4Gi, volumeType: gp3, encrypted: true, kmsKeyID: alias/data, deleteOnTermination: true}},
			{deviceName: /dev/xvdb, rootVolume: true,
			 ebs: {volumeSize: 50Gi, volumeType: gp3, encrypted: true, kmsKeyID: alias/data, deleteOnTermination: true}}]`},
		{"a pinned release", "{image: {release: 1.36.2-20261201}}", class + "amiSelectorTerms", "[{alias: al2023@v20261201}]"},
		{"a pinned Bottlerocket release", "{os: bottlerocket, image: {release: 1.61.0-8ef015e0}}", class + "amiSelectorTerms",
			"[{alias: bottlerocket@v1.61.0}]"},
		{"a custom AMI", "{image: {id: ami-0123456789abcdef0}}", class + "amiFamily", "AL2023"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			p := plantest.Run(t, withNodes+"  keelson:karpenter: {pools: {p: "+test.settings+"}}")
			var want any
			require.NoError(t, yaml.Unmarshal([]byte(strings.ReplaceAll(test.want, "KEY", p.Outputs["keyArn"].(string))), &want))
			assert.JSONEq(t, asJSON(t, want), asJSON(t, plantest.One(t, p, releaseType, "pools").Input("values.objects."+test.path)))
		})
	}
}

func TestAnUnpinnedImageIsRecorded(t *testing.T) {
	p := plantest.Run(t, withNodes+onePool)
	release := p.Facts.PoolReleases["general"]
	require.NotEmpty(t, release)
	assert.Subset(t, plantest.One(t, p, "aws:ssm/parameter:Parameter", "pools/general").Inputs,
		map[string]any{"name": "/keelson/shop/karpenter/general/release", "insecureValue": "al2023 1.36 " + release})
}

func asJSON(t *testing.T, value any) string {
	text, err := json.Marshal(value)
	require.NoError(t, err)
	return string(text)
}
