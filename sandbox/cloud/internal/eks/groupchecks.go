package eks

import (
	"cmp"
	"slices"
	"strings"

	"github.com/keelson/keelson/sandbox/cloud/internal/bootstrap"
	"github.com/keelson/keelson/sandbox/cloud/internal/images"
	"github.com/keelson/keelson/sandbox/cloud/internal/moto"
)

const (
	maxGroupName     = 63
	maxGroupSize     = 450
	maxLabelText     = 63
	maxTaints        = 50
	maxInstanceTypes = 20
)

var (
	taintEffects = map[string]string{"NO_SCHEDULE": "NoSchedule", "NO_EXECUTE": "NoExecute", "PREFER_NO_SCHEDULE": "PreferNoSchedule"}
	// barredFields may not be in a managed group's launch template.
	barredFields = []string{"SubnetId", "IamInstanceProfile", "InstanceMarketOptions", "HibernationOptions", "InstanceInitiatedShutdownBehavior"}
)

func (s *Service) checkGroup(c *cluster, g *group) error {
	switch {
	case g.CapacityType != "ON_DEMAND" && g.CapacityType != "SPOT":
		return invalid("capacityType must be ON_DEMAND or SPOT")
	case g.Version != "" && g.Version != c.Version:
		return invalid("Nodegroup Kubernetes version should be equal to Cluster kubernetes version %s", c.Version)
	case len(g.InstanceTypes) > maxInstanceTypes:
		return invalid("A node group may have at most %d instance types.", maxInstanceTypes)
	case g.Template != nil && (g.DiskSize != nil || g.RemoteAccess != nil):
		return invalid("Disk size and remote access must be specified within the launch template.")
	case c.entries[g.Role] != nil && c.entries[g.Role].Type != entryTypeFor(images.Variants[g.AMIType].OS):
		return invalid("The nodeRole has an access entry of type %s.", c.entries[g.Role].Type)
	}
	if g.Template == nil {
		g.DiskSize = cmp.Or(g.DiskSize, new(20))
	}
	_, subnetErr := s.subnetsIn(c.VPC.VPC, g.Subnets)
	return first(
		checkName("node group", g.Name, maxGroupName), g.checkTags(), g.Scaling.check(), g.Update.check(),
		checkLabels(g.Labels), checkTaints(g.Taints), s.checkRole(g.Role, "ec2.amazonaws.com", nil), subnetErr,
	)
}

func (c scalingConfig) check() error {
	switch {
	case *c.Min < 0 || *c.Max < 1 || *c.Max > maxGroupSize:
		return invalid("minSize must be at least 0, and maxSize between 1 and %d.", maxGroupSize)
	case *c.Min > *c.Desired:
		return invalid("Minimum capacity %d can't be greater than desired size %d", *c.Min, *c.Desired)
	case *c.Desired > *c.Max:
		return invalid("Desired capacity %d can't be greater than max size %d", *c.Desired, *c.Max)
	}
	return nil
}

func (u *updateConfig) check() error {
	limit := cmp.Or(u.MaxUnavailable, u.Percentage)
	if limit == nil || u.MaxUnavailable != nil && u.Percentage != nil || *limit < 1 || *limit > 100 {
		return invalid("Exactly one of maxUnavailable and maxUnavailablePercentage must be given, between 1 and 100.")
	}
	return nil
}

func checkLabels(labels map[string]string) error {
	for key, value := range labels {
		if len(key) > maxLabelText || value == "" || bootstrap.CheckSyntax(key, value) != nil {
			return invalid("The label %q=%q is not valid: keys and values have 1 to %d characters.", key, value, maxLabelText)
		}
		for _, prefix := range []string{"kubernetes.io/", "k8s.io/", "eks.amazonaws.com/"} {
			if strings.HasPrefix(key, prefix) {
				return invalid("Label cannot start with reserved prefixes [kubernetes.io/, k8s.io/, eks.amazonaws.com/]")
			}
		}
	}
	return nil
}

