package inputs

import (
	"regexp"
	"strings"

	"github.com/reconform/reconform/harness/internal/base/fieldpath"
)

// unchangeable matches a sentence which says that a change to a field is not carried out.
var unchangeable = sentenceWith(
	`(preserves|keeps|retains|leaves) (the |any )?existing`,
	`(cannot|can't|must not) be (changed|updated|modified)`,
	`is immutable`,
	`only (\w+ ){0,3}(at|on|during|upon) (\w+ )?creation`,
)

// notForUsers matches a sentence which says that a field, with all that is in it, is another program's to set.
var notForUsers = sentenceWith(
	`(assigned|populated) (\S+ ){0,5}by (?-i:[A-Z])`,
	`for internal use`,
	`not (be )?set (manually|directly|by (the )?user)`,
)

func sentenceWith(phrases ...string) *regexp.Regexp {
	return named(`[^.]*\b(` + strings.Join(phrases, "|") + `)[^.]*`)
}

// ofPods ends the descriptions of many fields of a Pod. It does not hold for a template, into which a CRD copies them.
const ofPods = "Cannot be updated."

// Caveat returns the sentence in which a description says that a user is not to update a field, if there is one.
func (k *Kind) Caveat(path string) string {
	segments := k.parsePath(path).Segments()
	find := func(phrase *regexp.Regexp, depth int) string {
		s := schemaAt(k.schema, fieldpath.Join(segments[:depth]...))
		if s == nil {
			return ""
		}
		description := strings.Join(strings.Fields(s.Description), " ")
		return strings.TrimSpace(phrase.FindString(strings.ReplaceAll(description, ofPods, "")))
	}
	sentence := find(unchangeable, len(segments))
	// The description of the spec itself speaks of no field in particular.
	for depth := len(segments); depth > 1 && sentence == ""; depth-- {
		sentence = find(notForUsers, depth)
	}
	return sentence
}
