package kuttl

import (
	"path/filepath"
	"slices"

	"github.com/reconform/reconform/harness/internal/engine/driver"
	"github.com/reconform/reconform/harness/internal/kuttl/steps"
)

// plan reads the steps ahead of any run, for a made-up namespace. A case that cannot be read has none, and fails when it is run.
func (c Case) plan() []steps.Step {
	loaded, err := steps.Load(c.Dir, steps.Options{Namespace: "ns", Vars: c.Vars, RunLabels: c.RunLabels, IgnoreFiles: c.IgnoreFiles})
	if err != nil {
		return nil
	}
	return loaded.Steps
}

func runsCommands(s steps.Step) bool {
	return s.TestStep != nil && len(s.TestStep.Commands) > 0 || s.TestAssert != nil && len(s.TestAssert.Commands) > 0
}

// HasClock reports whether any step applies a Clock.
func (c Case) HasClock() bool { return applies(c.plan(), "Clock") }

// RunsCommands reports whether any step does.
func (c Case) RunsCommands() bool { return slices.ContainsFunc(c.plan(), runsCommands) }

// WithoutChecks tells kuttl to ignore a step's assert and errors files. It cannot if the step has checks
// in other places, or if it or the next step runs a command, which may wait for the subject.
func (c Case) WithoutChecks(name string) (_ driver.Driver, ok bool) {
	all := c.plan()
	i := slices.IndexFunc(all, func(s steps.Step) bool { return s.Name == name })
	if i < 0 || i == len(all)-1 || runsCommands(all[i]) || runsCommands(all[i+1]) {
		return nil, false
	}
	if c.IgnoreFiles == nil {
		c.IgnoreFiles = []string{steps.DefaultIgnore}
	}
	for _, source := range all[i].Sources {
		if source.Role != steps.RoleApply && !source.Referenced {
			c.IgnoreFiles = append(slices.Clone(c.IgnoreFiles), filepath.Base(source.Path))
		}
	}
	left := c.plan()
	return c, len(left) == len(all) && left[i].Name == name && len(left[i].Assert)+len(left[i].Errors) == 0 && left[i].TestAssert == nil
}
