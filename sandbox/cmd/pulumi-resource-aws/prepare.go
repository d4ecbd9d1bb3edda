package main

import (
	"context"
	"encoding/json"
	"fmt"
	"go/ast"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/util/rpcutil"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
)

const providerToken = "pulumi:providers:aws"

// prepare does once what would be slow at each start. It stores the Terraform provider's schema for the
// types in use, and works out the mapping between the Go SDK's fields and the bridge's.
func prepare(ctx context.Context, children *children, sdkDir string) error {
	terraform, err := children.startTerraform()
	if err != nil {
		return err
	}
	var full opaque
	if err := terraform.Invoke(ctx, getSchemaMethod, &opaque{}, &full); err != nil {
		return fmt.Errorf("read the Terraform provider's schema: %w", err)
	}
	schema := trimSchema(full.ProtoReflect().GetUnknown())
	if err := os.WriteFile(children.path(schemaFile), schema, 0o644); err != nil {
		return err
	}
	if err := os.WriteFile(children.path(launcherFile), []byte(launcher), 0o755); err != nil {
		return err
	}
	offered, err := readBridgeSchema(ctx, children, terraform, schema)
	if err != nil {
		return fmt.Errorf("read the bridge's schema: %w", err)
	}

	source := &sdk{dir: sdkDir, nested: map[string]map[string]*ast.StructType{}}
	mappings := map[string]mapping{}
	for _, token := range append(slices.Sorted(maps.Keys(kinds)), providerToken) {
		wanted, err := source.shapes(token)
		if err != nil {
			return err
		}
		bridge := offered.shapes(token)
		if len(bridge) == 0 {
			return fmt.Errorf("%s: the Terraform provider has no %s", token, kinds[token].terraform)
		}
		mappings[token] = match(wanted, bridge)
	}
	encoded, err := json.Marshal(mappings)
	if err != nil {
		return err
	}
	return os.WriteFile(children.path(mappingFile), encoded, 0o644)
}

func readBridgeSchema(ctx context.Context, children *children, terraform *grpc.ClientConn, schema []byte) (bridgeSchema, error) {
	var result bridgeSchema
	// The bridge wants an engine to log to.
	engine, err := rpcutil.ServeWithOptions(rpcutil.ServeOptions{Init: func(*grpc.Server) error { return nil }})
	if err != nil {
		return result, err
	}
	bridge, err := children.startBridge(ctx, fmt.Sprintf("127.0.0.1:%d", engine.Port), terraform, schema)
	if err != nil {
		return result, err
	}
	response, err := bridge.GetSchema(ctx, &pulumirpc.GetSchemaRequest{})
	if err != nil {
		return result, err
	}
	return result, json.Unmarshal([]byte(response.Schema), &result)
}

// match pairs each SDK field with the bridge's field of that name, or of that name in another number:
// the plugin keeps the singular or plural that a field was first published with.
func match(wanted, offered shapes) mapping {
	stems := map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(offered)) {
		stems[stem(name)] = name
	}
	result := mapping{}
	for name, want := range wanted {
		bridgeName := name
		if _, ok := offered[name]; !ok {
			bridgeName = stems[stem(name)]
		}
		offer, ok := offered[bridgeName]
		if !ok || want.scalar != offer.scalar && (offer.scalar != "string" || want.fields != nil) {
			result[name] = field{}
			continue
		}
		paired := field{
			Bridge: bridgeName,
			List:   want.list, BridgeList: offer.list,
			Scalar: want.scalar, BridgeText: offer.scalar == "string",
		}
		if want.fields != nil {
			paired.Fields = match(want.fields, offer.fields)
		}
		result[name] = paired
	}
	return result
}

// stem is equal for the singular and the plural of a name.
func stem(name string) string {
	return strings.TrimRight(strings.ToLower(name), "seiy")
}
