// Package reference describes a reference controller to the command that ships it.
package reference

import "context"

// Controller is a reference controller with its deliberate defects.
type Controller struct {
	// Name selects it, as in "reconform reference NAME".
	Name string
	// Run parses args and runs until ctx ends. A defect is switched on by its
	// name; the empty name gives the sound controller.
	Run func(ctx context.Context, args []string, defect string) error
	// Defects lists the names that Run accepts.
	Defects []Defect
}

// Defect is a deliberate bug, and the place where the suite must catch it.
type Defect struct {
	Name string
	// Scenario is "profile/scenario".
	Scenario string
	// Step is the step that must fail, as "2" or "2-create-secret".
	Step string
	// Perturb is set instead of Step for a defect that passes the scenario
	// and must be caught by a replay under this kind of fault.
	Perturb string
}
