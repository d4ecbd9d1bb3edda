package config

const (
	dublin     = "eu-west-1-dub-1a"
	vpcByID    = "network.existing.vpcId = vpc-0123abcd; "
	windows    = "nodeGroups.win = {os: windows-2022-core, instanceTypes: m6i.large, size: {min: 1, max: 2}}; "
	ownWindows = windows + "nodeGroups.win.kind = self-managed; "
	routed     = "hybridNodes.gatewayId = tgw-0123abcd; "
	hybrid     = routed + "hybridNodes.nodeCidrs = 10.80.0.0/16; "
	rsaKey     = "ssh-rsa AAAAB3NzaC1yc2EAAAADAQABAAAAgQDCxe0VUE7/JU2TZluiMJMWk5xFjDNOza5iPGEzXasAV3d82nLBI755TfiVNGi8fGSPchOGvLWzddH7de7MhhNxMSG7ZsHKhkbaC6G2k11lyDCcL/h4NJ2+nM43IfheUTNGQZ3sGKxM5RKO1wPSZo613dVmJQ2tUhZBQZm2shP9Iw=="
)

var zoneCases = []ruleCase{
	{"error zone-name network.localZones[0]", "network.localZones = @", "eu-west-1d", dublin},
	{"error zone-name network.localZones[0]", "network.localZones = @", "eu-west-1-wl1-dub-wlz-1", dublin},
	{"error wrong-region network.localZones[0]", "network.localZones = @", "us-west-2-lax-1a", dublin},
	{"error zone-count network.localZones", "network = {zones: @, localZones: [" + dublin + ", eu-west-1-dub-1b]}", "6", "5"},
	{"error conflicting-keys network.localZones", "network.localZones = " + dublin + "; cluster.ipFamily = @", "ipv6", "ipv4"},
	{"error conflicting-keys network.localZones", "charts = {metrics-server: {enabled: false}, cluster-autoscaler: {enabled: false}}; " +
		"network = {localZones: " + dublin + ", egress: @}", "none", "nat-single"},
	{"error zone-name core.zones[0]", "core.zones = " + dublin + "; network.localZones = @", "-", dublin},
	{"error conflicting-keys network.dualStack", "cluster.ipFamily = ipv6; network.dualStack = @", "false", "true"},
	{"error invalid-value network.hostnameType", "network.hostnameType = @", "instance-id", "RESOURCE_NAME"},
	{"error not-applicable network.dualStack", vpcByID + "network.existing.subnetTags = {a: b}; network.dualStack = @", "true", "-"},
	{"error invalid-range network.existing.subnetIds[0]", vpcByID + "network.existing.subnetIds = [@, subnet-0123abcd]", "10.0.1.1/24", "10.0.1.0/24"},
	{"error invalid-range network.existing.subnetIds[0]", vpcByID + "network.existing.subnetIds = ['@', subnet-0123abcd]", "2001:db8::/64", "10.0.1.0/24"},
	{"error required network.existing.vpcId", "network.existing.subnetIds = [10.0.1.0/24, @]", "10.0.2.0/24", "subnet-0123abcd"},
	{"error invalid-format core.subnetIds[0]", "core.subnetIds = @", "10.0.0.0/19", "subnet-0123abcd"},
	{"error required core.ssh.allowFrom", "core.ssh = {keyName: ops, allowFrom: @}", "null", "[]"},
}

