package values

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/keelson/keelson/config"
)

func TestMerge(t *testing.T) {
	tests := []struct {
		name              string
		under, over, want Map
	}{
		{"maps merge", Map{"a": Map{"x": 1, "y": 2}}, Map{"a": Map{"y": 3}}, Map{"a": Map{"x": 1, "y": 3}}},
		{"lists replace", Map{"a": []any{1, 2}}, Map{"a": []any{}}, Map{"a": []any{}}},
		{"a scalar replaces a map", Map{"a": Map{"x": 1}}, Map{"a": false}, Map{"a": false}},
		{"a map replaces a scalar", Map{"a": 1}, Map{"a": Map{"x": 1}}, Map{"a": Map{"x": 1}}},
		{"a null is kept", Map{"a": Map{"x": 1}}, Map{"a": nil}, Map{"a": nil}},
		{"other map types merge too", Map{"a": map[string]string{"x": "1"}}, Map{"a": config.Document{"y": 2}}, Map{"a": Map{"x": "1", "y": 2}}},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			assert.Equal(t, test.want, Merge(test.under, test.over))
		})
	}
}

func TestMergeSharesNoMapWithItsLayers(t *testing.T) {
	layer := Map{"a": Map{"x": 1}}
	Merge(layer)["a"].(Map)["x"] = 2
	assert.Equal(t, Map{"a": Map{"x": 1}}, layer)
}

func TestSplitNulls(t *testing.T) {
	nulls, rest := SplitNulls(Map{"gone": nil, "probe": Map{"httpGet": nil, "port": 80}, "empty": Map{}})
	assert.Equal(t, Map{"gone": nil, "probe": Map{"httpGet": nil}}, nulls)
	assert.Equal(t, Map{"probe": Map{"port": 80}, "empty": Map{}}, rest)
}

func TestFlagTags(t *testing.T) {
	assert.Equal(t,
		map[string]string{"keelson/cluster": "shop", "owner": "Team A", "arn": "arn:aws:x"},
		FlagTags(map[string]string{
			"keelson/cluster": "shop", "keelson/stack": "keelson/prod", "owner": "Team A", "arn": "arn:aws:x",
			"list": "a,b", "note": "see: wiki", "label": "todo:", "ticket": "no #1",
		}))
}
