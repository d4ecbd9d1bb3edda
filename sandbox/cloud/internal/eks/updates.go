package eks

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/keelson/keelson/sandbox/cloud/internal/awsapi"
)

type updateError struct {
	Code    string `json:"errorCode"`
	Message string `json:"errorMessage"`
}

type update struct {
	ID        string        `json:"id"`
	Status    string        `json:"status"`
	Type      string        `json:"type"`
	CreatedAt int64         `json:"createdAt"`
	Errors    []updateError `json:"errors"`
	// child is the node group or add-on that was updated, if any.
	child string
}

// finished records an update that is over, and answers that it has begun.
func (c *cluster) finished(kind, child string, failures ...updateError) reply {
	begun := update{ID: awsapi.UUID(), Status: "InProgress", Type: kind, CreatedAt: now(), child: child}
	over := begun
	over.Status, over.Errors = "Successful", failures
	if len(failures) > 0 {
		over.Status = "Failed"
	}
	c.updates = append(c.updates, over)
	return reply{"update": begun}
}

func (u update) concerns(r *request) bool {
	return u.child == r.query.Get("nodegroupName")+r.query.Get("addonName")
}

func (s *Service) listUpdates(c *cluster, r *request) (reply, error) {
	var ids []string
	for _, u := range c.updates {
		if u.concerns(r) {
			ids = append(ids, u.ID)
		}
	}
	return page(s, r.query, "updateIds", ids)
}

func (s *Service) describeUpdate(c *cluster, r *request) (reply, error) {
	for _, u := range c.updates {
		if u.ID == r.path["updateId"] && u.concerns(r) {
			return reply{"update": u}, nil
		}
	}
	return nil, notFound("No update found for ID: %s", r.path["updateId"])
}

func (s *Service) updateClusterVersion(c *cluster, r *request) (reply, error) {
	var in struct {
		Version string
		Force   bool
	}
	if err := first(r.decode(&in), checkVersion(in.Version, c.UpgradePolicy.SupportType)); err != nil {
		return nil, err
	}
	rollback := in.Version == c.upgradedFrom
	if !rollback && minorNumber(in.Version) != minorNumber(c.Version)+1 {
		return nil, invalid("Unsupported Kubernetes minor version update from %s to %s", c.Version, in.Version)
	}
	for _, name := range names(c.groups) {
		if version := c.groups[name].Version; rollback && version == c.Version || !rollback && version != c.Version {
			return nil, invalid("Nodegroup %s must be updated from %s before the cluster's version is.", name, version)
		}
	}
	if !in.Force && slices.ContainsFunc(c.insights, func(i Insight) bool { return i.Status == "ERROR" }) {
		return nil, invalidRequest("Cluster has upgrade insights in ERROR status; resolve them or use force.")
	}
	kind, from := "VersionUpdate", c.Version
	if rollback {
		kind, from = "VersionRollback", ""
	}
	c.Version, c.upgradedFrom = in.Version, from
	return c.finished(kind, ""), s.reconcile()
}

type clusterChange struct {
	ResourcesVpcConfig      *vpcConfig
	Logging                 *logging
	AccessConfig            *accessConfig
	UpgradePolicy           *upgradePolicy
	ZonalShiftConfig        *toggle
	DeletionProtection      *bool
	ComputeConfig           *computeConfig
	KubernetesNetworkConfig *networkConfig
	StorageConfig           *storageConfig
	RemoteNetworkConfig     *remoteNetworks
}

func (s *Service) updateClusterConfig(c *cluster, r *request) (reply, error) {
	var in clusterChange
	if err := r.decode(&in); err != nil {
		return nil, err
	}
	vpc := cmp.Or(in.ResourcesVpcConfig, &vpcConfig{})
	kinds := []struct {
		name  string
		asked bool
		apply func() error
	}{
		{"EndpointAccessUpdate", vpc.Public != nil || vpc.Private != nil || vpc.PublicRanges != nil, func() error { return c.changeEndpoint(*vpc) }},
		{"VpcConfigUpdate", vpc.SubnetIDs != nil || vpc.SecurityGroupIDs != nil, func() error { return s.changeNetwork(c, *vpc) }},
		{"LoggingUpdate", in.Logging != nil, func() error { return s.changeLogging(c, *in.Logging) }},
		{"AccessConfigUpdate", in.AccessConfig != nil, func() error { return s.changeAccessMode(c, in.AccessConfig.Mode) }},
		{"UpgradePolicyUpdate", in.UpgradePolicy != nil, func() error { return c.changeSupport(*in.UpgradePolicy) }},
		{"ZonalShiftConfigUpdate", in.ZonalShiftConfig != nil, func() error { c.ZonalShift = in.ZonalShiftConfig; return nil }},
		{"DeletionProtectionUpdate", in.DeletionProtection != nil, func() error { c.DeletionProtection = *in.DeletionProtection; return nil }},
		{"RemoteNetworkConfigUpdate", in.RemoteNetworkConfig != nil, func() error { return s.changeRemoteNetworks(c, *in.RemoteNetworkConfig) }},
		{"AutoModeUpdate", in.ComputeConfig != nil || in.KubernetesNetworkConfig != nil || in.StorageConfig != nil, func() error { return s.changeAutoMode(c, in) }},
	}
	asked := kinds[:0]
	for _, kind := range kinds {
		if kind.asked {
			asked = append(asked, kind)
		}
	}
	if len(asked) != 1 {
		return nil, invalid("Exactly one type of update must be provided.")
	}
	if err := asked[0].apply(); err != nil {
		return nil, err
	}
	return c.finished(asked[0].name, ""), s.reconcile()
}

