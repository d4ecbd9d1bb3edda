// Package convert turns an eksctl ClusterConfig into a stack file, and says what became of every key.
//
// Nothing can be dropped silently: the input is a tree whose values each need a verdict, and one that the
// converter passes over is reported as not supported.
package convert

import (
	"cmp"
	"slices"
	"time"

	"github.com/keelson/keelson/config"
	"github.com/keelson/keelson/internal/arn"
)

// Options says what to convert.
type Options struct {
	// Cluster names the ClusterConfig, in a file that has several. Default: the first.
	Cluster string
	// Now decides which versions are past their support.
	Now time.Time
	// ReadFile reads the SSH public keys that the input names by path. Nil reads none.
	ReadFile func(path string) ([]byte, error)
}

// Result is a stack file with its report.
type Result struct {
	// Complete is true when the stack file passes the checks and nothing was left out.
	Complete  bool      `json:"complete"`
	StackFile string    `json:"stackFile"`
	Keys      []Key     `json:"keys"`
	Defaults  []Default `json:"defaults"`
	// Findings are those of `keelson check`, with lines of StackFile.
	Findings config.Findings `json:"findings"`
	Skipped  []Document      `json:"skipped"`
}

// Default is something that the eksctl file leaves unsaid, and that Keelson does in another way.
type Default struct {
	Message string `json:"message"`
	// Restore lists the settings that bring back eksctl's behaviour, where there are any.
	Restore []Setting `json:"restore,omitempty"`
}

// Setting is a path in the stack file and a value in YAML.
type Setting struct {
	Path  string `json:"path"`
	Value string `json:"value"`
}

type converter struct {
	in       *node
	out      *slot
	now      time.Time
	readFile func(path string) ([]byte, error)
	defaults []Default
	// expanded is the size of the documents that were read from strings.
	expanded int

	// What earlier steps settle for later ones.
	versionKept, versionRetired bool
	isolated, ownAutoscaler     bool
	vpcRanges                   []string
	subnets                     map[string]subnet
}

// outputName stands for the stack file in findings.
const outputName = "output"

// Convert converts one ClusterConfig. The error is for input that holds none, or cannot be read.
func Convert(input []byte, options Options) (*Result, error) {
	documents, err := readDocuments(input)
	if err != nil {
		return nil, err
	}
	cluster, others, err := choose(documents, options.Cluster)
	if err != nil {
		return nil, err
	}

	c := &converter{in: cluster, out: newSlot("", ""), now: options.Now, readFile: options.ReadFile, subnets: map[string]subnet{}}
	c.cluster()
	c.hybridNodes()
	c.network()
	c.access()
	c.addons()
	c.nodeGroups()
	c.fargateProfiles()
	c.karpenter()
	c.autoMode()
	c.someCompute()
	c.iam()
	c.defaultCharts()
	c.tags()

	result := &Result{Keys: cluster.account(false), Defaults: c.defaults, Skipped: others}
	for _, other := range others {
		if other.Kind == clusterKind && (options.Cluster == "" || options.Cluster == other.Name) {
			result.Keys = append(result.Keys, Key{Outcome: Unsupported, Path: clusterKind, Line: other.Line,
				Message: "a stack file describes one cluster. Convert each with --cluster NAME; merge documents that have the same name."})
		}
	}
	if result.StackFile, err = stackFile(c.out, result.Keys); err != nil {
		return nil, err
	}
	result.Findings = append(config.Findings{}, config.LoadText(outputName, []byte(result.StackFile)).Check(options.Now)...)
	result.Complete = !result.Findings.HasErrors() && len(result.with(Unsupported)) == 0
	return result, nil
}

func (r *Result) with(outcome Outcome) []Key {
	return slices.DeleteFunc(slices.Clone(r.Keys), func(key Key) bool { return key.Outcome != outcome })
}

// differentDefault notes a difference once, however many groups it holds for.
func (c *converter) differentDefault(message string, settings ...Setting) {
	index := slices.IndexFunc(c.defaults, func(d Default) bool { return d.Message == message })
	if index < 0 {
		index = len(c.defaults)
		c.defaults = append(c.defaults, Default{Message: message})
	}
	c.defaults[index].Restore = append(c.defaults[index].Restore, settings...)
}

func restore(at *slot, value string) Setting {
	return Setting{Path: at.path, Value: value}
}

func (c *converter) partition() string {
	return cmp.Or(arn.Partition(c.out.at(regionKey).text()), "aws")
}
