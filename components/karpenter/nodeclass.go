package karpenter

import (
	"fmt"
	"strings"

	"github.com/keelson/keelson/components/charts"
	"github.com/keelson/keelson/components/internal/values"
	"github.com/keelson/keelson/config"
	"github.com/keelson/keelson/internal/versions"
)

const (
	nodeClassGroup = "karpenter.k8s.aws"
	nodeClassKind  = "EC2NodeClass"
	// denseMaxPods is the pod limit where addresses come in prefixes. Karpenter would count them singly.
	denseMaxPods = 110
	// bottlerocketSystemDisk is the size of the disk that holds only the operating system.
	bottlerocketSystemDisk = 4
)

func (b *builder) nodeClass(key string) (charts.Object, error) {
	pool, controller := b.args.Pools[key], b.args.Controller
	spec, err := image(pool, b.args.Releases[key])
	if err != nil {
		return charts.Object{}, fmt.Errorf("choose the image of pool %s: %w", key, err)
	}
	// By ID, as a VPC's subnets can carry only one cluster's discovery tag.
	var subnets []any
	for _, id := range b.args.Network.SubnetIDs(b.args.Network.PrivateSubnets) {
		subnets = append(subnets, values.Map{"id": id})
	}
	spec["subnetSelectorTerms"] = subnets
	spec["securityGroupSelectorTerms"] = []any{values.Map{"id": controller.Cluster.SecurityGroupID}}
	spec["associatePublicIPAddress"] = false
	spec["instanceProfile"] = b.karpenter.InstanceProfile
	spec["blockDeviceMappings"] = b.disks(pool)
	spec["tags"] = controller.Scope.WithTags(pool.Tags).Tags
	metadata := values.Map{
		"httpEndpoint": "enabled", "httpProtocolIPv6": "disabled", "httpTokens": "required", "httpPutResponseHopLimit": 1,
	}
	if b.args.IPv6 {
		metadata["httpProtocolIPv6"] = "enabled"
	}
	spec["metadataOptions"] = metadata
	if b.args.IPv6 || b.args.PrefixDelegation {
		spec["kubelet"] = values.Map{"maxPods": denseMaxPods}
	}
	return charts.Object{APIVersion: nodeClassGroup + "/v1", Kind: nodeClassKind, Name: key, Fields: values.Map{"spec": spec}}, nil
}

// image always names one release: with Karpenter's `latest`, each new AMI would replace every node unannounced.
func image(pool config.KarpenterPool, release string) (values.Map, error) {
	if pool.Image.ID != "" {
		family := map[config.PoolOS]string{config.PoolAL2023: "AL2023", config.PoolBottlerocket: "Bottlerocket"}[pool.OS]
		return values.Map{"amiFamily": family, "amiSelectorTerms": []any{values.Map{"id": pool.Image.ID}}}, nil
	}
	// AL2023's releases are KUBERNETES-DATE, known to Karpenter by date, and Bottlerocket's are VERSION-COMMIT.
	version, date, _ := strings.Cut(release, "-")
	if pool.OS == config.PoolAL2023 {
		version = date
	}
	if version == "" {
		return nil, fmt.Errorf("%q is not a release of %s", release, pool.OS)
	}
	return values.Map{"amiSelectorTerms": []any{values.Map{"alias": string(pool.OS) + "@v" + version}}}, nil
}

func (b *builder) disks(pool config.KarpenterPool) []any {
	volume := func(disk config.Disk) values.Map {
		ebs := values.Map{
			"volumeSize": fmt.Sprintf("%dGi", disk.SizeGiB), "volumeType": string(disk.Type),
			"encrypted": true, "deleteOnTermination": true,
		}
		switch {
		case pool.Disk.KMSKey != "":
			ebs["kmsKeyID"] = pool.Disk.KMSKey
		case b.args.KeyARN != nil:
			ebs["kmsKeyID"] = b.args.KeyARN
		}
		if disk.IOPS > 0 {
			ebs["iops"] = disk.IOPS
		}
		if disk.Throughput > 0 {
			ebs["throughput"] = disk.Throughput
		}
		return ebs
	}
	// Karpenter takes the room for pods from the disk that is marked as the root volume.
	forPods := values.Map{"deviceName": versions.DataDevice(string(pool.OS), ""), "rootVolume": true, "ebs": volume(pool.Disk)}
	if pool.OS != config.PoolBottlerocket {
		return []any{forPods}
	}
	system := volume(config.Disk{SizeGiB: bottlerocketSystemDisk, Type: config.GP3})
	return []any{values.Map{"deviceName": versions.RootDevice(string(pool.OS)), "ebs": system}, forPods}
}
