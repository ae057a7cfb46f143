package oracle

import "github.com/reconform/reconform/harness/internal/observe/diagnose"

// Panic finds that the subject has logged a panic, even if it has recovered.
type Panic struct{}

// Judge names the first panic.
func (Panic) Judge(o Observation) []Problem {
	if len(o.Panics) == 0 {
		return nil
	}
	return []Problem{{"panic", "the subject panicked: " + diagnose.FindPanic(o.Panics[0].Lines).String()}}
}
