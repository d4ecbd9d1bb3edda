package config

import (
	"iter"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// path is a place in the config, written as for `pulumi config set --path` but with no namespace.
type path string

// key descends by a name of the user's, which needs brackets if it has dots or the like.
func (p path) key(name string) path {
	switch {
	case name == "" || strings.ContainsAny(name, ".[] ") || strconv.Quote(name) != `"`+name+`"`:
		return p + path("["+strconv.Quote(name)+"]")
	case p == "":
		return path(name)
	default:
		return p + "." + path(name)
	}
}

func (p path) index(i int) path {
	return p + path("["+strconv.Itoa(i)+"]")
}

var brackets = strings.NewReplacer(`["`, ".", `"]`, "", "[", ".", "]", "")

// flat is the path with dots only, so that tags["a.b"] and tags.a.b compare equal.
func (p path) flat() string {
	if !strings.Contains(string(p), "[") {
		return string(p)
	}
	return brackets.Replace(string(p))
}

// upward yields the flat path, then each of its parents.
func (p path) upward() iter.Seq[string] {
	return func(yield func(string) bool) {
		for flat := p.flat(); flat != "" && yield(flat); {
			flat = flat[:max(0, strings.LastIndexByte(flat, '.'))]
		}
	}
}

func (p path) section() string {
	section, _, _ := strings.Cut(p.flat(), ".")
	return section
}

// within reports whether p is at or under parent.
func (p path) within(parent path) bool {
	return strings.HasPrefix(p.flat()+".", parent.flat()+".")
}

// pathSet holds flat paths.
type pathSet map[string]bool

// addUpward adds a path and its parents.
func (s pathSet) addUpward(p path) {
	for flat := range p.upward() {
		s[flat] = true
	}
}

// covers reports whether the set holds p or one of its parents.
func (s pathSet) covers(p path) bool {
	for flat := range p.upward() {
		if s[flat] {
			return true
		}
	}
	return false
}

// sorted ranges over a map in the order of its keys, so that findings are the same on every run.
func sorted[V any](entries map[string]V) iter.Seq2[string, V] {
	return func(yield func(string, V) bool) {
		for _, key := range slices.Sorted(maps.Keys(entries)) {
			if !yield(key, entries[key]) {
				return
			}
		}
	}
}
