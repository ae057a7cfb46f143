package contrast

import (
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"
)

var bareFlag = regexp.MustCompile(`^--?[A-Za-z][\w.-]*$`)

// withFlagsJoined makes one line of a flag and its value, as in "--port 80".
func withFlagsJoined(base, head []value) (_, _ []value) {
	all := slices.Concat(base, head)
	valued := valuedFlags(all)
	for n, v := range all {
		var lines []string
		for i, line := range v.lines {
			if i > 0 && valued.Has(v.lines[i-1]) {
				lines[len(lines)-1] += " " + shown(line)
			} else {
				lines = append(lines, line)
			}
		}
		all[n].lines = lines
	}
	return all[:len(base)], all[len(base):]
}

// valuedFlags are always followed by a word, and never by one that also stands alone, as a file's name after a switch does.
func valuedFlags(all []value) sets.Set[string] {
	followers, switches := map[string][]string{}, sets.New[string]()
	for _, v := range all {
		for i, line := range v.lines {
			switch {
			case !bareFlag.MatchString(line):
			case i+1 < len(v.lines) && !strings.HasPrefix(v.lines[i+1], "-"):
				followers[line] = append(followers[line], v.lines[i+1])
			default:
				switches.Insert(line)
			}
		}
	}
	valued, alone := sets.KeySet(followers).Difference(switches), sets.New[string]()
	for _, v := range all {
		for i, line := range v.lines {
			if i == 0 || !valued.Has(v.lines[i-1]) {
				alone.Insert(line)
			}
		}
	}
	for flag, words := range followers {
		if alone.HasAny(words...) {
			valued.Delete(flag)
		}
	}
	return valued
}