var windowsCases = []ruleCase{
	{"error windows nodeGroups.win.os", windows + "cluster.ipFamily = @", "ipv6", "ipv4"},
	{"error windows nodeGroups.win.os", windows + "nodeGroups.win.os = Windows_2025_Core; nodeGroups.win.kind = @", "managed", "self-managed"},
	{"error windows nodeGroups.win.image.id", windows + "nodeGroups.win.image.id = ami-0123abcd; nodeGroups.win.kind = @", "managed", "self-managed"},
	{"error windows nodeGroups.win.image.release", windows + "nodeGroups.win.image.release = 1.36-2026.12.08; nodeGroups.win.kind = @", "self-managed", "managed"},
	{"error windows nodeGroups.win.ssh.publicKey", windows + "nodeGroups.win.ssh = {allowFrom: [], publicKey: @}",
		"ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAINdamAGCsQq31Uv+08lkBzoO4XLz2qYjJa8CGmj3B1Ea", rsaKey},
	{"warning windows nodeGroups.win.os", "cluster = {name: shop, existing: true}; " + windows + "addons.vpc-cni = {via: irsa, enabled: @}", "false", "true"},
	{"error conflicting-keys addons.vpc-cni.values.enableWindowsIpam", windows + "addons.vpc-cni.values.enableWindowsIpam = '@'", "false", "true"},
	{"error image-release nodeGroups.win.image.release", windows + "nodeGroups.win.image.release = @", "1.36.2-20261201", "1.36-2026.12.08"},
	{"error image-release nodeGroups.win.image.release", windows + "nodeGroups.win.image.release = @-2026.12.08", "1.35", "1.36"},
	{"error instance-type nodeGroups.win.instanceTypes[0]", windows + "nodeGroups.win.instanceTypes = @.xlarge", "m7g", "g5"},
	{"error instance-type nodeGroups.win.instanceTypes[0]", windows + "nodeGroups.win.instanceTypes = m4.@", "10xlarge", "16xlarge"},
	{"error disk nodeGroups.win.disk.sizeGiB", windows + "nodeGroups.win.disk.sizeGiB = @", "49", "50"},
	{"error not-applicable nodeGroups.win.repair", windows + "nodeGroups.win.repair = @", "true", "false"},
	{"error not-applicable nodeGroups.win.kubelet.maxPods", windows + "nodeGroups.win.kubelet.maxPods = 20; nodeGroups.win.kind = @", "managed", "self-managed"},
	{"error not-applicable nodeGroups.win.kubelet.config", ownWindows + "nodeGroups.win.kubelet.config = @", "{podPidsLimit: 9}", "-"},
	{"error bootstrap nodeGroups.win.preBootstrap", windows + `nodeGroups.win.preBootstrap = "@\nls"`, "#!/bin/bash", "# bash is not here"},
	{"error bootstrap nodeGroups.win.preBootstrap", windows + "nodeGroups.win.preBootstrap = '@'", "<PowerShell>ls</PowerShell>", `echo "</powershell>"`},
	{"warning bootstrap nodeGroups.win.preBootstrap", windows + "nodeGroups.win.preBootstrap = '@ $EKSBootstrapScriptFile'", "&", "Get-Content"},
	{"error node-role nodeGroups.win.roleArn", windows + "core.roleArn = arn:aws:iam::111122223333:role/a; nodeGroups.win.roleArn = arn:aws:iam::111122223333:role/@", "a", "b"},
	{"error system-pods addons.coredns", "charts = {metrics-server: {enabled: false}, cluster-autoscaler: {enabled: false}}; " +
		"core.instanceTypes = m6i.large; core.os = @", "windows-2019-full", "bottlerocket"},
	{"error invalid-value pool.os", "pool.os = @", "windows-2022-core", "bottlerocket"},
	{"error not-applicable access.entries.a.groups", "access.entries.a = {principalArn: role/a, groups: g, type: @}", "ec2-windows", "standard"},
}

var hybridCases = []ruleCase{
	{"error required hybridNodes.nodeCidrs", "hybridNodes = {gatewayId: tgw-0123abcd, podCidrs: 10.85.0.0/16, nodeCidrs: @}", "[]", "10.80.0.0/16"},
	{"error remote-range hybridNodes.nodeCidrs[0]", routed + "hybridNodes.nodeCidrs = @.0.0/16", "172.32", "172.31"},
	{"error remote-range hybridNodes.nodeCidrs[0]", routed + "hybridNodes.nodeCidrs = @.128.0/24", "10.0", "10.1"},
	{"error remote-range hybridNodes.podCidrs[0]", hybrid + "hybridNodes.podCidrs = @.4.0/24", "10.80", "10.81"},
	{"error remote-range hybridNodes.nodeCidrs[0]", hybrid + "cluster.serviceCidr = @.0.0/20", "10.80", "10.81"},
	{"error remote-range hybridNodes.nodeCidrs[0]", routed + "hybridNodes.nodeCidrs = 172.16.0.0/12; cluster.serviceCidr = @", "-", "10.100.0.0/16"},
	{"error quota hybridNodes.nodeCidrs", routed + "hybridNodes.nodeCidrs = [@]", times(16, "10.80.#.0/24"), times(15, "10.80.#.0/24")},
	{"error conflicting-keys hybridNodes.nodeCidrs", hybrid + "cluster.ipFamily = @", "ipv6", "ipv4"},
	{"warning public-endpoint cluster.endpoint.publicCidrs", hybrid + "cluster.endpoint.publicCidrs = @", "8.8.8.0/24", "-"},
	{"error invalid-format hybridNodes.gatewayId", hybrid + "hybridNodes.gatewayId = @-0123abcd", "igw", "vgw"},
	{"error not-applicable hybridNodes.gatewayId", hybrid + vpcByID + "network.existing.subnetTags = {a: b}; hybridNodes.gatewayId = @", "tgw-0123abcd", "-"},
	{"error not-applicable hybridNodes.nodeCidrs", hybrid + "hybridNodes.gatewayId = -; " + vpcByID + "network.existing.subnetTags = {a: b}; cluster.existing = @", "true", "false"},
	{"error pod-identity-on-fargate identities.a.via", "nodeGroups = -; fargateProfiles.a.selectors = [{namespace: kube-system}]; " +
		"identities.a = {namespace: shop, serviceAccount: a, roleArn: 'arn:aws:iam::111122223333:role/a'}; hybridNodes = @",
		"-", "{nodeCidrs: 10.80.0.0/16, gatewayId: tgw-0123abcd}"},
	{"warning remote-route hybridNodes", hybrid + "hybridNodes.gatewayId = @", "-", "vgw-0123abcd"},
	{"error quota hybridNodes", routed + "hybridNodes.nodeCidrs = [" + times(15, "10.80.#.0/24") + "]; hybridNodes.podCidrs = [@]",
		times(15, "10.85.#.0/24"), times(14, "10.85.#.0/24")},
}
