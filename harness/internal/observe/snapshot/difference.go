package snapshot

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/reconform/reconform/harness/internal/base/fieldpath"
	"github.com/reconform/reconform/harness/internal/observe/trace"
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
	Path fieldpath.Path
	// Got is the state's value or count, and Want the baseline's.
	Got, Want string
	// Inherited says that an Extra or Missing object was there before the run, so that it is its change that is extra or missing.
	Inherited bool
	// Remade says that a Deleted object is there again.
	Remade bool
}

// rank puts a field of the status last, as it mostly follows from another difference.
func (d Difference) rank() Type {
	if d.Path.Under("status") {
		return Field + 1
	}
	return d.Type
}

// Lasts reports whether nothing that the subject goes on to do can fix the difference.
func (d Difference) Lasts() bool { return d.Type == Deleted || d.Type == Created }

// Changed describes what a write did to an object as a difference from the object's earlier revision.
func Changed(key Key, c trace.Change) Difference {
	return Difference{Key: key, Type: Field, Path: c.Path, Got: cmp.Or(c.To, Absent), Want: cmp.Or(c.From, Absent)}
}

func (d Difference) String() string {
	return d.Describe(strings.TrimSpace(d.Key.String()), "a clean run")
}

// Describe words the difference, given what to call its object and its baseline, such as "Service demo" and "a fresh create".
func (d Difference) Describe(object, baseline string) string {
	switch {
	case d.Type == Extra && d.Inherited:
		return fmt.Sprintf("%s was changed, and is not in %s", object, baseline)
	case d.Type == Missing && d.Inherited:
		return fmt.Sprintf("%s was left as it was, and is changed in %s", object, baseline)
	case d.Type == Extra:
		return fmt.Sprintf("%s is there, and is not after %s", object, baseline)
	case d.Type == Missing:
		return object + " is missing"
	case d.Type == Number:
		return fmt.Sprintf("there are %s %s, and %s after %s", d.Got, object, d.Want, baseline)
	case d.Type == Created:
		return fmt.Sprintf("the subject created %s%s", object, d.excess(baseline))
	case d.Type == Deleted && d.Remade:
		return fmt.Sprintf("%s was deleted and made again: the subject deleted it%s", object, d.excess(baseline))
	case d.Type == Deleted:
		return fmt.Sprintf("the subject deleted %s%s", object, d.excess(baseline))
	}
	return fmt.Sprintf("%s: %s is %s, and %s after %s", object, d.Path, d.Got, d.Want, baseline)
}

// excess ends a sentence on what the subject has done too often.
func (d Difference) excess(baseline string) string {
	if d.Want == "0" {
		return ", which it does not in " + baseline
	}
	times := func(n string) string { return cmp.Or(map[string]string{"1": "once", "2": "twice"}[n], n+" times") }
	return fmt.Sprintf(" %s, and only %s in %s", times(d.Got), times(d.Want), baseline)
}
