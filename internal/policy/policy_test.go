package policy

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestJSONSortsSetsAndEncodesText(t *testing.T) {
	assert.JSONEq(t, `{"Version": "2012-10-17", "Statement": [
		{"Effect": "Allow", "Principal": {"AWS": ["a", "b"]}, "Action": "sts:AssumeRole",
		 "Condition": {"StringEquals": {"key": "say \"}\""}}},
		{"Sid": "No", "Effect": "Deny", "Action": ["s3:A", "s3:B"], "Resource": "*"}]}`,
		JSON(
			Statement{
				Principal: Principal{AWS: []string{"b", "a", "b"}}, Actions: []string{"sts:AssumeRole"},
				Condition: Condition{"StringEquals": {"key": {`say "}"`}}},
			},
			Statement{Sid: "No", Deny: true, Actions: []string{"s3:B", "s3:A"}, Resources: []string{"*"}},
		))
}

func TestFromDocument(t *testing.T) {
	statements := []any{map[string]any{"Effect": "Allow"}}
	for want, document := range map[string]map[string]any{
		`{"Statement":[{"Effect":"Allow"}],"Version":"2012-10-17"}`: {"Statement": statements},
		`{"Statement":[{"Effect":"Allow"}],"Version":"2008-10-17"}`: {"Statement": statements, "Version": "2008-10-17"},
		"": {"Statement": []any{}},
	} {
		got, err := FromDocument(document)
		require.NoError(t, err)
		assert.Equal(t, want, got)
	}
}
