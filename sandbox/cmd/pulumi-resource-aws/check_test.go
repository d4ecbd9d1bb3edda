package main

import (
	"testing"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/types/known/structpb"
)

func TestNamesDecideTheOrderOfAReplacement(t *testing.T) {
	const token = "aws:eks/nodeGroup:NodeGroup"
	tests := map[string]struct {
		olds, news  object
		name        string
		deleteFirst bool
	}{
		"a fixed name":           {news: object{"nodeGroupName": "fixed"}, name: "^fixed$", deleteFirst: true},
		"a prefix":               {news: object{"nodeGroupNamePrefix": "core-"}, name: "^$"},
		"no name":                {news: object{}, name: "^core-[0-9a-f]{7}$"},
		"an automatic name kept": {olds: object{"nodeGroupName": "core-0", defaultsKey: []any{"nodeGroupName"}}, news: object{}, name: "^core-0$"},
		"a fixed name taken off": {olds: object{"nodeGroupName": "fixed", defaultsKey: []any{}}, news: object{}, name: "^core-[0-9a-f]{7}$"},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			olds, err := structpb.NewStruct(test.olds)
			require.NoError(t, err)
			require.NoError(t, kinds[token].addName(test.news, &pulumirpc.CheckRequest{Urn: "urn:pulumi:dev::keelson::" + token + "::core", Olds: olds}))

			physical, _ := test.news["nodeGroupName"].(string)
			assert.Regexp(t, test.name, physical)
			assert.Equal(t, test.deleteFirst, kinds[token].deletesFirst(test.news))
		})
	}
}

func TestDefaultTagsGiveWayToTheResourcesOwn(t *testing.T) {
	news := object{"tags": object{"team": "shop"}}
	addDefaultTags(news, object{"team": "platform", "site": "dublin"})

	merged := object{"team": "shop", "site": "dublin"}
	assert.Equal(t, object{"tags": merged, "tagsAll": merged}, news)
}
