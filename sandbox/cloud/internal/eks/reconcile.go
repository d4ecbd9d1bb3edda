package eks

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/keelson/keelson/sandbox/cloud/internal/bootstrap"
	"github.com/keelson/keelson/sandbox/cloud/internal/images"
	"github.com/keelson/keelson/sandbox/cloud/internal/kube"
	"github.com/keelson/keelson/sandbox/cloud/internal/moto"
)

// Notice tells the service that something outside EKS has changed. Unless it was instances
// or their groups, that matters only to nodes that are still trying to join.
func (s *Service) Notice(instancesChanged bool) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, c := range s.clusters {
		if instancesChanged || len(c.joinFailures) > 0 {
			return s.reconcile()
		}
	}
	return nil
}

// reconcile makes every cluster's nodes those of the account's instances that can join it.
func (s *Service) reconcile() error {
	groups, err := s.Account.ScalingGroups()
	if err != nil {
		return err
	}
	before := s.scaling
	s.scaling = map[string]moto.ScalingGroup{}
	for _, scaling := range groups {
		s.scaling[scaling.Name] = scaling
	}
	for _, c := range s.clusters {
		for _, g := range c.groups {
			g.follow(s.scaling)
		}
		for _, scaling := range groups {
			if scaling.Refreshes > before[scaling.Name].Refreshes && c.owns(scaling) {
				c.rolls = append(c.rolls, Roll{Group: scaling.Name, Reason: "instance refresh"})
			}
		}
		if c.live {
			nodes := slices.Concat(s.instanceNodes(c, groups), s.autoModeNodes(c))
			err = errors.Join(err, c.plane.SetNodes(context.Background(), nodes), s.syncFargate(c))
		}
	}
	return err
}

// owns reports whether a group is meant for the cluster, by its tags or its instances' user data.
func (c *cluster) owns(scaling moto.ScalingGroup) bool {
	tag := "kubernetes.io/cluster/" + c.Name
	return scaling.Tags[tag] != "" || slices.ContainsFunc(scaling.Instances, func(i moto.Instance) bool {
		return i.Tags[tag] != "" || strings.Contains(string(i.Template.UserData), c.Endpoint)
	})
}

func (c *cluster) managedGroup(scalingName string) *group {
	for _, g := range c.groups {
		if g.backing.Name == scalingName {
			return g
		}
	}
	return nil
}

func (s *Service) instanceNodes(c *cluster, groups []moto.ScalingGroup) []kube.Node {
	var nodes []kube.Node
	before := c.joined
	c.joined, c.joinFailures = map[string]kube.Node{}, map[string]string{}
	for _, scaling := range groups {
		if !c.owns(scaling) {
			continue
		}
		managed := c.managedGroup(scaling.Name)
		for _, instance := range scaling.Instances {
			node, booted := before[instance.ID]
			var err error
			if !booted {
				node, err = s.boot(c, instance, managed != nil && managed.AMIType != customImage)
			}
			if e, needed := c.entries[instance.Role], entryTypeFor(node.OS); err == nil && (e == nil || e.Type != needed) {
				err = fmt.Errorf("the role %q has no %s access entry", instance.Role, needed)
			}
			if err != nil {
				c.joinFailures[scaling.Name] = err.Error()
				continue
			}
			c.joined[instance.ID] = node
			if managed != nil {
				node = managed.decorate(node, instance)
			}
			nodes = append(nodes, node)
		}
	}
	return nodes
}

// decorate adds the labels and taints that EKS keeps on a managed group's nodes.
func (g *group) decorate(node kube.Node, instance moto.Instance) kube.Node {
	node.Labels, node.Taints = maps.Clone(node.Labels), slices.Clone(node.Taints)
	maps.Copy(node.Labels, g.Labels)
	node.Labels["eks.amazonaws.com/nodegroup"] = g.Name
	node.Labels["eks.amazonaws.com/nodegroup-image"] = instance.Template.ImageID
	node.Labels["eks.amazonaws.com/capacityType"] = g.CapacityType
	for _, t := range g.Taints {
		added := bootstrap.Taint{Key: t.Key, Value: t.Value, Effect: taintEffects[t.Effect]}
		node.Taints = slices.DeleteFunc(node.Taints, func(old bootstrap.Taint) bool { return old.Key == added.Key && old.Effect == added.Effect })
		node.Taints = append(node.Taints, added)
	}
	return node
}

func (s *Service) nodeOf(c *cluster, instance moto.Instance, config bootstrap.Config) kube.Node {
	image := instance.Template.Image
	labels := map[string]string{"node.kubernetes.io/instance-type": instance.Type.Name}
	maps.Copy(labels, config.Labels)
	var os string
	if image.OS == images.Windows {
		os = image.OS
	}
	return kube.Node{
		OS: os, Name: instance.ID + "." + s.Account.Region + ".compute.internal", ProviderID: "aws:///" + instance.Zone + "/" + instance.ID,
		Region: s.Account.Region, Zone: instance.Zone, Architecture: strings.Replace(image.Architecture, "x86_64", "amd64", 1),
		OSImage: image.Name, KubeletVersion: kubeletVersion(cmp.Or(image.Minor, c.Version)),
		CPUs: instance.Type.CPUs, MemoryMiB: instance.Type.MemoryMiB, MaxPods: cmp.Or(config.MaxPods, instance.Type.MaxPods),
		Labels: labels, Taints: config.Taints,
	}
}
