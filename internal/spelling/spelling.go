// Package spelling matches what people type to the words that they mean.
package spelling

import (
	"slices"
	"strings"
)

var separators = strings.NewReplacer("-", "", "_", "", " ", "")

// Fold drops case and separators, so that instance_types and instanceTypes compare equal.
func Fold(word string) string {
	return strings.ToLower(separators.Replace(word))
}

// Nearest finds the candidate that is most like word. It is likely when a slip of the hand explains the difference.
func Nearest(word string, candidates []string) (nearest string, likely bool) {
	const longest = 100 // Keeps a huge key from costing time.
	word = Fold(word[:min(len(word), longest)])
	best := -1
	for _, candidate := range candidates {
		folded := Fold(candidate)
		score := distance(word, folded)
		// A part of the name, such as "retention" for retentionDays, or the name with more, such as "minSize".
		if min(len(word), len(folded)) >= 3 && (strings.Contains(folded, word) || strings.Contains(word, folded)) {
			score = min(score, 2)
		}
		if best < 0 || score < best {
			nearest, best = candidate, score
		}
	}
	return nearest, best >= 0 && best <= max(1, min(3, (len(word)+2)/3))
}

// distance counts insertions, deletions, substitutions and swaps of neighbours.
func distance(a, b string) int {
	older, last, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for i := range len(a) + 1 {
		older, last, row = last, row, older
		for j := range row {
			if i == 0 || j == 0 {
				row[j] = i + j
				continue
			}
			cost := 1
			if a[i-1] == b[j-1] {
				cost = 0
			}
			row[j] = min(last[j]+1, row[j-1]+1, last[j-1]+cost)
			if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
				row[j] = min(row[j], older[j-2]+1)
			}
		}
	}
	return row[len(b)]
}

// Index finds word among candidates, whatever its case and separators. It gives -1 if it is not there.
func Index(candidates []string, word string) int {
	if i := slices.Index(candidates, word); i >= 0 {
		return i
	}
	word = Fold(word)
	return slices.IndexFunc(candidates, func(candidate string) bool { return Fold(candidate) == word })
}

// Slip finds a candidate that word differs from by case, separators or one keystroke.
func Slip(word string, candidates []string) (string, bool) {
	nearest, likely := Nearest(word, candidates)
	return nearest, likely && !slices.Contains(candidates, word) && distance(Fold(word), Fold(nearest)) <= 1
}
