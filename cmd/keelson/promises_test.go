package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"os"
	"path"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"github.com/stretchr/testify/require"

	"github.com/keelson/keelson/internal/golden"
	"github.com/keelson/keelson/internal/rules"
)

// A line that changes or goes in the golden file breaks a user's program, stack file or script.
func TestPublicNamesStay(t *testing.T) {
	var lines []string
	for _, rule := range rules.All() {
		lines = append(lines, "rule "+rule)
	}
	for _, command := range commands {
		lines = append(lines, commandLines("keelson", command())...)
	}
	root := os.DirFS("../..")
	for _, top := range []string{"cmd", "components", "config", "facts", "internal", "preflight", "schema"} {
		require.NoError(t, fs.WalkDir(root, top, func(name string, _ fs.DirEntry, err error) error {
			if err != nil || path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") {
				return err
			}
			file, err := parser.ParseFile(token.NewFileSet(), path.Join("../..", name), nil, 0)
			require.NoError(t, err)
			if top == "cmd" || top == "config" || strings.HasPrefix(name, "internal/ops/") || slices.Contains([]string{"convert", "plan", "report"}, file.Name.Name) {
				lines = append(lines, jsonLines(path.Dir(name), file)...)
			}
			if top != "cmd" && !strings.Contains(name, "internal/") {
				lines = append(lines, exportLines(path.Dir(name), file)...)
			}
			return nil
		}))
	}
	golden.Equal(t, "public-names.txt", strings.Join(slices.Compact(slices.Sorted(slices.Values(lines))), "\n")+"\n")
}

func commandLines(parent string, command *cobra.Command) []string {
	name := parent + " " + command.Name()
	lines := []string{name}
	command.LocalFlags().VisitAll(func(flag *pflag.Flag) {
		lines = append(lines, strings.TrimSuffix(name+" --"+flag.Name+" -"+flag.Shorthand, " -"))
	})
	for _, child := range command.Commands() {
		lines = append(lines, commandLines(name, child)...)
	}
	return lines
}

// jsonLines lists the JSON fields of a package that prints some.
func jsonLines(folder string, file *ast.File) []string {
	var lines []string
	for node := range ast.Preorder(file) {
		if field, isField := node.(*ast.Field); isField && tagOf(field, "json") != "" {
			lines = append(lines, "json "+folder+" "+tagOf(field, "json"))
		}
	}
	return lines
}

func tagOf(field *ast.Field, format string) string {
	if field.Tag == nil {
		return ""
	}
	name, _, _ := strings.Cut(reflect.StructTag(strings.Trim(field.Tag.Value, "`")).Get(format), ",")
	return strings.TrimPrefix(name, "-")
}

// exportLines lists exported names with their types. A config field's line has its key too.
func exportLines(folder string, file *ast.File) []string {
	var lines []string
	add := func(words ...string) {
		lines = append(lines, strings.Join(strings.Fields("go "+folder+" "+strings.Join(words, " ")), " "))
	}
	ast.FileExports(file)
	for node := range ast.Preorder(file) {
		switch declared := node.(type) {
		case *ast.FuncDecl:
			receiver := ""
			if declared.Recv != nil {
				receiver = types.ExprString(declared.Recv.List[0].Type)
			}
			if receiver == "" || ast.IsExported(strings.TrimPrefix(receiver, "*")) {
				add(receiver, declared.Name.Name, types.ExprString(declared.Type))
			}
			declared.Body = nil // Its local names are no promise.
		case *ast.ValueSpec:
			if len(declared.Values) == 0 {
				add(declared.Names[0].Name, types.ExprString(declared.Type))
			} else {
				add(declared.Names[0].Name, "=", types.ExprString(declared.Values[0]))
			}
		case *ast.TypeSpec:
			structure, isStruct := declared.Type.(*ast.StructType)
			if !isStruct {
				add(declared.Name.Name, types.ExprString(declared.Type))
				continue
			}
			add(declared.Name.Name, "struct")
			for _, field := range structure.Fields.List {
				for _, name := range field.Names {
					add(declared.Name.Name+"."+name.Name, types.ExprString(field.Type), tagOf(field, "yaml"))
				}
			}
		}
	}
	return lines
}
