package instancetype

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestParse(t *testing.T) {
	tests := []struct {
		name, architecture string
		accelerator        Accelerator
		known              bool
	}{
		{"m7i-flex.large", "amd64", None, true},
		{"c7gn.16xlarge", "arm64", None, true},
		{"is4gen.medium", "arm64", None, true},
		{"a1.metal", "arm64", None, true},
		{"u-6tb1.56xlarge", "amd64", None, true},
		{"g4ad.xlarge", "amd64", None, true},
		{"g6.xlarge", "amd64", NVIDIA, true},
		{"gr6.4xlarge", "amd64", NVIDIA, true},
		{"g5g.xlarge", "arm64", NVIDIA, true},
		{"p6-b200.48xlarge", "amd64", NVIDIA, true},
		{"p6e-gb200.36xlarge", "arm64", NVIDIA, true},
		{"trn1n.32xlarge", "amd64", Neuron, true},
		{"m12gd.metal-96xl", "arm64", None, false},
		{"inf9.xlarge", "amd64", Neuron, false},
	}
	for _, test := range tests {
		parsed, err := Parse(test.name)
		require.NoError(t, err, test.name)
		assert.Equal(t, Type{test.name, parsed.Family, parsed.Size, test.architecture, test.accelerator, test.known}, parsed)
		assert.Equal(t, test.name, parsed.Family+"."+parsed.Size)
	}
}

func TestMalformedNames(t *testing.T) {
	for name, want := range map[string]error{"": ErrFamily, "large": ErrFamily, "m6i": ErrSize, "m6i.lrage": ErrSize, "m6i.0xlarge": ErrSize} {
		_, err := Parse(name)
		assert.ErrorIs(t, err, want, name)
	}
}

func TestEveryKnownFamilyParses(t *testing.T) {
	for _, family := range families {
		_, err := ParseFamily(family)
		assert.NoError(t, err, family)
	}
	assert.Subset(t, families, xenFamilies)
}
