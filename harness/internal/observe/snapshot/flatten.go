package snapshot

import (
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/reconform/reconform/harness/internal/base/fieldpath"
)

// flatten adds an object's values to the fields of its key. Of the values for which isSecret is true, only digests are kept.
func (s *State) flatten(key Key, content map[string]any, lists listKeys, isSecret func(fieldpath.Path) bool) {
	if s.Items[key] == nil {
		s.Items[key] = Fields{}
	}
	fields := s.Items[key]
	fieldpath.Leaves(content, lists.labels, func(at fieldpath.Path, value any) {
		text := s.maskValue(fmt.Sprint(value))
		if isSecret(at) {
			text = fmt.Sprintf("<secret %.3x>", sha256.Sum256([]byte(text)))
		}
		at = fieldpath.Path(s.maskName(string(at)))
		i, _ := slices.BinarySearch(fields[at], text)
		fields[at] = slices.Insert(fields[at], i, text)
	})
}

// relateGenerations returns a value in which each observedGeneration is its distance from the generation.
// How often the spec was written is no part of the result. Whether the status has kept up is.
func relateGenerations(value any, generation int64) any {
	switch v := value.(type) {
	case map[string]any:
		related := make(map[string]any, len(v))
		for key, inner := range v {
			related[key] = relateGenerations(inner, generation)
		}
		if observed, ok := v["observedGeneration"].(int64); ok {
			related["observedGeneration"] = fmt.Sprintf("generation%+d", observed-generation)
		}
		return related
	case []any:
		related := make([]any, len(v))
		for i, item := range v {
			related[i] = relateGenerations(item, generation)
		}
		return related
	}
	return value
}
