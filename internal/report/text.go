package report

import (
	"regexp"
	"strings"
	"unicode"
)

// Users' text goes into the comment only through this file. Inside code, GitHub makes no link, mention or HTML of it.

var (
	plainName = regexp.MustCompile(`^[a-z][a-z0-9-]{0,99}$`)
	issueLink = regexp.MustCompile(`\bgh-\d`)
)

// name leaves a simple name bare.
func name(text string) string {
	if plainName.MatchString(text) && !issueLink.MatchString(text) {
		return text
	}
	return code(text)
}

func code(text string) string {
	const longest = 120
	text = shorten(visible(text), longest)
	if fence := fenceFor(text, 1); len(fence) > 1 || strings.TrimSpace(text) == "" {
		return fence + " " + text + " " + fence
	}
	return "`" + text + "`"
}

// codeBlock wraps long lines, as GitHub would make the reader scroll them.
func codeBlock(text string) string {
	const longest, width = 1500, 100
	text = shorten(text, longest)
	var lines []string
	for line := range strings.SplitSeq(text, "\n") {
		line = visible(line)
		for len(line) > width {
			space := strings.LastIndex(line[:width], " ")
			if space < width/2 {
				break
			}
			lines, line = append(lines, line[:space]), "   "+line[space:]
		}
		lines = append(lines, line)
	}
	fence := fenceFor(text, 3)
	return fence + "text\n" + strings.Join(lines, "\n") + "\n" + fence
}

// fenceFor is a run of backticks that is longer than any in text.
func fenceFor(text string, least int) string {
	run := 0
	for _, r := range text {
		if run++; r != '`' {
			run = 0
		}
		least = max(least, run+1)
	}
	return strings.Repeat("`", least)
}

// visible replaces line breaks, and characters that hide or reorder text.
func visible(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsPrint(r) {
			return r
		}
		return ' '
	}, text)
}

func shorten(text string, longest int) string {
	if len(text) <= longest {
		return text
	}
	return strings.ToValidUTF8(text[:longest], "") + "…"
}
