package cluster

import (
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/keelson/keelson/components/scope"
	"github.com/keelson/keelson/facts"
)

// ExistingArgs describes a cluster that the stack does not own.
type ExistingArgs struct {
	Scope scope.Scope
	Facts facts.ExistingCluster
}

// NewExisting stands for a cluster that the stack does not own. It registers no AWS resource,
// so nothing that Pulumi does can change or delete that cluster.
func NewExisting(ctx *pulumi.Context, name string, args *ExistingArgs, opts ...pulumi.ResourceOption) (*Cluster, error) {
	known := func(value string) pulumi.StringOutput { return pulumi.String(value).ToStringOutput() }
	cluster := &Cluster{}
	if err := ctx.RegisterComponentResource(componentType, name, cluster, opts...); err != nil {
		return nil, err
	}
	cluster.Name = known(args.Scope.ClusterName)
	cluster.ARN = known(args.Facts.ARN)
	cluster.Endpoint = known(args.Facts.Endpoint)
	cluster.Version = known(args.Facts.Version)
	cluster.CertificateAuthority = known(args.Facts.CertificateAuthority)
	cluster.ServiceCIDR = known(args.Facts.ServiceCIDR)
	cluster.OIDCIssuer = known(args.Facts.OIDCIssuer)
	cluster.SecurityGroupID = known(args.Facts.SecurityGroupID)
	return cluster, ctx.RegisterResourceOutputs(cluster, pulumi.Map{})
}
