// Package driver says what it takes to act in a sandbox. The drivers are in the packages below it.
package driver

import (
	"context"

	"github.com/reconform/reconform/harness/internal/sandbox"
	"github.com/reconform/reconform/reports"
)

// A Driver gives a subject its inputs.
type Driver interface {
	// Drive returns the driver's own verdict, which is nil for a pass, or an error that is not the subject's.
	// It returns soon after ctx has ended.
	Drive(context.Context, *sandbox.Sandbox, Observer) (*reports.Failure, error)
}

// Observer follows a Driver.
type Observer interface {
	// Logged is given each line of the driver's own log.
	Logged(line string)
	// Finished is called when the last step has passed, before anything is cleaned up.
	// If it names problems, the run has failed.
	Finished(context.Context) (problems []string, err error)
}
