package stackedit

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestApplyChangesOnlyTheValues(t *testing.T) {
	version := []Edit{NewEdit("1.39", "1.40", "cluster", "version")}
	releases := []Edit{NewEdit("r1", "r2", "nodeGroups", "a.b", "image", "release"), NewEdit("r1", "r2", "nodeGroups", "c", "image", "release")}
	for _, test := range []struct {
		name, before, after string
		edits               []Edit
	}{
		{
			"comments and spacing", "# 1.39\nconfig:\n\n    keelson:cluster:\n        version:   \"1.39\"   # was 1.39\n",
			"# 1.39\nconfig:\n\n    keelson:cluster:\n        version:   \"1.40\"   # was 1.39\n", version,
		},
		{"a number gets quotes", "config:\n  keelson:cluster:\n    version: 1.39", "config:\n  keelson:cluster:\n    version: \"1.40\"", version},
		{"so does text that would become one", "config:\n  keelson:cluster: {version: v1.39}", "config:\n  keelson:cluster: {version: \"1.40\"}", version},
		{
			"BOM, CRLF, wide characters and another spelling", "\uFEFFconfig:\r\n  keelson:cluster: {name: größe, Version: '1.39'}\r\n",
			"\uFEFFconfig:\r\n  keelson:cluster: {name: größe, Version: '1.40'}\r\n", version,
		},
		{"JSON", `{"config": {"keelson:cluster": {"version": "1.39"}}}`, `{"config": {"keelson:cluster": {"version": "1.40"}}}`, version},
		{
			"an anchor whose users all move", "config:\n  keelson:nodeGroups:\n    a.b: &base {image: {release: &r1 r1}}\n    c: {<<: *base}\n",
			"config:\n  keelson:nodeGroups:\n    a.b: &base {image: {release: &r1 r2}}\n    c: {<<: *base}\n", releases,
		},
		{"no edits", "config: {}\n", "config: {}\n", nil},
	} {
		t.Run(test.name, func(t *testing.T) {
			after, err := Apply([]byte(test.before), test.edits)
			require.NoError(t, err)
			assert.Equal(t, test.after, string(after))
		})
	}
}

func TestApplyRefusesWhatItCannotDoExactly(t *testing.T) {
	for before, want := range map[string]string{
		"config:\n  keelson:cluster: {version: &v '1.39'}\n  keelson:nodeGroups: {held: {version: *v}}\n": "shared",
		"config:\n  keelson:cluster: '{\"version\": \"1.39\"}'\n":                                         "cluster.version is not written",
		"config:\n  keelson:cluster: {version: {secure: abc}}\n":                                          "cluster.version is not written",
		"":          "cluster.version is not written",
		"config: [": "not valid YAML",
	} {
		_, err := Apply([]byte(before), []Edit{NewEdit("1.39", "1.40", "cluster", "version")})
		assert.ErrorContains(t, err, want, before)
	}
}
