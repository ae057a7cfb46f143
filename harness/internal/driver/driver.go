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

// Scripted is a Driver whose steps are known before it runs.
type Scripted interface {
	// RunsCommands reports whether it runs programs of the user's, which two runs at once might disturb through their files.
	RunsCommands() bool
	// WithoutChecks returns a Driver that goes on from the named step without waiting for the subject, if there can be one.
	WithoutChecks(step string) (_ Driver, ok bool)
}

// Observer follows a Driver.
type Observer interface {
	// Logged is given each line of the driver's own log.
	Logged(line string)
	// Finished is called when the last step has passed, before anything is cleaned up.
	// If it names problems, the run has failed.
	Finished(context.Context) (problems []string, err error)
}
