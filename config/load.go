package config

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/keelson/keelson/internal/rules"
	"github.com/keelson/keelson/internal/tree"
)

// Loaded is a stack's config, with what is needed to check it and to point at its lines.
type Loaded struct {
	// Stack is the config as written, with values files merged in and no defaults.
	Stack Stack
	// File is the stack file, or "" if the program found none.
	File string

	read *decoder
	// partial is true when the file imports environments, which may add to any section.
	partial bool
	// unreadable is true when nothing could be read, so that there is nothing to check.
	unreadable bool
}

// LoadFile reads a stack file as Pulumi would. The error is for a file that cannot be opened:
// whatever is wrong inside it is a finding.
func LoadFile(file string) (*Loaded, error) {
	text, err := tree.ReadFile(file)
	if err != nil {
		return nil, fmt.Errorf("reading the stack file: %w", err)
	}
	return LoadText(file, text), nil
}

// LoadText reads text as if it were the named stack file, which need not exist.
func LoadText(file string, text []byte) *Loaded {
	project := findProject(filepath.Dir(file))
	loaded := readStackFile(file, text, project)
	loaded.noteUnseen()
	loaded.mergeValuesFiles()
	return loaded
}

func readStackFile(file string, text []byte, project project) *Loaded {
	loaded := &Loaded{
		Stack: Stack{Project: project.name, Name: stackName(file), Dir: project.dir},
		File:  file,
		read:  newDecoder(true),
	}
	root, fault := tree.ParseYAML(text)
	if fault == nil {
		fault = checkShape(root)
	}
	if fault != nil {
		loaded.read.findings, loaded.unreadable = Findings{unreadable(fault)}, true
		return loaded
	}
	environment := root.Get("environment")
	loaded.partial = len(environment.Items)+len(environment.Fields) > 0
	loaded.read.misplacedKeys(root)
	loaded.read.settings(project.settings(root.Get("config")), &loaded.Stack)
	for _, at := range loaded.read.secrets {
		loaded.Stack.markSecret(at.section())
	}
	return loaded
}

func checkShape(root *tree.Node) *tree.Error {
	for _, node := range []*tree.Node{root, root.Get("config")} {
		if node.Kind != tree.Null && node.Kind != tree.Object {
			return &tree.Error{Line: node.Line, Message: "a stack file is a mapping, with its settings in a mapping under `config`"}
		}
	}
	return nil
}

func unreadable(fault *tree.Error) Finding {
	finding := Finding{Severity: SeverityError, Rule: rules.Syntax, Line: fault.Line, Message: fault.Message + ".",
		Fix: "mend the syntax at or just before this line. Indent with spaces, and quote text that has `: ` or `#` in it."}
	if fault.Limit {
		finding.Rule, finding.Fix = rules.FileLimit, "make it smaller and flatter."
	}
	return finding
}

// stackName gives "prod" for Pulumi.prod.yaml.
func stackName(file string) string {
	name := filepath.Base(file)
	return strings.TrimPrefix(strings.TrimSuffix(name, filepath.Ext(name)), "Pulumi.")
}

func (s *Stack) markSecret(section string) {
	if !s.IsSecret(section) {
		s.SecretSections = append(s.SecretSections, section)
		slices.Sort(s.SecretSections)
	}
}

// Unseen reports whether the value at a path may differ from the one loaded, because only Pulumi can read it:
// it is encrypted, or is missing from a file that imports environments.
func (l *Loaded) Unseen(at string) bool {
	return slices.ContainsFunc(l.read.secrets, path(at).within) || (l.partial && !l.read.given[path(at).flat()])
}

func (l *Loaded) noteUnseen() {
	const fix = "run `pulumi preview`, which makes the same checks on the full config."
	if secrets := l.read.secrets; len(secrets) > 0 {
		places := make([]string, len(secrets))
		for i, at := range secrets {
			places[i] = string(at)
		}
		l.read.findings.warn(rules.NotChecked, secrets[0],
			"encrypted values were not checked: "+strings.Join(places, ", ")+".", fix)
	}
	if l.partial {
		l.read.findings.warn(rules.NotChecked, "environment",
			"what the imported environments add was not checked, so nothing is reported as missing.", fix)
	}
}
