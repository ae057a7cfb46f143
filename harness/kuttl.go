package harness

import (
	"context"
	"errors"
	"fmt"

	"github.com/reconform/reconform/harness/internal/base/limits"
	"github.com/reconform/reconform/harness/internal/engine/runner"
	"github.com/reconform/reconform/harness/internal/profile/catalog"
)

// RunKuttl runs the kuttl case in dir, or each case below it in turn, against
// the controller that uses Config. Each has a namespace of its own, and 15
// seconds for a step unless it says otherwise. The error explains every failure.
func (e *Env) RunKuttl(ctx context.Context, dir string) error {
	profiles, err := catalog.Load(dir, nil)
	if err != nil {
		return err
	}
	var errs []error
	for _, profile := range profiles {
		for _, c := range profile.Scenarios {
			job := c.Job(nil, limits.Time.Step)
			job.Sandbox.Quiet = e.sandbox.Quiet
			if o := e.runner.Attempt(ctx, job, runner.Hooks{}); o.Failure != nil {
				errs = append(errs, fmt.Errorf("%s, step %s: %s", c.Name, o.Failure.Step, o.Failure.Message))
			} else if o.Error != "" {
				errs = append(errs, fmt.Errorf("%s: %s", c.Name, o.Error))
			}
		}
	}
	return errors.Join(errs...)
}
