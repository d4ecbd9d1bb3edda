package config

import (
	"fmt"
	"math"
	"net/netip"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/keelson/keelson/internal/rules"
	"github.com/keelson/keelson/internal/userdata"
)

func (c *checker) checkBootstrap(at path, key string, group NodeGroup) {
	kubelet := at + ".kubelet"
	c.between(kubelet+".maxPods", group.Kubelet.MaxPods, 1, math.MaxInt32)
	if text := group.Kubelet.ClusterDNS; text != "" {
		switch address, err := netip.ParseAddr(text); {
		case err != nil:
			c.fail(rules.InvalidFormat, kubelet+".clusterDns", fmt.Sprintf("%q is not an IP address.", text), "write it as in 172.20.0.10.")
		case address.Is6() && c.Cluster.IPFamily == IPv4 && c.known("cluster.ipFamily", "cluster.existing"):
			c.fail(rules.Kubelet, kubelet+".clusterDns", "pods of an IPv4 cluster cannot reach an IPv6 name server.", "give an IPv4 address, or remove it.")
		}
	}
	switch {
	case group.OS == AL2023:
		c.checkOverridden(kubelet+".config", group.Kubelet.Config, map[string]path{"maxPods": kubelet + ".maxPods", "clusterDNS": kubelet + ".clusterDns"})
	case group.OS.IsWindows():
		c.checkPowerShell(at+".preBootstrap", group.PreBootstrap)
	case group.OS == Bottlerocket:
		c.checkBottlerocketSettings(at, group)
	default:
		return
	}
	if group.OS != Bottlerocket {
		c.checkKubeletFlags(at, group.Kubelet.Flags)
		if bootstrapCall.MatchString(group.PreBootstrap) {
			c.warn(rules.Bootstrap, at+".preBootstrap", "the script seems to start the node itself, which happens after it. On AL2023, bootstrap.sh only fails.",
				"remove that line, and put its settings under `kubelet`.")
		}
	}
	if group.Kind != "" && c.known(at+".image.id") {
		c.checkUserData(at, key, group)
	}
}

var bootstrapCall = regexp.MustCompile(`(?m)^[^#\n]*(/etc/eks/bootstrap\.sh|& .*(Start-EKSBootstrap|EKSBootstrapScriptFile)|nodeadm init|systemctl (re)?start kubelet)`)

// removedFlags are common in older configs, and make every supported kubelet exit.
var removedFlags = []string{"--container-runtime", "--network-plugin", "--cni-bin-dir", "--cni-conf-dir", "--docker-endpoint", "--allow-privileged", "--dynamic-config-dir"}

func (c *checker) checkKubeletFlags(group path, flags []string) {
	kubelet := group + ".kubelet"
	sameAs := map[string]path{"--max-pods": kubelet + ".maxPods", "--cluster-dns": kubelet + ".clusterDns", "--register-with-taints": group + ".taints"}
	for i, flag := range flags {
		at := (kubelet + ".flags").index(i)
		name, value, _ := strings.Cut(flag, "=")
		switch other, doubles := sameAs[name]; {
		case !strings.HasPrefix(flag, "-") || len(strings.Fields(flag)) != 1:
			c.fail(rules.Kubelet, at, fmt.Sprintf("%q is not one flag. The node splits flags at white space.", flag),
				"write each as --name=value, with no spaces, or use `kubelet.config`.")
		case slices.Contains(removedFlags, name):
			c.fail(rules.Kubelet, at, "the kubelet no longer has "+name+", and would exit.", "remove it.")
		case doubles && c.given(other):
			c.fail(rules.ConflictingKeys, at, fmt.Sprintf("%s would override %s.", name, other), "keep one of them.")
		case name == "--node-labels":
			for label := range strings.SplitSeq(value, ",") {
				key, labelValue, _ := strings.Cut(label, "=")
				if c.checkPair(rules.InvalidLabel, at, at, key, labelValue) {
					c.checkKubeletLabel(at, key)
				}
			}
		}
	}
}

// checkOverridden refuses free-form settings that a key of the config, if it is set, would replace.
func (c *checker) checkOverridden(at path, settings map[string]any, overriders map[string]path) {
	for key, other := range sorted(overriders) {
		if settings[key] != nil && c.given(other) {
			c.fail(rules.ConflictingKeys, at.key(key), fmt.Sprintf("%s would override this.", other), "keep one of them.")
		}
	}
}

