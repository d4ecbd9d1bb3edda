package config

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/keelson/keelson/internal/rules"
)

// volumeLimits are EBS's limits for one type of volume.
type volumeLimits struct {
	leastGiB, mostGiB   int
	leastIOPS, mostIOPS int
	iopsPerGiB          int
}

var volumeTypes = map[DiskType]volumeLimits{
	GP2: {leastGiB: 1, mostGiB: 16384},
	GP3: {1, 65536, 3000, 80000, 500},
	IO1: {4, 16384, 100, 64000, 50},
	IO2: {4, 65536, 100, 256000, 1000},
}

// imageGiB is the size of the snapshot of AWS's image, which a volume cannot be smaller than.
func imageGiB(os OS) int {
	switch {
	case os.IsWindows():
		return 50
	case os == AL2023:
		return 20
	}
	return 0
}

// mostThroughput is gp3's limit in MiB a second. EBS takes 2,000, but the AWS provider refuses more than
// 1,000 in a launch template. Karpenter makes its own templates.
func mostThroughput(owner path) int {
	if owner.section() == "nodeGroups" {
		return 1000
	}
	return 2000
}

// checkDisk checks the disk, as written, of the group or pool at owner.
func (c *checker) checkDisk(owner path, written Disk, os OS, image Image) {
	at, disk := owner+".disk", written.withDefaults()
	c.checkDiskKey(at+".kmsKey", disk.KMSKey)
	if !c.known(at + ".type") {
		return
	}
	limits := volumeTypes[disk.Type]
	sized := c.between(at+".sizeGiB", written.SizeGiB, limits.leastGiB, limits.mostGiB) && c.known(at+".sizeGiB")
	if sized && disk.SizeGiB < imageGiB(os) && image.ID == "" && c.known(owner+".image.id") {
		c.fail(rules.Disk, at+".sizeGiB", fmt.Sprintf("the image does not fit on %d GiB, so no instance would launch.", disk.SizeGiB),
			fmt.Sprintf("use %d or more.", imageGiB(os)))
	}
	if disk.Type != GP3 {
		c.inapplicable(at, "only gp3 volumes take a throughput", "remove it, or use gp3.", "throughput")
	}
	if disk.Type == GP2 {
		c.inapplicable(at, "a gp2 volume's speed follows from its size", "remove it, or use gp3.", "iops")
		return
	}
	c.require(disk.Type == GP3 || c.given(at+".iops"), at+".iops", "say how many operations a second to provision.")
	if !c.between(at+".iops", disk.IOPS, limits.leastIOPS, limits.mostIOPS) || !c.known(at+".iops") {
		return
	}
	if most := max(limits.leastIOPS, disk.SizeGiB*limits.iopsPerGiB); sized && disk.IOPS > most {
		c.fail(rules.Disk, at+".iops", fmt.Sprintf("a %s volume of %d GiB takes at most %d IOPS.", disk.Type, disk.SizeGiB, most), "lower it, or use a larger disk.")
	}
	const iopsPerMiB = 4
	iops := max(disk.IOPS, limits.leastIOPS)
	if disk.Type == GP3 && c.between(at+".throughput", disk.Throughput, 125, mostThroughput(owner)) && disk.Throughput*iopsPerMiB > iops {
		c.fail(rules.Disk, at+".throughput", fmt.Sprintf("%d IOPS allow at most %d MiB a second.", iops, iops/iopsPerMiB),
			fmt.Sprintf("lower it, or set `iops: %d`.", disk.Throughput*iopsPerMiB))
	}
}

var keyIDOrAlias = regexp.MustCompile(`^([0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|mrk-[0-9a-f]{32}|alias/[A-Za-z0-9/_-]+)$`)

func (c *checker) checkDiskKey(at path, key string) {
	switch {
	case key == "" || keyIDOrAlias.MatchString(key):
	case !strings.HasPrefix(key, "arn:"):
		c.fail(rules.InvalidFormat, at, fmt.Sprintf("%q does not name a KMS key.", key), "give its ARN, its ID or alias/NAME.")
	case strings.Contains(key, ":alias/"):
		c.checkARN(at, key, keyAliasARN)
	default:
		c.checkARN(at, key, keyARN)
	}
}
