package convert

import (
	"regexp"
	"strconv"
	"strings"
)

// shape is an instance type with its size.
type shape struct {
	name   string
	arm    bool
	cpus   int
	memory float64 // GiB
}

// commonShapes are the types that an instanceSelector is matched against, steady ones before burstable ones.
func commonShapes() []shape {
	var shapes []shape
	for _, category := range []struct {
		letter       string
		memoryPerCPU float64
	}{{"c", 2}, {"m", 4}, {"r", 8}} {
		for _, generation := range []string{"6i", "6a", "5", "6g", "7g"} {
			for _, size := range []struct {
				name string
				cpus int
			}{{"large", 2}, {"xlarge", 4}, {"2xlarge", 8}, {"4xlarge", 16}, {"8xlarge", 32}, {"12xlarge", 48}, {"16xlarge", 64}} {
				name := category.letter + generation + "." + size.name
				if name != "c5.8xlarge" && name != "c5.16xlarge" { // c5 has other sizes there
					shapes = append(shapes, shape{name, strings.HasSuffix(generation, "g"), size.cpus, float64(size.cpus) * category.memoryPerCPU})
				}
			}
		}
	}
	for _, family := range []string{"t3", "t3a", "t4g"} {
		for _, size := range []shape{
			{name: "micro", cpus: 2, memory: 1}, {name: "small", cpus: 2, memory: 2}, {name: "medium", cpus: 2, memory: 4},
			{name: "large", cpus: 2, memory: 8}, {name: "xlarge", cpus: 4, memory: 16}, {name: "2xlarge", cpus: 8, memory: 32},
		} {
			shapes = append(shapes, shape{family + "." + size.name, family == "t4g", size.cpus, size.memory})
		}
	}
	return shapes
}

// selectInstances resolves an instanceSelector once. eksctl asks EC2; a stack names its types.
func selectInstances(selector *node, to *slot) {
	if selector == nil {
		return
	}
	var names []string
	if matches := selectorMatcher(selector); matches != nil {
		for _, candidate := range commonShapes() {
			// The autoscaler takes a group's nodes to be alike, so burstable types only stand in for steady ones.
			if matches(candidate) && (len(names) == 0 || burstable(names[0]) == burstable(candidate.name)) {
				names = append(names, candidate.name)
			}
		}
	}
	if len(names) == 0 || to.isSet() {
		selector.drop("Keelson does not search EC2 for instance types. List those that you want under " + to.path + ".")
		return
	}
	const mostTypes = 20
	to.add(names[:min(len(names), mostTypes)]...)
	for _, entry := range selector.entries() {
		if entry.known {
			entry.wrote(to, true, "the common types that match the instanceSelector; eksctl asks EC2 for all of them.")
		}
	}
}

func burstable(instanceType string) bool { return strings.HasPrefix(instanceType, "t") }

// selectorMatcher returns nil for a selector that commonShapes cannot answer.
func selectorMatcher(selector *node) func(shape) bool {
	cpus, _ := selector.get("vCPUs").number()
	gpus, _ := selector.get("gpus").number()
	neurons, _ := selector.get("neuron_devices").number()
	arm := selector.get("cpuArchitecture").oneOf("x86_64", "amd64", "arm64") == "arm64"
	memory, badMemory := gibibytes(selector.get("memory").word())
	allow, badAllow := regexp.Compile(selector.get("allow").word())
	deny, badDeny := regexp.Compile(selector.get("deny").word())
	if gpus > 0 || neurons > 0 || cpus == 0 && memory == 0 || badMemory != nil || badAllow != nil || badDeny != nil {
		return nil
	}
	return func(s shape) bool {
		return s.arm == arm && (cpus == 0 || s.cpus == cpus) && (memory == 0 || s.memory == memory) &&
			allow.MatchString(s.name) && (deny.String() == "" || !deny.MatchString(s.name))
	}
}

func gibibytes(amount string) (float64, error) {
	if amount == "" {
		return 0, nil
	}
	amount = strings.ToLower(strings.ReplaceAll(amount, " ", ""))
	amount = strings.TrimSuffix(strings.TrimSuffix(amount, "b"), "i")
	if mebibytes, found := strings.CutSuffix(amount, "m"); found {
		number, err := strconv.ParseFloat(mebibytes, 64)
		return number / 1024, err
	}
	return strconv.ParseFloat(strings.TrimSuffix(amount, "g"), 64)
}
