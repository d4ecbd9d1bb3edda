package spelling

import (
	"strings"
	"unicode"
)

// Printable keeps a user's text from starting a line of its own or driving the terminal.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}
