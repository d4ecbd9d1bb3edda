package convert

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"gopkg.in/yaml.v3"
)

const regionKey = "aws:region"

// sections are the stack file's keys in order, each with its comment.
var sections = []struct{ key, comment string }{
	{regionKey, ""},
	{"cluster", "The control plane."},
	{"network", "The VPC."},
	{"access", "Who may use the cluster, beside Keelson's admin and viewer roles."},
	{"nodeGroups", "Groups of EC2 nodes."},
	{"fargateProfiles", "Pods that run on Fargate."},
	{"karpenter", "Nodes launched by Karpenter."},
	{"autoMode", "EKS Auto Mode."},
	{"hybridNodes", "Machines outside AWS that join as nodes."},
	{"identities", "AWS roles for service accounts."},
	{"addons", "EKS add-ons."},
	{"charts", "Helm releases."},
	{"tags", "Tags for every resource."},
}

const newClusterNotice = "This describes a new cluster: Keelson does not take over the one that eksctl made. " +
	"See docs/eksctl.md for the way to move over."

// stackFile prints the stack. What was left out heads the file, so that it is still known once the report is gone.
func stackFile(stack *slot, keys []Key) (string, error) {
	header := []string{comment("Converted from an eksctl ClusterConfig. " + newClusterNotice)}
	for _, key := range keys {
		if key.Outcome == Unsupported {
			header = append(header, comment(fmt.Sprintf("Left out: %s: %s", key.Path, key.Message)))
		}
	}
	config := &yaml.Node{Kind: yaml.MappingNode}
	for _, section := range sections {
		if values := stack.at(section.key); values.isSet() {
			key := textNode(namespaced(section.key))
			key.HeadComment = comment(section.comment)
			config.Content = append(config.Content, key, values.print(false))
		}
	}

	out := bytes.NewBufferString(strings.Join(header, "\n#\n") + "\n")
	encoder := yaml.NewEncoder(out)
	encoder.SetIndent(2)
	if err := encoder.Encode(&yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{textNode("config"), config}}); err != nil {
		return "", fmt.Errorf("writing the stack file: %w", err)
	}
	return out.String(), nil
}

func namespaced(path string) string {
	if path == regionKey {
		return path
	}
	return "keelson:" + path
}

func (s *slot) print(inList bool) *yaml.Node {
	if s.value != nil {
		return s.value
	}
	node := &yaml.Node{Kind: yaml.MappingNode}
	if s.list {
		node.Kind = yaml.SequenceNode
	}
	children := s.filled()
	for _, child := range children {
		if !s.list {
			key := textNode(child.key)
			key.HeadComment = comment(child.comment)
			node.Content = append(node.Content, key)
		}
		node.Content = append(node.Content, child.print(s.list))
	}
	if (s.list || inList || s.key == "size") && fitOneLine(children) {
		node.Style = yaml.FlowStyle
	}
	return node
}

func fitOneLine(slots []*slot) bool {
	const width = 70
	length := 0
	for _, s := range slots {
		length += len(s.key) + len(s.text()) + len(", ")
	}
	return length <= width && !slices.ContainsFunc(slots, func(s *slot) bool {
		return s.value == nil || s.comment != "" || strings.ContainsAny(s.text(), ":\n")
	})
}

// comment wraps text into comment lines. No character of it can start a line of its own.
func comment(text string) string {
	lines := wrap(text, 112)
	for i := range lines {
		lines[i] = "# " + lines[i]
	}
	return strings.Join(lines, "\n")
}

// words splits text at spaces, and at anything that could start a line or drive a terminal.
func words(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) })
}

func wrap(text string, width int) []string {
	var lines []string
	for _, word := range words(text) {
		if last := len(lines) - 1; last >= 0 && len(lines[last])+len(word) < width {
			lines[last] += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	return lines
}
