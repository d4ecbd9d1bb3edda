package eks

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/keelson/keelson/sandbox/cloud/internal/awsapi"
	"github.com/keelson/keelson/sandbox/cloud/internal/kube"
)

const active = "ACTIVE"

type toggle struct {
	Enabled bool `json:"enabled"`
}

func (t *toggle) on() bool { return t != nil && t.Enabled }

type vpcConfig struct {
	SubnetIDs            []string `json:"subnetIds"`
	SecurityGroupIDs     []string `json:"securityGroupIds"`
	ClusterSecurityGroup string   `json:"clusterSecurityGroupId"`
	VPC                  string   `json:"vpcId"`
	Public               *bool    `json:"endpointPublicAccess"`
	Private              *bool    `json:"endpointPrivateAccess"`
	PublicRanges         []string `json:"publicAccessCidrs"`
}

type networkConfig struct {
	IPv4Range     string  `json:"serviceIpv4Cidr,omitempty"`
	IPv6Range     string  `json:"serviceIpv6Cidr,omitempty"`
	Family        string  `json:"ipFamily"`
	LoadBalancing *toggle `json:"elasticLoadBalancing"`
}

type encryptionConfig struct {
	Resources []string `json:"resources"`
	Provider  struct {
		KeyARN string `json:"keyArn"`
	} `json:"provider"`
}

type accessConfig struct {
	Mode         string `json:"authenticationMode"`
	CreatorAdmin *bool  `json:"bootstrapClusterCreatorAdminPermissions,omitempty"`
}

type upgradePolicy struct {
	SupportType string `json:"supportType"`
}

type issue struct {
	Code        string   `json:"code"`
	Message     string   `json:"message"`
	ResourceIDs []string `json:"resourceIds"`
}

type health struct {
	Issues []issue `json:"issues"`
}

// clusterSettings are the parts of a cluster that its creator chooses.
type clusterSettings struct {
	tagged
	Name               string             `json:"name"`
	Version            string             `json:"version"`
	RoleARN            string             `json:"roleArn"`
	VPC                vpcConfig          `json:"resourcesVpcConfig"`
	Network            networkConfig      `json:"kubernetesNetworkConfig"`
	Logging            logging            `json:"logging"`
	Encryption         []encryptionConfig `json:"encryptionConfig,omitempty"`
	Access             accessConfig       `json:"accessConfig"`
	UpgradePolicy      upgradePolicy      `json:"upgradePolicy"`
	ZonalShift         *toggle            `json:"zonalShiftConfig,omitempty"`
	Compute            *computeConfig     `json:"computeConfig,omitempty"`
	Storage            *storageConfig     `json:"storageConfig,omitempty"`
	Remote             *remoteNetworks    `json:"remoteNetworkConfig,omitempty"`
	DeletionProtection bool               `json:"deletionProtection"`
}

type cluster struct {
	clusterSettings
	ARN       string `json:"arn"`
	CreatedAt int64  `json:"createdAt"`
	Status    string `json:"status"`
	Endpoint  string `json:"endpoint"`
	Platform  string `json:"platformVersion"`
	Health    health `json:"health"`
	Authority struct {
		Data []byte `json:"data"`
	} `json:"certificateAuthority"`
	Identity struct {
		OIDC struct {
			Issuer string `json:"issuer"`
		} `json:"oidc"`
	} `json:"identity"`

	plane  *kube.ControlPlane
	booted chan struct{}
	// live is true while the control plane runs.
	live              bool
	selfManagedAddons bool
	zones             []string
	upgradedFrom      string

	groups        map[string]*group
	profiles      map[string]*profile
	entries       map[string]*entry
	addons        map[string]*addon
	podIdentities map[string]*podIdentity
	provider      *provider
	updates       []update
	insights      []Insight

	// joined holds the instances that have booted into the cluster, and joinFailures why a group's have not.
	joined       map[string]kube.Node
	joinFailures map[string]string
	rolls        []Roll
}

