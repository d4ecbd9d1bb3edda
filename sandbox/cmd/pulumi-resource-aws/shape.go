package main

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"path/filepath"
	"reflect"
	"strconv"
	"strings"
)

// A shape is a field's type, as far as the mapping cares.
type shape struct {
	list bool
	// scalar is a schema type's name: string, boolean, number, map or any. It is empty for an object.
	scalar string
	fields shapes
}

type shapes map[string]shape

// sdk reads shapes from the struct tags in the Go SDK's source, which spares compiling it.
type sdk struct {
	dir string
	// nested holds each module's shared structs, by name.
	nested map[string]map[string]*ast.StructType
}

// shapes returns the inputs and outputs of a resource type or a function, or the provider's settings.
func (s *sdk) shapes(pulumiToken string) (shapes, error) {
	module, member := splitToken(pulumiToken)
	if pulumiToken == providerToken {
		module, member = "index", "Provider"
	}
	dir := filepath.Join(s.dir, "go", "aws", strings.TrimPrefix(module, "index"))
	if s.nested[module] == nil {
		var err error
		if s.nested[module], err = parseStructs(filepath.Join(dir, "pulumiTypes*.go")); err != nil {
			return nil, err
		}
	}
	own, err := parseStructs(filepath.Join(dir, lowerFirst(member)+".go"))
	if err != nil {
		return nil, err
	}
	names := []string{lowerFirst(member) + "Args", lowerFirst(member) + "State"}
	if noun, ok := strings.CutPrefix(member, "get"); ok {
		names = []string{"Get" + noun + "Args", "Get" + noun + "Result", "Lookup" + noun + "Args", "Lookup" + noun + "Result"}
	}
	result := shapes{}
	for _, name := range names {
		if definition := own[name]; definition != nil {
			maps.Copy(result, structShapes(definition, s.nested[module]))
		}
	}
	if len(result) == 0 {
		return nil, fmt.Errorf("the Go SDK has no %s", pulumiToken)
	}
	return result, nil
}

func parseStructs(pattern string) (map[string]*ast.StructType, error) {
	files, err := filepath.Glob(pattern)
	if err != nil {
		return nil, err
	}
	structs := map[string]*ast.StructType{}
	for _, name := range files {
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		for node := range ast.Preorder(file) {
			if spec, ok := node.(*ast.TypeSpec); ok {
				structs[spec.Name.Name], _ = spec.Type.(*ast.StructType)
			}
		}
	}
	return structs, nil
}

func structShapes(definition *ast.StructType, nested map[string]*ast.StructType) shapes {
	result := shapes{}
	for _, field := range definition.Fields.List {
		if field.Tag != nil {
			tag, _ := strconv.Unquote(field.Tag.Value)
			result[reflect.StructTag(tag).Get("pulumi")] = goShape(field.Type, nested)
		}
	}
	return result
}

func goShape(expression ast.Expr, nested map[string]*ast.StructType) shape {
	switch typ := expression.(type) {
	case *ast.StarExpr:
		return goShape(typ.X, nested)
	case *ast.ArrayType:
		item := goShape(typ.Elt, nested)
		item.list = true
		return item
	case *ast.MapType:
		return shape{scalar: "map"}
	case *ast.Ident:
		if definition := nested[typ.Name]; definition != nil {
			return shape{fields: structShapes(definition, nested)}
		}
		switch typ.Name {
		case "bool":
			return shape{scalar: "boolean"}
		case "int", "float64":
			return shape{scalar: "number"}
		}
		return shape{scalar: "string"} // or an enumeration
	}
	return shape{scalar: "any"}
}

// bridgeSchema is the part of a Pulumi package schema that gives the bridge's shapes.
type bridgeSchema struct {
	Provider  bridgeType
	Resources map[string]bridgeType
	Functions map[string]struct{ Inputs, Outputs bridgeType }
	Types     map[string]bridgeType
}

type bridgeType struct {
	Type            string
	Ref             string `json:"$ref"`
	Items           *bridgeType
	Properties      map[string]bridgeType
	InputProperties map[string]bridgeType
}

func (b bridgeSchema) shapes(pulumiToken string) shapes {
	if pulumiToken == providerToken {
		return b.objectShapes(b.Provider)
	}
	function := b.Functions[bridgeToken(pulumiToken)]
	return b.objectShapes(b.Resources[bridgeToken(pulumiToken)], function.Inputs, function.Outputs)
}

func (b bridgeSchema) objectShapes(objects ...bridgeType) shapes {
	result := shapes{}
	for _, object := range objects {
		for _, properties := range []map[string]bridgeType{object.InputProperties, object.Properties} {
			for name, property := range properties {
				result[name] = b.shape(property)
			}
		}
	}
	return result
}

func (b bridgeSchema) shape(typ bridgeType) shape {
	if name, ok := strings.CutPrefix(typ.Ref, "#/types/"); ok {
		return shape{fields: b.objectShapes(b.Types[name])}
	}
	switch typ.Type {
	case "array":
		item := b.shape(*typ.Items)
		item.list = true
		return item
	case "integer":
		return shape{scalar: "number"}
	case "object":
		return shape{scalar: "map"}
	}
	return shape{scalar: typ.Type}
}
