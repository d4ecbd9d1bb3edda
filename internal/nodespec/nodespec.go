// Package nodespec works out a node group's tags and user data. The components send them,
// and the live checks compare them with what runs, to tell whether nodes would roll.
package nodespec

import (
	"crypto/sha256"
	"fmt"

	"github.com/keelson/keelson/config"
	"github.com/keelson/keelson/facts"
	"github.com/keelson/keelson/internal/names"
	"github.com/keelson/keelson/internal/sshkey"
	"github.com/keelson/keelson/internal/userdata"
	"github.com/keelson/keelson/internal/versions"
)

// Group is one node group, settled.
type Group struct {
	Cluster string
	// Key is the group's name in the config.
	Key string
	// StackTags are the tags on everything, ours among them.
	StackTags map[string]string
	Config    config.NodeGroup
	Facts     facts.NodeGroup
}

// StackTags are the user's tags for everything, with ours laid over them.
func StackTags(stack config.Stack) map[string]string {
	return names.Merge(stack.Tags, map[string]string{
		names.TagCluster: stack.Cluster.Name,
		names.TagStack:   names.Stack(stack.Project, stack.Name),
	})
}

// Of is the group of a stack that has the given key.
func Of(stack config.Stack, key string, settled facts.NodeGroup) Group {
	return Group{Cluster: stack.Cluster.Name, Key: key, StackTags: StackTags(stack), Config: stack.NodeGroups[key], Facts: settled}
}

// SelfManaged reports whether the stack runs the Auto Scaling group itself.
func (g Group) SelfManaged() bool {
	return g.Config.Kind == config.SelfManaged
}

// BootstrapsItself reports whether the user data must be complete, as EKS merges nothing into it.
func (g Group) BootstrapsItself() bool {
	return g.SelfManaged() || g.Config.Image.ID != ""
}

// EntryType is the type of access entry that the nodes of an operating system need.
func EntryType(os config.OS) config.EntryType {
	if os.IsWindows() {
		return config.EntryEC2Windows
	}
	return config.EntryEC2Linux
}

// KeyPair gives the name of the group's EC2 key pair, if any, and its public key if the stack imports it.
func (g Group) KeyPair() (name, publicKey string) {
	if g.Config.SSH == nil {
		return "", ""
	}
	publicKey, isKey := sshkey.Parse(g.Config.SSH.PublicKey)
	if !isKey {
		return g.Config.SSH.KeyName, ""
	}
	return fmt.Sprintf("%s%.4x", names.Prefix(names.LongPrefixLimit, g.Cluster, g.Key), sha256.Sum256([]byte(publicKey))), publicKey
}

// Tagging gives the group's tags and labels.
func (g Group) Tagging() names.Group {
	tags := names.Merge(g.StackTags, g.Config.Tags)
	if stack, ours := g.StackTags[names.TagStack]; ours {
		tags[names.TagStack] = stack
	}
	// A tag has room for one effect of a key. The strongest decides whether a pod would fit.
	strength := map[config.TaintEffect]int{config.PreferNoSchedule: 1, config.NoSchedule: 2, config.NoExecute: 3}
	taints, strongest := map[string]string{}, map[string]int{}
	for _, taint := range g.Config.Taints {
		if strength[taint.Effect] > strongest[taint.Key] {
			strongest[taint.Key] = strength[taint.Effect]
			taints[taint.Key] = taint.Value + ":" + string(taint.Effect)
		}
	}
	return names.Group{
		Cluster: g.Cluster, Key: g.Key, SelfManaged: g.SelfManaged(), Autoscale: config.On(g.Config.Autoscale),
		Tags: tags, Labels: g.Config.Labels, Taints: taints, DiskGiB: g.Config.Disk.SizeGiB, Resources: g.Facts.Resources,
		SystemLabels: versions.SystemLabels(string(g.Config.OS)),
	}
}

// UserData renders the group's user data, which may be empty. It uses cluster only if BootstrapsItself.
func (g Group) UserData(cluster userdata.Cluster) (string, error) {
	node := userdata.Node{
		Labels:        g.Tagging().NodeLabels(),
		MaxPods:       g.Facts.MaxPods,
		ClusterDNS:    g.Config.Kubelet.ClusterDNS,
		KubeletFlags:  g.Config.Kubelet.Flags,
		KubeletConfig: g.Config.Kubelet.Config,
		PreBootstrap:  g.Config.PreBootstrap,
		Settings:      g.Config.BottlerocketSettings,
		SSH:           g.Config.SSH != nil,
	}
	if g.BootstrapsItself() {
		node.Cluster = &cluster
	}
	for _, taint := range g.Config.Taints {
		node.Taints = append(node.Taints, userdata.Taint{Key: taint.Key, Value: taint.Value, Effect: string(taint.Effect)})
	}
	return userdata.For(string(g.Config.OS)).Render(node)
}
