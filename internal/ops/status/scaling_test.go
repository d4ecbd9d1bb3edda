package status

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keelson/keelson/internal/ops/awstest"
)

func TestStatusOfASelfManagedGroup(t *testing.T) {
	for _, test := range []struct {
		scaling, refresh, activity string
		inService                  int32
		want                       string
		issues                     []Issue
	}{
		{"", "Successful", "Failed", 2, active, nil},
		{"", "Successful", "InProgress", 1, updating, nil},
		{"", "InProgress", "Successful", 2, updating, nil},
		{"", "Successful", "Failed", 1, degraded, []Issue{{"AsgInstanceLaunchFailures", "no capacity"}}},
		{"", "RollbackSuccessful", "Successful", 2, "UPDATE_FAILED", []Issue{{"InstanceRefreshRollbackSuccessful", "unhealthy"}}},
		{"Delete in progress", "Failed", "Failed", 1, deleting, nil},
	} {
		cfg := awstest.Serve(t, func(w http.ResponseWriter, r *http.Request) {
			_, _ = fmt.Fprintf(w, `<R><%sResult>
				<InstanceRefreshes><member><Status>%s</Status><StatusReason>unhealthy</StatusReason></member></InstanceRefreshes>
				<Activities><member><StatusCode>%s</StatusCode><StatusMessage>no capacity</StatusMessage></member></Activities>
				</%[1]sResult></R>`, r.FormValue("Action"), test.refresh, test.activity)
		})
		group := NodeGroup{State: State{Name: "own", Status: active}, Size: Size{Desired: 2, InService: test.inService}}
		require.NoError(t, group.judgeScaling(t.Context(), autoscaling.NewFromConfig(cfg), types.AutoScalingGroup{Status: &test.scaling}))
		assert.Equal(t, State{Name: "own", Status: test.want, Issues: test.issues}, group.State)
	}
}
