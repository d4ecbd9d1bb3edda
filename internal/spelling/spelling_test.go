package spelling

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestNearest(t *testing.T) {
	keys := []string{"kind", "labels", "instanceTypes", "retentionDays", "min", "max"}
	for word, want := range map[string]string{
		"lables": "labels", "instance_type": "instanceTypes", "retention": "retentionDays", "maxSize": "max", "mni": "min", "colour": "",
	} {
		nearest, likely := Nearest(word, keys)
		assert.Equal(t, want != "", likely, word)
		assert.True(t, !likely || nearest == want, "%s gave %s", word, nearest)
	}
}

func TestSlip(t *testing.T) {
	for word, want := range map[string]bool{"karpenter": false, "karpentr": true, "Karpenter": true, "karpenter-ui": false} {
		_, slip := Slip(word, []string{"karpenter"})
		assert.Equal(t, want, slip, word)
	}
}
