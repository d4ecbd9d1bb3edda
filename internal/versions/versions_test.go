package versions

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/keelson/keelson/internal/instancetype"
)

func TestTheTableHasNoGaps(t *testing.T) {
	oldest, _ := Parse(Oldest())
	for i, release := range releases {
		assert.Equal(t, Name(oldest+i), release.Version)
		assert.True(t, strings.HasPrefix(release.AutoscalerTag, "v"+release.Version+"."), release.Version)
		assert.Equal(t, release.StandardEnds.AddDate(1, 0, 0), release.ExtendedEnds)
	}
	assert.Equal(t, "v1.99.0", AutoscalerTag("1.99"))
}

func TestParse(t *testing.T) {
	for version, want := range map[string]int{"1.36": 36, "1.40": 40, "": 0, "2.1": 0, "1.036": 0, "1.36.2": 0, "1.-1": 0} {
		minor, ok := Parse(version)
		assert.Equal(t, want, minor, version)
		assert.Equal(t, want != 0, ok, version)
	}
}

func TestSkew(t *testing.T) {
	for node, want := range map[string]bool{"1.37": false, "1.36": true, "1.33": true, "1.32": false, "": false} {
		assert.Equal(t, want, WithinSkew("1.36", node), node)
	}
}

func TestImages(t *testing.T) {
	const al2023, rocket = "/aws/service/eks/optimized-ami/1.36/amazon-linux-2023/", "/aws/service/bottlerocket/aws-k8s-1.36"
	const windows = "/aws/service/ami-windows-latest/Windows_Server-2022-English-Core-EKS_Optimized-1.36"
	tests := []struct {
		image                       Image
		release, amiType, parameter string
	}{
		{Image{"1.36", "al2023", "amd64", instancetype.None}, "", "AL2023_x86_64_STANDARD", al2023 + "x86_64/standard/recommended/image_id"},
		{Image{"1.36", "al2023", "amd64", instancetype.Neuron}, "latest", "AL2023_x86_64_NEURON", al2023 + "x86_64/neuron/recommended/image_id"},
		{Image{"1.36", "al2023", "arm64", instancetype.NVIDIA}, "1.36.2-20261201", "AL2023_ARM_64_NVIDIA",
			al2023 + "arm64/nvidia/amazon-eks-node-al2023-arm64-nvidia-1.36-v20261201/image_id"},
		{Image{"1.36", "bottlerocket", "arm64", instancetype.None}, "", "BOTTLEROCKET_ARM_64", rocket + "/arm64/latest/image_id"},
		{Image{"1.36", "bottlerocket", "amd64", instancetype.NVIDIA}, "1.61.0-8ef015e0", "BOTTLEROCKET_x86_64_NVIDIA",
			rocket + "-nvidia/x86_64/1.61.0-8ef015e0/image_id"},
		{Image{"1.36", "windows-2022-core", "amd64", instancetype.None}, "", "WINDOWS_CORE_2022_x86_64", windows + "/image_id"},
	}
	for _, test := range tests {
		assert.Equal(t, test.amiType, test.image.AMIType())
		assert.Equal(t, test.parameter, test.image.IDParameter(test.release))
	}
	published := map[string]string{
		al2023 + "x86_64/standard/recommended/release_version": "1.36.2-20261201",
		rocket + "/arm64/latest/image_version":                 "1.61.0-8ef015e0",
		windows:                                                `{"image_id": "ami-1", "release_version": "1.36-2026.12.08"}`,
	}
	for i, want := range map[int]string{0: "1.36.2-20261201", 1: "", 3: "1.61.0-8ef015e0", 5: "1.36-2026.12.08"} {
		newest, err := tests[i].image.Newest(func(name string) (string, error) { return published[name], nil })
		assert.NoError(t, err)
		assert.Equal(t, want, newest)
	}
	byName, _ := tests[5].image.Newest(func(string) (string, error) {
		return `{"image_name": "Windows_Server-2022-English-Core-EKS_Optimized-1.36-2026.11.10"}`, nil
	})
	assert.Equal(t, "1.36-2026.11.10", byName)
	assert.Empty(t, Image{"1.36", "windows-2022-full", "arm64", instancetype.None}.AMIType())
	assert.Empty(t, Image{"1.36", "al2023", "arm64", instancetype.Neuron}.AMIType())
}
