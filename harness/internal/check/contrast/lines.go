package contrast

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/reconform/reconform/harness/internal/check/inputs"
)

// varying stands for a value that differs from run to run.
const varying = "<varies>"

// edit is a change within one field. key is what it is known by, whatever values an input brings.
type edit struct{ old, new, key string }

// compareValues is given a field's value in each run of either side. A run that lacks the field has no lines.
func compareValues(base, head []value) (edits []edit) {
	if slices.ContainsFunc(slices.Concat(base, head), func(v value) bool { return v.isList }) {
		edits = compareLists(withFlagsJoined(base, head))
	} else {
		edits = comparePlain(base, head)
	}
	ends := func(v value) bool { return v.endsInNewline }
	goesOn := func(v value) bool { return v.lines != nil && !v.endsInNewline }
	const with, without = "a newline at the end", "no newline at the end"
	switch {
	case edits != nil:
	case count(base, ends) == len(base) && count(head, goesOn) == len(head):
		return []edit{{with, without, with}}
	case count(base, goesOn) == len(base) && count(head, ends) == len(head):
		return []edit{{without, with, without}}
	}
	return edits
}

func compareLists(base, head []value) (edits []edit) {
	old, _ := steadyLines(base)
	now, _ := steadyLines(head)
	removed, added := surplus(old, head), surplus(now, base)
	// Two plain words in one place are one word that has changed.
	takesPlace := func(i, j int) bool {
		isInPlace := i == 0 && j == 0 || i > 0 && j > 0 && old[i-1] == now[j-1]
		return isInPlace && !base[0].isSet && !setting.MatchString(old[i]) && !setting.MatchString(now[j])
	}
	for _, pairs := range []func(i, j int) bool{func(i, j int) bool { return keyOf(old[i]) == keyOf(now[j]) }, takesPlace} {
		removed = slices.DeleteFunc(removed, func(i int) bool {
			at := slices.IndexFunc(added, func(j int) bool { return pairs(i, j) })
			if at >= 0 {
				edits = append(edits, replacement(old[i], now[added[at]]))
				added = slices.Delete(added, at, at+1)
			}
			return at >= 0
		})
	}
	for _, e := range onlyIn(base, head, old, removed) {
		edits = append(edits, edit{old: e.new, key: e.key})
	}
	edits = append(edits, onlyIn(head, base, now, added)...)
	if edits == nil {
		return reordering(base, head)
	}
	return edits
}

func replacement(old, now string) edit {
	if shown(old) == shown(now) {
		return edit{strconv.Quote(old), strconv.Quote(now), keyOf(old)} // Only the spaces around it differ.
	}
	return edit{shown(old), shown(now), keyOf(old)}
}

// onlyIn has, as additions, what one side has and the other lacks. unpaired are the indexes of such lines among its steady ones.
func onlyIn(own, other []value, steady []string, unpaired []int) (edits []edit) {
	ownKeys, otherKeys := keyCounts(own), keyCounts(other)
	isMoreFrequent := func(key string) bool {
		least := slices.MinFunc(ownKeys, func(a, b map[string]int) int { return a[key] - b[key] })[key]
		return !slices.ContainsFunc(otherKeys, func(counts map[string]int) bool { return counts[key] >= least })
	}
	otherVarying := varyingKeys(other)
	for _, i := range unpaired {
		// A line that is steady on one side and varies on the other says nothing.
		if key := keyOf(steady[i]); !otherVarying.Has(key) || isMoreFrequent(key) {
			edits = append(edits, edit{new: shown(steady[i]), key: key})
		}
	}
	// A setting's value may be noise, but not that it comes or goes.
	ownVarying := varyingKeys(own)
	for _, line := range own[0].lines {
		key, name := keyOf(line), setting.FindString(line)
		isListed := func(e edit) bool { return e.key == key }
		if name != "" && ownVarying.Has(key) && isMoreFrequent(key) && !slices.ContainsFunc(edits, isListed) {
			edits = append(edits, edit{new: shown(name + varying), key: key})
		}
	}
	return edits
}

func keyCounts(side []value) (all []map[string]int) {
	for _, v := range side {
		counts := map[string]int{}
		for _, line := range v.lines {
			counts[keyOf(line)]++
		}
		all = append(all, counts)
	}
	return all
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

// varyingKeys has those of the lines that some run of a side has, and another lacks.
func varyingKeys(side []value) sets.Set[string] {
	lines, _ := steadyLines(side)
	steady, keys := sets.New(lines...), sets.New[string]()
	for _, v := range side {
		for _, line := range v.lines {
			if !steady.Has(line) {
				keys.Insert(keyOf(line))
			}
		}
	}
	return keys
}

// setting matches the name with which an argument or a line of a file begins.
var setting = regexp.MustCompile(`^\s*(?:- )?["{]?(-*[\w./-]+)"?\s*(?:=|:\s|:$|\s\s)|^(--?[A-Za-z][\w.-]*)(?: |$)`)

// keyOf is the same for two lines that give one setting different values.
func keyOf(line string) string {
	if m := setting.FindStringSubmatch(line); m != nil {
		return m[1] + m[2]
	}
	return generalized(strings.TrimSpace(line))
}

func shown(line string) string { return cmp.Or(strings.TrimSpace(line), `""`) }

// reordering names the first line that stands elsewhere, if the runs of each side agree on the order of their steady lines.
func reordering(base, head []value) []edit {
	old, _ := steadyLines(base)
	now, _ := steadyLines(head)
	inOld, inNow := countOf(old), countOf(now)
	orderIn := func(v value) []string {
		return slices.DeleteFunc(slices.Clone(v.lines), func(line string) bool { return inOld[line] == 0 || inOld[line] != inNow[line] })
	}
	for _, side := range [][]value{base, head} {
		if slices.ContainsFunc(side, func(v value) bool { return !slices.Equal(orderIn(v), orderIn(side[0])) }) {
			return nil
		}
	}
	old, now = orderIn(base[0]), orderIn(head[0])
	for i := range min(len(old), len(now)) {
		if old[i] != now[i] {
			a, b := shown(old[i]), shown(now[i])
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
