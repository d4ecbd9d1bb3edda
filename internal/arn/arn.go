// Package arn reads AWS's names for resources, regions and zones, without the AWS SDK.
package arn

import (
	"regexp"
	"strings"
)

// ARN is an Amazon Resource Name, in its parts.
type ARN struct {
	Partition, Service, Region, Account, Resource string
}

var arnPattern = regexp.MustCompile(`^arn:(aws[a-z-]*):([a-z0-9-]+):([a-z0-9-]*):([0-9]{12}|aws|):(\S+)$`)

// Parse splits an ARN.
func Parse(text string) (ARN, bool) {
	parts := arnPattern.FindStringSubmatch(text)
	if parts == nil {
		return ARN{}, false
	}
	return ARN{parts[1], parts[2], parts[3], parts[4], parts[5]}, true
}

var regionPattern = regexp.MustCompile(`^([a-z]{2,4}(?:-[a-z]{2,4})?)-[a-z]+-[1-9][0-9]?$`)

var partitions = map[string]string{
	"cn": "aws-cn", "us-gov": "aws-us-gov", "eusc-de": "aws-eusc",
	"us-iso": "aws-iso", "us-isob": "aws-iso-b", "eu-isoe": "aws-iso-e", "us-isof": "aws-iso-f",
}

// Partition gives a region's partition, or "" if the text is not shaped like a region's name.
func Partition(region string) string {
	parts := regionPattern.FindStringSubmatch(region)
	if parts == nil {
		return ""
	}
	if partition, special := partitions[parts[1]]; special {
		return partition
	}
	return "aws"
}

// Regions lists the regions of late 2026.
func Regions() []string {
	return strings.Fields(`
		af-south-1 ap-east-1 ap-east-2 ap-northeast-1 ap-northeast-2 ap-northeast-3 ap-south-1 ap-south-2
		ap-southeast-1 ap-southeast-2 ap-southeast-3 ap-southeast-4 ap-southeast-5 ap-southeast-6 ap-southeast-7
		ca-central-1 ca-west-1 eu-central-1 eu-central-2 eu-north-1 eu-south-1 eu-south-2 eu-west-1 eu-west-2
		eu-west-3 il-central-1 me-central-1 me-south-1 mx-central-1 sa-east-1 us-east-1 us-east-2 us-west-1
		us-west-2 cn-north-1 cn-northwest-1 eusc-de-east-1 us-gov-east-1 us-gov-west-1 us-iso-east-1
		us-iso-west-1 us-isob-east-1 us-isob-west-1 eu-isoe-west-1 us-isof-east-1 us-isof-south-1`)
}
