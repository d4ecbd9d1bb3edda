package config

import (
	"fmt"
	"reflect"
	"strings"

	"github.com/keelson/keelson/internal/rules"
	"github.com/keelson/keelson/internal/spelling"
	"github.com/keelson/keelson/internal/tree"
)

// fixedValues lists what each enumerated type may hold.
var fixedValues = func() map[reflect.Type][]string {
	table := map[reflect.Type][]string{}
	addChoices(table, AuthenticationAPI, AuthenticationAPIAndConfigMap)
	addChoices(table, TokenCommandAWS, TokenCommandKeelson)
	addChoices(table, EntryStandard, EntryEC2Linux, EntryEC2Windows, EntryHybridLinux)
	addChoices(table, SupportStandard, SupportExtended)
	addChoices(table, IPv4, IPv6)
	addChoices(table, allLogTypes()...)
	addChoices(table, PodIdentity, IRSA)
	addChoices(table, WhenEmpty, WhenEmptyOrUnderutilized)
	addChoices(table, EgressNATPerZone, EgressNATSingle, EgressNone)
	addChoices(table, HostnameIP, HostnameResource)
	addChoices(table, Managed, SelfManaged)
	addChoices(table, AL2023, Bottlerocket,
		Windows2019Core, Windows2019Full, Windows2022Core, Windows2022Full, Windows2025Core, Windows2025Full)
	addChoices(table, PoolAL2023, PoolBottlerocket)
	addChoices(table, OnDemand, Spot)
	addChoices(table, Private, Public)
	addChoices(table, GP3, GP2, IO1, IO2)
	addChoices(table, NoSchedule, PreferNoSchedule, NoExecute)
	addChoices(table, AMD64, ARM64)
	return table
}()

func addChoices[T ~string](table map[reflect.Type][]string, values ...T) {
	for _, value := range values {
		table[reflect.TypeFor[T]()] = append(table[reflect.TypeFor[T]()], string(value))
	}
}

func allLogTypes() []LogType {
	return []LogType{LogAPI, LogAudit, LogAuthenticator, LogControllerManager, LogScheduler}
}

// The built-in node pools of Auto Mode.
const (
	generalPurposePool = "general-purpose"
	systemPool         = "system"
)

// synonyms are AWS's names for our fixed values, folded.
var synonyms = map[string]string{
	"amazonlinux2023": string(AL2023),
	"x8664":           string(AMD64),
	"aarch64":         string(ARM64),
}

// fixedValue gives the usual spelling. A faulty value is kept as it is, so that it equals none of the
// choices and gets no default, and no check takes it for something that the user did not write.
func (d *decoder) fixedValue(node *tree.Node, at path, choices []string) string {
	text := spelling.Fold(node.Text)
	if synonym, has := synonyms[text]; has {
		text = synonym
	}
	if i := spelling.Index(choices, text); i >= 0 {
		return choices[i]
	}
	message := fmt.Sprintf("%q is not one of %s.", node.Text, strings.Join(choices, ", "))
	fix := "use one of those."
	if nearest, likely := spelling.Nearest(text, choices); likely {
		fix = "write " + nearest + "."
	}
	switch {
	case choices[0] == string(AL2023) && (text == "al2" || text == "amazonlinux2"):
		message, fix = "Amazon Linux 2 has ended, and EKS publishes no more images of it.", "use al2023."
	case choices[0] == string(AuthenticationAPI) && text == "configmap":
		message, fix = "that mode has no access entries, which Keelson relies on.", "use api-and-config-map."
	}
	d.refuse(rules.InvalidValue, at, message, fix)
	return node.Text
}

// respell gives the usual spelling to fixed values in fields that take other text too.
func (s *Stack) respell() {
	for key, group := range s.NodeGroups {
		lowerEach(group.InstanceTypes)
		group.Image.Release = usual(group.Image.Release, LatestRelease)
		s.NodeGroups[key] = group
	}
	for key, pool := range s.Karpenter.Pools {
		lowerEach(pool.InstanceFamilies)
		pool.Image.Release = usual(pool.Image.Release, LatestRelease)
		pool.Consolidation.After = usual(pool.Consolidation.After, "never")
		s.Karpenter.Pools[key] = pool
	}
	for i, pool := range s.AutoMode.NodePools {
		s.AutoMode.NodePools[i] = usual(pool, generalPurposePool, systemPool)
	}
	for _, entry := range s.Access.Entries {
		for i, policy := range entry.Policies {
			for short, full := range accessPolicyNames {
				if spelling.Index([]string{short, full}, policy.Name) >= 0 {
					entry.Policies[i].Name = short
				}
			}
		}
	}
	for i, waiver := range s.Waivers {
		s.Waivers[i].Rule = usual(waiver.Rule, rules.All()...)
	}
}

func usual(text string, choices ...string) string {
	if i := spelling.Index(choices, text); i >= 0 {
		return choices[i]
	}
	return text
}

func lowerEach(names []string) {
	for i, name := range names {
		names[i] = strings.ToLower(strings.TrimSpace(name))
	}
}
