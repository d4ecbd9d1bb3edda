package config

import (
	"regexp"
	"slices"
	"strings"

	"github.com/keelson/keelson/internal/catalog"
	"github.com/keelson/keelson/internal/instancetype"
	"github.com/keelson/keelson/internal/rules"
	"github.com/keelson/keelson/internal/versions"
)

func (c *checker) checkWindows(at path, group NodeGroup) {
	c.inapplicable(at, "Windows takes no KubeletConfiguration", "use `kubelet.flags` in a self-managed group.", "kubelet.config")
	if c.Cluster.IPFamily == IPv6 {
		c.fail(rules.Windows, at+".os", "Windows nodes cannot join an IPv6 cluster.", "use Linux, or an IPv4 cluster.")
	}
	if group.SSH != nil && strings.HasPrefix(strings.TrimSpace(group.SSH.PublicKey), "ssh-ed25519 ") {
		c.fail(rules.Windows, at+".ssh.publicKey", "EC2 launches no Windows instance with an ED25519 key.", "use an RSA key.")
	}
	c.checkWindowsAddresses(at)
	switch pinned := group.Image.Release != "" && group.Image.Release != LatestRelease; {
	case group.Kind == Managed:
		c.checkManagedWindows(at, group)
	case group.Kind == SelfManaged && pinned:
		c.fail(rules.Windows, at+".image.release", "AWS publishes the AMI's ID of the newest Windows release only.", "pin it with `image.id`, or use `latest`.")
	}
}

func (c *checker) checkManagedWindows(at path, group NodeGroup) {
	const selfManaged = "set `kind: self-managed`."
	c.inapplicable(at, "EKS starts the kubelet of a managed Windows node with settings of its own", "remove it, or "+selfManaged,
		"kubelet.maxPods", "kubelet.clusterDns", "kubelet.flags")
	if On(group.Repair) {
		c.inapplicable(at, "EKS does not repair Windows nodes", "remove it.", "repair")
	}
	switch {
	case group.Image.ID != "":
		c.fail(rules.Windows, at+".image.id", "EKS lets a managed group with a custom AMI in as Linux, which leaves Windows pods without DNS.", selfManaged)
	case versions.WindowsYear(string(group.OS)) == "2025":
		c.fail(rules.Windows, at+".os", "the AWS provider's version 6 refuses a managed group of Windows Server 2025.", selfManaged)
	}
}

// checkWindowsAddresses looks at the switch without which no Windows pod gets an address.
func (c *checker) checkWindowsAddresses(at path) {
	const valuesAt = "addons.vpc-cni.values.enableWindowsIpam"
	cni := c.Addons[catalog.VPCCNI]
	if !On(cni.Enabled) && c.enabledKnown("addons", catalog.VPCCNI) && c.known("cluster.existing") {
		c.warn(rules.Windows, at+".os", "Windows pods get addresses only if the VPC CNI is set up for them, and this stack does not run it.",
			"set enable-windows-ipam to \"true\" in the ConfigMap kube-system/amazon-vpc-cni, or turn on `addons.vpc-cni`.")
	} else if asText(cni.Values["enableWindowsIpam"]) == "false" {
		c.fail(rules.ConflictingKeys, valuesAt, "with this off, Windows pods get no addresses.", "remove it.")
	}
}

// notForWindows are the old families on which EKS does not support Windows.
var notForWindows = []string{"c3", "c4", "d2", "i2", "m4", "r3"}

func runsWindows(machine instancetype.Type) bool {
	return machine.Architecture == string(AMD64) && machine.Accelerator != instancetype.Neuron &&
		(!slices.Contains(notForWindows, machine.Family) || machine.Name == "m4.16xlarge")
}

var notPowerShell = regexp.MustCompile(`(?i)\A\s*(#!.*\b(ba)?sh\b|<(powershell|script)>)`)

func (c *checker) checkPowerShell(at path, script string) {
	if notPowerShell.MatchString(script) {
		c.fail(rules.Bootstrap, at, "on Windows this is run as plain PowerShell, which it is not.",
			"write PowerShell, with no <powershell> tags around it.")
	}
}
