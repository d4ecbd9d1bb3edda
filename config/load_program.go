package config

import (
	"path/filepath"
	"reflect"

	"gopkg.in/yaml.v3"

	"github.com/keelson/keelson/internal/rules"
	"github.com/keelson/keelson/internal/tree"
)

// ProgramConfig is the config as Pulumi gives it to a program.
type ProgramConfig struct {
	Project string
	Stack   string
	// Dir is the project's folder.
	Dir string
	// Values has every key with its namespace. An object or a list is JSON text.
	Values map[string]string
	// SecretKeys are the keys whose value is or holds a secret.
	SecretKeys []string
}

// LoadProgram reads the config that Pulumi gave the program. No value comes from the stack file,
// which only supplies line numbers and shows what Pulumi dropped or changed on the way.
func LoadProgram(program ProgramConfig) *Loaded {
	loaded := &Loaded{
		Stack: Stack{Project: program.Project, Name: program.Stack, Dir: program.Dir},
		read:  newDecoder(false),
	}
	var settings []tree.Field
	for key, value := range sorted(program.Values) {
		settings = append(settings, tree.Field{Key: key, Value: tree.Setting(value, 0)})
	}
	loaded.read.settings(settings, &loaded.Stack)
	for _, key := range program.SecretKeys {
		if section, ours := sectionOf(key); ours {
			loaded.Stack.markSecret(section)
		}
	}
	loaded.consultStackFile()
	loaded.mergeValuesFiles()
	return loaded
}

func (l *Loaded) consultStackFile() {
	project := findProject(l.Stack.Dir)
	project.name = l.Stack.Project
	for _, extension := range stackExtensions {
		name := filepath.Join(project.stackDir, "Pulumi."+l.Stack.Name+extension)
		text, err := tree.ReadFile(filepath.Join(project.dir, name))
		if err != nil {
			continue
		}
		file := readStackFile(name, text, project).read
		l.File, l.read.lines = name, file.lines
		for _, finding := range file.findings {
			// The file may not be the one that Pulumi read, so it counts only where it gave the same value.
			at := path(finding.Path)
			same := l.read.given.covers(at) && l.read.texts[at.flat()] == file.texts[at.flat()]
			if finding.Rule == rules.MisplacedKey || finding.Rule == rules.FileLimit || (finding.Rule == rules.NeedsQuotes && same) {
				l.read.findings = append(l.read.findings, finding)
				if file.unread[at.flat()] {
					l.read.markUnread(at)
				}
			}
		}
		return
	}
}

// LoadStack takes a config that was written in Go, without its defaults, and reads it as strictly as a file.
func LoadStack(stack Stack) *Loaded {
	loaded := &Loaded{
		Stack: Stack{Project: stack.Project, Name: stack.Name, Dir: stack.Dir, AWS: stack.AWS, SecretSections: stack.SecretSections},
		read:  newDecoder(false),
	}
	text, err := yaml.Marshal(stack)
	root, fault := tree.ParseYAML(text)
	if err != nil {
		fault = &tree.Error{Message: "a free-form value cannot be written as YAML"}
	}
	if fault != nil {
		loaded.read.findings, loaded.unreadable = Findings{unreadable(fault)}, true
		return loaded
	}
	loaded.read.fields(root.Fields, "", reflect.ValueOf(&loaded.Stack).Elem())
	loaded.Stack.respell()
	// YAML drops an empty list, which in these two places differs from none.
	if types := stack.Cluster.Logs.Types; len(types) == 0 {
		loaded.Stack.Cluster.Logs.Types = types
	}
	for key, group := range loaded.Stack.NodeGroups {
		if written := stack.NodeGroups[key].SSH; group.SSH != nil && len(written.AllowFrom) == 0 {
			group.SSH.AllowFrom = written.AllowFrom
		}
	}
	loaded.mergeValuesFiles()
	return loaded
}
