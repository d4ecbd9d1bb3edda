package config

import (
	"fmt"
	"maps"

	"github.com/keelson/keelson/internal/catalog"
	"github.com/keelson/keelson/internal/schedule"
)

// onFargate reports whether a Fargate profile selects pods that have this namespace and these labels.
func (s Stack) onFargate(namespace string, labels map[string]string) bool {
	for _, profile := range s.FargateProfiles {
		for _, selector := range profile.Selectors {
			if schedule.Selects(selector.Namespace, selector.Labels, namespace, labels) {
				return true
			}
		}
	}
	return false
}

// AddonOnFargate reports whether a Fargate profile selects an add-on's pods. The stack must have its defaults.
func (s Stack) AddonOnFargate(name string) bool {
	return s.captures(s.addonWorkload(name))
}

// ChartOnFargate reports whether a Fargate profile selects a chart's pods. The stack must have its defaults.
func (s Stack) ChartOnFargate(name string) bool {
	return s.captures(s.chartWorkload(name))
}

func (s Stack) captures(w workload) bool {
	labels := textMap(w.values["podLabels"])
	maps.Copy(labels, w.PodLabels)
	return !w.DaemonSet && s.onFargate(w.Namespace, labels)
}

// UsesKubernetes reports whether the stack has a Helm release, and so calls the Kubernetes API.
// The stack must have its defaults.
func (s Stack) UsesKubernetes() bool {
	storage := s.Addons[catalog.EBSCSI]
	uses := On(storage.Enabled) && On(storage.DefaultStorageClass)
	for _, chart := range s.Charts {
		uses = uses || On(chart.Enabled)
	}
	for _, identity := range s.Identities {
		uses = uses || identity.CreateServiceAccount
	}
	return uses
}

// NeedsIRSA reports whether any role trusts the cluster's OIDC issuer. The stack must have its defaults.
func (s Stack) NeedsIRSA() bool {
	for _, identity := range s.Identities {
		if identity.Via == IRSA {
			return true
		}
	}
	for _, w := range s.workloads() {
		if w.NeedsRole && w.via == IRSA {
			return true
		}
	}
	return false
}

// workload is the pods of an add-on or a chart: what the catalog knows of them, and what the config changes.
type workload struct {
	catalog.Workload
	name  string
	at    path
	known bool
	via   Via
	// values are those at the level of the pods' tolerations, nodeSelector and podLabels, which is valuesAt.
	values   map[string]any
	valuesAt path
}

// workloads lists the enabled add-ons and charts.
func (s Stack) workloads() []workload {
	var workloads []workload
	for name, addon := range sorted(s.Addons) {
		if On(addon.Enabled) {
			workloads = append(workloads, s.addonWorkload(name))
		}
	}
	for name, chart := range sorted(s.Charts) {
		if On(chart.Enabled) {
			workloads = append(workloads, s.chartWorkload(name))
		}
	}
	return workloads
}

func (s Stack) addonWorkload(name string) workload {
	addon, at := s.Addons[name], path("addons").key(name)
	known, isKnown := knownAddons[name]
	w := workload{known.Workload, name, at, isKnown, addon.Via, addon.Values, at.key("values")}
	if !isKnown {
		w.Namespace, w.ServiceAccount = addon.Namespace, addon.ServiceAccount
	}
	if known.ValuesKey != "" {
		w.values, w.valuesAt = asMap(addon.Values[known.ValuesKey]), w.valuesAt.key(known.ValuesKey)
	}
	w.NeedsRole = w.NeedsRole || len(addon.PolicyARNs)+len(addon.Policy) > 0
	return w
}

func (s Stack) chartWorkload(name string) workload {
	chart, at := s.Charts[name], path("charts").key(name)
	builtIn, isBuiltIn := builtInCharts[name]
	w := workload{builtIn.Workload, name, at, isBuiltIn, chart.Via, chart.Values, at.key("values")}
	if chart.Namespace != "" {
		w.Namespace = chart.Namespace
	}
	return w
}

// asMap gives a free-form value as a mapping, or nil if it is something else.
func asMap(value any) map[string]any {
	if document, ok := value.(Document); ok {
		return document
	}
	mapping, _ := value.(map[string]any)
	return mapping
}

// dig follows keys into a free-form value. It gives nil where there is nothing.
func dig(value any, keys ...string) any {
	for _, key := range keys {
		value = asMap(value)[key]
	}
	return value
}

// asText gives a free-form scalar as text, and "" for nothing.
func asText(value any) string {
	if value == nil {
		return ""
	}
	return fmt.Sprint(value)
}

func textMap(value any) map[string]string {
	texts := map[string]string{}
	for key, entry := range asMap(value) {
		if entry != nil {
			texts[key] = asText(entry)
		}
	}
	return texts
}
