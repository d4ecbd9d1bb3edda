package eks

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
)

func (g *group) checkUpdatable() error {
	if g.Status != active && g.Status != "DEGRADED" {
		return inUse("Nodegroup cannot be updated as it is currently not in Active State")
	}
	return nil
}

func (s *Service) updateGroupConfig(c *cluster, g *group, r *request) (reply, error) {
	var in struct {
		Labels struct {
			AddOrUpdateLabels map[string]string
			RemoveLabels      []string
		}
		Taints           struct{ AddOrUpdateTaints, RemoveTaints []taint }
		ScalingConfig    scalingConfig
		UpdateConfig     *updateConfig
		NodeRepairConfig *toggle
	}
	if err := first(g.checkUpdatable(), r.decode(&in)); err != nil {
		return nil, err
	}
	next := *g
	next.Scaling, next.ModifiedAt = in.ScalingConfig.over(g.Scaling), now()
	next.Update, next.Repair = cmp.Or(in.UpdateConfig, g.Update), cmp.Or(in.NodeRepairConfig, g.Repair)
	next.Labels = map[string]string{}
	maps.Copy(next.Labels, g.Labels)
	maps.DeleteFunc(next.Labels, func(key, _ string) bool { return slices.Contains(in.Labels.RemoveLabels, key) })
	maps.Copy(next.Labels, in.Labels.AddOrUpdateLabels)
	replaced := slices.Concat(in.Taints.RemoveTaints, in.Taints.AddOrUpdateTaints)
	next.Taints = slices.DeleteFunc(slices.Clone(g.Taints), func(t taint) bool { return slices.ContainsFunc(replaced, t.sameAs) })
	next.Taints = append(next.Taints, in.Taints.AddOrUpdateTaints...)
	if err := first(next.Scaling.check(), next.Update.check(), checkLabels(next.Labels), checkTaints(next.Taints)); err != nil {
		return nil, err
	}
	*g = next
	return c.finished("ConfigUpdate", g.Name), s.resize(g, next.Scaling)
}

// updateGroupVersion follows the API model: with no version or release, the group moves to
// the cluster's version and its newest image, even when only the template was to change.
func (s *Service) updateGroupVersion(c *cluster, g *group, r *request) (reply, error) {
	var in struct {
		Version, ReleaseVersion string
		LaunchTemplate          *templateReference
	}
	if err := first(g.checkUpdatable(), r.decode(&in)); err != nil {
		return nil, err
	}
	if t := in.LaunchTemplate; t != nil && (g.Template == nil || t.ID != g.Template.ID && t.Name != g.Template.Name) {
		return nil, invalid("You must specify the same launch template that was used to create the node group.")
	}
	lowered := minorNumber(in.Version) < minorNumber(g.Version) && in.Version != c.upgradedFrom
	if in.Version != "" && (lowered || minorNumber(in.Version) > minorNumber(c.Version)) {
		return nil, invalid("Nodegroup Kubernetes version %s must lie between its own, %s, and the cluster's, %s.", in.Version, g.Version, c.Version)
	}
	next := *g
	next.Version, next.Release, next.ModifiedAt = in.Version, in.ReleaseVersion, now()
	if g.Template != nil {
		next.Template = &templateReference{ID: g.Template.ID, Version: cmp.Or(in.LaunchTemplate, g.Template).Version}
	}
	if err := s.settleImage(c, &next); err != nil {
		return nil, err
	}
	if next.AMIType != g.AMIType {
		return nil, invalid("A node group cannot move between a custom AMI and one of EKS's.")
	}
	reason := g.difference(&next)
	if reason == "" {
		return c.finished("VersionUpdate", g.Name), nil
	}
	*g = next
	c.rolls = append(c.rolls, Roll{Group: g.Name, Reason: reason})
	if err := first(s.Account.RollManagedGroup(g.backing), s.reconcile()); err != nil {
		return nil, err
	}
	if failure, failed := c.joinFailures[g.backing.Name]; failed {
		return c.finished("VersionUpdate", g.Name, updateError{"NodeCreationFailure", joinFailed + failure}), nil
	}
	return c.finished("VersionUpdate", g.Name), nil
}

// difference says why moving to next replaces the nodes, if it does.
func (g *group) difference(next *group) string {
	switch {
	case g.Version != next.Version:
		return fmt.Sprintf("version %s to %s", g.Version, next.Version)
	case g.Release != next.Release:
		return fmt.Sprintf("release %s to %s", g.Release, next.Release)
	case g.Template != nil && g.Template.Version != next.Template.Version:
		return fmt.Sprintf("template version %s to %s", g.Template.Version, next.Template.Version)
	}
	return ""
}
