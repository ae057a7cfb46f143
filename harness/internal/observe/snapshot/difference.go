package snapshot

import (
	"cmp"
	"fmt"
	"strings"
)

// Absent is the value of a field that is not set.
const Absent = "absent"

// Type is a way in which a state differs from a baseline. The graver come first.
type Type int

const (
	// Deleted and Created say that the subject did so more often than in any clean run.
	Deleted Type = iota
	Missing
	Extra
	// Number is for objects that have random names.
	Number
	Created
	Field
)

// Difference is one way in which a state differs from a baseline.
type Difference struct {
	// Key has no Name if the difference is about a whole kind.
	Key  Key
	Type Type
	// Path is set for a Field.
	Path string
	// Got is the state's value or count, and Want the baseline's.
	Got, Want string
	// Inherited says that an Extra or Missing object was there before the run, so that it is its change that is extra or missing.
	Inherited bool
	// Remade says that a Deleted object is there again.
	Remade bool
}

// rank puts a field of the status last, as it mostly follows from another difference.
func (d Difference) rank() Type {
	if strings.HasPrefix(d.Path, "status.") {
		return Field + 1
	}
	return d.Type
}

// excess ends a sentence on what the subject has done too often.
func (d Difference) excess() string {
	if d.Want == "0" {
		return ", which it does not in a clean run"
	}
	times := func(n string) string { return cmp.Or(map[string]string{"1": "once", "2": "twice"}[n], n+" times") }
	return fmt.Sprintf(" %s, and only %s in a clean run", times(d.Got), times(d.Want))
}

// Lasts reports whether nothing that the subject goes on to do can mend the difference.
func (d Difference) Lasts() bool { return d.Type == Deleted || d.Type == Created }

func (d Difference) String() string {
	what := strings.TrimSpace(d.Key.String())
	switch {
	case d.Type == Extra && d.Inherited:
		return what + " was changed, and is not in a clean run"
	case d.Type == Missing && d.Inherited:
		return what + " was left as it was, and is changed in a clean run"
	case d.Type == Extra:
		return what + " is there, and is not after a clean run"
	case d.Type == Missing:
		return what + " is missing"
	case d.Type == Number:
		return fmt.Sprintf("there are %s %s, and %s after a clean run", d.Got, what, d.Want)
	case d.Type == Created:
		return fmt.Sprintf("the subject created %s%s", what, d.excess())
	case d.Type == Deleted && d.Remade:
		return fmt.Sprintf("%s was deleted and made again: the subject deleted it%s", what, d.excess())
	case d.Type == Deleted:
		return fmt.Sprintf("the subject deleted %s%s", what, d.excess())
	}
	return fmt.Sprintf("%s: %s is %s, and %s after a clean run", what, d.Path, d.Got, d.Want)
}
