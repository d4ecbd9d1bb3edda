package plan

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// part is a child of the platform, with all that is under it.
type part struct {
	Resource
	size int
}

// Mermaid renders the platform's parts as a flowchart. An arrow leads to what waits, and is left out where a
// longer path says the same.
func (p *Plan) Mermaid() string {
	parts, edges := p.parts()
	for _, later := range parts {
		for _, earlier := range slices.Clone(edges[later.URN]) {
			all := edges[later.URN]
			edges[later.URN] = slices.DeleteFunc(slices.Clone(all), func(urn string) bool { return urn == earlier })
			if !reaches(edges, later.URN, earlier, map[string]bool{}) {
				edges[later.URN] = all
			}
		}
	}

	var text strings.Builder
	text.WriteString("flowchart LR\n")
	ids := map[string]int{}
	for i, one := range parts {
		ids[one.URN] = i
		fmt.Fprintf(&text, "  n%d[\"%s\"]\n", i, one.label())
	}
	for i, later := range parts {
		for _, earlier := range edges[later.URN] {
			fmt.Fprintf(&text, "  n%d --> n%d\n", ids[earlier], i)
		}
	}
	return text.String()
}

// parts gives the parts that make something, and for each the parts that it waits for.
func (p *Plan) parts() ([]*part, map[string][]string) {
	// The stack is at depth 0, and the platform at 1.
	const partDepth = 2
	var parts []*part
	depths, partOf := map[string]int{"": -1}, map[string]*part{}
	for _, r := range p.Resources {
		depths[r.URN], partOf[r.URN] = depths[r.Parent]+1, partOf[r.Parent]
		if depths[r.URN] == partDepth {
			partOf[r.URN] = &part{Resource: r}
			parts = append(parts, partOf[r.URN])
		}
		if r.Custom && partOf[r.URN] != nil {
			partOf[r.URN].size++
		}
	}
	edges := map[string][]string{}
	for _, r := range p.Resources {
		for _, urn := range r.DependsOn {
			later, earlier := partOf[r.URN], partOf[urn]
			if later != nil && earlier != nil && later != earlier && earlier.size > 0 && !slices.Contains(edges[later.URN], earlier.URN) {
				edges[later.URN] = append(edges[later.URN], earlier.URN)
			}
		}
	}
	return slices.DeleteFunc(parts, func(one *part) bool { return one.size == 0 }), edges
}

// label is such as "nodes Group<br>core". Names start with the platform's, which says nothing.
func (p *part) label() string {
	token := strings.Split(p.Type, ":")
	module, _, _ := strings.Cut(token[min(1, len(token)-1)], "/")
	kind := token[len(token)-1]
	if !strings.EqualFold(module, kind) && !strings.EqualFold(module, kind+"s") {
		kind = module + " " + kind
	}
	if _, name, named := strings.Cut(p.Name, "/"); named {
		return kind + "<br>" + escapeLabel(name)
	}
	return kind
}

// escapeLabel keeps a user's text from being read as Mermaid, Markdown or HTML.
func escapeLabel(text string) string {
	var escaped strings.Builder
	for _, r := range text {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("-/. ", r) {
			escaped.WriteRune(r)
		} else {
			fmt.Fprintf(&escaped, "#%d;", r)
		}
	}
	return escaped.String()
}