func (c *checker) checkBottlerocketSettings(group path, config NodeGroup) {
	at, settings := group+".bottlerocketSettings", config.BottlerocketSettings
	for key := range sorted(settings) {
		if key == "settings" || strings.Contains(key, ".") {
			c.fail(rules.Bootstrap, at.key(key), fmt.Sprintf("Bottlerocket has no setting %q, and would not boot.", key),
				"start below `settings` and nest the keys, as in {kernel: {lockdown: integrity}}.")
		}
	}
	kubernetes := asMap(settings["kubernetes"])
	at += ".kubernetes"
	c.checkOverridden(at, kubernetes, map[string]path{"max-pods": group + ".kubelet.maxPods", "cluster-dns-ip": group + ".kubelet.clusterDns"})
	for _, key := range []string{"cluster-name", "api-server", "cluster-certificate"} {
		if kubernetes[key] != nil {
			c.fail(rules.Bootstrap, at.key(key), "this setting is filled in from the cluster.", "remove it.")
		}
	}
	for key := range sorted(asMap(kubernetes["node-labels"])) {
		c.checkKubeletLabel(at.key("node-labels").key(key), key)
	}
}

// standInCluster is as long as a real cluster's details. Its certificate is a 2048-bit one in PEM, then base64.
func (c *checker) standInCluster() *userdata.Cluster {
	return &userdata.Cluster{
		Name:                 c.Cluster.Name,
		Endpoint:             "https://" + strings.Repeat("A", 32) + ".gr7." + c.AWS.Region + ".eks.amazonaws.com",
		CertificateAuthority: strings.Repeat("A", 1476),
		ServiceCIDR:          "172.20.0.0/16",
	}
}

func (c *checker) checkUserData(at path, key string, group NodeGroup) {
	node := userdata.Node{
		Labels: c.tagging(key, group).NodeLabels(), MaxPods: group.Kubelet.MaxPods, ClusterDNS: group.Kubelet.ClusterDNS,
		KubeletFlags: group.Kubelet.Flags, KubeletConfig: group.Kubelet.Config, PreBootstrap: group.PreBootstrap,
		Settings: group.BottlerocketSettings, SSH: group.SSH != nil,
	}
	for _, taint := range group.Taints {
		node.Taints = append(node.Taints, userdata.Taint{Key: taint.Key, Value: taint.Value, Effect: string(taint.Effect)})
	}
	renderer := userdata.For(string(group.OS))
	switch {
	case group.OS == Bottlerocket:
		at += ".bottlerocketSettings"
	case group.PreBootstrap != "":
		at += ".preBootstrap"
	}
	ours, _ := renderer.Render(node) // The complete one below fails whenever this does.
	node.Cluster = c.standInCluster()
	complete, err := renderer.Render(node)
	merged := group.Kind == Managed && group.Image.ID == ""
	const fix = "keep it short, and fetch the rest from S3 or bake it into an image."
	switch size := len(complete); {
	case err != nil:
		c.fail(rules.Bootstrap, at, "these settings cannot be written as user data.", "remove empty entries from their lists, and any </powershell> from a flag.")
	case size > userdata.Limit && merged && len(ours) <= userdata.Limit:
		c.warn(rules.UserDataSize, at, fmt.Sprintf("with what EKS adds, the user data would have about %d bytes, and EC2 takes %d.", size, userdata.Limit), fix)
	case size > userdata.Limit:
		c.fail(rules.UserDataSize, at, fmt.Sprintf("the user data would have about %d bytes, and EC2 takes %d.", size, userdata.Limit), fix)
	case merged && group.OS == Bottlerocket && (unmergeable.MatchString(ours) || hasMixedList(map[string]any(group.BottlerocketSettings))):
		c.fail(rules.Bootstrap, at, "EKS cannot merge TOML that has a quoted table name, an escaped quote or a list of mixed types.",
			"avoid those, or set `kind: self-managed`.")
	}
}

var unmergeable = regexp.MustCompile(`(?m)^\[.*['"].*\]$|= ".*\\".*"$`)

func hasMixedList(value any) bool {
	for _, entry := range asMap(value) {
		if hasMixedList(entry) {
			return true
		}
	}
	list, _ := value.([]any)
	return slices.ContainsFunc(list, func(item any) bool {
		return reflect.TypeOf(item) != reflect.TypeOf(list[0]) || hasMixedList(item)
	})
}
