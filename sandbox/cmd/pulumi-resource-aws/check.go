package main

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
)

const (
	// defaultsKey lists the inputs that the plugin filled in.
	defaultsKey = "__defaults"
	tagsKey     = "tags"
	tagsAllKey  = "tagsAll"
	// unknown is the engine's placeholder for a value that is not known at preview.
	unknown = "04da6b54-80e4-46f7-96ec-b56ff0331ba9"
)

func (p *provider) Check(ctx context.Context, req *pulumirpc.CheckRequest) (*pulumirpc.CheckResponse, error) {
	c := p.resourceCall(req.Urn)
	news := req.News.AsMap()
	c.keep(c.kind.addName(news, req))
	if _, tagged := c.mapping[tagsAllKey]; tagged {
		addDefaultTags(news, p.defaultTags)
	}
	// The bridge fills in any missing "name", even beside a prefix. An unknown one holds it off.
	validated := maps.Clone(news)
	if c.kind.name == "name" && validated["name"] == nil {
		validated["name"] = unknown
	}
	request := &pulumirpc.CheckRequest{Urn: c.urn, Type: c.token, Name: req.Name, News: c.inputs(validated), RandomSeed: req.RandomSeed}
	if c.err != nil {
		return nil, c.err
	}
	response, err := c.bridge.Check(ctx, request)
	if err != nil {
		return nil, err
	}
	response.Inputs = c.encode(news)
	return response, c.err
}

// addName gives a resource with no name and no prefix the automatic name that it had, or a new one.
func (k kind) addName(news object, req *pulumirpc.CheckRequest) error {
	news[defaultsKey] = []any{}
	if k.name == "" || news[k.name] != nil || news[k.name+"Prefix"] != nil {
		return nil
	}
	news[defaultsKey] = []any{k.name}
	if olds := req.Olds.AsMap(); k.automaticallyNamed(olds) {
		news[k.name] = olds[k.name]
		return nil
	}
	if options := req.Autonaming; options != nil {
		if options.Mode == pulumirpc.CheckRequest_AutonamingOptions_DISABLE {
			return fmt.Errorf("automatic naming is disabled, and %s is not given", k.name)
		}
		news[k.name] = options.ProposedName
		return nil
	}
	const randomDigits, longestName = 7, 255
	name, err := resource.NewUniqueName(req.RandomSeed, resource.URN(req.Urn).Name()+"-", randomDigits, cmp.Or(k.nameLength, longestName), nil)
	news[k.name] = name
	return err
}

func (k kind) automaticallyNamed(inputs object) bool {
	filled, _ := inputs[defaultsKey].([]any)
	return slices.Contains(filled, any(k.name))
}

// deletesFirst says whether a replacement must wait for the old resource to go: a name that the program
// gave would collide, whereas a prefix or an automatic name would not.
func (k kind) deletesFirst(inputs object) bool {
	return k.deleteFirst || inputs[k.name] != nil && !k.automaticallyNamed(inputs)
}

// addDefaultTags merges the provider's default tags into both tags and tagsAll, as the plugin does.
func addDefaultTags(news, defaults object) {
	merged := object{}
	maps.Copy(merged, defaults)
	switch tags := news[tagsKey].(type) {
	case object:
		maps.Copy(merged, tags)
	case string: // not known yet
		news[tagsAllKey] = tags
		return
	}
	delete(news, tagsKey)
	if len(merged) > 0 {
		news[tagsKey], news[tagsAllKey] = merged, merged
	}
}
