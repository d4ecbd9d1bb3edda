package e2e

import (
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/keelson/keelson/sandbox/cloud"
)

// A lostCall is an AWS call whose answer Pulumi never gets. If it lands, AWS carries it out all the same.
type lostCall struct {
	action string
	lands  bool
}

// killDuring kills an up while it waits for the given calls, once all else has come to rest, and recovers.
func (o *ordeal) killDuring(calls ...lostCall) {
	o.t.Logf("killing up during %+v", calls)
	var arrived sync.WaitGroup
	killed := make(chan struct{})
	for _, call := range calls {
		arrived.Add(1)
		fault := cloud.Fault{Action: call.action, Times: 1, Before: func(cloud.Call) { arrived.Done(); <-killed }}
		if !call.lands {
			fault.Effect = cloud.Refuse
		}
		o.box.Account.Inject(fault)
	}
	allArrived := make(chan struct{})
	go func() { arrived.Wait(); close(allArrived) }()

	up := o.stack.Start("up")
	select {
	case <-allArrived:
		o.awaitRest()
	case <-time.After(5 * time.Minute):
		o.t.Errorf("up did not make all of %+v", calls)
	}
	up.Kill()
	result := up.Wait()
	// Provider processes notice within a second that the engine is gone.
	time.Sleep(2 * time.Second)
	close(killed)
	o.replacesNothing(result)
	require.False(o.t, o.t.Failed(), result.Stdout)
	o.awaitRest()
	o.recoverFromKill()
}

// awaitRest waits until AWS has gone some seconds without a call that changes anything.
func (o *ordeal) awaitRest() {
	require.Eventually(o.t, func() bool {
		return !slices.ContainsFunc(o.box.Account.Calls(), func(call cloud.Call) bool {
			return call.Mutating && min(time.Since(call.Start), time.Since(call.End)) < 4*time.Second
		})
	}, 5*time.Minute, 200*time.Millisecond)
}

// awaitInstall returns when Helm is in the middle of installing a chart.
func (o *ordeal) awaitInstall() (cluster *cloud.Cluster) {
	require.Eventually(o.t, func() bool {
		var installing struct{ Items []struct{} }
		var err error
		if cluster, err = o.box.Account.Cluster(ordealCluster); err == nil {
			err = cluster.Get(o.t.Context(), "/api/v1/secrets?labelSelector=owner=helm,status=pending-install", &installing)
		}
		return err == nil && len(installing.Items) > 0
	}, 10*time.Minute, 50*time.Millisecond)
	return cluster
}

// removeStuckReleases uninstalls each release whose installation was cut short.
func (o *ordeal) removeStuckReleases() {
	cluster, err := o.box.Account.Cluster(ordealCluster)
	require.NoError(o.t, err)
	where := []string{"--namespace", "kube-system", "--kubeconfig", cluster.Kubeconfig()}
	for release := range strings.FieldsSeq(o.stack.Run("helm", append(where, "list", "--pending", "--short")...)) {
		o.t.Log("uninstalling", release)
		o.stack.Run("helm", append(where, "uninstall", release)...)
	}
}

// recoverFromKill unlocks the stack, records what AWS made without Pulumi hearing of it, and refreshes.
func (o *ordeal) recoverFromKill() {
	o.stack.Run("pulumi", "cancel", "--yes")
	var export struct {
		Version    int            `json:"version"`
		Deployment map[string]any `json:"deployment"`
	}
	require.NoError(o.t, json.Unmarshal([]byte(o.stack.Run("pulumi", "stack", "export")), &export))
	resources, _ := export.Deployment["resources"].([]any)
	pending, _ := export.Deployment["pending_operations"].([]any)
	require.NotEmpty(o.t, pending, "the kill interrupted nothing")

	unrecorded := o.unrecorded()
	for _, operation := range pending {
		operation := operation.(map[string]any)
		resource := operation["resource"].(map[string]any)
		if resource["type"] == "kubernetes:helm.sh/v3:Release" {
			o.removeStuckReleases()
		}
		inputs, _ := resource["inputs"].(map[string]any)
		index := slices.IndexFunc(unrecorded, func(found cloud.Resource) bool { return madeFor(resource["type"].(string), inputs, found) })
		if operation["type"] != "creating" || index < 0 {
			o.t.Log("leaving to the next up:", resource["urn"])
			continue
		}
		resource["id"] = importID(unrecorded[index], inputs)
		o.t.Log("adopting", resource["id"], "as", resource["urn"])
		resources, unrecorded = append(resources, resource), slices.Delete(unrecorded, index, index+1)
	}
	export.Deployment["resources"] = resources
	edited, err := json.Marshal(export)
	require.NoError(o.t, err)
	o.stack.WriteFile("state.json", string(edited))
	o.stack.Run("pulumi", "stack", "import", "--file", "state.json")
	o.stack.Refresh()
}

