package perturb

import (
	"fmt"
	"slices"
	"strings"
)

const maxDifferences = 20

// baseline is the end states of a scenario's clean runs. What differs among them is masked.
type baseline []*state

// differences lists what sets a replay's end state apart from every clean one.
func (b baseline) differences(replay *state) []string {
	lines := b.compare(replay)
	for i := 0; lines != nil && replay.rejected; i++ {
		var sooner baseline
		for _, s := range b {
			if i < len(s.blockedSooner) {
				sooner = append(sooner, s.blockedSooner[i])
			}
		}
		if sooner == nil {
			break
		}
		if sooner.compare(replay) == nil {
			return nil
		}
	}
	return lines
}

func (b baseline) compare(replay *state) []string {
	var lines []string
	things := map[thing]bool{}
	for _, s := range append(slices.Clone(b), replay) {
		for _, t := range s.all() {
			things[t] = true
		}
	}
	// Where clean runs disagree on the names, only the numbers can be compared.
	unnamed := map[string]bool{}
	for t := range things {
		known := func(s *state) bool { return s.things[t] != nil || s.created[t] > 0 }
		if slices.ContainsFunc(b, known) && !b.agree(func(s *state) string { return fmt.Sprint(known(s)) }) {
			unnamed[t.kind] = true
		}
	}
	for t := range things {
		present := func(s *state) string { return fmt.Sprint(s.things[t] != nil) }
		switch {
		case !b.agree(present), unnamed[t.kind] && b[0].things[t] == nil:
			continue
		case b[0].things[t] == nil && replay.things[t] != nil:
			lines = append(lines, fmt.Sprintf("%s is there, and is not after a clean run", t))
		case b[0].things[t] != nil && replay.things[t] == nil:
			lines = append(lines, fmt.Sprintf("%s is missing", t))
		default:
			lines = append(lines, b.fieldDifferences(t, replay)...)
		}
		lines = append(lines, b.excess(replay, t.String(), func(other thing) bool { return other == t })...)
	}
	for kind := range unnamed {
		ofKind := func(t thing) bool { return t.kind == kind }
		number := func(s *state) string { return fmt.Sprint(len(s.present(ofKind))) }
		if b.agree(number) && number(replay) != number(b[0]) {
			lines = append(lines, fmt.Sprintf("there are %s %s, and %s after a clean run", number(replay), kind, number(b[0])))
		}
		lines = append(lines, b.excess(replay, kind, ofKind)...)
	}
	slices.Sort(lines)
	if len(lines) > maxDifferences {
		lines = append(lines[:maxDifferences], fmt.Sprintf("and %d more differences", len(lines)-maxDifferences))
	}
	return lines
}

func (b baseline) agree(on func(*state) string) bool {
	return !slices.ContainsFunc(b, func(s *state) bool { return on(s) != on(b[0]) })
}

func (b baseline) fieldDifferences(t thing, replay *state) (lines []string) {
	paths := map[string]bool{}
	for _, s := range []*state{b[0], replay} {
		for path := range s.things[t] {
			paths[path] = true
		}
	}
	for path := range paths {
		value := func(s *state) string {
			if values := s.things[t][path]; values != nil {
				return fmt.Sprintf("%q", strings.Join(values, ", "))
			}
			return "absent"
		}
		isSet := func(s *state) string { return fmt.Sprint(s.things[t][path] != nil) }
		// A value that varies may be anything, but it must not go missing.
		if b.agree(value) && value(replay) != value(b[0]) || b.agree(isSet) && isSet(replay) != isSet(b[0]) {
			lines = append(lines, fmt.Sprintf("%s: %s is %s, and %s after a clean run", t, path, value(replay), value(b[0])))
		}
	}
	return lines
}

// excess finds creations and deletions beyond those of any clean run.
func (b baseline) excess(replay *state, what string, counts func(thing) bool) (lines []string) {
	for verb, tally := range map[string]func(*state) map[thing]int{
		"created": func(s *state) map[thing]int { return s.created },
		"deleted": func(s *state) map[thing]int { return s.deleted },
	} {
		sum := func(s *state) (n int) {
			for t, count := range tally(s) {
				if counts(t) {
					n += count
				}
			}
			return n
		}
		most := 0
		for _, s := range b {
			most = max(most, sum(s))
		}
		if n := sum(replay); n > most {
			lines = append(lines, fmt.Sprintf("the subject %s %s more often than in a clean run: %d against %d", verb, what, n, most))
		}
	}
	return lines
}

// all lists what exists, and what the subject created or deleted.
func (s *state) all() []thing {
	things := s.present(func(thing) bool { return true })
	for _, tally := range []map[thing]int{s.created, s.deleted} {
		for t := range tally {
			things = append(things, t)
		}
	}
	return things
}

func (s *state) present(match func(thing) bool) (things []thing) {
	for t := range s.things {
		if match(t) {
			things = append(things, t)
		}
	}
	return things
}
