package upgrade

import (
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"github.com/stretchr/testify/assert"
)

func TestFreeAddressesCountInAllSubnetsTogether(t *testing.T) {
	subnet := func(id string, free int32) types.Subnet {
		return types.Subnet{SubnetId: &id, AvailableIpAddressCount: &free}
	}
	for _, test := range []struct {
		subnets []types.Subnet
		want    []string
	}{
		{[]types.Subnet{subnet("a", 2), subnet("b", 3)}, nil},
		{[]types.Subnet{subnet("a", 0), subnet("b", 4)},
			[]string{"subnet a has 0 free addresses, subnet b has 4 free addresses, and an upgrade needs up to 5 in all."}},
		{[]types.Subnet{subnet("a", 9)}, []string{"the control plane's subnet b no longer exists."}},
	} {
		p := &planner{Plan: &Plan{}}
		p.judgeAddresses([]string{"a", "b"}, test.subnets)
		var got []string
		for _, finding := range p.Findings {
			got = append(got, finding.Message)
		}
		assert.Equal(t, test.want, got)
	}
}
