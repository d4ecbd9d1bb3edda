package main

import (
	"bytes"
	"encoding/json"
	"iter"
	"slices"
	"strings"

	"google.golang.org/protobuf/encoding/protowire"
)

// Field numbers in Terraform's plugin protocol, version 5. Its Go types are not importable.
const (
	schemaResources   protowire.Number = 2
	schemaDataSources protowire.Number = 3
	schemaEphemerals  protowire.Number = 8
	entryKey          protowire.Number = 1

	applyPriorState   protowire.Number = 2
	appliedState      protowire.Number = 1
	appliedPrivate    protowire.Number = 2
	appliedDiagnostic protowire.Number = 3
	stateMsgpack      protowire.Number = 1
	diagnosticSummary protowire.Number = 2
	diagnosticDetail  protowire.Number = 3
)

// An error diagnostic starts with its severity: field 1, value 1.
var errorSeverity = []byte{0x08, 0x01}

// createErrorKey carries a failed create's message past the bridge, in the resource's private state.
const createErrorKey = "sandboxCreateError"

type wireField struct {
	number protowire.Number
	whole  []byte
	// content is the payload of a string, bytes or message field.
	content []byte
}

func wireFields(message []byte) iter.Seq[wireField] {
	return func(yield func(wireField) bool) {
		for len(message) > 0 {
			number, wireType, size := protowire.ConsumeField(message)
			if size < 0 {
				return
			}
			field := wireField{number: number, whole: message[:size]}
			if wireType == protowire.BytesType {
				field.content, _ = protowire.ConsumeBytes(message[protowire.SizeTag(number):])
			}
			if !yield(field) {
				return
			}
			message = message[size:]
		}
	}
}

func wireContent(message []byte, number protowire.Number) []byte {
	for field := range wireFields(message) {
		if field.number == number {
			return field.content
		}
	}
	return nil
}

// trimSchema drops from the provider's schema every type that the adapter does not serve.
func trimSchema(schema []byte) []byte {
	served := map[protowire.Number][]string{schemaResources: nil, schemaDataSources: nil, schemaEphemerals: nil}
	for token, kind := range kinds {
		number := schemaResources
		if isFunction(token) {
			number = schemaDataSources
		}
		served[number] = append(served[number], kind.terraform)
	}
	var trimmed []byte
	for field := range wireFields(schema) {
		names, filtered := served[field.number]
		if !filtered || slices.Contains(names, string(wireContent(field.content, entryKey))) {
			trimmed = append(trimmed, field.whole...)
		}
	}
	return trimmed
}

// keepPartialState rewrites the answer to a create that failed after AWS had made the resource. The
// plugin records such a resource in the stack, but the bridge would forget it. So the error moves into
// the private state, where provider.Create finds it.
func keepPartialState(request, response []byte) []byte {
	if !isNull(wireContent(request, applyPriorState)) || isNull(wireContent(response, appliedState)) {
		return response
	}
	var kept []byte
	var reasons []string
	private := map[string]any{}
	for field := range wireFields(response) {
		switch {
		case field.number == appliedPrivate:
			if json.Unmarshal(field.content, &private) != nil || private == nil {
				private = map[string]any{}
			}
		case field.number == appliedDiagnostic && bytes.HasPrefix(field.content, errorSeverity):
			reasons = append(reasons, strings.TrimSpace(
				string(wireContent(field.content, diagnosticSummary))+" "+string(wireContent(field.content, diagnosticDetail))))
		default:
			kept = append(kept, field.whole...)
		}
	}
	if len(reasons) == 0 {
		return response
	}
	private[createErrorKey] = strings.Join(reasons, "; ")
	encoded, err := json.Marshal(private)
	if err != nil {
		return response
	}
	return protowire.AppendBytes(protowire.AppendTag(kept, appliedPrivate, protowire.BytesType), encoded)
}

func isNull(state []byte) bool {
	const msgpackNil = "\xc0"
	value := string(wireContent(state, stateMsgpack))
	return value == "" || value == msgpackNil
}
