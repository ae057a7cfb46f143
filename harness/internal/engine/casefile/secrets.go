package casefile

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/reconform/reconform/harness/internal/base/redact"
)

// distinctive is the length from which a Secret's value is also replaced where another object repeats it.
const distinctive = 8

// secrets are those of one case. Equal values get equal placeholders and different values different ones,
// so that each write still changes what it changed.
type secrets struct {
	public func(string) bool
	values []string
	// names are those of objects and namespaces. They stay, even if one is also a Secret's value.
	names        sets.Set[string]
	placeholders map[string]string
	elsewhere    *strings.Replacer
}

func newSecrets(public func(string) bool) *secrets {
	return &secrets{public: public, names: sets.New[string](), placeholders: map[string]string{}}
}

func (s *secrets) collect(documents []any) {
	w := walker{
		secret: func(value string) string {
			if s.public == nil || !s.public(value) {
				s.values = append(s.values, value)
			}
			return value
		},
		other: func(field, text string) string {
			if isNameField(field) {
				s.names.Insert(text)
			}
			return text
		},
	}
	copied, _ := deepCopy(documents) // They have been through JSON already.
	w.walk("", copied)
}

func isNameField(field string) bool {
	return slices.Contains([]string{"name", "generateName", "namespace", "kind", "apiVersion"}, field) || strings.HasSuffix(field, "Name")
}

func (s *secrets) choosePlaceholders() error {
	maker := newPlaceholders(s.values)
	for _, value := range s.values {
		s.placeholders[value] = maker.of(value)
	}
	longestFirst := func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) }
	var pairs []string
	for _, value := range slices.SortedFunc(maps.Keys(maker.chosen), longestFirst) {
		if len(value) >= distinctive && !s.isInName(value) && (redact.Setting{Value: value}).MayBeSecret() {
			pairs = append(pairs, value, maker.chosen[value])
		}
	}
	s.elsewhere = strings.NewReplacer(pairs...)
	return maker.keys.err
}

func (s *secrets) isInName(value string) bool {
	return slices.ContainsFunc(s.names.UnsortedList(), func(name string) bool { return strings.Contains(name, value) })
}

// replace reports whether it has changed anything.
func (s *secrets) replace(documents []any) bool {
	w := walker{
		secret: func(value string) string { return cmp.Or(s.placeholders[value], value) },
		other:  func(_, text string) string { return s.elsewhere.Replace(text) },
	}
	w.walk("", documents)
	return w.changes > 0
}
