package snapshot

import (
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
	// Number is for a kind whose objects have random names.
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
}

// rank puts a field of the status last, as it mostly follows from another difference.
func (d Difference) rank() Type {
	if strings.HasPrefix(d.Path, "status.") {
		return Field + 1
	}
	return d.Type
}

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
		return fmt.Sprintf("the subject created %s more often than in a clean run: %s against %s", what, d.Got, d.Want)
	case d.Type == Deleted:
		return fmt.Sprintf("the subject deleted %s more often than in a clean run: %s against %s", what, d.Got, d.Want)
	}
	return fmt.Sprintf("%s: %s is %s, and %s after a clean run", what, d.Path, d.Got, d.Want)
}
