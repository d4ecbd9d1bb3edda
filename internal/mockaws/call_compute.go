package mockaws

import (
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/keelson/keelson/internal/lookup"
)

var computeFunctions = map[string]function{
	"ec2/getInstanceTypeOfferings": func(a *Account, args object) object {
		var types, zones []string
		for _, name := range filterValues(args, "instance-type") {
			offered, narrowed := a.Offerings[name]
			if !narrowed && a.InstanceTypes[name] != nil {
				offered = a.zoneNames()
			}
			for _, zone := range offered {
				types, zones = append(types, name), append(zones, zone)
			}
		}
		return object{"instanceTypes": types, "locations": zones}
	},
	"ec2/getInstanceType": func(a *Account, args object) object {
		return describe(a.InstanceTypes[text(args, "instanceType")], func(instance *lookup.InstanceType) object {
			return object{
				"supportedArchitectures": []string{ec2Architecture(instance.Architecture)}, "defaultVcpus": instance.CPUs,
				"maximumNetworkInterfaces": instance.Interfaces, "maximumIpv4AddressesPerInterface": instance.Addresses,
				"hypervisor": either(instance.Xen, "xen", "nitro"), "enaSupport": either(instance.NeedsENA, "required", "supported"),
				"supportedUsagesClasses": []string{either(instance.NoSpot, "on-demand", "spot")},
				"gpuses":                 []object{{"manufacturer": "NVIDIA", "count": instance.NVIDIAGPUs}},
				"neuronDevices":          []object{{"count": instance.NeuronDevices}},
			}
		})
	},
	"ec2/getAmi": func(a *Account, args object) object {
		return describe(a.Images[filterValues(args, "image-id")[0]], func(image *lookup.Image) object {
			var devices []object
			for device, size := range image.Sizes {
				devices = append(devices, object{"deviceName": device, "ebs": object{"volume_size": strconv.Itoa(size)}})
			}
			return object{
				"architecture": ec2Architecture(image.Architecture), "state": image.State, "enaSupport": image.ENA,
				"platform": either(image.Windows, "windows", ""), "rootDeviceName": image.RootDevice, "blockDeviceMappings": devices,
			}
		})
	},
	"ec2/getAmiIds": func(a *Account, args object) object {
		return object{"ids": slices.DeleteFunc(filterValues(args, "name"), func(name string) bool { return slices.Contains(a.Withdrawn, name) })}
	},
	"ec2/getKeyPair": func(a *Account, args object) object {
		kind := a.KeyPairs[text(args, "keyName")]
		return either(kind != "", object{"keyType": kind}, nil)
	},
	"ec2/getLaunchTemplate": func(a *Account, args object) object {
		return describe(a.Templates[text(args, "id")], func(template *lookup.Template) object {
			var devices []object
			for device, disk := range template.Disks {
				devices = append(devices, object{"deviceName": device, "ebs": []object{{
					"volumeSize": disk.SizeGiB, "volumeType": disk.Type, "iops": disk.IOPS, "throughput": disk.Throughput, "kmsKeyId": disk.Key,
				}}})
			}
			return object{
				"description": template.Description, "imageId": template.ImageID, "keyName": template.KeyName, "userData": template.UserData,
				"metadataOptions": []object{{"httpPutResponseHopLimit": template.HopLimit}}, "monitorings": []object{{"enabled": template.Monitoring}},
				"vpcSecurityGroupIds": template.SecurityGroupIDs, "blockDeviceMappings": devices,
				"iamInstanceProfiles": []object{{"name": template.InstanceProfile}},
				"tagSpecifications":   []object{{"resourceType": "instance", "tags": template.InstanceTags}},
			}
		})
	},
	"autoscaling/getAmiIds": func(a *Account, args object) object {
		return object{"names": matching(a.Groups, func(_ string, group *lookup.Group) bool { return !group.Managed && passes(args, group.Tags, nil) })}
	},
	"autoscaling/getGroup": func(a *Account, args object) object {
		return describe(a.Groups[text(args, "name")], func(group *lookup.Group) object {
			var overrides, tags []object
			for _, name := range group.InstanceTypes {
				overrides = append(overrides, object{"instanceType": name})
			}
			for key, value := range group.Tags {
				tags = append(tags, object{"key": key, "value": value})
			}
			return object{
				"status": either(group.Leaving, "Delete in progress", ""), "minSize": group.Min, "maxSize": group.Max, "desiredCapacity": group.Desired,
				"vpcZoneIdentifier": strings.Join(group.SubnetIDs, ","), "tags": tags,
				"mixedInstancesPolicies": []object{{
					"instancesDistributions": []object{{"onDemandPercentageAboveBaseCapacity": either(group.Spot, 0, 100)}},
					"launchTemplates":        []object{{"launchTemplateSpecifications": []object{{"launchTemplateId": group.TemplateID}}, "overrides": overrides}},
				}},
			}
		})
	},
	"ssm/getParameter": func(a *Account, args object) object {
		value := a.parameter(text(args, "name"))
		return either(value != "", object{"value": value}, nil)
	},
	"ssm/getParametersByPath": func(a *Account, args object) object {
		found := matching(a.Parameters, func(name, _ string) bool { return strings.HasPrefix(name, text(args, "path")+"/") })
		var values []string
		for _, name := range found {
			values = append(values, a.Parameters[name])
		}
		return object{"names": found, "values": values}
	},
}

// parameter gives one of the account's parameters, or makes up a public one about node images.
func (a *Account) parameter(name string) string {
	if value, set := a.Parameters[name]; set || !strings.HasPrefix(name, "/aws/service/") {
		return value
	}
	if strings.HasPrefix(path.Base(name), "Windows_Server-") {
		return fmt.Sprintf(`{"release_version": "%s-2026.12.%02d"}`, name[strings.LastIndex(name, "-")+1:], a.ImageDay)
	}
	switch folder := path.Dir(name); path.Base(name) {
	case "release_version":
		return fmt.Sprintf("%s.0-202612%02d", strings.Split(name, "/")[5], a.ImageDay)
	case "image_version":
		return fmt.Sprintf("1.%d.0-%s", 60+a.ImageDay, digest(strconv.Itoa(a.ImageDay), 8))
	default:
		moves := strings.HasSuffix(folder, "/recommended") || strings.Contains(folder, "latest")
		return ec2ID("ami", folder+either(moves, strconv.Itoa(a.ImageDay), ""))
	}
}

func ec2Architecture(name string) string {
	return either(name == "amd64", "x86_64", name)
}

func either[T any](first bool, a, b T) T {
	if first {
		return a
	}
	return b
}
