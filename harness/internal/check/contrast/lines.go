package contrast

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/reconform/reconform/harness/internal/check/inputs"
)

// varying stands for a value that differs from run to run.
const varying = "<varies>"

// edit is a change within one field. key is what it is known by, whatever values an input brings.
type edit struct{ old, new, key string }

// compareValues is given a field's value in each run of either side. A run that lacks the field has no lines.
func compareValues(base, head []value) []edit {
	old, isOldSteady := steadyLines(base)
	now, isNowSteady := steadyLines(head)
	if !slices.ContainsFunc(slices.Concat(base, head), func(v value) bool { return v.isList }) {
		return comparePlain(base, head)
	}
	removed, added := surplus(old, head), surplus(now, base)
	var edits []edit
	for _, i := range removed {
		j := slices.IndexFunc(added, func(j int) bool { return keyOf(now, j) == keyOf(old, i) })
		if j < 0 {
			edits = append(edits, edit{old: lineAt(old, i), key: keyOf(old, i)})
			continue
		}
		edits = append(edits, edit{lineAt(old, i), lineAt(now, added[j]), keyOf(old, i)})
		added = slices.Delete(added, j, j+1)
	}
	for _, j := range added {
		edits = append(edits, edit{new: lineAt(now, j), key: keyOf(now, j)})
	}
	// A line that is steady on one side and varies on the other says nothing.
	edits = slices.DeleteFunc(edits, func(e edit) bool {
		return e.new == "" && variesIn(head, now, e.key) || e.old == "" && variesIn(base, old, e.key)
	})
	if edits == nil && isOldSteady && isNowSteady {
		return reordering(old, now)
	}
	return edits
}

func comparePlain(base, head []value) []edit {
	text := func(side []value) (_ string, isKnown bool) {
		lines, isSteady := steadyLines(side)
		switch {
		case isSteady && lines == nil:
			return "", true
		case isSteady:
			return cmp.Or(lines[0], `""`), true
		}
		return varying, !slices.ContainsFunc(side, func(v value) bool { return v.lines == nil })
	}
	old, isOldKnown := text(base)
	now, isNowKnown := text(head)
	if !isOldKnown || !isNowKnown || old == now || old != "" && now != "" && (old == varying || now == varying) {
		return nil
	}
	return []edit{{old: old, new: now}}
}

// steadyLines returns those of the first run that all the others have too, and reports whether the runs agree in full.
func steadyLines(side []value) (lines []string, isSteady bool) {
	lines, isSteady = side[0].lines, true
	for _, v := range side[1:] {
		isSteady = isSteady && slices.Equal(v.lines, side[0].lines)
		left := countOf(v.lines)
		lines = slices.DeleteFunc(slices.Clone(lines), func(line string) bool {
			left[line]--
			return left[line] < 0
		})
	}
	return lines, isSteady
}

// surplus returns the indexes of the lines that no run of the other side has, or has so often.
func surplus(lines []string, other []value) (indexes []int) {
	most := map[string]int{}
	for _, v := range other {
		for line, n := range countOf(v.lines) {
			most[line] = max(most[line], n)
		}
	}
	// Of equal lines, those at the start and at the end of both sides are the ones that have stayed.
	first, start, end := other[0].lines, 0, 0
	for start < min(len(lines), len(first)) && lines[start] == first[start] {
		most[lines[start]]--
		start++
	}
	for start+end < min(len(lines), len(first)) && lines[len(lines)-1-end] == first[len(first)-1-end] {
		most[lines[len(lines)-1-end]]--
		end++
	}
	for i := start; i < len(lines)-end; i++ {
		if most[lines[i]]--; most[lines[i]] < 0 {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

func countOf(lines []string) map[string]int {
	counts := map[string]int{}
	for _, line := range lines {
		counts[line]++
	}
	return counts
}

// variesIn reports whether a side has a line with a key that is not among its steady ones.
func variesIn(side []value, steady []string, key string) bool {
	return slices.ContainsFunc(side, func(v value) bool {
		for i, line := range v.lines {
			if keyOf(v.lines, i) == key && !slices.Contains(steady, line) {
				return true
			}
		}
		return false
	})
}

// setting matches the name with which an argument or a line of a file begins.
var setting = regexp.MustCompile(`^\s*(?:- )?["{]?(-*[\w./-]+)"?\s*(?:=|:\s|:$|\s\s)`)

// keyOf is the same for two lines that give one setting different values.
func keyOf(lines []string, i int) string {
	if flag := flagBefore(lines, i); flag != "" {
		return flag
	}
	if m := setting.FindStringSubmatch(lines[i]); m != nil {
		return m[1]
	}
	return generalized(lines[i])
}

var bareFlag = regexp.MustCompile(`^--?[A-Za-z][\w.-]*$`)

// flagBefore returns the flag whose value a line may be.
func flagBefore(lines []string, i int) string {
	if i > 0 && bareFlag.MatchString(lines[i-1]) && !strings.HasPrefix(lines[i], "-") {
		return "after " + lines[i-1]
	}
	return ""
}

func lineAt(lines []string, i int) string {
	text := cmp.Or(strings.TrimSpace(lines[i]), `""`)
	if flag := flagBefore(lines, i); flag != "" {
		return text + " (" + flag + ")"
	}
	return text
}

// reordering names the first line that stands elsewhere.
func reordering(old, now []string) []edit {
	for i := range min(len(old), len(now)) {
		if old[i] != now[i] {
			a, b := strings.TrimSpace(old[i]), strings.TrimSpace(now[i])
			return []edit{{a + " comes before " + b, b + " comes before " + a, orderSuffix}}
		}
	}
	return nil
}

// inputPart matches what an input or a replica's number brings into a name or a line.
var inputPart = regexp.MustCompile(`-?x{10,}|<secret \w+>|\d+`)

func generalized(text string) string {
	return inputPart.ReplaceAllString(inputs.WithoutMadeUp(text), "")
}
