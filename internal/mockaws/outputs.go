package mockaws

import (
	"cmp"
	"maps"
	"strings"
)

// Resource is a resource as the program registered it.
type Resource struct {
	URN string
	// Type is Pulumi's token.
	Type   string
	Inputs map[string]any
}

// kind is the type's module and name, such as ec2/vpc.
func (r Resource) kind() string {
	parts := strings.Split(r.Type, ":")
	return parts[min(1, len(parts)-1)]
}

// name is the resource's physical name: the one given, or a generated one.
func (r Resource) name() string {
	prefix := cmp.Or(text(r.Inputs, "namePrefix"), text(r.Inputs, "nodeGroupNamePrefix"))
	if prefix == "" {
		prefix = r.URN[strings.LastIndexAny(r.URN, ":/")+1:] + "-"
	}
	return cmp.Or(text(r.Inputs, "name"), prefix+digest(r.URN, 8))
}

var idPrefixes = map[string]string{
	"ec2/vpc": "vpc", "ec2/subnet": "subnet", "ec2/internetGateway": "igw", "ec2/egressOnlyInternetGateway": "eigw",
	"ec2/eip": "eipalloc", "ec2/natGateway": "nat", "ec2/routeTable": "rtb", "ec2/vpcEndpoint": "vpce",
	"ec2/securityGroup": "sg", "ec2/launchTemplate": "lt",
}

// Outputs gives a new resource's ID, and the outputs that AWS would add to its inputs.
func (a *Account) Outputs(r Resource) (id string, outputs map[string]any) {
	name := r.name()
	id = name
	if prefix := idPrefixes[r.kind()]; prefix != "" {
		id = ec2ID(prefix, r.URN)
	}
	switch r.kind() {
	case "ec2/vpc":
		return id, object{"ipv6CidrBlock": "2001:db8:0:100::/56"}
	case "ec2/eip":
		return id, object{"allocationId": id}
	case "ec2/launchTemplate":
		return id, object{"name": name, "latestVersion": 1}
	case "iam/role":
		return id, object{"name": name, "arn": a.IAMARN("role/" + name)}
	case "iam/policy":
		return id, object{"name": name, "arn": a.IAMARN("policy/" + name)}
	case "iam/instanceProfile":
		return id, object{"name": name, "arn": a.IAMARN("instance-profile/" + name)}
	case "iam/openIdConnectProvider":
		id = a.IAMARN("oidc-provider/" + strings.TrimPrefix(text(r.Inputs, "url"), "https://"))
		return id, object{"arn": id}
	case "kms/key":
		hex := digest(r.URN, 32)
		id = strings.Join([]string{hex[:8], hex[8:12], hex[12:16], hex[16:20], hex[20:]}, "-")
		return id, object{"keyId": id, "arn": a.ARN("kms", "key/"+id)}
	case "cloudwatch/logGroup":
		return id, object{"arn": a.ARN("logs", "log-group:"+name)}
	case "cloudwatch/eventRule":
		return id, object{"name": name, "arn": a.ARN("events", "rule/"+name)}
	case "sqs/queue":
		id = "https://sqs." + a.Region + "." + a.DNSSuffix + "/" + a.ID + "/" + name
		return id, object{"name": name, "url": id, "arn": a.ARN("sqs", name)}
	case "autoscaling/group":
		return id, object{"name": name, "arn": a.ARN("autoscaling", "autoScalingGroup:"+name)}
	case "eks/cluster":
		return id, a.clusterOutputs(r)
	case "eks/nodeGroup":
		return id, object{"nodeGroupName": name, "resources": []object{{"autoscalingGroups": []object{{"name": "eks-" + name}}}}}
	case "eks/fargateProfile":
		name = cmp.Or(text(r.Inputs, "fargateProfileName"), name)
		return id, object{"fargateProfileName": name, "name": name}
	default:
		return id, object{}
	}
}

func (a *Account) clusterOutputs(r Resource) object {
	cluster := a.newCluster(r.name(), text(r.Inputs, "kubernetesNetworkConfig.ipFamily"), text(r.Inputs, "kubernetesNetworkConfig.serviceIpv4Cidr"))
	vpcConfig := object{"clusterSecurityGroupId": cluster.SecurityGroupID}
	given, _ := r.Inputs["vpcConfig"].(object)
	maps.Copy(vpcConfig, given)
	return object{
		"arn": cluster.ARN, "endpoint": cluster.Endpoint, "vpcConfig": vpcConfig, "kubernetesNetworkConfig": addressConfig(cluster),
		"certificateAuthority": object{"data": cluster.CertificateAuthority},
		"identities":           []object{{"oidcs": []object{{"issuer": cluster.OIDCIssuer}}}},
	}
}
