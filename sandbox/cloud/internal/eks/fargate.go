package eks

import (
	"context"
	"path"

	"github.com/keelson/keelson/sandbox/cloud/internal/awsapi"
	"github.com/keelson/keelson/sandbox/cloud/internal/kube"
)

const (
	maxProfileName    = 63
	maxProfiles       = 10
	maxSelectors      = 5
	maxSelectorLabels = 5
)

type profile struct {
	tagged
	Name      string                 `json:"fargateProfileName"`
	ARN       string                 `json:"fargateProfileArn"`
	Cluster   string                 `json:"clusterName"`
	CreatedAt int64                  `json:"createdAt"`
	Role      string                 `json:"podExecutionRoleArn"`
	Subnets   []string               `json:"subnets"`
	Selectors []kube.FargateSelector `json:"selectors"`
	Status    string                 `json:"status"`
	Health    health                 `json:"health"`

	zones []string
}

func (s *Service) createProfile(c *cluster, r *request) (reply, error) {
	p := &profile{}
	if err := r.decode(p); err != nil {
		return nil, err
	}
	if c.profiles[p.Name] != nil {
		return nil, inUse("A Fargate Profile already exists with this name in this cluster.")
	}
	if len(c.profiles) >= maxProfiles {
		return nil, overLimit("A cluster may have at most %d Fargate profiles.", maxProfiles)
	}
	if len(p.Subnets) == 0 {
		p.Subnets = c.VPC.SubnetIDs
	}
	p.ARN = s.Account.ARN("eks", path.Join("fargateprofile", c.Name, p.Name, awsapi.UUID()))
	p.Cluster, p.CreatedAt, p.Status = c.Name, now(), active
	source := map[string]string{"aws:sourcearn": p.ARN, "aws:sourceaccount": s.Account.Account}
	if err := first(
		checkName("Fargate profile", p.Name, maxProfileName), p.checkTags(), checkSelectors(p.Selectors),
		s.checkRole(p.Role, "eks-fargate-pods.amazonaws.com", source), s.settleProfileZones(c, p),
	); err != nil {
		return nil, err
	}
	c.profiles[p.Name] = p
	s.addAutomaticEntry(c, p.Role, "FARGATE_LINUX")
	begun := *p
	begun.Status = "CREATING"
	return reply{"fargateProfile": begun}, s.syncFargate(c)
}

func checkSelectors(selectors []kube.FargateSelector) error {
	if len(selectors) == 0 || len(selectors) > maxSelectors {
		return invalid("A Fargate profile needs between 1 and %d selectors.", maxSelectors)
	}
	for _, selector := range selectors {
		if selector.Namespace == "" || len(selector.Labels) > maxSelectorLabels {
			return invalid("A selector needs a namespace, and may have at most %d labels.", maxSelectorLabels)
		}
	}
	return nil
}

func (s *Service) settleProfileZones(c *cluster, p *profile) error {
	subnets, err := s.subnetsIn(c.VPC.VPC, p.Subnets)
	for _, subnet := range subnets {
		if subnet.DefaultRoute == "internet" {
			return invalid("Subnet %s provided in Fargate Profile is not a private subnet", subnet.ID)
		}
	}
	p.zones = zonesOf(subnets)
	return err
}

func (s *Service) syncFargate(c *cluster) error {
	if !c.live {
		return nil
	}
	var profiles []kube.FargateProfile
	for _, name := range names(c.profiles) {
		profiles = append(profiles, kube.FargateProfile{
			Name: name, Region: s.Account.Region, KubeletVersion: kubeletVersion(c.Version),
			Zones: c.profiles[name].zones, Selectors: c.profiles[name].Selectors,
		})
	}
	return c.plane.SetFargateProfiles(context.Background(), profiles)
}

func (s *Service) listProfiles(c *cluster, r *request) (reply, error) {
	return page(s, r.query, "fargateProfileNames", names(c.profiles))
}

func (s *Service) describeProfile(_ *cluster, p *profile, _ *request) (reply, error) {
	return reply{"fargateProfile": p}, nil
}

func (s *Service) deleteProfile(c *cluster, p *profile, _ *request) (reply, error) {
	p.Status = "DELETING"
	delete(c.profiles, p.Name)
	c.dropAutomaticEntry(p.Role)
	return reply{"fargateProfile": p}, s.syncFargate(c)
}
