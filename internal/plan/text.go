package plan

import (
	"fmt"
	"strings"

	"github.com/keelson/keelson/internal/spelling"
)

// telling are the inputs that say most about a resource, in the order in which they are shown.
var telling = []string{
	"cidrBlock", "destinationCidrBlock", "serviceName", "version", "addonVersion", "amiType", "imageId", "instanceTypes", "capacityType",
}

// Text renders the plan as a tree, with a line for each resource.
func (p *Plan) Text() string {
	var text strings.Builder
	depths, custom := map[string]int{"": -1}, 0
	for _, r := range p.Resources {
		depths[r.URN] = depths[r.Parent] + 1
		line := strings.Repeat("  ", depths[r.URN]) + r.Type + "  " + r.Name
		if details := r.details(); len(details) > 0 {
			line += "  (" + strings.Join(details, ", ") + ")"
		}
		text.WriteString(spelling.Printable(line) + "\n")
		if r.Custom {
			custom++
		}
	}
	fmt.Fprintf(&text, "\n%d resources to create, in a made-up account: its IDs, images and add-on versions are not real.\n", custom)
	return text.String()
}

func (r Resource) details() []string {
	var details []string
	for _, key := range telling {
		if value := r.Inputs[key]; value != nil && value != "" {
			details = append(details, strings.Trim(fmt.Sprint(value), "[]"))
		}
	}
	if r.Protect {
		details = append(details, "protected")
	}
	return details
}
