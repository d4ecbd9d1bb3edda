package main

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/structpb"
)

// settings decodes the provider's settings, which come from a stack file as JSON text, and adds the
// plugin's defaults.
func (c *call) settings(given *structpb.Struct) object {
	settings := object{"skipMetadataApiCheck": true, "skipRegionValidation": true}
	for name, value := range given.AsMap() {
		if name == "version" || name == "pluginDownloadURL" || strings.HasPrefix(name, "__") {
			continue
		}
		field := c.mapping[name]
		if text, ok := value.(string); ok && field.Bridge != "" && (field.List || field.Scalar != "string") && text != unknown {
			if err := json.Unmarshal([]byte(text), &value); err != nil {
				c.keep(fmt.Errorf("read aws:%s: %w", name, err))
			}
		}
		settings[name] = value
	}
	return settings
}

func (p *provider) CheckConfig(ctx context.Context, req *pulumirpc.CheckRequest) (*pulumirpc.CheckResponse, error) {
	c := p.call(providerToken)
	news := c.inputs(c.settings(req.News))
	if c.err != nil {
		return nil, c.err
	}
	response, err := c.bridge.CheckConfig(ctx, &pulumirpc.CheckRequest{Urn: req.Urn, News: news})
	if err != nil {
		return nil, err
	}
	response.Inputs = req.News
	return response, nil
}

// DiffConfig replaces everything when the region changes, and leaves other changes to the engine.
func (p *provider) DiffConfig(_ context.Context, req *pulumirpc.DiffRequest) (*pulumirpc.DiffResponse, error) {
	before, after := req.Olds.AsMap()["region"], req.News.AsMap()["region"]
	if before == nil || before == after {
		return &pulumirpc.DiffResponse{}, nil
	}
	region := []string{"region"}
	return &pulumirpc.DiffResponse{Changes: pulumirpc.DiffResponse_DIFF_SOME, Diffs: region, Replaces: region}, nil
}

func (p *provider) Configure(ctx context.Context, req *pulumirpc.ConfigureRequest) (*pulumirpc.ConfigureResponse, error) {
	c := p.call(providerToken)
	settings := c.settings(req.Args)
	args := c.inputs(settings)
	if c.err != nil {
		return nil, c.err
	}
	defaults, _ := settings["defaultTags"].(object)
	p.defaultTags, _ = defaults[tagsKey].(object)
	_, err := c.bridge.Configure(ctx, &pulumirpc.ConfigureRequest{Args: args, SendsOldInputs: true, SendsOldInputsToDelete: true})
	return &pulumirpc.ConfigureResponse{SupportsPreview: true, SupportsAutonamingConfiguration: true}, err
}