func (c *cluster) changeEndpoint(in vpcConfig) error {
	next := c.VPC
	next.Public, next.Private = cmp.Or(in.Public, next.Public), cmp.Or(in.Private, next.Private)
	if len(in.PublicRanges) > 0 {
		next.PublicRanges = in.PublicRanges
	}
	if reflect.DeepEqual(next, c.VPC) {
		return invalid("Cluster is already at the desired configuration with endpointPrivateAccess: %t, endpointPublicAccess: %t", *next.Private, *next.Public)
	}
	if err := checkEndpoint(next); err != nil {
		return err
	}
	c.VPC = next
	return nil
}

func (s *Service) changeNetwork(c *cluster, in vpcConfig) error {
	next := c.VPC
	if in.SubnetIDs != nil {
		next.SubnetIDs = in.SubnetIDs
	}
	if in.SecurityGroupIDs != nil {
		next.SecurityGroupIDs = in.SecurityGroupIDs
	}
	subnets, err := s.checkControlPlaneNetwork(next)
	if err != nil {
		return err
	}
	if !slices.Equal(zonesOf(subnets), c.zones) {
		return invalid("Provided subnets belong to the AZs %v. But they should belong to the exact set of AZs %v "+
			"in which subnets were provided during cluster creation.", zonesOf(subnets), c.zones)
	}
	c.VPC = next
	return s.placeControlPlane(c)
}

func (s *Service) changeLogging(c *cluster, in logging) error {
	next, err := c.Logging.with(in)
	if err != nil {
		return err
	}
	if reflect.DeepEqual(next, c.Logging) {
		return invalid("No changes needed for the logging config provided")
	}
	c.Logging = next
	return s.ensureLogGroup(c)
}

func (s *Service) changeAccessMode(c *cluster, mode string) error {
	if slices.Index(accessModes, mode) != slices.Index(accessModes, c.Access.Mode)+1 {
		return invalid("Unsupported authentication mode update from %s to %s", c.Access.Mode, mode)
	}
	c.Access.Mode = mode
	return nil
}

func (c *cluster) changeSupport(in upgradePolicy) error {
	if err := checkVersion(c.Version, in.SupportType); err != nil {
		return err
	}
	c.UpgradePolicy = in
	return nil
}

func (s *Service) changeAutoMode(c *cluster, in clusterChange) error {
	if in.ComputeConfig == nil || in.KubernetesNetworkConfig == nil || in.StorageConfig == nil {
		return invalid("For EKS Auto Mode, computeConfig, kubernetesNetworkConfig and storageConfig must all be provided.")
	}
	next := c.clusterSettings
	next.Compute, next.Storage = in.ComputeConfig, in.StorageConfig
	next.Network.LoadBalancing = cmp.Or(in.KubernetesNetworkConfig.LoadBalancing, &toggle{})
	if c.Compute.on() && c.Compute.NodeRoleARN != "" && next.Compute.NodeRoleARN != "" && next.Compute.NodeRoleARN != c.Compute.NodeRoleARN {
		return invalid("The nodeRoleArn cannot be changed after the compute capability of EKS Auto Mode is enabled.")
	}
	if err := s.checkAutoMode(next); err != nil {
		return err
	}
	c.clusterSettings = next
	s.addAutoModeEntry(c)
	return nil
}

func (s *Service) associateEncryption(c *cluster, r *request) (reply, error) {
	var in struct{ EncryptionConfig []encryptionConfig }
	if err := first(r.decode(&in), s.checkEncryption(in.EncryptionConfig)); err != nil {
		return nil, err
	}
	if len(c.Encryption) > 0 {
		return nil, invalid("Encryption is already enabled on the cluster.")
	}
	c.Encryption = in.EncryptionConfig
	return c.finished("AssociateEncryptionConfig", ""), nil
}
