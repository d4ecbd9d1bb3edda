package facts

import "strings"

// Account is where the stack is built.
type Account struct {
	ID string
	// Partition is aws, aws-cn, aws-us-gov or the like.
	Partition string
	Region    string
	// DNSSuffix is amazonaws.com, or the partition's own.
	DNSSuffix string
}

// ARN names a resource of this account in its region.
func (a Account) ARN(service, resource string) string {
	return strings.Join([]string{"arn", a.Partition, service, a.Region, a.ID, resource}, ":")
}

// IAMARN names an IAM resource of this account, such as "root" or "role/ops". An ARN is returned as it is.
func (a Account) IAMARN(resource string) string {
	if strings.HasPrefix(resource, "arn:") {
		return resource
	}
	return "arn:" + a.Partition + ":iam::" + a.ID + ":" + resource
}

// ManagedPolicyARN names one of AWS's managed policies, such as "service-role/AmazonEBSCSIDriverPolicy".
func (a Account) ManagedPolicyARN(name string) string {
	return "arn:" + a.Partition + ":iam::aws:policy/" + name
}

// ServicePrincipal names a service, such as "ec2", as policies must in this partition.
func (a Account) ServicePrincipal(service string) string {
	switch service {
	case "ec2":
		return "ec2." + a.DNSSuffix
	case "logs":
		// A key policy must name the regional principal.
		return "logs." + a.Region + "." + a.DNSSuffix
	default:
		return service + ".amazonaws.com"
	}
}
