// Command generate writes the JSON Schema and the key reference from the config's types and their comments.
package main

import (
	"fmt"
	"os"
	"path/filepath"
)

const (
	schemaFile    = "schema/stack.schema.json"
	referenceFile = "docs/configuration.md"
)

func main() {
	if len(os.Args) != 2 {
		fmt.Fprintln(os.Stderr, "usage: generate CHECKOUT")
		os.Exit(2)
	}
	if err := write(os.Args[1]); err != nil {
		fmt.Fprintln(os.Stderr, "generate:", err)
		os.Exit(1)
	}
}

func write(root string) error {
	files, err := generate(root)
	if err != nil {
		return err
	}
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(root, name), []byte(text), 0o644); err != nil {
			return err
		}
	}
	return nil
}

// generate gives what each generated file should hold.
func generate(root string) (map[string]string, error) {
	types, err := readTypes(filepath.Join(root, "config"))
	if err != nil {
		return nil, err
	}
	schema, err := types.schemaText()
	if err != nil {
		return nil, err
	}
	page, err := os.ReadFile(filepath.Join(root, referenceFile))
	if err != nil {
		return nil, err
	}
	reference, err := types.withReference(string(page))
	return map[string]string{schemaFile: schema, referenceFile: reference}, err
}
