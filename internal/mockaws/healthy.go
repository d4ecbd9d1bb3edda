package mockaws

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/keelson/keelson/config"
	"github.com/keelson/keelson/internal/catalog"
	"github.com/keelson/keelson/internal/instancetype"
	"github.com/keelson/keelson/internal/lookup"
	"github.com/keelson/keelson/internal/names"
	"github.com/keelson/keelson/internal/nodespec"
	"github.com/keelson/keelson/internal/versions"
)

// ExampleID is the account's ID, unless the config shows another.
const ExampleID = "111122223333"

// Healthy returns an account that has all that a stack refers to, and nothing in its way.
func Healthy(stack config.Stack) *Account {
	a := newAccount(accountID(stack), stack.AWS.Region)
	a.Provide(stack)
	return a
}

// Provide adds what a stack refers to and the account lacks.
func (a *Account) Provide(stack config.Stack) {
	stack = stack.WithDefaults()
	a.provideNetwork(stack)
	a.providePrincipals(stack)
	for minor := 30; minor <= max(stack.Cluster.Version.Minor(), minorOf(versions.Newest())); minor++ {
		a.Versions[versions.Name(minor)] = a.Versions[versions.Name(minor)]
	}
	a.provideKey(stack.Cluster.Encryption.KeyARN)
	for _, key := range keys(stack.NodeGroups) {
		a.provideGroup(stack.NodeGroups[key], stack.Cluster.Existing)
	}
	for _, key := range keys(stack.Karpenter.Pools) {
		pool := stack.Karpenter.Pools[key]
		a.provideKey(pool.Disk.KMSKey)
		a.provideImage(pool.Image.ID, config.OS(pool.OS), string(pool.Architectures[0]))
	}
	if stack.Cluster.Existing {
		a.provideCluster(stack)
	}
}

func minorOf(version string) int {
	minor, _ := versions.Parse(version)
	return minor
}

// provide adds an entry unless its key is empty or taken.
func provide[V any](entries map[string]V, key string, value V) {
	if _, taken := entries[key]; !taken && key != "" {
		entries[key] = value
	}
}

var arnAccount = regexp.MustCompile(`^arn:[^:]*:iam::(\d{12}):`)

// accountID takes the ID from an ARN that works only within the account.
func accountID(stack config.Stack) string {
	arns := []string{stack.AWS.AssumeRoleARN, stack.Cluster.RoleARN, stack.Access.PermissionsBoundary}
	for _, key := range keys(stack.NodeGroups) {
		group := stack.NodeGroups[key]
		arns = append(append(arns, group.RoleARN, group.InstanceProfile), group.PolicyARNs...)
	}
	for _, key := range keys(stack.Identities) {
		arns = append(append(arns, stack.Identities[key].RoleARN), stack.Identities[key].PolicyARNs...)
	}
	for _, name := range keys(stack.Addons) {
		arns = append(arns, stack.Addons[name].PolicyARNs...)
	}
	for _, arn := range arns {
		if match := arnAccount.FindStringSubmatch(arn); match != nil {
			return match[1]
		}
	}
	return ExampleID
}

func (a *Account) providePrincipals(stack config.Stack) {
	access := stack.Access
	named := slices.Concat(access.Deployers, access.Admins, []string{"role/deployer"})
	a.CallerARN = a.IAMARN(named[0])
	if !strings.Contains(a.CallerARN, ":"+a.ID+":") || strings.HasSuffix(a.CallerARN, ":root") {
		a.CallerARN = a.IAMARN("role/deployer")
	}
	named = slices.Concat(named, access.Viewers, []string{stack.Cluster.RoleARN})
	policies := []string{access.PermissionsBoundary}
	for _, key := range keys(access.Entries) {
		named = append(named, access.Entries[key].PrincipalARN)
	}
	for _, key := range keys(stack.Identities) {
		named, policies = append(named, stack.Identities[key].RoleARN), append(policies, stack.Identities[key].PolicyARNs...)
	}
	for _, key := range keys(stack.NodeGroups) {
		named, policies = append(named, stack.NodeGroups[key].RoleARN), append(policies, stack.NodeGroups[key].PolicyARNs...)
	}
	for _, addon := range stack.Addons {
		policies = append(policies, addon.PolicyARNs...)
	}
	for _, written := range named {
		a.providePrincipal(written)
	}
	for _, arn := range policies {
		provide(a.Policies, a.IAMARN(arn), true)
	}
}

func (a *Account) providePrincipal(written string) {
	arn := a.IAMARN(written)
	switch {
	case strings.Contains(arn, ":"+a.ID+":user/"):
		provide(a.Users, path.Base(arn), &lookup.Principal{ARN: arn})
	case strings.Contains(arn, ":"+a.ID+":role/"):
		provide(a.Roles, path.Base(arn), &lookup.Principal{ARN: arn, TrustPolicy: TrustPolicy("ec2", "eks", "pods.eks")})
	}
}

// TrustPolicy lets services, such as "ec2", assume a role.
func TrustPolicy(services ...string) string {
	principals := make([]string, len(services))
	for i, service := range services {
		principals[i] = service + ".amazonaws.com"
	}
	text, _ := json.Marshal(object{"Statement": []object{{
		"Effect": "Allow", "Principal": object{"Service": principals}, "Action": []string{"sts:AssumeRole", "sts:TagSession"},
	}}})
	return string(text)
}

