package runner

import (
	"fmt"
	"time"

	"github.com/reconform/reconform/harness/internal/base/limits"
	"github.com/reconform/reconform/harness/internal/engine/driver"
	"github.com/reconform/reconform/harness/internal/sandbox"
	"github.com/reconform/reconform/harness/internal/sandbox/subject"
	"github.com/reconform/reconform/reports"
)

// Job is a scenario with its driver and its subject.
type Job struct {
	// Name, Profile, Description, Level and Requirements are as the report gives them.
	Name, Profile, Description string
	Level                      reports.Level
	Requirements               []string
	// Exclusive is the reason why it runs alone, and NeverSettles why its end state differs from run to run.
	Exclusive, NeverSettles string

	Driver driver.Driver
	// Sandbox describes the place that it needs. Its Subject is nil if there is none, or only a shared one.
	Sandbox sandbox.Options
	// Timeout is how long the driver waits for the subject in a step.
	Timeout time.Duration
	// Skip is the reason not to run it.
	Skip string
}

// HostJob is the Job for a driver that is no scenario, and may use the whole host.
func HostJob(name string, d driver.Driver) Job {
	return Job{Name: name, Profile: name, Driver: d, Sandbox: sandbox.Options{Scope: sandbox.WholeHost}, Timeout: limits.Time.Step}
}

// ID is "profile/name".
func (j Job) ID() string { return j.Profile + "/" + j.Name }

// KnownFailure returns the subject file's entry for the job, or nil.
func (j Job) KnownFailure() *subject.KnownFailure {
	if j.Sandbox.Subject == nil {
		return nil
	}
	return j.Sandbox.Subject.KnownFailure(j.Profile, j.Name)
}

// result turns an outcome into a result, in the light of the subject's known failures.
func (j Job) result(o Outcome) reports.Scenario {
	s := reports.Scenario{
		Name: j.Name, Profile: j.Profile, Description: j.Description, Level: j.Level, Requirements: j.Requirements,
		Failure: o.Failure, Warnings: o.Warnings,
	}
	known := j.KnownFailure()
	switch {
	case o.Error != "":
		s.Result, s.Reason = reports.Error, o.Error
	case o.Skip != "":
		s.Result, s.Reason = reports.Skip, o.Skip
	case o.Failure == nil && known == nil:
		s.Result = reports.Pass
	case o.Failure == nil:
		s.Result, s.Failure = reports.Fail, &reports.Failure{
			Message: fmt.Sprintf("it passed, but the subject file lists it as a known failure at step %s (%s): remove that entry",
				known.Step, known.Reason),
		}
	case known == nil:
		s.Result = reports.Fail
	case subject.SameStep(known.Step, o.Failure.Step):
		s.Result, s.Reason = reports.KnownFailure, known.Reason
	default:
		s.Result = reports.Fail
		s.Failure.Message = fmt.Sprintf("it is known to fail at step %s, but failed elsewhere:\n%s", known.Step, s.Failure.Message)
	}
	return s
}
