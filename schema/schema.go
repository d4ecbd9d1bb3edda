// Package schema publishes the JSON Schema of a stack file.
package schema

import _ "embed"

//go:generate go run ./internal/generate ..

// JSON is the schema, generated from the types of package config.
//
//go:embed stack.schema.json
var JSON string
