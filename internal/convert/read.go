package convert

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/keelson/keelson/internal/tree"
)

const maxDocuments = 200

// documentStart matches the line that starts a YAML document, with the directives before it.
var documentStart = regexp.MustCompile(`(?m)^(%.*\n)*---(\s|\z)`)

// readDocuments reads the documents of a file that are not empty, within the limits of a stack file.
func readDocuments(input []byte) ([]*node, error) {
	if len(input) > tree.MaxBytes {
		return nil, errors.New("the file is larger than the limit of 1 MiB")
	}
	input, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), input)
	if err != nil {
		return nil, fmt.Errorf("decoding the file: %w", err)
	}
	input = bytes.ReplaceAll(bytes.ReplaceAll(input, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
	starts := append(documentStart.FindAllIndex(input, maxDocuments+1), []int{len(input)})
	if len(starts) > maxDocuments+1 {
		return nil, fmt.Errorf("the file has more than %d documents: put the ClusterConfig in a file of its own", maxDocuments)
	}

	var documents []*node
	from, budget := 0, tree.MaxBytes
	for _, start := range starts {
		// Blank lines stand for the earlier documents, so that lines keep their numbers.
		text := append(bytes.Repeat([]byte("\n"), bytes.Count(input[:from], []byte("\n"))), input[from:start[0]]...)
		from = start[0]
		document, err := parse(text)
		if err != nil {
			return nil, err
		}
		if budget -= size(document); budget < 0 {
			return nil, errors.New("aliases expand the file past the limit of 1 MiB")
		}
		if document.Kind != tree.Null {
			root := newNode("", "", document.Line, document)
			root.known = true
			documents = append(documents, root)
		}
	}
	return documents, nil
}

func parse(text []byte) (*tree.Node, error) {
	document, fault := tree.ParseYAML(text)
	if fault == nil {
		return document, nil
	}
	// Some JSON is not YAML, such as a character that is escaped as a surrogate pair.
	if unpacked, notJSON := (&tree.Node{Kind: tree.Text, Text: string(text)}).Unpack(); notJSON == nil && unpacked.Kind == tree.Object {
		return unpacked, nil
	}
	for _, slip := range pastingSlips {
		if at := slip.pattern.FindIndex(text); at != nil && !fault.Limit {
			return nil, fmt.Errorf("line %d: %w; line %d has %s", fault.Line, fault, 1+bytes.Count(text[:at[0]], []byte("\n")), slip.cause)
		}
	}
	return nil, fmt.Errorf("line %d: %w", fault.Line, fault)
}

// pastingSlips are likely causes of a syntax error, which the parser does not name.
var pastingSlips = []struct {
	pattern *regexp.Regexp
	cause   string
}{
	{regexp.MustCompile("(?m)^```"), "a Markdown fence: remove it"},
	{regexp.MustCompile(`(?m)^[ \t]*//`), "a // comment: remove it"},
	{regexp.MustCompile(`(?m)(:|^ *)\x{a0}`), "a no-break space: use a plain one"},
	{regexp.MustCompile(`(?m)^ *\t+[\w-]`), "a tab: indent with spaces"},
	{regexp.MustCompile(`(?m)(^ *|: +)\{\{`), "a template's placeholder: render the file first"},
}

func size(document *tree.Node) int {
	total := 1 + len(document.Text)
	for _, item := range document.Items {
		total += size(item)
	}
	for _, field := range document.Fields {
		total += size(field.Value)
	}
	return total
}

// embedded reads a mapping that is written inside a string.
func (c *converter) embedded(text string) (*tree.Node, error) {
	if c.expanded > tree.MaxBytes {
		return nil, errors.New("aliases expand the file past the limit of 1 MiB")
	}
	document, err := parse([]byte(text))
	if fault := new(tree.Error); errors.As(err, &fault) && fault.Limit {
		c.expanded += tree.MaxBytes
	}
	if err != nil {
		return nil, err
	}
	if c.expanded += size(document); document.Kind != tree.Object {
		return nil, errors.New("they are not keys with values")
	}
	return document, nil
}

// Document is one of the file's other documents, which was not converted.
type Document struct {
	Line int    `json:"line"`
	Kind string `json:"kind"`
	Name string `json:"name"`
}

const (
	clusterKind = "ClusterConfig"
	apiVersion  = "eksctl.io/v1alpha5"
)

// choose finds the first ClusterConfig, or the first of a name, and describes the other documents.
func choose(documents []*node, name string) (*node, []Document, error) {
	var chosen *node
	var clusters []string
	others := []Document{}
	for _, document := range documents {
		described := Document{Line: document.line, Kind: document.get("kind").word(), Name: document.get("metadata").get("name").word()}
		if strings.EqualFold(described.Kind, clusterKind) {
			described.Kind = clusterKind
			clusters = append(clusters, fmt.Sprintf("%q", described.Name))
		}
		if chosen == nil && described.Kind == clusterKind && (name == "" || name == described.Name) {
			chosen = document
		} else {
			others = append(others, described)
		}
	}

	switch {
	case len(documents) == 0:
		return nil, nil, errors.New("the file is empty: expected an eksctl ClusterConfig")
	case len(clusters) == 0 && others[0].Kind != "":
		return nil, nil, fmt.Errorf("line %d: the kind is %q: expected an eksctl ClusterConfig", others[0].Line, others[0].Kind)
	case len(clusters) == 0:
		return nil, nil, errors.New("no document has `kind: ClusterConfig`: expected an eksctl config file")
	case chosen == nil:
		return nil, nil, fmt.Errorf("no ClusterConfig is named %q: the file has %s", name, strings.Join(clusters, ", "))
	}
	version := chosen.get("apiVersion")
	if version != nil && !strings.EqualFold(version.word(), apiVersion) {
		return nil, nil, fmt.Errorf("line %d: the apiVersion is %q: only %s can be converted", version.line, version.word(), apiVersion)
	}
	version.same("it names the file's format.")
	chosen.get("kind").same("it names the file's format.")
	return chosen, others, nil
}
