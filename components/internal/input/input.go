// Package input turns settled config values into Pulumi inputs.
package input

import (
	"slices"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/keelson/keelson/internal/names"
)

// OptionalString leaves the input out when value is empty.
func OptionalString(value string) pulumi.StringPtrInput {
	if value == "" {
		return nil
	}
	return pulumi.String(value)
}

// OptionalInt leaves the input out when value is zero.
func OptionalInt(value int) pulumi.IntPtrInput {
	if value == 0 {
		return nil
	}
	return pulumi.Int(value)
}

// Set sends values in sorted order and once each, so that their order in the config changes nothing.
// It leaves the input out when there are none.
func Set[S ~string](values []S) pulumi.StringArrayInput {
	if len(values) == 0 {
		return nil
	}
	var members pulumi.StringArray
	for _, value := range Sorted(values) {
		members = append(members, pulumi.String(value))
	}
	return members
}

// Sorted returns values in order and once each.
func Sorted[S ~string](values []S) []S {
	return slices.Compact(slices.Sorted(slices.Values(values)))
}

// SecretIf keeps value secret in state and outputs if secret is true.
func SecretIf(secret bool, value pulumi.StringInput) pulumi.StringOutput {
	if secret {
		return pulumi.ToSecret(value).(pulumi.StringOutput)
	}
	return value.ToStringOutput()
}

// Constant spells a config value as the EKS API does: on-demand becomes ON_DEMAND.
func Constant[S ~string](value S) pulumi.String {
	return pulumi.String(names.Constant(string(value)))
}
