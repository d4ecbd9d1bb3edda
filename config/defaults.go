package config

import (
	"reflect"
	"slices"
	"strings"

	"github.com/keelson/keelson/internal/instancetype"
)

// WithDefaults returns a copy of the stack with every default filled in, and leaves the receiver alone.
//
// For an existing cluster the version and the IP family stay as given. Set them from the live cluster and call
// WithDefaults again, and the node groups follow.
func (s Stack) WithDefaults() Stack {
	s = deepCopy(reflect.ValueOf(s)).Interface().(Stack)
	s.defaultCluster()
	s.defaultNetwork()
	setDefault(&s.Access.AuthenticationMode, AuthenticationAPI)
	setDefault(&s.Access.TokenCommand, TokenCommandAWS)
	for key, group := range s.NodeGroups {
		s.NodeGroups[key] = group.withDefaults(s.Cluster.Version)
	}
	for key, identity := range s.Identities {
		setDefault(&identity.Via, PodIdentity)
		s.Identities[key] = identity
	}
	setDefault(&s.Karpenter.Enabled, new(len(s.Karpenter.Pools) > 0))
	for key, pool := range s.Karpenter.Pools {
		s.Karpenter.Pools[key] = pool.withDefaults()
	}
	if len(s.AutoMode.NodePools) > 0 {
		setDefault(&s.AutoMode.Enabled, new(true))
	}
	s.defaultAddons()
	s.defaultCharts()
	return s
}

func setDefault[T comparable](field *T, value T) {
	var unset T
	if *field == unset {
		*field = value
	}
}

func (s *Stack) defaultCluster() {
	cluster := &s.Cluster
	setDefault(&cluster.Name, s.Project+"-"+s.Name)
	setDefault(&cluster.Support, SupportStandard)
	setDefault(&cluster.Protect, new(!cluster.Existing))
	if !cluster.Existing {
		setDefault(&cluster.IPFamily, IPv4)
	}
	if cluster.Logs.Types == nil {
		cluster.Logs.Types = allLogTypes()
	}
	setDefault(&cluster.Logs.RetentionDays, 90)
	setDefault(&cluster.Encryption.DeletionWindowDays, 30)
}

// ownsNetwork reports whether the stack makes the VPC.
func (s Stack) ownsNetwork() bool {
	return s.Network.Existing == nil && !s.Cluster.Existing
}

func (s *Stack) defaultNetwork() {
	network := &s.Network
	for i, name := range network.Endpoints {
		network.Endpoints[i] = strings.TrimPrefix(strings.TrimPrefix(name, "cn.com.amazonaws."+s.AWS.Region+"."), "com.amazonaws."+s.AWS.Region+".")
	}
	if network.Existing != nil {
		// The tags outlive the stack, which must leave an existing cluster as it was.
		setDefault(&network.Existing.RoleTags, new(!s.Cluster.Existing))
	}
	if !s.ownsNetwork() {
		return
	}
	setDefault(&network.CIDR, "10.0.0.0/16")
	setDefault(&network.Egress, EgressNATPerZone)
	setDefault(&network.DualStack, new(s.Cluster.IPFamily == IPv6))
	setDefault(&network.HostnameType, HostnameIP)
	setDefault(&network.Zones.Count, len(network.Zones.Names))
	setDefault(&network.Zones.Count, 3)
}

func (g NodeGroup) withDefaults(version Version) NodeGroup {
	setDefault(&g.Kind, Managed)
	setDefault(&g.OS, AL2023)
	setDefault(&g.Capacity, OnDemand)
	// The limits are required, but are filled in too so that no reader meets a nil.
	setDefault(&g.Size.Min, new(1))
	setDefault(&g.Size.Max, new(max(1, *g.Size.Min)))
	setDefault(&g.Size.Desired, new(*g.Size.Min))
	setDefault(&g.Autoscale, new(true))
	setDefault(&g.Version, version)
	setDefault(&g.Update.MaxUnavailable, Amount{Count: 1})
	setDefault(&g.Placement, Private)
	setDefault(&g.MetadataHopLimit, 1)
	g.Disk = g.Disk.withDefaults()
	if g.Kind == SelfManaged {
		setDefault(&g.AccessEntry, new(true))
	} else {
		setDefault(&g.Repair, new(!g.OS.IsWindows()))
	}
	return g
}

func (d Disk) withDefaults() Disk {
	setDefault(&d.SizeGiB, 50)
	setDefault(&d.Type, GP3)
	return d
}

func (p KarpenterPool) withDefaults() KarpenterPool {
	if len(p.Capacity) == 0 {
		p.Capacity = []Capacity{OnDemand}
	}
	if len(p.Architectures) == 0 {
		p.Architectures = architecturesOf(p.InstanceFamilies)
	}
	setDefault(&p.OS, PoolAL2023)
	setDefault(&p.Consolidation.Policy, WhenEmptyOrUnderutilized)
	setDefault(&p.Consolidation.After, "1m")
	p.Disk = p.Disk.withDefaults()
	return p
}

func architecturesOf(families []string) []Architecture {
	var architectures []Architecture
	for _, family := range families {
		if parsed, err := instancetype.ParseFamily(family); err == nil {
			architectures = append(architectures, Architecture(parsed.Architecture))
		}
	}
	if len(architectures) == 0 {
		return []Architecture{AMD64}
	}
	slices.Sort(architectures)
	return slices.Compact(architectures)
}

// deepCopy copies a config value so that it shares no map, slice or pointer with the original.
func deepCopy(value reflect.Value) reflect.Value {
	copied := reflect.New(value.Type()).Elem()
	if value.IsZero() {
		return copied
	}
	switch value.Kind() {
	case reflect.Pointer:
		copied.Set(deepCopy(value.Elem()).Addr())
	case reflect.Interface:
		copied.Set(deepCopy(value.Elem()))
	case reflect.Slice:
		copied.Set(reflect.MakeSlice(value.Type(), value.Len(), value.Len()))
		for i := range value.Len() {
			copied.Index(i).Set(deepCopy(value.Index(i)))
		}
	case reflect.Map:
		copied.Set(reflect.MakeMapWithSize(value.Type(), value.Len()))
		for key, entry := range value.Seq2() {
			copied.SetMapIndex(key, deepCopy(entry))
		}
	case reflect.Struct:
		copied.Set(value)
		for i := range value.NumField() {
			if field := copied.Field(i); field.CanSet() {
				field.Set(deepCopy(field))
			}
		}
	default:
		copied.Set(value)
	}
	return copied
}
