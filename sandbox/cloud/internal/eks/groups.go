package eks

import (
	"cmp"
	"path"

	"github.com/keelson/keelson/sandbox/cloud/internal/awsapi"
	"github.com/keelson/keelson/sandbox/cloud/internal/images"
	"github.com/keelson/keelson/sandbox/cloud/internal/moto"
)

const (
	customImage = "CUSTOM"
	maxGroups   = 30
)

type scalingConfig struct {
	Min     *int `json:"minSize"`
	Max     *int `json:"maxSize"`
	Desired *int `json:"desiredSize"`
}

// over returns the sizes with those of base where none is given.
func (c scalingConfig) over(base scalingConfig) scalingConfig {
	return scalingConfig{cmp.Or(c.Min, base.Min), cmp.Or(c.Max, base.Max), cmp.Or(c.Desired, base.Desired)}
}

type taint struct {
	Key    string `json:"key"`
	Value  string `json:"value,omitempty"`
	Effect string `json:"effect"`
}

type templateReference struct {
	ID      string `json:"id"`
	Name    string `json:"name"`
	Version string `json:"version"`
}

type updateConfig struct {
	MaxUnavailable *int `json:"maxUnavailable,omitempty"`
	Percentage     *int `json:"maxUnavailablePercentage,omitempty"`
}

type group struct {
	tagged
	Name          string             `json:"nodegroupName"`
	ARN           string             `json:"nodegroupArn"`
	Cluster       string             `json:"clusterName"`
	Version       string             `json:"version"`
	Release       string             `json:"releaseVersion"`
	CreatedAt     int64              `json:"createdAt"`
	ModifiedAt    int64              `json:"modifiedAt"`
	Status        string             `json:"status"`
	CapacityType  string             `json:"capacityType"`
	Scaling       scalingConfig      `json:"scalingConfig"`
	InstanceTypes []string           `json:"instanceTypes"`
	Subnets       []string           `json:"subnets"`
	RemoteAccess  map[string]any     `json:"remoteAccess,omitempty"`
	AMIType       string             `json:"amiType"`
	Role          string             `json:"nodeRole"`
	Labels        map[string]string  `json:"labels"`
	Taints        []taint            `json:"taints"`
	DiskSize      *int               `json:"diskSize,omitempty"`
	Health        health             `json:"health"`
	Update        *updateConfig      `json:"updateConfig"`
	Repair        *toggle            `json:"nodeRepairConfig,omitempty"`
	Template      *templateReference `json:"launchTemplate,omitempty"`
	Resources     reply              `json:"resources"`

	backing moto.ManagedGroup
}

func (s *Service) createGroup(c *cluster, r *request) (reply, error) {
	g := &group{}
	if err := r.decode(g); err != nil {
		return nil, err
	}
	if c.groups[g.Name] != nil {
		return nil, inUse("NodeGroup already exists with name %s and cluster name %s", g.Name, c.Name)
	}
	if len(c.groups) >= maxGroups {
		return nil, overLimit("A cluster may have at most %d managed node groups.", maxGroups)
	}
	g.CapacityType = cmp.Or(g.CapacityType, "ON_DEMAND")
	g.Scaling = g.Scaling.over(scalingConfig{new(1), new(2), new(2)})
	g.Update = cmp.Or(g.Update, &updateConfig{MaxUnavailable: new(1)})
	if err := first(s.checkGroup(c, g), s.settleImage(c, g)); err != nil {
		return nil, err
	}
	id := awsapi.UUID()
	g.ARN = s.Account.ARN("eks", path.Join("nodegroup", c.Name, g.Name, id))
	g.Cluster, g.CreatedAt, g.ModifiedAt = c.Name, now(), now()
	g.backing.Name, g.backing.Role, g.backing.Subnets = "eks-"+g.Name+"-"+id, g.Role, g.Subnets
	g.backing.SecurityGroup, g.backing.Spot = c.VPC.ClusterSecurityGroup, g.CapacityType == "SPOT"
	g.backing.Tags = map[string]string{
		"eks:cluster-name": c.Name, "eks:nodegroup-name": g.Name, "kubernetes.io/cluster/" + c.Name: "owned",
		"k8s.io/cluster-autoscaler/enabled": "true", "k8s.io/cluster-autoscaler/" + c.Name: "owned",
	}
	g.Resources = reply{"autoScalingGroups": []reply{{"name": g.backing.Name}}}
	if err := s.Account.CreateManagedGroup(g.backing); err != nil {
		return nil, invalidRequest("%v", err)
	}
	c.groups[g.Name] = g
	s.addAutomaticEntry(c, g.Role, entryTypeFor(images.Variants[g.AMIType].OS))
	if err := s.resize(g, g.Scaling); err != nil {
		return nil, err
	}
	begun := *g
	begun.Status, g.Status = "CREATING", active
	if reason, failed := c.joinFailures[g.backing.Name]; failed {
		g.Status = "CREATE_FAILED"
		g.Health.Issues = []issue{{Code: "NodeCreationFailure", Message: joinFailed + reason, ResourceIDs: []string{g.backing.Name}}}
	}
	return reply{"nodegroup": begun}, nil
}

const joinFailed = "Instances failed to join the kubernetes cluster: "

func (s *Service) resize(g *group, sizes scalingConfig) error {
	return first(s.Account.ResizeGroup(g.backing.Name, *sizes.Min, *sizes.Desired, *sizes.Max), s.reconcile())
}

func (s *Service) listGroups(c *cluster, r *request) (reply, error) {
	return page(s, r.query, "nodegroups", names(c.groups))
}

func (s *Service) describeGroup(_ *cluster, g *group, _ *request) (reply, error) {
	return reply{"nodegroup": g}, nil
}

func (s *Service) deleteGroup(c *cluster, g *group, _ *request) (reply, error) {
	if err := s.Account.DeleteManagedGroup(g.backing.Name); err != nil {
		return nil, err
	}
	g.Status = "DELETING"
	delete(c.groups, g.Name)
	c.dropAutomaticEntry(g.Role)
	return reply{"nodegroup": g}, s.reconcile()
}

// follow takes a group's sizes from its Auto Scaling group, which others may have changed or deleted.
func (g *group) follow(scaling map[string]moto.ScalingGroup) {
	live, exists := scaling[g.backing.Name]
	if !exists {
		g.Status = "DEGRADED"
		g.Health.Issues = []issue{{Code: "AutoScalingGroupNotFound", Message: "AutoScalingGroup " + g.backing.Name + " not found"}}
		return
	}
	g.Scaling = scalingConfig{&live.Min, &live.Max, &live.Desired}
}
