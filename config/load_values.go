package config

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/keelson/keelson/internal/rules"
	"github.com/keelson/keelson/internal/tree"
)

const valuesFolder = "chart-values"

// mergeValuesFiles lays each enabled chart's values over its files.
func (l *Loaded) mergeValuesFiles() {
	if l.unreadable {
		return
	}
	for name, settled := range sorted(l.Stack.WithDefaults().Charts) {
		if !On(settled.Enabled) || strings.ContainsAny(name, `/\`) {
			continue
		}
		at := path("charts").key(name)
		var merged map[string]any
		for _, base := range []string{name, name + "." + l.Stack.Name} {
			merged = tree.Overlay(merged, l.conventionalValues(filepath.Join(valuesFolder, base), at))
		}
		for i, file := range settled.ValuesFiles {
			if place := at.key("valuesFiles").index(i); !l.read.unread.covers(place) {
				merged = tree.Overlay(merged, l.values(file, at, place))
			}
		}
		if len(merged) == 0 {
			continue
		}
		if l.Stack.Charts == nil {
			l.Stack.Charts = map[string]Chart{}
		}
		chart := l.Stack.Charts[name]
		chart.Values = tree.Overlay(merged, chart.Values)
		l.Stack.Charts[name] = chart
	}
}

func (l *Loaded) conventionalValues(base string, chart path) map[string]any {
	if _, err := os.Stat(l.Stack.inProject(base + ".yaml")); err == nil {
		return l.values(base+".yaml", chart, chart)
	}
	if _, err := os.Stat(l.Stack.inProject(base + ".yml")); err == nil {
		l.read.findings.warn(rules.ValuesFile, chart, fmt.Sprintf("%q is not read.", base+".yml"), "end its name in .yaml.")
	}
	return nil
}

func (l *Loaded) values(file string, chart, at path) map[string]any {
	text, err := tree.ReadFile(l.Stack.inProject(file))
	if err != nil {
		if cause := new(fs.PathError); errors.As(err, &cause) {
			err = cause.Err
		}
		l.read.findings.fail(rules.ValuesFile, at, fmt.Sprintf("%q cannot be read: %v.", file, err),
			"give a path from the folder that holds Pulumi.yaml.")
		l.read.markUnread(chart.key("values"))
		return nil
	}
	root, fault := tree.ParseYAML(text)
	if fault == nil && root.Kind != tree.Object && root.Kind != tree.Null {
		fault = &tree.Error{Line: root.Line, Message: "a values file must hold a mapping"}
	}
	if fault != nil {
		finding := unreadable(fault)
		finding.Path, finding.File = string(at), l.Stack.inProject(file)
		l.read.findings = append(l.read.findings, finding)
		l.read.markUnread(chart.key("values"))
		return nil
	}
	values, _ := root.HelmValue().(map[string]any)
	return values
}

func (s Stack) inProject(file string) string {
	if filepath.IsAbs(file) {
		return file
	}
	return filepath.Join(s.Dir, file)
}
