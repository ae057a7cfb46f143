package inputs

import "strings"

// caveat matches a sentence which says that a change to a field is not carried out.
var caveat = named(`[^.]*\b(` + strings.Join([]string{
	`(preserves|keeps|retains|leaves) (the |any )?existing`,
	`(cannot|can't|must not) be (changed|updated|modified)`,
	`is immutable`,
	`only (\w+ ){0,3}(at|on|during|upon) (\w+ )?creation`,
}, "|") + `)[^.]*`)

// Caveat returns the sentence in which a field's description says that it is not to be updated, if there is one.
func (k *Kind) Caveat(path string) string {
	if s := schemaAt(k.schema, k.parsePath(path)); s != nil {
		return strings.TrimSpace(caveat.FindString(strings.Join(strings.Fields(s.Description), " ")))
	}
	return ""
}
