package kube

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/keelson/keelson/sandbox/cloud/internal/bootstrap"
	"github.com/keelson/keelson/sandbox/cloud/internal/policy"
)

const (
	profileLabel = "eks.amazonaws.com/fargate-profile"
	// ComputeTypeLabel marks the nodes of Fargate and Auto Mode.
	ComputeTypeLabel = "eks.amazonaws.com/compute-type"
)

// FargateProfile says which pods run on Fargate, and where.
type FargateProfile struct {
	Name, Region, KubeletVersion string
	Zones                        []string
	Selectors                    []FargateSelector
}

// FargateSelector matches pods by namespace and labels, with wildcards.
type FargateSelector struct {
	Namespace string            `json:"namespace"`
	Labels    map[string]string `json:"labels,omitempty"`
}

func (s FargateSelector) matches(namespace string, labels map[string]string) bool {
	for wantKey, wantValue := range s.Labels {
		found := false
		for key, value := range labels {
			found = found || policy.Match(wantKey, key) && policy.Match(wantValue, value)
		}
		if !found {
			return false
		}
	}
	return policy.Match(s.Namespace, namespace)
}

// SetFargateProfiles sets the profiles, sorted by name, and deletes the pods of those that have gone.
func (c *ControlPlane) SetFargateProfiles(ctx context.Context, profiles []FargateProfile) error {
	c.mu.Lock()
	old := c.profiles
	c.profiles = profiles
	c.mu.Unlock()
	var err error
	for _, profile := range old {
		if !slices.ContainsFunc(profiles, func(p FargateProfile) bool { return p.Name == profile.Name }) {
			err = errors.Join(err, c.deletePods(ctx, "labelSelector="+url.QueryEscape(profileLabel+"="+profile.Name)))
		}
	}
	return err
}

func (c *ControlPlane) profileFor(namespace string, labels map[string]string) (FargateProfile, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, profile := range c.profiles {
		matches := slices.ContainsFunc(profile.Selectors, func(s FargateSelector) bool { return s.matches(namespace, labels) })
		if wanted := labels[profileLabel]; matches && (wanted == "" || wanted == profile.Name) {
			return profile, true
		}
	}
	return FargateProfile{}, false
}

func (c *ControlPlane) registerFargateWebhook(ctx context.Context, webhookURL string) error {
	const name = "0500-amazon-eks-fargate-mutation.amazonaws.com"
	return c.Apply(ctx, "/apis/admissionregistration.k8s.io/v1/mutatingwebhookconfigurations/"+name, Object{
		"apiVersion": "admissionregistration.k8s.io/v1", "kind": "MutatingWebhookConfiguration",
		"webhooks": []Object{{
			"name": name, "sideEffects": "None", "admissionReviewVersions": []string{"v1"}, "timeoutSeconds": 30,
			"clientConfig": Object{"url": webhookURL + "/fargate", "caBundle": c.authority.certPEM},
			"rules": []Object{{
				"operations": []string{"CREATE"}, "apiGroups": []string{""}, "apiVersions": []string{"v1"}, "resources": []string{"pods"},
			}},
		}},
	})
}

type podReview struct {
	Request struct {
		UID, Namespace string
		Object         Pod
	}
}

// reviewPod hands a new pod that a profile matches to Fargate's scheduler.
func (c *ControlPlane) reviewPod(_ context.Context, review podReview) Object {
	response := Object{"uid": review.Request.UID, "allowed": true}
	pod := review.Request.Object
	ofDaemonSet := len(pod.Metadata.OwnerReferences) > 0 && pod.Metadata.OwnerReferences[0].Kind == "DaemonSet"
	if profile, ok := c.profileFor(review.Request.Namespace, pod.Metadata.Labels); ok && !ofDaemonSet {
		labels := map[string]string{profileLabel: profile.Name}
		maps.Copy(labels, pod.Metadata.Labels)
		response["patchType"] = "JSONPatch"
		response["patch"], _ = json.Marshal([]Object{
			{"op": "add", "path": "/metadata/labels", "value": labels},
			{"op": "add", "path": "/spec/schedulerName", "value": "fargate-scheduler"},
		})
	}
	return Object{"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "response": response}
}

// scheduleFargate gives each Fargate pod a node of its own, for as long as the pod lives.
func (c *ControlPlane) scheduleFargate(ctx context.Context) {
	for ctx.Err() == nil {
		c.watchFargatePods(ctx)
		select {
		case <-ctx.Done():
		case <-time.After(time.Second):
		}
	}
}

func (c *ControlPlane) watchFargatePods(ctx context.Context) {
	stream, err := c.open(ctx, http.MethodGet, "/api/v1/pods?watch=true&labelSelector="+url.QueryEscape(profileLabel), nil)
	if err != nil {
		return
	}
	defer func() { _ = stream.Close() }()
	for events, placed := json.NewDecoder(stream), 0; ; {
		var event struct {
			Type   string
			Object Pod
		}
		if events.Decode(&event) != nil {
			return
		}
		pod := event.Object
		// A failure leaves the pod pending, which is what a test would see on AWS.
		if event.Type == "DELETED" {
			_ = c.Delete(ctx, nodesPath+"/fargate-"+pod.Metadata.UID)
		} else if profile, ok := c.profileFor(pod.Metadata.Namespace, pod.Metadata.Labels); ok && event.Type == "ADDED" {
			placed++
			_ = c.placeOnFargate(ctx, pod, profile, profile.Zones[placed%len(profile.Zones)])
		}
	}
}

func (c *ControlPlane) placeOnFargate(ctx context.Context, pod Pod, profile FargateProfile, zone string) error {
	node := Node{
		Name: "fargate-" + pod.Metadata.UID, Region: profile.Region, Zone: zone, Architecture: "amd64",
		OSImage: "Amazon Linux", KubeletVersion: profile.KubeletVersion, CPUs: 2, MemoryMiB: 4096, MaxPods: 1,
		Labels: map[string]string{ComputeTypeLabel: "fargate"},
		Taints: []bootstrap.Taint{{Key: ComputeTypeLabel, Value: "fargate", Effect: "NoSchedule"}},
	}
	if pod.Spec.NodeName != "" || !fitsFargate(pod, node) {
		return nil
	}
	// Bound first, the pod fills the node before the ordinary scheduler can see it.
	binding := Object{"metadata": Object{"name": pod.Metadata.Name}, "target": Object{"name": node.Name}}
	if err := c.Do(ctx, http.MethodPost, pod.path()+"/binding", binding, nil); err != nil {
		return err
	}
	return c.createNode(ctx, node)
}

func fitsFargate(pod Pod, node Node) bool {
	fits := !pod.Spec.HostNetwork
	for _, container := range pod.Spec.Containers {
		fits = fits && !container.SecurityContext.Privileged
		for _, port := range container.Ports {
			fits = fits && port.HostPort == 0
		}
	}
	for key, value := range pod.Spec.NodeSelector {
		fits = fits && node.labels()[key] == value
	}
	return fits
}
