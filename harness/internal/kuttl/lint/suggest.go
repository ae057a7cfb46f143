package lint

import (
	"fmt"
	"slices"
	"strings"
)

// didYouMean offers the nearest of the known names, if one is near.
func didYouMean(name string, known []string) string {
	lower := strings.ToLower(name)
	best, least := "", max(1, len(name)/3)+1
	for _, candidate := range slices.Sorted(slices.Values(known)) {
		other := strings.ToLower(candidate)
		d := editDistance(lower, other)
		// As in testScript for script, or cel for celExpr.
		if min(len(lower), len(other)) >= 3 && (strings.Contains(lower, other) || strings.Contains(other, lower)) {
			d = min(d, max(1, len(name)/3))
		}
		if d < least {
			best, least = candidate, d
		}
	}
	if best == "" {
		return ""
	}
	return fmt.Sprintf("; did you mean %q?", best)
}

// editDistance counts the insertions, deletions, substitutions and swaps of neighbours that turn a into b.
func editDistance(a, b string) int {
	if gap := max(len(a)-len(b), len(b)-len(a)); gap > 32 {
		return gap
	}
	older, old, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := 1; i <= len(a); i++ {
		older, old, row = old, row, older
		row[0] = i
		for j := 1; j <= len(b); j++ {
			substitute := old[j-1]
			if a[i-1] != b[j-1] {
				substitute++
			}
			row[j] = min(substitute, old[j]+1, row[j-1]+1)
			if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
				row[j] = min(row[j], older[j-2]+1)
			}
		}
	}
	return row[len(b)]
}
