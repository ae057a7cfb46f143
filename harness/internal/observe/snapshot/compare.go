package snapshot

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/reconform/reconform/harness/internal/base/fieldpath"
)

// Baseline is the states in which a scenario's clean runs ended. What differs among them is noise.
type Baseline []*State

// Differences lists what sets a state apart from every one of the baseline, with what matters most first.
func (b Baseline) Differences(s *State) []Difference {
	found := b.compare(s)
	for i := 0; found != nil && s.Blocked; i++ {
		var alternative Baseline
		for _, clean := range b {
			if i < len(clean.Alternatives) {
				alternative = append(alternative, clean.Alternatives[i])
			}
		}
		if alternative == nil {
			break
		}
		if alternative.compare(s) == nil {
			return nil
		}
	}
	return found
}

func (b Baseline) compare(s *State) []Difference {
	keys := sets.New[Key]()
	for _, state := range append(slices.Clone(b), s) {
		keys = keys.Union(sets.KeySet(state.Items)).Union(sets.KeySet(state.created)).Union(sets.KeySet(state.deleted))
	}
	// Where clean runs disagree on the names of a kind, only the numbers can be compared.
	randomNames := sets.New[string]()
	for key := range keys {
		known := func(s *State) bool { return s.Items[key] != nil && !s.inherited[key] || s.created[key] > 0 }
		if slices.ContainsFunc(b, known) && !agree(b, known) {
			randomNames.Insert(key.Kind)
		}
	}
	var found []Difference
	for key := range keys {
		expected, present := b[0].Items[key] != nil, s.Items[key] != nil
		// Objects whose names were generated from one prefix share a Key, and each adds its kind.
		alike := func(s *State) int { return len(s.Items[key]["kind"]) }
		switch {
		case !agree(b, func(s *State) bool { return s.Items[key] != nil }), randomNames.Has(key.Kind) && !expected:
			continue
		case present && !expected:
			found = append(found, Difference{Key: key, Type: Extra, Inherited: s.inherited[key]})
		case expected && !present:
			found = append(found, Difference{Key: key, Type: Missing, Inherited: b[0].inherited[key]})
		case agree(b, alike) && alike(s) != alike(b[0]):
			found = append(found, Difference{Key: key, Type: Number, Got: strconv.Itoa(alike(s)), Want: strconv.Itoa(alike(b[0]))})
		default:
			found = append(found, b.compareFields(key, s)...)
		}
		found = append(found, b.compareCounts(s, key, func(other Key) bool { return other == key })...)
	}
	for kind := range randomNames {
		ofKind := func(key Key) bool { return key.Kind == kind }
		number := func(s *State) int {
			return len(slices.DeleteFunc(slices.Collect(maps.Keys(s.Items)), func(key Key) bool { return !ofKind(key) }))
		}
		if agree(b, number) && number(s) != number(b[0]) {
			found = append(found, Difference{Key: Key{Kind: kind}, Type: Number, Got: strconv.Itoa(number(s)), Want: strconv.Itoa(number(b[0]))})
		}
		found = append(found, b.compareCounts(s, Key{Kind: kind}, ofKind)...)
	}
	slices.SortFunc(found, func(a, b Difference) int {
		return cmp.Or(cmp.Compare(a.rank(), b.rank()), cmp.Compare(a.Key.String(), b.Key.String()), cmp.Compare(a.Path, b.Path))
	})
	return found
}

// Varies reports whether the states disagree on the value of a field that all of them have.
func (b Baseline) Varies(key Key, path fieldpath.Path) bool {
	lacks := func(s *State) bool { return s.Items[key][path] == nil }
	return !slices.ContainsFunc(b, lacks) && !agree(b, func(s *State) string { return strings.Join(s.Items[key][path], ", ") })
}

func agree[T comparable](b Baseline, on func(*State) T) bool {
	return !slices.ContainsFunc(b, func(s *State) bool { return on(s) != on(b[0]) })
}

func (b Baseline) compareFields(key Key, s *State) (found []Difference) {
	for path := range sets.KeySet(b[0].Items[key]).Union(sets.KeySet(s.Items[key])) {
		value := func(s *State) string {
			if values := s.Items[key][path]; values != nil {
				return fmt.Sprintf("%q", strings.Join(values, ", "))
			}
			return Absent
		}
		isSet := func(s *State) bool { return s.Items[key][path] != nil }
		// A value that varies may be anything, but it must not go missing.
		if agree(b, value) && value(s) != value(b[0]) || agree(b, isSet) && isSet(s) != isSet(b[0]) {
			found = append(found, Difference{Key: key, Type: Field, Path: path, Got: value(s), Want: value(b[0])})
		}
	}
	return found
}

// compareCounts finds creations and deletions beyond those of any clean run.
func (b Baseline) compareCounts(s *State, key Key, counts func(Key) bool) (found []Difference) {
	for difference, tally := range map[Type]func(*State) map[Key]int{
		Created: func(s *State) map[Key]int { return s.created },
		Deleted: func(s *State) map[Key]int { return s.deleted },
	} {
		sum := func(s *State) (n int) {
			for key, count := range tally(s) {
				if counts(key) {
					n += count
				}
			}
			return n
		}
		most := 0
		for _, clean := range b {
			most = max(most, sum(clean))
		}
		if n := sum(s); n > most {
			remade := difference == Deleted && s.Items[key] != nil
			found = append(found, Difference{Key: key, Type: difference, Got: strconv.Itoa(n), Want: strconv.Itoa(most), Remade: remade})
		}
	}
	// The creation that follows a deletion is part of the same story.
	if slices.ContainsFunc(found, func(d Difference) bool { return d.Remade }) {
		return slices.DeleteFunc(found, func(d Difference) bool { return d.Type == Created })
	}
	return found
}
