package config

const (
	chart       = "charts.a = {repository: 'https://charts.example.com', version: 1.0.0}; "
	fargateOnly = "nodeGroups = -; fargateProfiles.a.selectors = {namespace: kube-system}; "
	// onlyDNS leaves CoreDNS as the one pod to place.
	onlyDNS  = "charts = {metrics-server: {enabled: false}, cluster-autoscaler: {enabled: false}}; "
	tainted  = "core.taints = {key: team, value: a, effect: NoSchedule}; "
	withPool = "pool = {}; "
	idle     = "nodeGroups.idle = {instanceTypes: m7i.large, size: {min: 0, max: 2}, labels: {pool: idle}}; "
)

var softwareCases = []ruleCase{
	{`error invalid-name addons["my addon"]`, "addons.my@addon = {}", " ", "_"},
	{"warning misspelt-name addons.core-dns", "addons.@ = {enabled: false}", "core-dns", "snapshot-controller"},
	{"warning misspelt-name charts.metric-server", "charts.@ = {enabled: false}", "metric-server", "metrics-server"},
	{"error addon-version addons.coredns.version", "addons.coredns.version = @", "latest", "v1.13.2-eksbuild.1"},
	{"error addon-version addons.kube-proxy.version", "addons.kube-proxy.version = v1.@.0-eksbuild.2", "37", "33"},
	{"error not-applicable addons.coredns.via", "addons.@.via = irsa", "coredns", "vpc-cni"},
	{"error required addons.adot.serviceAccount", "addons.adot = {policyArns: '" + account + "policy/a'@}", "", ", serviceAccount: adot"},
	{"error not-applicable addons.vpc-cni.serviceAccount", "addons.vpc-cni.serviceAccount = @", "cni", "aws-node"},
	{"error not-applicable addons.eks-pod-identity-agent.policyArns", "addons.@.policyArns = " + account + "policy/a", "eks-pod-identity-agent", "vpc-cni"},
	{"error policy-document addons.vpc-cni.policy.Statement", "addons.vpc-cni.policy = {Id: a@}", "", ", Statement: []"},
	{"error not-applicable addons.aws-efs-csi-driver.defaultStorageClass", "addons.aws-@-csi-driver.defaultStorageClass = false", "efs", "ebs"},
	{"error not-applicable addons.coredns.hostedZoneIds", "addons.@.hostedZoneIds = Z012", "coredns", "external-dns"},
	{"error required addons.external-dns.hostedZoneIds", "addons.external-dns.enabled = @", "true", "false"},
	{"error invalid-format addons.external-dns.hostedZoneIds[0]", "addons.external-dns.hostedZoneIds = @Z012", "/hostedzone/", ""},
	{"error not-applicable addons.aws-ebs-csi-driver", fargateOnly + "addons.aws-ebs-csi-driver.enabled = @", "true", "false"},
	{"warning auto-mode-overlap addons.vpc-cni", "autoMode.nodePools = system; addons.vpc-cni = {}; nodeGroups = @", "-", "{a: " + otherGroup + "}"},
	{"error essential-addon addons.vpc-cni.enabled", "addons.vpc-cni.enabled = false; @", "", fargateOnly},
	{"warning essential-addon addons.kube-proxy.enabled", "addons.kube-proxy.enabled = false; @", "", existing},
	{"warning essential-addon addons.coredns.enabled", "addons.coredns.enabled = false; autoMode.nodePools = system; @", "", "nodeGroups = -"},
	{"error invalid-name charts." + letters(54), "charts.@.chart = ./app", letters(54), letters(53)},
	{"error invalid-name charts.karpenter-crd", "charts.karpenter-@.chart = ./app", "crd", "extras"},
	{"error required charts.a.repository", chart + "charts.a.repository = -; mirror.charts = @", "-", "https://charts.example.com"},
	{"error required charts.a.version", chart + "charts.a.version = @", "-", "v1.2.3-rc.1"},
	{"error chart-version charts.a.version", chart + "charts.a.version = @", "latest", "1.2.3+build"},
	{"warning chart-version charts.a.version", chart + "charts.a.version = @1.2.3", "^", ""},
	{"error chart-source charts.a.chart", chart + "charts.a.chart = @nginx", "bitnami/", ""},
	{"error chart-source charts.a.chart", "charts.a.chart = ./@", "missing", "app"},
	{"error chart-source charts.a.chart", "charts.a = {version: 1.0.0, chart: 'oci://registry.example.com:5000/a@'}", ":1.0.0", ""},
	{"error not-applicable charts.a.version", "charts.a = {chart: ./app@}", ", version: 1.0.0", ""},
	{"error not-applicable charts.a.repository", chart + "charts.a.chart = @a", "oci://registry.example.com/", ""},
	{"error invalid-format charts.a.repository", chart + "charts.a.repository = @charts.example.com", "", "oci://"},
	{"error plaintext-secret charts.a.repository", chart + "charts.a.repository = https://@charts.example.com", "ci:hunter2@", ""},
	{"warning plaintext-secret charts.a.credentials.password", chart + "charts.a.credentials = {@}", "username: ci, password: hunter2", ""},
	{"error invalid-name charts.a.namespace", chart + "charts.a.namespace = @", "my.apps", "my-apps"},
	{"error invalid-format charts.a.timeout", chart + "charts.a.timeout = @", "0s", "1s"},
	{"error not-applicable charts.metrics-server.via", "charts.@.via = irsa", "metrics-server", "aws-load-balancer-controller"},
	{"error chart-order charts.a.after[0]", chart + "charts.a.after = @", "karpenter", "cluster-autoscaler"},
	{"error chart-order charts.a.after[0]", chart + "charts.a.after = @", "a", "metrics-server"},
	{"error not-applicable charts.karpenter", "charts.karpenter.timeout = 5m; karpenter.enabled = @", "-", "false"},
	{"error conflicting-keys charts.karpenter.enabled", withPool + "charts.karpenter.enabled = @", "false", "true"},
	{"error not-applicable charts.cluster-autoscaler", "charts.cluster-autoscaler = {}; @", fargateOnly, existing + "nodeGroups = -"},
	{"error chart-compatibility charts.cluster-autoscaler.values.image.tag", "charts.cluster-autoscaler.values.image.tag = v1.@.0", "35", "36"},
	{"error chart-compatibility charts.metrics-server.version", "cluster.support = extended; charts.metrics-server.version = 3.14.0; cluster.version = @", "1.33", "1.34"},
	{"error chart-compatibility charts.metrics-server.values.containerPort", "charts.metrics-server.values.containerPort = 10250; @", fargateOnly, ""},
	{"error chart-compatibility charts.karpenter.version", withPool + "charts.karpenter.version = @", "1.12.9", "1.13.0"},
	{"warning chart-compatibility charts.karpenter.version", withPool + "cluster.version = 1.37; charts.karpenter.version = @", "-", "1.15.2"},
}

