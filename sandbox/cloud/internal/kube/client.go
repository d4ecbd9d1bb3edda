package kube

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
)

// Object is a free-form Kubernetes document.
type Object = map[string]any

// ErrNotFound is in the error for an object that does not exist.
var ErrNotFound = errors.New("not found")

// Do calls the API server as an administrator. A body goes as JSON; a PATCH is a merge patch,
// or a server-side apply when the path names a fieldManager.
func (c *ControlPlane) Do(ctx context.Context, method, path string, body, result any) error {
	answer, err := c.open(ctx, method, path, body)
	if err != nil {
		return err
	}
	defer func() { _ = answer.Close() }()
	content, err := io.ReadAll(answer)
	if err != nil || result == nil {
		return err
	}
	return json.Unmarshal(content, result)
}

func (c *ControlPlane) open(ctx context.Context, method, path string, body any) (io.ReadCloser, error) {
	var content bytes.Buffer
	if body != nil {
		if err := json.NewEncoder(&content).Encode(body); err != nil {
			return nil, err
		}
	}
	request, err := http.NewRequestWithContext(ctx, method, "https://"+c.inside.String()+path, &content)
	if err != nil {
		return nil, err
	}
	switch {
	case method != http.MethodPatch:
		request.Header.Set("Content-Type", "application/json")
	case strings.Contains(path, "fieldManager="):
		request.Header.Set("Content-Type", "application/apply-patch+yaml")
	default:
		request.Header.Set("Content-Type", "application/merge-patch+json")
	}
	response, err := c.client.Do(request)
	if err != nil {
		return nil, err
	}
	if response.StatusCode < http.StatusMultipleChoices {
		return response.Body, nil
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode == http.StatusNotFound {
		return nil, fmt.Errorf("%s %s: %w", method, path, ErrNotFound)
	}
	status := struct{ Message string }{response.Status}
	_ = json.NewDecoder(response.Body).Decode(&status)
	return nil, fmt.Errorf("%s %s: %s", method, path, status.Message)
}

// Apply makes the object at path what is given.
func (c *ControlPlane) Apply(ctx context.Context, path string, object Object) error {
	object["metadata"] = Object{"name": path[strings.LastIndex(path, "/")+1:]}
	return c.Do(ctx, http.MethodPatch, path+"?fieldManager=eks&force=true", object, nil)
}

// Delete removes the object or collection at path, if there is one.
func (c *ControlPlane) Delete(ctx context.Context, path string) error {
	err := c.Do(ctx, http.MethodDelete, path, Object{"gracePeriodSeconds": 0}, nil)
	if errors.Is(err, ErrNotFound) {
		return nil
	}
	return err
}

// Metadata is the part of an object's metadata that the sandbox and its tests read.
type Metadata struct {
	Name, Namespace, UID string
	Labels, Annotations  map[string]string
	OwnerReferences      []struct{ Kind, Name string }
}

// Pod is the part of a pod that the sandbox and its tests read.
type Pod struct {
	Metadata Metadata
	Spec     struct {
		NodeName, ServiceAccountName string
		NodeSelector                 map[string]string
		HostNetwork                  bool
		Containers                   []struct {
			Name, Image     string
			Command, Args   []string
			Ports           []struct{ ContainerPort, HostPort int }
			SecurityContext struct{ Privileged bool }
		}
	}
	Status struct{ Phase string }
}

func (p Pod) path() string {
	return "/api/v1/namespaces/" + p.Metadata.Namespace + "/pods/" + p.Metadata.Name
}

// deletePods removes at once the pods that a list query finds.
func (c *ControlPlane) deletePods(ctx context.Context, query string) error {
	var pods struct{ Items []Pod }
	err := c.Do(ctx, http.MethodGet, "/api/v1/pods?"+query, nil, &pods)
	for _, pod := range pods.Items {
		err = errors.Join(err, c.Delete(ctx, pod.path()))
	}
	return err
}