func checkTaints(taints []taint) error {
	if len(taints) > maxTaints {
		return invalid("A node group may have at most %d taints.", maxTaints)
	}
	for i, t := range taints {
		if len(t.Key) > maxLabelText || bootstrap.CheckSyntax(t.Key, t.Value) != nil || taintEffects[t.Effect] == "" {
			return invalid("The taint %v is not valid.", t)
		}
		if slices.ContainsFunc(taints[:i], t.sameAs) {
			return invalid("The taint %v is given twice.", t)
		}
	}
	return nil
}

func (t taint) sameAs(other taint) bool { return t.Key == other.Key && t.Effect == other.Effect }

// settleImage works out a group's template, instance types, image and versions, from those that were asked for.
func (s *Service) settleImage(c *cluster, g *group) error {
	template, err := s.settleTemplate(c, g)
	if err != nil {
		return err
	}
	var image moto.Image
	if template.ImageID != "" {
		image, err = settleCustomImage(c, g, template)
	} else {
		image, err = s.settleAmazonImage(c, g, template)
	}
	if err != nil {
		return err
	}
	g.backing.ImageID, g.backing.InstanceTypes = image.ID, g.InstanceTypes
	if len(g.InstanceTypes) == 0 {
		g.backing.InstanceTypes = []string{cmp.Or(template.InstanceType, "t3.medium")}
	}
	for _, name := range g.backing.InstanceTypes {
		instanceType, err := s.Account.InstanceType(name)
		if err != nil {
			return err
		}
		if instanceType == nil || !slices.Contains(instanceType.Architectures, image.Architecture) {
			return invalid("[%s] is not a valid instance type for requested amiType %s", name, g.AMIType)
		}
	}
	return nil
}

// settleTemplate returns the group's launch template, which is empty when it has none.
func (s *Service) settleTemplate(c *cluster, g *group) (*moto.Template, error) {
	if g.Template == nil {
		return &moto.Template{}, nil
	}
	if (g.Template.ID == "") == (g.Template.Name == "") {
		return nil, invalid("Either provide launch template ID or launch template name in the request.")
	}
	template, err := s.Account.Template(g.Template.ID, g.Template.Name, g.Template.Version)
	if err != nil {
		return nil, err
	}
	if template == nil {
		return nil, invalid("Launch template %v could not be found.", *g.Template)
	}
	for _, field := range barredFields {
		if slices.Contains(template.Fields, field) {
			return nil, invalidRequest("You cannot specify %s in the launch template of a managed node group.", field)
		}
	}
	if template.InstanceType != "" && len(g.InstanceTypes) > 0 {
		return nil, invalidRequest("Cannot specify instance types in both the launch template and the API request.")
	}
	g.Template, g.backing.Template = &templateReference{template.ID, template.Name, template.Version}, template
	return template, s.checkSecurityGroups(c.VPC.VPC, template.SecurityGroups)
}

func settleCustomImage(c *cluster, g *group, template *moto.Template) (moto.Image, error) {
	if g.AMIType != "" && g.AMIType != customImage || g.Version != "" || g.Release != "" {
		return moto.Image{}, invalid("You cannot specify amiType, version or releaseVersion when the launch template has an image id.")
	}
	if template.Image == nil {
		return moto.Image{}, invalid("The image id '[%s]' does not exist", template.ImageID)
	}
	g.AMIType, g.Version, g.Release = customImage, c.Version, template.ImageID
	return *template.Image, nil
}

func (s *Service) settleAmazonImage(c *cluster, g *group, template *moto.Template) (moto.Image, error) {
	g.AMIType, g.Version = cmp.Or(g.AMIType, "AL2023_x86_64_STANDARD"), cmp.Or(g.Version, c.Version)
	variant, known := images.Variants[g.AMIType]
	if !known {
		return moto.Image{}, invalid("AMI type %s is not supported without an image id in the launch template.", g.AMIType)
	}
	image, exists := s.Images.Find(s.Account.Region, variant, g.Version, g.Release)
	if !exists {
		return image, invalid("Requested release version %s is not valid for kubernetes version %s.", g.Release, g.Version)
	}
	if _, err := readUserData(image.OS, template.UserData, true); err != nil {
		return image, invalid("Ec2LaunchTemplateInvalidConfiguration: %v", err)
	}
	g.Release = image.Release
	return image, s.Account.AddImage(image, true)
}
