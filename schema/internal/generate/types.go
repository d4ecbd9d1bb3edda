package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"reflect"
	"strconv"
	"strings"

	"github.com/keelson/keelson/config"
)

var (
	stackType    = reflect.TypeFor[config.Stack]()
	zonesType    = reflect.TypeFor[config.Zones]()
	amountType   = reflect.TypeFor[config.Amount]()
	documentType = reflect.TypeFor[config.Document]()
)

// types is what the source says of the config's types, and reflection cannot.
type types struct {
	// comments are by "Type.Field".
	comments map[string]string
	// choices are the constants of each enumerated type.
	choices map[string][]string
}

func readTypes(folder string) (types, error) {
	t := types{comments: map[string]string{}, choices: map[string][]string{}}
	files, err := filepath.Glob(filepath.Join(folder, "*.go"))
	if err != nil {
		return t, err
	}
	for _, name := range files {
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.ParseComments)
		if err != nil {
			return t, err
		}
		for node := range ast.Preorder(file) {
			switch spec := node.(type) {
			case *ast.TypeSpec:
				t.addComments(spec)
			case *ast.ValueSpec:
				t.addChoice(spec)
			}
		}
	}
	return t, nil
}

func (t types) addComments(spec *ast.TypeSpec) {
	if structure, ok := spec.Type.(*ast.StructType); ok {
		for _, field := range structure.Fields.List {
			for _, name := range field.Names {
				t.comments[spec.Name.Name+"."+name.Name] = strings.Join(strings.Fields(field.Doc.Text()), " ")
			}
		}
	}
}

func (t types) addChoice(spec *ast.ValueSpec) {
	typeName, typed := spec.Type.(*ast.Ident)
	if !typed || !spec.Names[0].IsExported() || len(spec.Values) != 1 {
		return
	}
	if literal, ok := spec.Values[0].(*ast.BasicLit); ok {
		if value, err := strconv.Unquote(literal.Value); err == nil {
			t.choices[typeName.Name] = append(t.choices[typeName.Name], value)
		}
	}
}

// key is one key of a section.
type key struct {
	name, comment string
	// of is its type, with any pointer taken off.
	of reflect.Type
}

func (t types) keys(section reflect.Type) []key {
	var keys []key
	for field := range section.Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("yaml"), ",")
		of := field.Type
		if of.Kind() == reflect.Pointer {
			of = of.Elem()
		}
		if name != "-" {
			keys = append(keys, key{name, t.comments[section.Name()+"."+field.Name], of})
		}
	}
	return keys
}

// isSection reports whether a type is written as a mapping with keys of ours.
func isSection(of reflect.Type) bool {
	return of.Kind() == reflect.Struct && of != zonesType && of != amountType
}
