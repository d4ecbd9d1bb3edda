package eks

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"

	"gopkg.in/yaml.v3"

	"github.com/keelson/keelson/sandbox/cloud/internal/kube"
)

// readValues parses configuration values, which are JSON or YAML, and returns those that shape the add-on's pods.
func (k addonKind) readValues(text string) (kube.Object, error) {
	const refusal = "ConfigurationValue provided in request is not supported: "
	var values kube.Object
	if err := yaml.Unmarshal([]byte(text), &values); err != nil {
		return nil, invalid(refusal+"%v", err)
	}
	for key := range values {
		if k.valueKeys != nil && !slices.Contains(k.valueKeys, key) {
			return nil, invalid(refusal+"$.%s: is not defined in the schema and the schema does not allow additional properties", key)
		}
	}
	env, _ := values["env"].(kube.Object)
	for name, value := range env {
		if _, isText := value.(string); !isText {
			return nil, invalid(refusal+"$.env.%s: string expected", name)
		}
	}
	for _, key := range []string{"controller", "manager"} {
		if nested, ok := values[key].(kube.Object); ok {
			maps.Copy(values, nested)
		}
	}
	return values, nil
}

func (k addonKind) workloadPath() string {
	switch {
	case k.deployment != "":
		return "/apis/apps/v1/namespaces/" + k.namespace + "/deployments/" + k.deployment
	case k.daemonSet != "":
		return "/apis/apps/v1/namespaces/" + k.namespace + "/daemonsets/" + k.daemonSet
	}
	return ""
}

func (s *Service) deployAddon(ctx context.Context, c *cluster, a *addon, values kube.Object) error {
	kind := addonKinds[a.Name]
	if !c.live || kind.workloadPath() == "" {
		return nil
	}
	selector := kube.Object{"k8s-app": cmp.Or(kind.deployment, kind.daemonSet)}
	if a.Name == "coredns" {
		selector = kube.Object{"k8s-app": "kube-dns", "eks.amazonaws.com/component": "coredns"}
	}
	labels := maps.Clone(selector)
	extra, _ := values["podLabels"].(kube.Object)
	maps.Copy(labels, extra)
	spec := kube.Object{
		"selector": kube.Object{"matchLabels": selector},
		"template": kube.Object{"metadata": kube.Object{"labels": labels, "annotations": values["podAnnotations"]}, "spec": s.addonPod(a, values)},
	}
	workload := kube.Object{"apiVersion": "apps/v1", "kind": "DaemonSet", "spec": spec}
	if kind.deployment != "" {
		workload["kind"], spec["replicas"] = "Deployment", cmp.Or[any](values["replicaCount"], kind.replicas)
	}
	if err := first(
		c.plane.Apply(ctx, "/api/v1/namespaces/"+kind.namespace, kube.Object{"apiVersion": "v1", "kind": "Namespace"}),
		c.plane.Apply(ctx, kind.workloadPath(), workload),
	); err != nil {
		return invalid("The add-on's configuration values were refused by the cluster: %v", err)
	}
	return nil
}

func (s *Service) addonPod(a *addon, values kube.Object) kube.Object {
	image := fmt.Sprintf("602401143452.dkr.ecr.%s.%s/eks/%s:%s", s.Account.Region, s.Account.DNSSuffix(), a.Name, a.Version)
	pod := kube.Object{
		"containers":  []kube.Object{{"name": a.Name, "image": image, "resources": values["resources"]}},
		"tolerations": []kube.Object{{"key": "CriticalAddonsOnly", "operator": "Exists"}},
	}
	// These are the affinities of EKS's own manifests.
	required := []kube.Object{{"key": "kubernetes.io/os", "operator": "In", "values": []string{"linux"}}}
	isAgent := addonKinds[a.Name].daemonSet != ""
	if isAgent {
		required = append(required, kube.Object{"key": kube.ComputeTypeLabel, "operator": "NotIn", "values": []string{"fargate", "auto"}})
		pod["hostNetwork"], pod["tolerations"] = true, []kube.Object{{"operator": "Exists"}}
	}
	if isAgent || a.Name == "coredns" {
		pod["affinity"] = kube.Object{"nodeAffinity": kube.Object{"requiredDuringSchedulingIgnoredDuringExecution": kube.Object{
			"nodeSelectorTerms": []kube.Object{{"matchExpressions": required}},
		}}}
	}
	for _, key := range []string{"nodeSelector", "tolerations", "affinity", "topologySpreadConstraints"} {
		if value, given := values[key]; given {
			pod[key] = value
		}
	}
	return pod
}

// addonPlaced reports whether every replica of the add-on's Deployment runs.
func (c *cluster) addonPlaced(ctx context.Context, a *addon) (bool, error) {
	kind := addonKinds[a.Name]
	if !c.live || kind.deployment == "" {
		return true, nil
	}
	var deployment struct {
		Spec   struct{ Replicas int }
		Status struct{ AvailableReplicas int }
	}
	err := c.plane.Do(ctx, http.MethodGet, kind.workloadPath(), nil, &deployment)
	if errors.Is(err, kube.ErrNotFound) {
		return false, nil
	}
	return deployment.Status.AvailableReplicas >= deployment.Spec.Replicas, err
}

func (c *cluster) undeployAddon(ctx context.Context, a *addon) error {
	if path := addonKinds[a.Name].workloadPath(); c.live && path != "" {
		return c.plane.Delete(ctx, path)
	}
	return nil
}
