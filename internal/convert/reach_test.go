package convert

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keelson/keelson/config"
)

func complete(t *testing.T, input string) config.Stack {
	t.Helper()
	result := convert(t, named+input)
	require.True(t, result.Complete, result.Report())
	return stackOf(result)
}

func TestANewVPCsOptions(t *testing.T) {
	s := complete(t, `vpc: {autoAllocateIPv6: true, hostnameType: resource-name}
localZones: [eu-west-1-dub-1a]
nodeGroups: [{name: near, localZones: [eu-west-1-dub-1a]}, {name: far}]`)
	assert.Equal(t, config.Network{DualStack: new(true), HostnameType: config.HostnameResource, LocalZones: []string{"eu-west-1-dub-1a"}}, s.Network)
	assert.Equal(t, s.Network.LocalZones, s.NodeGroups["near"].Zones)
	assert.Empty(t, s.NodeGroups["far"].Zones)
}

func TestSubnetsByRange(t *testing.T) {
	s := complete(t, `vpc:
  id: vpc-0123abcd
  hostnameType: ip-name
  subnets:
    private: {one: {cidr: 10.0.8.0/24, az: eu-west-1a}, two: {id: subnet-0123abcd, cidr: 10.0.9.0/24}}
    public: {open: {cidr: 10.0.0.0/24}}
nodeGroups: [{name: a, subnets: [one, two]}, {name: b, subnets: [open]}]`)
	assert.Equal(t, []string{"10.0.8.0/24", "subnet-0123abcd"}, s.Network.Existing.SubnetIDs)
	assert.Equal(t, s.Network.Existing.SubnetIDs, s.NodeGroups["a"].SubnetIDs)
	assert.Equal(t, []string{"10.0.0.0/24"}, s.NodeGroups["b"].SubnetIDs)
	assert.Equal(t, config.Public, s.NodeGroups["b"].Placement)
}

const uploader = "\niam: {serviceAccounts: [{metadata: {name: uploader}}]}"

func TestWindowsGroups(t *testing.T) {
	s := complete(t, `iamIdentityMappings: [{arn: "arn:aws:iam::210987654321:role/old", groups: [system:nodes, eks:kube-proxy-windows]}]
nodeGroups:
  - name: win
    amiFamily: WindowsServer2025FullContainer
    volumeName: /dev/sda1
    preBootstrapCommands: [cd C:/, Get-Content $EKSBootstrapScriptFile]`+uploader)
	assert.Equal(t, config.Windows2025Full, s.NodeGroups["win"].OS)
	assert.Equal(t, `$EKSBootstrapScriptFile = "$env:ProgramFiles\Amazon\EKS\Start-EKSBootstrap.ps1"`+"\ncd C:/\nGet-Content $EKSBootstrapScriptFile\n",
		s.NodeGroups["win"].PreBootstrap)
	assert.Contains(t, s.NodeGroups, "system", "the system pods need Linux")
	assert.Equal(t, config.IRSA, s.Identities["uploader"].Via, "pod identity does not reach Windows")
	assert.Equal(t, config.EntryEC2Windows, s.Access.Entries["old"].Type)
}

func TestTheControllersPolicyIsOursToAttachOnlyToOurRole(t *testing.T) {
	const group = "nodeGroups: [{name: a, amiFamily: WindowsServer2022CoreContainer}]\n"
	for role, want := range map[string]Outcome{"": Carried, "arn:aws:iam::210987654321:role/eks": Changed} {
		result := convert(t, named+group+"iam: {vpcResourceControllerPolicy: true, serviceRoleARN: '"+role+"'}")
		assert.Equal(t, want, keyAt(t, result, "iam.vpcResourceControllerPolicy").Outcome)
	}
}

func TestOnlyTheStockWindowsCallIsNoLoss(t *testing.T) {
	const call = `& $EKSBootstrapScriptFile -EKSClusterName "$EKSClusterName" `
	for command, want := range map[string]Outcome{
		call + "-KubeletExtraArgs $KubeletExtraArgs -ContainerRuntime containerd 3>&1\n": Changed,
		call + `-KubeletExtraArgs "$KubeletExtraArgs --v=4"`:                             Unsupported,
		call + `-DNSClusterIP "$ServiceCIDR"`:                                            Unsupported,
		call + "-ContainerRuntime docker":                                                Unsupported,
		call + "\nRestart-Computer":                                                      Unsupported,
		"Stop-Service x; " + call:                                                        Unsupported,
	} {
		result := convert(t, fmt.Sprintf("%snodeGroups: [{name: a, amiFamily: WindowsServer2022CoreContainer, overrideBootstrapCommand: %q}]", named, command))
		assert.Equal(t, want, keyAt(t, result, "nodeGroups[0].overrideBootstrapCommand").Outcome, command)
	}
}

func TestHybridNodes(t *testing.T) {
	s := complete(t, `remoteNetworkConfig:
  vpcGatewayID: tgw-0123abcd
  remoteNodeNetworks: [{cidrs: [10.80.0.0/24]}]
  remotePodNetworks: [{cidrs: [10.85.0.0/16]}]`+uploader)
	assert.Equal(t, config.HybridNodes{NodeCIDRs: []string{"10.80.0.0/24"}, PodCIDRs: []string{"10.85.0.0/16"}, GatewayID: "tgw-0123abcd"}, s.HybridNodes)
	assert.Empty(t, s.Network.CIDR)
	assert.Equal(t, config.IRSA, s.Identities["uploader"].Via)

	for _, taken := range []string{"10.0.4.0/24", "172.20.0.0/24"} {
		s = complete(t, "remoteNetworkConfig: {remoteNodeNetworks: [{cidrs: ["+taken+"]}], iam: {provider: ira, roleARN: 'arn:aws:iam::210987654321:role/edge'}}")
		assert.Equal(t, eksctlCIDR, s.Network.CIDR, taken)
		assert.Equal(t, config.EntryHybridLinux, s.Access.Entries["edge"].Type)
	}
}
