package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"sync"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/common/tokens"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/emptypb"
	"google.golang.org/protobuf/types/known/structpb"
)

// provider answers the engine by way of the bridge. Like the plugin, it takes no secrets: the engine
// strips them from what it sends and marks them again in what comes back.
type provider struct {
	pulumirpc.UnimplementedResourceProviderServer

	// bridge starts on first use, because the engine also starts a plugin just to ask its version.
	bridge      func() (pulumirpc.ResourceProviderClient, error)
	mappings    map[string]mapping
	defaultTags object
}

func newProvider(ctx context.Context, children *children, engine string) (*provider, error) {
	mappings, err := readMappings(children.path(mappingFile))
	if err != nil {
		return nil, err
	}
	return &provider{mappings: mappings, bridge: sync.OnceValues(func() (pulumirpc.ResourceProviderClient, error) {
		schema, err := os.ReadFile(children.path(schemaFile))
		if err != nil {
			return nil, err
		}
		terraform, err := children.startTerraform()
		if err != nil {
			return nil, err
		}
		return children.startBridge(ctx, engine, terraform, schema)
	})}, nil
}

func readMappings(path string) (map[string]mapping, error) {
	encoded, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var mappings map[string]mapping
	return mappings, json.Unmarshal(encoded, &mappings)
}

func (p *provider) GetPluginInfo(context.Context, *emptypb.Empty) (*pulumirpc.PluginInfo, error) {
	return &pulumirpc.PluginInfo{Version: pluginVersion}, nil
}

func (p *provider) Cancel(context.Context, *emptypb.Empty) (*emptypb.Empty, error) {
	return &emptypb.Empty{}, nil
}

// A call translates one request. It keeps the first error, so that a handler checks once.
type call struct {
	kind    kind
	mapping mapping
	bridge  pulumirpc.ResourceProviderClient
	// token and urn are the bridge's.
	token, urn string
	err        error
}

func (p *provider) call(token string) *call {
	c := &call{kind: kinds[token], mapping: p.mappings[token]}
	if c.mapping == nil {
		c.err = fmt.Errorf("the sandbox does not serve %s: add its line to sandbox/cmd/pulumi-resource-aws/types.go", token)
		return c
	}
	if token != providerToken {
		c.token = bridgeToken(token)
	}
	c.bridge, c.err = p.bridge()
	return c
}

func (p *provider) resourceCall(text string) *call {
	urn := resource.URN(text)
	c := p.call(string(urn.Type()))
	c.urn = string(resource.NewURN(urn.Stack(), urn.Project(), "", tokens.Type(c.token), urn.Name()))
	return c
}

func (c *call) keep(err error) {
	if c.err == nil {
		c.err = err
	}
}

func (c *call) encode(values object) *structpb.Struct {
	encoded, err := structpb.NewStruct(values)
	c.keep(err)
	return encoded
}

// inputs translates a resource's checked inputs. The Terraform provider works out tagsAll by itself.
func (c *call) inputs(values object) *structpb.Struct {
	translated, err := c.mapping.inputs(values)
	c.keep(err)
	delete(translated, tagsAllKey)
	return c.encode(translated)
}

func (c *call) state(values *structpb.Struct) *structpb.Struct {
	if values == nil {
		return nil
	}
	translated, err := c.mapping.state(values.AsMap())
	c.keep(err)
	return c.encode(translated)
}

func (c *call) paths(paths []string) []string {
	translated, err := c.mapping.paths(paths)
	c.keep(err)
	return translated
}

func (c *call) outputs(values *structpb.Struct) *structpb.Struct {
	if values == nil {
		return nil
	}
	return c.encode(c.mapping.fromBridge(values.AsMap()))
}

func (p *provider) Invoke(ctx context.Context, req *pulumirpc.InvokeRequest) (*pulumirpc.InvokeResponse, error) {
	c := p.call(req.Tok)
	req.Tok, req.Args = c.token, c.inputs(req.Args.AsMap())
	if c.err != nil {
		return nil, c.err
	}
	response, err := c.bridge.Invoke(ctx, req)
	if err != nil {
		return nil, err
	}
	response.Return = c.outputs(response.Return)
	return response, c.err
}
