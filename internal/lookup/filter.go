package lookup

import (
	"maps"
	"slices"
	"strings"
)

// filter is an EC2 or Auto Scaling filter. The SDK has a type of this shape for each function.
type filter = struct {
	Name   string   `pulumi:"name"`
	Values []string `pulumi:"values"`
}

type filters []filter

func (f filters) with(name string, values ...string) filters {
	return append(slices.Clip(f), filter{Name: name, Values: values})
}

// inVPC narrows to a VPC, unless id is empty.
func (f filters) inVPC(id string) filters {
	if id == "" {
		return f
	}
	return f.with("vpc-id", id)
}

// tagged matches all of tags. The value "*" matches any value.
func tagged(tags map[string]string) filters {
	var result filters
	for _, key := range slices.Sorted(maps.Keys(tags)) {
		result = result.with("tag:"+key, tags[key])
	}
	return result
}

func (f filters) String() string {
	parts := make([]string, len(f))
	for i, one := range f {
		parts[i] = one.Name + "=" + strings.Join(one.Values, ",")
	}
	return strings.Join(parts, " ")
}

// as converts filters to one function's own type.
func as[T ~filter](f filters) []T {
	converted := make([]T, len(f))
	for i, one := range f {
		converted[i] = T(one)
	}
	return converted
}

func sorted(values []string) []string {
	return slices.Sorted(slices.Values(values))
}
