package convert

import (
	"fmt"
	"strings"

	"github.com/keelson/keelson/config"
	"github.com/keelson/keelson/internal/versions"
)

// eksctl's defaults for a node group.
const (
	eksctlInstanceType = "m5.large"
	eksctlNodeCount    = 2
	eksctlDiskGiB      = 80
	eksctlIOPS         = 100
)

func (c *converter) instances(group *node, to *slot, kind config.NodeGroupKind) {
	types := to.at("instanceTypes")
	if single := group.get("instanceType"); single.word() == "mixed" {
		single.same("the list of instance types says so.")
	} else {
		single.carryList(types)
	}
	if kind == config.Managed {
		group.get("instanceTypes").carryList(types)
		if spot := group.get("spot"); spot.on() {
			spot.wrote(to.at("capacity"), to.at("capacity").set(string(config.Spot)), "")
		}
	} else {
		distribution(group.get("instancesDistribution"), to)
		group.get("targetGroupARNs").carryList(to.at("targetGroupArns"))
	}
	selectInstances(group.get("instanceSelector"), types)
	if !types.isSet() {
		types.add(eksctlInstanceType)
		types.comment = "eksctl's default."
	}
	group.get("enableDetailedMonitoring").carrySwitch(to.at("monitoring"))
	group.get("ebsOptimized").differs("Keelson leaves this to the instance type. Current types are always EBS-optimized.")
}

func distribution(mix *node, to *slot) {
	mix.get("instanceTypes").carryList(to.at("instanceTypes"))
	share := mix.get("onDemandPercentageAboveBaseCapacity")
	if percent, stated := share.number(); !stated || percent == 100 {
		share.same("every node is on-demand.")
		for _, key := range []string{"maxPrice", "onDemandBaseCapacity", "spotAllocationStrategy", "spotInstancePools", "capacityRebalance"} {
			mix.get(key).differs("left out, as it does nothing where every node is on-demand.")
		}
		return
	}
	to.at("capacity").set(string(config.Spot))
	share.carryNumber(to.at("onDemandPercent"))
	mix.get("onDemandBaseCapacity").carryNumber(to.at("onDemandBase"))
	mix.get("maxPrice").carry(to.at("spotMaxPrice"))

	const strategy = "price-capacity-optimized"
	const why = "Keelson uses the strategy " + strategy + ", which weighs the price and the risk of interruption over all pools."
	if chosen := mix.get("spotAllocationStrategy"); chosen.word() == strategy {
		chosen.same("this is Keelson's strategy.")
	} else {
		chosen.differs(why)
	}
	mix.get("spotInstancePools").differs(why)
	mix.dropKeys(map[string]string{
		"capacityRebalance": "Keelson leaves this off, as it ends instances without draining them. A managed Spot group does both.",
	})
}

// size fills in what is missing as eksctl does.
func (c *converter) size(group *node, to *slot) {
	size := to.at("size")
	least, hasLeast := group.get("minSize").number()
	_, hasMost := group.get("maxSize").number()
	desired, hasDesired := group.get("desiredCapacity").number()
	switch {
	case hasLeast:
	case hasDesired:
		least = desired
	default:
		least = eksctlNodeCount
	}
	size.at("min").setNumber(least)
	if !hasMost {
		size.at("max").setNumber(max(least, desired, 1))
	}
	group.get("minSize").carryNumber(size.at("min"))
	group.get("maxSize").carryNumber(size.at("max"))
	group.get("desiredCapacity").carryNumber(size.at("desired"))
}

func (c *converter) disk(group *node, to *slot) {
	disk := to.at("disk")
	group.get("volumeSize").carryNumber(disk.at("sizeGiB"))
	disk.at("sizeGiB").setNumber(eksctlDiskGiB)
	group.get("volumeType").translate(disk.at("type"), map[string]string{"gp2": "gp2", "gp3": "gp3", "io1": "io1", "io2": "io2"})
	group.get("volumeIOPS").carryNumber(disk.at("iops"))
	if strings.HasPrefix(disk.at("type").text(), "io") {
		disk.at("iops").setNumber(eksctlIOPS)
	}
	group.get("volumeThroughput").carryNumber(disk.at("throughput"))
	group.get("volumeKmsKeyID").carry(disk.at("kmsKey"))
	group.get("volumeEncrypted").always(Changed, "disks are always encrypted.")

	device := versions.DataDevice(to.at("os").text(), "")
	if name := group.get("volumeName"); name.word() == device {
		name.same("this is the disk that Keelson sizes.")
	} else {
		name.drop("Keelson sizes " + device + ", which holds images and pods. Remove it.")
	}
}

// upkeep carries how nodes are rolled, repaired and rebalanced.
func (c *converter) upkeep(group *node, to *slot, kind config.NodeGroupKind) {
	update, unavailable := group.get("updateConfig"), to.at("update", "maxUnavailable")
	update.get("maxUnavailable").carryNumber(unavailable)
	if percent, stated := update.get("maxUnavailablePercentage").number(); stated {
		update.get("maxUnavailablePercentage").wrote(unavailable, unavailable.set(fmt.Sprintf("%d%%", percent)), "")
	}
	for _, process := range group.get("asgSuspendProcesses").items() {
		if process.word() == "AZRebalance" && kind == config.SelfManaged {
			process.same("Keelson suspends it.")
		} else {
			process.drop("Keelson suspends only AZRebalance, on self-managed groups. Use `aws autoscaling suspend-processes`.")
		}
	}
	if kind != config.Managed {
		return
	}
	repair := group.get("nodeRepairConfig")
	repair.get("enabled").carrySwitch(to.at("repair"))
	if !to.at("repair").isSet() && !runsWindows(to) {
		c.differentDefault("EKS replaces unhealthy managed nodes; eksctl leaves that off.", restore(to.at("repair"), "false"))
	}
	for _, key := range []string{
		"maxParallelNodesRepairedCount", "maxParallelNodesRepairedPercentage", "maxUnhealthyNodeThresholdCount",
		"maxUnhealthyNodeThresholdPercentage", "nodeRepairConfigOverrides",
	} {
		repair.get(key).drop("the AWS provider that Keelson uses can only turn repair on or off. Remove it to use EKS's defaults.")
	}
}
