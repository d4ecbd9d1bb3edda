package eks

import (
	"fmt"
	"slices"
)

// addonKind describes an add-on on offer. Version numbers are made up, in the real format.
type addonKind struct {
	namespace string
	// version returns the default version for a Kubernetes minor, given as 36 for 1.36.
	version func(minor int) string
	// serviceAccounts are those that may have a pod identity.
	serviceAccounts []string
	// deployment is what must be placed before the add-on is active; daemonSet runs on every EC2 node.
	deployment, daemonSet string
	replicas              int
	// valueKeys are the top-level keys of the configuration schema; nil takes any.
	valueKeys []string
}

// rising makes versions that go up by one with each Kubernetes minor, and are at36 on 1.36.
func rising(format string, at36 int) func(int) string {
	return func(minor int) string { return fmt.Sprintf(format, at36+minor-36) }
}

var addonKinds = map[string]addonKind{
	"vpc-cni": {
		namespace: "kube-system", version: rising("v1.%d.1", 21), serviceAccounts: []string{"aws-node"}, daemonSet: "aws-node",
		valueKeys: []string{
			"affinity", "branchENICooldown", "cniConfig", "enableNetworkPolicy", "enableWindowsIpam", "enableWindowsPrefixDelegation",
			"eniConfig", "env", "init", "livenessProbeTimeoutSeconds", "nodeAgent", "podAnnotations", "podLabels",
			"readinessProbeTimeoutSeconds", "resources", "tolerations",
		},
	},
	"coredns": {
		namespace: "kube-system", version: rising("v1.%d.2", 13), deployment: "coredns", replicas: 2,
		valueKeys: []string{
			"affinity", "annotationTopologyMode", "autoScaling", "computeType", "corefile", "nodeSelector", "podAnnotations",
			"podDisruptionBudget", "podLabels", "replicaCount", "resources", "tolerations", "topologySpreadConstraints",
		},
	},
	"kube-proxy":             {namespace: "kube-system", version: rising("v1.%d.0", 36), daemonSet: "kube-proxy"},
	"eks-pod-identity-agent": {namespace: "kube-system", version: rising("v1.3.%d", 10), daemonSet: "eks-pod-identity-agent"},
	"aws-ebs-csi-driver": {
		namespace: "kube-system", version: rising("v1.%d.0", 60), serviceAccounts: []string{"ebs-csi-controller-sa"},
		deployment: "ebs-csi-controller", replicas: 2,
	},
	"aws-efs-csi-driver": {
		namespace: "kube-system", version: rising("v2.%d.0", 8), serviceAccounts: []string{"efs-csi-controller-sa", "efs-csi-node-sa"},
		deployment: "efs-csi-controller", replicas: 2,
	},
	"amazon-cloudwatch-observability": {
		namespace: "amazon-cloudwatch", version: rising("v5.%d.0", 8), serviceAccounts: []string{"cloudwatch-agent"},
		deployment: "amazon-cloudwatch-observability-controller-manager", replicas: 1,
	},
	"external-dns": {
		namespace: "external-dns", version: rising("v0.%d.0", 21), serviceAccounts: []string{"external-dns"},
		deployment: "external-dns", replicas: 1,
	},
	"aws-mountpoint-s3-csi-driver": {namespace: "kube-system", version: rising("v2.%d.0", 7), serviceAccounts: []string{"s3-csi-driver-sa"}},
	"eks-node-monitoring-agent":    {namespace: "kube-system", version: rising("v1.%d.0", 7)},
	"snapshot-controller":          {namespace: "kube-system", version: rising("v8.%d.0", 7)},
	"metrics-server":               {namespace: "kube-system", version: rising("v0.%d.1", 9)},
	"cert-manager":                 {namespace: "cert-manager", version: rising("v1.%d.0", 20)},
}

// offered returns the versions for a Kubernetes minor: a newer build, the default, and the previous minor's two.
func (k addonKind) offered(minor string) []string {
	this, previous := k.version(minorNumber(minor)), k.version(minorNumber(minor)-1)
	return []string{this + "-eksbuild.3", this + "-eksbuild.1", previous + "-eksbuild.3", previous + "-eksbuild.1"}
}

func (k addonKind) defaultVersion(minor string) string { return k.offered(minor)[1] }

func (s *Service) describeAddonVersions(r *request) (reply, error) {
	var found []reply
	for _, name := range names(addonKinds) {
		all := addonKinds[name].describeVersions(r.query.Get("kubernetesVersion"))
		if wanted := r.query.Get("addonName"); len(all) > 0 && (wanted == "" || wanted == name) {
			found = append(found, reply{
				"addonName": name, "owner": "aws", "publisher": "eks", "defaultNamespace": addonKinds[name].namespace, "addonVersions": all,
			})
		}
	}
	return page(s, r.query, "addons", found)
}

// describeVersions lists the versions for one minor, or for all, newest first.
func (k addonKind) describeVersions(onlyMinor string) []reply {
	var order []string
	compatible := map[string][]reply{}
	for _, v := range versions {
		if onlyMinor != "" && onlyMinor != v.minor || v.status == unsupported {
			continue
		}
		for _, version := range k.offered(v.minor) {
			if !slices.Contains(order, version) {
				order = append(order, version)
			}
			compatible[version] = append(compatible[version], reply{
				"clusterVersion": v.minor, "platformVersions": []string{"*"}, "defaultVersion": version == k.defaultVersion(v.minor),
			})
		}
	}
	var all []reply
	for _, version := range order {
		all = append(all, reply{
			"addonVersion": version, "architecture": []string{"amd64", "arm64"}, "compatibilities": compatible[version],
			"requiresIamPermissions": k.serviceAccounts != nil,
		})
	}
	return all
}
