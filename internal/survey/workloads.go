package survey

import (
	"slices"

	"github.com/keelson/keelson/config"
	"github.com/keelson/keelson/internal/catalog"
)

// workload is the pods of an identity, add-on or chart that is on.
type workload struct {
	catalog.Workload
	at  string
	via config.Via
}

func (s *survey) workloads() []workload {
	var all []workload
	for _, key := range sortedKeys(s.stack.Identities) {
		all = append(all, workload{catalog.Workload{NeedsRole: true}, entry("identities", key), s.stack.Identities[key].Via})
	}
	addons, charts := catalog.Addons(), catalog.Charts()
	for _, name := range sortedKeys(s.stack.Addons) {
		if addon := s.stack.Addons[name]; config.On(addon.Enabled) {
			pods := addons[name].Workload
			pods.NeedsRole = pods.NeedsRole || len(addon.PolicyARNs)+len(addon.Policy) > 0
			all = append(all, workload{pods, entry("addons", name), addon.Via})
		}
	}
	for _, name := range s.enabledCharts() {
		all = append(all, workload{charts[name].Workload, entry("charts", name), s.stack.Charts[name].Via})
	}
	return all
}

func (s *survey) enabledCharts() []string {
	return slices.DeleteFunc(sortedKeys(s.stack.Charts), func(name string) bool { return !config.On(s.stack.Charts[name].Enabled) })
}

// makesAccessEntries reports whether the stack registers an access entry in an existing cluster.
func (s *survey) makesAccessEntries() bool {
	access := s.stack.Access
	makes := len(access.Admins)+len(access.Deployers)+len(access.Viewers)+len(access.Entries) > 0 || s.stack.UsesKubernetes()
	for _, group := range s.stack.NodeGroups {
		makes = makes || config.On(group.AccessEntry)
	}
	return makes
}
