package charts

import (
	"bytes"
	"embed"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/keelson/keelson/components/internal/values"
	"github.com/keelson/keelson/config"
)

// Helm loads a chart only from a repository or a file, so ours is unpacked beside the program on each run.
// The path goes into the state, which is why it is relative and not in a temporary folder.
const (
	unpackFolder   = ".keelson"
	manifestsChart = "./" + unpackFolder + "/manifests"
)

//go:embed manifests
var embedded embed.FS

// Object is a Kubernetes object. If its kind has a namespace, that is the release's.
type Object struct {
	APIVersion  string
	Kind        string
	Name        string
	Annotations map[string]string
	// Fields are the other top-level fields, such as spec. A leaf may be a Pulumi input.
	Fields map[string]any
}

// ManifestsArgs describes a release of plain objects.
type ManifestsArgs struct {
	Provider *Provider
	// Name is the release's name.
	Name      string
	Namespace string
	Objects   []Object
	// Timeout, such as "10m", also bounds the wait for the objects' finalizers when they are removed.
	Timeout string
	After   []pulumi.Resource
}

// NewManifests installs objects as a Helm release, which unlike the provider's own resources can be
// previewed with no route to the cluster. It writes a small chart to .keelson in the working directory.
func NewManifests(ctx *pulumi.Context, name string, args *ManifestsArgs, opts ...pulumi.ResourceOption) (*Chart, error) {
	if !ctx.RunningWithMocks() {
		if err := unpack(unpackFolder); err != nil {
			return nil, fmt.Errorf("unpack the chart of %s: %w", args.Name, err)
		}
	}
	objects := values.Map{}
	for _, object := range args.Objects {
		objects = values.Merge(objects, values.At(object.document(), object.Kind, object.Name))
	}
	return New(ctx, name, &Args{
		Provider: args.Provider,
		Name:     args.Name,
		Config:   config.Chart{Chart: manifestsChart, Namespace: args.Namespace, Timeout: args.Timeout},
		Defaults: values.Map{"objects": objects},
		After:    args.After,
	}, opts...)
}

func (o Object) document() values.Map {
	metadata := values.Map{"name": o.Name}
	if len(o.Annotations) > 0 {
		metadata["annotations"] = o.Annotations
	}
	return values.Merge(o.Fields, values.Map{"apiVersion": o.APIVersion, "kind": o.Kind, "metadata": metadata})
}

func unpack(folder string) error {
	if err := writeIfDifferent(filepath.Join(folder, ".gitignore"), []byte("*\n")); err != nil {
		return err
	}
	return fs.WalkDir(embedded, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := embedded.ReadFile(path)
		if err != nil {
			return err
		}
		return writeIfDifferent(filepath.Join(folder, filepath.FromSlash(path)), content)
	})
}

// writeIfDifferent leaves a current file alone, as Helm may be reading it for another release.
func writeIfDifferent(path string, content []byte) error {
	if current, err := os.ReadFile(path); err == nil && bytes.Equal(current, content) {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, content, 0o644)
}
