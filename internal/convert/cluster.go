package convert

import (
	"fmt"
	"slices"
	"strings"

	"github.com/keelson/keelson/config"
	"github.com/keelson/keelson/internal/tree"
	"github.com/keelson/keelson/internal/versions"
)

const providerLacks = "the AWS provider that Keelson uses cannot set this. Set it with the AWS CLI once the cluster is up."

func (c *converter) cluster() {
	cluster, metadata := c.out.at("cluster"), c.in.get("metadata")
	metadata.get("name").carry(cluster.at("name"))
	if !cluster.at("name").isSet() {
		c.differentDefault("The file gives the cluster no name, so Keelson calls it PROJECT-STACK.")
	}
	metadata.get("region").carry(c.out.at(regionKey))
	c.version(metadata.get("version"))
	c.support(c.in.get("upgradePolicy").get("supportType"))
	metadata.dropKeys(map[string]string{
		"annotations":        "Keelson has no annotations. Keep them as comments or under keelson:tags.",
		"forceUpdateVersion": "Keelson does not force an upgrade. Mend what EKS's upgrade insights report.",
		"rollbackConfig":     providerLacks,
	})

	network := c.in.get("kubernetesNetworkConfig")
	network.get("ipFamily").translate(cluster.at("ipFamily"), map[string]string{"IPv4": "ipv4", "IPv6": "ipv6"})
	network.get("serviceIPv4CIDR").carry(cluster.at("serviceCidr"))
	network.get("serviceIPv6CIDR").drop("EKS chooses the IPv6 service range. Remove it.")

	c.in.get("zonalShiftConfig").get("enabled").carrySwitch(cluster.at("zonalShift"))
	c.in.get("secretsEncryption").get("keyARN").carry(cluster.at("encryption", "keyArn"))
	if key := cluster.at("encryption", "keyArn"); key.isSet() {
		c.differentDefault("Keelson encrypts logs and node disks with secretsEncryption's key too, so its policy must " +
			"admit CloudWatch Logs and Auto Scaling. Remove " + key.path + " to get a new key that does.")
	} else {
		c.differentDefault("Keelson makes a KMS key for Kubernetes data, logs and node disks; eksctl makes none.")
	}
	c.logs(c.in.get("cloudWatch").get("clusterLogging"))
	c.differentDefault("Keelson refuses to delete or replace the cluster.", restore(cluster.at("protect"), "false"))

	c.in.dropKeys(map[string]string{
		"capabilities":                "Keelson has no EKS capabilities. Install Argo CD, ACK or kro under keelson:charts.",
		"controlPlaneScalingConfig":   providerLacks,
		"kubeAPIServerConfig":         providerLacks,
		"kubeControllerManagerConfig": providerLacks,
		"kubeSchedulerConfig":         providerLacks,
		"gitops":                      "Keelson does not bootstrap Flux. Run `flux bootstrap` once the cluster is up, or add its chart under keelson:charts.",
		"outpost":                     noOutposts,
	})
}

const noOutposts = "Keelson does not build on Outposts. Keep this with eksctl."

// version keeps a version that EKS still offers, and otherwise takes the default.
func (c *converter) version(version *node) {
	to, current := c.out.at("cluster", "version"), versions.Recommended()
	written := strings.TrimPrefix(strings.ToLower(version.word()), "v")
	minor, valid := versions.Parse(written)
	oldest, _ := versions.Parse(versions.Oldest())
	release, listed := versions.Lookup(versions.Name(minor))

	switch {
	case version == nil:
		to.set(current)
		to.comment = "the eksctl file names no version, so this is the current default."
		c.differentDefault(fmt.Sprintf("The file names no Kubernetes version, so the stack has the current default, %s.", current))
	case slices.Contains([]string{"auto", "default", "latest"}, written):
		version.wrote(to, to.set(current), fmt.Sprintf("%q became %s: a stack names its version, so that no upgrade is a surprise.", written, current))
	case !valid:
		to.set(current)
		version.drop(fmt.Sprintf("%q is not a Kubernetes version, so the stack has %s. Set %s.", written, current, to.path))
	case minor < oldest || listed && !release.ExtendedEnds.IsZero() && !c.now.Before(release.ExtendedEnds):
		c.versionRetired = true
		version.wrote(to, to.set(current), fmt.Sprintf("%s became %s: EKS no longer offers it. "+
			"Check your manifests for APIs that were removed in between.", written, current))
	default:
		version.wrote(to, to.set(versions.Name(minor)), "")
		c.versionKept = true
	}
}

func (c *converter) support(policy *node) {
	to, version := c.out.at("cluster", "support"), c.out.at("cluster", "version").text()
	release, listed := versions.Lookup(version)
	extended := listed && !release.StandardEnds.IsZero() && !c.now.Before(release.StandardEnds)
	why := fmt.Sprintf("%s is past standard support, so it needs extended support, which costs more.", version)

	switch chosen := policy.oneOf("STANDARD", "EXTENDED"); {
	case extended && chosen == "STANDARD":
		policy.wrote(to, to.set(string(config.SupportExtended)), why)
	case chosen != "":
		policy.wrote(to, to.set(strings.ToLower(chosen)), "")
	case extended:
		to.set(string(config.SupportExtended))
		to.comment = why
		c.differentDefault(why)
	default:
		c.differentDefault("When standard support ends, AWS upgrades the control plane; with eksctl it charges for extended support.",
			restore(to, string(config.SupportExtended)))
	}
}

func (c *converter) logs(logging *node) {
	logs := c.out.at("cluster", "logs")
	all := []string{"api", "audit", "authenticator", "controllerManager", "scheduler"}
	types := logging.find("enableTypes")
	for _, item := range types.items() {
		chosen := []string{item.oneOf(append([]string{"*", "all"}, all...)...)}
		switch chosen[0] {
		case "":
			continue
		case "*", "all":
			chosen = all
		}
		logs.at("types").add(chosen...)
		item.wrote(logs.at("types"), true, "")
	}
	if types.is(tree.List) && types.empty() {
		types.copyTo(logs.at("types"))
	}
	if !logs.at("types").isSet() {
		c.differentDefault("Keelson keeps all five control plane logs; eksctl keeps none.", restore(logs.at("types"), "[]"))
	}

	retention := logging.get("logRetentionInDays")
	if days, _ := retention.number(); days > 0 {
		retention.carryNumber(logs.at("retentionDays"))
		return
	}
	const why = "Keelson keeps logs for 90 days, and at most for ten years; eksctl keeps them for ever."
	retention.differs(why)
	c.differentDefault(why, restore(logs.at("retentionDays"), "3653"))
}

// tags runs after karpenter, which decides whose the discovery tag is.
func (c *converter) tags() {
	tags := c.in.get("metadata").get("tags")
	for _, tag := range tags.entries() {
		if tag.key == "karpenter.sh/discovery" && c.out.at("karpenter").isSet() {
			tag.differs("Keelson sets Karpenter's discovery tags itself, and only where nodes belong.")
		}
	}
	tags.carryMap(c.out.at("tags"))
}
