package main

import (
	"context"
	"encoding/json"

	"github.com/pulumi/pulumi/sdk/v3/go/common/util/rpcutil/rpcerror"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc/codes"
	"google.golang.org/protobuf/types/known/emptypb"
	"google.golang.org/protobuf/types/known/structpb"
)

func (p *provider) Diff(ctx context.Context, req *pulumirpc.DiffRequest) (*pulumirpc.DiffResponse, error) {
	c := p.resourceCall(req.Urn)
	news := req.News.AsMap()
	req.Urn, req.Type, req.IgnoreChanges = c.urn, c.token, c.paths(req.IgnoreChanges)
	req.Olds, req.OldInputs, req.News = c.state(req.Olds), c.state(req.OldInputs), c.inputs(news)
	if c.err != nil {
		return nil, c.err
	}
	response, err := c.bridge.Diff(ctx, req)
	if err != nil {
		return nil, err
	}
	return &pulumirpc.DiffResponse{
		Changes:             response.Changes,
		Diffs:               c.mapping.sdkNames(response.Diffs),
		Replaces:            c.mapping.sdkNames(response.Replaces),
		DeleteBeforeReplace: len(response.Replaces) > 0 && c.kind.deletesFirst(news),
	}, nil
}

func (p *provider) Create(ctx context.Context, req *pulumirpc.CreateRequest) (*pulumirpc.CreateResponse, error) {
	c := p.resourceCall(req.Urn)
	inputs := req.Properties
	req.Urn, req.Type, req.Properties = c.urn, c.token, c.inputs(inputs.AsMap())
	if c.err != nil {
		return nil, c.err
	}
	response, err := c.bridge.Create(ctx, req)
	if err != nil {
		return nil, err
	}
	response.Properties = c.outputs(response.Properties)
	if reason := takeCreateError(response.Properties); reason != "" {
		return nil, rpcerror.WithDetails(rpcerror.New(codes.Unknown, reason), &pulumirpc.ErrorResourceInitFailed{
			Id: response.Id, Properties: response.Properties, Inputs: inputs, Reasons: []string{reason},
		})
	}
	return response, c.err
}

// takeCreateError removes from a new resource's state the error that keepPartialState put there.
func takeCreateError(state *structpb.Struct) string {
	const metaKey = "__meta"
	var meta struct {
		SchemaVersion string `json:"schema_version,omitempty"`
		Private       []byte `json:"private_state"`
	}
	var private object
	if json.Unmarshal([]byte(state.GetFields()[metaKey].GetStringValue()), &meta) != nil || json.Unmarshal(meta.Private, &private) != nil {
		return ""
	}
	reason, failed := private[createErrorKey].(string)
	if failed {
		// Both were just decoded from JSON, so both encode.
		delete(private, createErrorKey)
		meta.Private, _ = json.Marshal(private)
		encoded, _ := json.Marshal(meta)
		state.Fields[metaKey] = structpb.NewStringValue(string(encoded))
	}
	return reason
}

func (p *provider) Read(ctx context.Context, req *pulumirpc.ReadRequest) (*pulumirpc.ReadResponse, error) {
	c := p.resourceCall(req.Urn)
	filled := req.Inputs.GetFields()[defaultsKey]
	req.Urn, req.Type, req.Properties, req.Inputs = c.urn, c.token, c.state(req.Properties), c.state(req.Inputs)
	if c.err != nil {
		return nil, c.err
	}
	response, err := c.bridge.Read(ctx, req)
	if err != nil {
		return nil, err
	}
	response.Properties, response.Inputs = c.outputs(response.Properties), c.outputs(response.Inputs)
	if filled != nil && response.Inputs != nil {
		response.Inputs.Fields[defaultsKey] = filled
	}
	return response, c.err
}

func (p *provider) Update(ctx context.Context, req *pulumirpc.UpdateRequest) (*pulumirpc.UpdateResponse, error) {
	c := p.resourceCall(req.Urn)
	req.Urn, req.Type, req.IgnoreChanges = c.urn, c.token, c.paths(req.IgnoreChanges)
	req.Olds, req.OldInputs, req.News = c.state(req.Olds), c.state(req.OldInputs), c.inputs(req.News.AsMap())
	if c.err != nil {
		return nil, c.err
	}
	response, err := c.bridge.Update(ctx, req)
	if err != nil {
		return nil, err
	}
	response.Properties = c.outputs(response.Properties)
	return response, c.err
}

func (p *provider) Delete(ctx context.Context, req *pulumirpc.DeleteRequest) (*emptypb.Empty, error) {
	c := p.resourceCall(req.Urn)
	req.Urn, req.Type, req.Properties, req.OldInputs = c.urn, c.token, c.state(req.Properties), c.state(req.OldInputs)
	if c.err != nil {
		return nil, c.err
	}
	return c.bridge.Delete(ctx, req)
}