func (s *Service) createCluster(r *request) (reply, error) {
	var in struct {
		clusterSettings
		BootstrapSelfManagedAddons *bool
	}
	if err := r.decode(&in); err != nil {
		return nil, err
	}
	c := newCluster(in.clusterSettings)
	c.selfManagedAddons = in.BootstrapSelfManagedAddons == nil || *in.BootstrapSelfManagedAddons
	if s.clusters[c.Name] != nil {
		return nil, inUse("Cluster already exists with name: %s", c.Name)
	}
	if err := s.checkCluster(c); err != nil {
		return nil, err
	}
	c.ARN = s.Account.ARN("eks", "cluster/"+c.Name)
	c.Identity.OIDC.Issuer = fmt.Sprintf("https://oidc.eks.%s.%s/id/%s", s.Account.Region, s.Account.DNSSuffix(), strings.ToUpper(awsapi.Hex(32)))
	var err error
	name := fmt.Sprintf("eks-cluster-sg-%s-%s", c.Name, awsapi.Hex(8))
	if c.VPC.ClusterSecurityGroup, err = s.Account.CreateClusterSecurityGroup(c.Name, name, c.VPC.VPC); err != nil {
		return nil, err
	}
	s.addFirstEntries(c, r)
	if err := first(s.placeControlPlane(c), s.ensureLogGroup(c), s.startControlPlane(c)); err != nil {
		return nil, err
	}
	s.clusters[c.Name] = c
	return reply{"cluster": c}, nil
}

// newCluster fills in the API's defaults.
func newCluster(settings clusterSettings) *cluster {
	c := &cluster{
		clusterSettings: settings, CreatedAt: now(), Status: "CREATING", Platform: "eks.1", booted: make(chan struct{}),
		groups: map[string]*group{}, profiles: map[string]*profile{}, entries: map[string]*entry{},
		addons: map[string]*addon{}, podIdentities: map[string]*podIdentity{},
	}
	c.Version = cmp.Or(c.Version, defaultVersion)
	c.Access.Mode = cmp.Or(c.Access.Mode, "CONFIG_MAP")
	c.UpgradePolicy.SupportType = cmp.Or(c.UpgradePolicy.SupportType, "EXTENDED")
	c.Network.Family = cmp.Or(c.Network.Family, "ipv4")
	c.Network.LoadBalancing = cmp.Or(c.Network.LoadBalancing, &toggle{})
	c.VPC.Public, c.VPC.Private = cmp.Or(c.VPC.Public, new(true)), cmp.Or(c.VPC.Private, new(false))
	if len(c.VPC.PublicRanges) == 0 {
		c.VPC.PublicRanges = []string{"0.0.0.0/0"}
	}
	return c
}

func (c *cluster) securityGroups() []string {
	return append([]string{c.VPC.ClusterSecurityGroup}, c.VPC.SecurityGroupIDs...)
}

func (s *Service) placeControlPlane(c *cluster) error {
	return s.Account.PlaceControlPlane(c.Name, c.VPC.SubnetIDs, c.securityGroups())
}

func (s *Service) startControlPlane(c *cluster) error {
	var err error
	if c.plane, err = s.Host.New(c.Name, access{s, c, c.Name}); err != nil {
		return err
	}
	c.Authority.Data = c.plane.Authority()
	c.Endpoint = fmt.Sprintf("https://127.0.0.1:%d", c.plane.Port())
	private := s.Settings.PrivateEndpoints.Load()
	if private {
		// Go sends this spelling through HTTPS_PROXY, unlike "localhost", and it needs no DNS.
		c.Endpoint = fmt.Sprintf("https://LOCALHOST:%d", c.plane.Port())
	}
	if s.Settings.RecordsOnly.Load() {
		c.Status = active
		close(c.booted)
		return nil
	}
	if !private {
		if err := c.plane.SetEndpoint(kube.Open); err != nil {
			return err
		}
	}
	c.plane.Start(func(err error) {
		s.mu.Lock()
		defer s.mu.Unlock()
		defer close(c.booted)
		if err == nil {
			c.Status, c.live = active, true
			err = s.reconcile()
		}
		if err != nil {
			c.Status, c.Health.Issues = "FAILED", []issue{{Code: "InternalFailure", Message: err.Error()}}
		}
	})
	return nil
}

func (s *Service) listClusters(r *request) (reply, error) {
	return page(s, r.query, "clusters", names(s.clusters))
}

func (s *Service) describeCluster(c *cluster, _ *request) (reply, error) {
	return reply{"cluster": c}, nil
}

func (s *Service) deleteCluster(c *cluster, _ *request) (reply, error) {
	switch {
	case c.DeletionProtection:
		return nil, invalidRequest("Cluster %s has deletion protection enabled.", c.Name)
	case len(c.groups) > 0:
		return nil, inUse("Cluster has nodegroups attached")
	case len(c.profiles) > 0:
		return nil, inUse("Cluster has Fargate profiles attached")
	}
	c.plane.Stop()
	c.Status, c.live = "DELETING", false
	delete(s.clusters, c.Name)
	return reply{"cluster": c}, first(
		s.Account.PlaceControlPlane(c.Name, nil, nil), s.Account.DeleteClusterSecurityGroup(c.VPC.ClusterSecurityGroup))
}