func (a *Account) provideKey(id string) {
	provide(a.Keys, id, &lookup.Key{State: "Enabled", Spec: "SYMMETRIC_DEFAULT", Manager: "CUSTOMER"})
}

func (a *Account) provideImage(id string, os config.OS, architecture string) {
	provide(a.Images, id, &lookup.Image{
		ID: id, Architecture: architecture, State: "available", ENA: true, Windows: os.IsWindows(), RootDevice: versions.RootDevice(string(os)),
	})
}

func (a *Account) provideGroup(group config.NodeGroup, existingCluster bool) {
	for _, name := range group.InstanceTypes {
		described := describeInstanceType(name)
		provide(a.InstanceTypes, name, described)
		a.provideImage(group.Image.ID, group.OS, described.Architecture)
	}
	a.provideKey(group.Disk.KMSKey)
	if group.SSH != nil {
		provide(a.KeyPairs, group.SSH.KeyName, "rsa")
	}
	role := group.RoleARN
	if group.InstanceProfile != "" {
		name := path.Base(group.InstanceProfile)
		role = cmp.Or(role, "role/"+name)
		a.providePrincipal(role)
		provide(a.InstanceProfiles, name, &lookup.InstanceProfile{RoleARN: a.IAMARN(role)})
	}
	if existingCluster && role != "" && group.Kind == config.SelfManaged && !config.On(group.AccessEntry) {
		provide(a.AccessEntries, a.IAMARN(role), names.Constant(string(nodespec.EntryType(group.OS))))
	}
}

// describeInstanceType makes up figures from a name, in the range of the real ones.
func describeInstanceType(name string) *lookup.InstanceType {
	parsed, _ := instancetype.Parse(name)
	described := &lookup.InstanceType{Name: name, Architecture: cmp.Or(parsed.Architecture, "amd64"), CPUs: 2, Interfaces: 3, Addresses: 10, NeedsENA: true}
	if factor, large := strings.CutSuffix(parsed.Size, "xlarge"); large {
		times, _ := strconv.Atoi(factor)
		described.CPUs, described.Interfaces, described.Addresses = 4*max(times, 1), 4, 15
	} else if parsed.Size != "large" {
		described.Addresses = 4
	}
	switch parsed.Accelerator {
	case instancetype.NVIDIA:
		described.NVIDIAGPUs = 1
	case instancetype.Neuron:
		described.NeuronDevices = 1
	}
	return described
}

// provideCluster adds the cluster of a stack with `existing`, at a version that suits its groups.
func (a *Account) provideCluster(stack config.Stack) {
	version := string(stack.Cluster.Version)
	oldest, newest := 1000, 0
	for _, key := range keys(stack.NodeGroups) {
		group := stack.NodeGroups[key]
		if group.Version == "" {
			version = cmp.Or(version, versions.ReleaseMinor(string(group.OS), group.Image.Release))
		} else {
			oldest, newest = min(oldest, group.Version.Minor()), max(newest, group.Version.Minor())
		}
	}
	for _, key := range keys(stack.Karpenter.Pools) {
		pool := stack.Karpenter.Pools[key]
		version = cmp.Or(version, versions.ReleaseMinor(string(pool.OS), pool.Image.Release))
	}
	version = cmp.Or(version, versions.Name(max(newest, min(minorOf(versions.Recommended()), oldest+versions.MaxSkew))))

	cluster := a.newCluster(stack.Cluster.Name, string(cmp.Or(stack.Cluster.IPFamily, config.IPv4)), "")
	cluster.Version, cluster.VPCID, cluster.SubnetIDs = version, vpcID(stack), keys(a.Subnets)
	provide(a.Clusters, cluster.Name, cluster)
	if _, listed := stack.Addons[catalog.PodIdentityAgent]; !listed || !config.On(stack.Addons[catalog.PodIdentityAgent].Enabled) {
		provide(a.Addons, catalog.PodIdentityAgent, &lookup.Addon{Version: a.addonVersion(catalog.PodIdentityAgent, version)})
	}
}

// newCluster gives a cluster what EKS chooses for it.
func (a *Account) newCluster(name, ipFamily, serviceCIDR string) *lookup.Cluster {
	id := strings.ToUpper(digest(name, 32))
	if ipFamily == string(config.IPv6) {
		serviceCIDR = "fd00:ec2:1::/108"
	}
	return &lookup.Cluster{
		Name: name, ARN: a.ARN("eks", "cluster/"+name), Status: "ACTIVE", AuthenticationMode: "API",
		Endpoint:             "https://" + id + ".gr7." + a.Region + ".eks." + a.DNSSuffix,
		OIDCIssuer:           "https://oidc.eks." + a.Region + "." + a.DNSSuffix + "/id/" + id,
		CertificateAuthority: base64.StdEncoding.EncodeToString([]byte("made-up certificate authority")),
		IPFamily:             ipFamily, ServiceCIDR: cmp.Or(serviceCIDR, "172.20.0.0/16"),
		SecurityGroupID: ec2ID("sg", name),
	}
}