// unrecorded lists what is in the account and not in the stack.
func (o *ordeal) unrecorded() []cloud.Resource {
	found, err := o.box.Account.Inventory(o.t.Context())
	require.NoError(o.t, err)
	for _, recorded := range o.stack.State() {
		found = slices.DeleteFunc(found, func(resource cloud.Resource) bool {
			return slices.Contains([]any{recorded.ID, recorded.Outputs["arn"], recorded.Outputs["accessEntryArn"], recorded.Outputs["associationArn"]}, any(resource.ID))
		})
	}
	return found
}

// inventoryTypes holds the types that would be made twice, or collide, if they were left to the next up.
var inventoryTypes = map[string]string{
	"aws:cloudwatch/logGroup:LogGroup":                      "logs:log-group",
	"aws:ec2/eip:Eip":                                       "ec2:elastic-ip",
	"aws:ec2/internetGateway:InternetGateway":               "ec2:internet-gateway",
	"aws:ec2/launchTemplate:LaunchTemplate":                 "ec2:launch-template",
	"aws:ec2/natGateway:NatGateway":                         "ec2:natgateway",
	"aws:ec2/routeTable:RouteTable":                         "ec2:route-table",
	"aws:ec2/securityGroup:SecurityGroup":                   "ec2:security-group",
	"aws:ec2/subnet:Subnet":                                 "ec2:subnet",
	"aws:ec2/vpc:Vpc":                                       "ec2:vpc",
	"aws:eks/accessEntry:AccessEntry":                       "eks:access-entry",
	"aws:eks/addon:Addon":                                   "eks:addon",
	"aws:eks/cluster:Cluster":                               "eks:cluster",
	"aws:eks/fargateProfile:FargateProfile":                 "eks:fargateprofile",
	"aws:eks/nodeGroup:NodeGroup":                           "eks:nodegroup",
	"aws:eks/podIdentityAssociation:PodIdentityAssociation": "eks:podidentityassociation",
	"aws:iam/policy:Policy":                                 "iam:policy",
	"aws:iam/role:Role":                                     "iam:role",
	"aws:kms/alias:Alias":                                   "kms:alias",
	"aws:kms/key:Key":                                       "kms:key",
}

// madeFor recognises a pending create's resource as a person would, by its type, tags and name.
func madeFor(pulumiType string, inputs map[string]any, found cloud.Resource) bool {
	tags, _ := inputs["tags"].(map[string]any)
	for key, value := range tags {
		if found.Tags[key] != value {
			return false
		}
	}
	for _, key := range []string{"name", "namePrefix", "addonName", "nodeGroupNamePrefix", "fargateProfileName"} {
		if name, ok := inputs[key].(string); ok && !strings.HasPrefix(found.Type, "ec2:") && !strings.Contains(found.ID, name) {
			return false
		}
	}
	return found.Type == inventoryTypes[pulumiType]
}

func importID(found cloud.Resource, inputs map[string]any) string {
	switch found.Type {
	case "eks:addon", "eks:fargateprofile", "eks:nodegroup":
		return ordealCluster + ":" + path.Base(path.Dir(found.ID))
	case "eks:access-entry":
		return fmt.Sprint(ordealCluster, ":", inputs["principalArn"])
	case "eks:podidentityassociation":
		return ordealCluster + "," + path.Base(found.ID)
	case "eks:cluster", "iam:role", "kms:key":
		return path.Base(found.ID)
	}
	return found.ID
}