var placementCases = []ruleCase{
	{"error no-compute nodeGroups", "nodeGroups = -; @", "", existing},
	{"error no-compute nodeGroups", "nodeGroups = -; autoMode = {nodePools: system, enabled: @}", "false", "true"},
	{"error system-pods addons.coredns", onlyDNS + "core.taints = {key: @, effect: NoSchedule}", "team", "CriticalAddonsOnly"},
	{"error system-pods addons.coredns", onlyDNS + "core.taints = {key: node-role.kubernetes.io/control-plane, effect: @}", "NoExecute", "NoSchedule"},
	{"error system-pods addons.coredns", onlyDNS + "core.size = {min: 0, max: 2, desired: @}", "0", "1"},
	{"error system-pods addons.coredns", onlyDNS + tainted + "addons.coredns.values.tolerations = [{key: team, value: @}]", "b", "a"},
	{"error system-pods addons.coredns", onlyDNS + tainted + "fargateProfiles.a.selectors = {namespace: kube-system, labels: {k8s-app: '@'}}", "coredns", "kube-*"},
	{"error system-pods addons.coredns", onlyDNS + idle + "addons.coredns.values.nodeSelector = {keelson/node-group: @}", "idle", "core"},
	{"error system-pods addons.coredns", onlyDNS + "addons.coredns.values.nodeSelector = {kubernetes.io/arch: @, topology.kubernetes.io/zone: eu-west-1a}", "amd64", "arm64"},
	{"error system-pods addons.coredns", onlyDNS + "core.taints = {key: CriticalAddonsOnly, effect: NoSchedule}; addons.coredns.values = {@: []}", "tolerations", "other"},
	{"error system-pods addons.coredns.values", fargateOnly + "addons.coredns.values.nodeSelector = @", "{pool: a}", "{kubernetes.io/os: linux}"},
	{"error system-pods charts.metrics-server", idle + "charts.metrics-server.values.nodeSelector.pool = idle; nodeGroups.idle.autoscale = @", "false", "true"},
	{"error system-pods charts.cluster-autoscaler", idle + "charts.cluster-autoscaler.values.nodeSelector.pool = idle; nodeGroups.idle.size.min = @", "0", "1"},
	{"error system-pods charts.metrics-server", "charts.metrics-server.values.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms = [{matchExpressions: [{key: eks.amazonaws.com/capacityType, operator: @, values: [SPOT]}]}]", "In", "NotIn"},
	{"error system-pods charts.metrics-server", "nodeGroups = -; fargateProfiles.a.selectors = {namespace: kube-system, labels: {k8s-app: kube-dns}}; charts.metrics-server.values = {@}", "", "podLabels: {k8s-app: kube-dns}"},
	{"error system-pods charts.metrics-server", "nodeGroups = -; autoMode.enabled = true; charts.metrics-server.values.replicas = @", "1", "0"},
	{"error system-pods addons.external-dns", "core.taints = {key: CriticalAddonsOnly, effect: NoSchedule}; addons.external-dns.hostedZoneIds = Z012; @", "", withPool},
	{"error system-pods karpenter", withPool + "nodeGroups = -; @", "", fargateOnly},
	{"error system-pods karpenter", withPool + "autoMode.nodePools = system; @", tainted, ""},
	{"error system-pods charts.karpenter.values.replicas", withPool + "charts.karpenter.values.replicas = @", "3", "2"},
	{"error system-pods charts.karpenter.values.replicas", withPool + idle + "charts.karpenter.values.nodeSelector.pool = idle; nodeGroups.idle.size.min = @", "1", "2"},
}
