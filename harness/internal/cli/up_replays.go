package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"time"

	"github.com/reconform/reconform/harness/internal/engine/driver"
	"github.com/reconform/reconform/harness/internal/engine/driver/command"
	"github.com/reconform/reconform/harness/internal/engine/recorded"
	"github.com/reconform/reconform/harness/internal/engine/runner"
	"github.com/reconform/reconform/harness/internal/project/deploy"
	"github.com/reconform/reconform/harness/internal/sandbox"
	"github.com/reconform/reconform/harness/internal/sandbox/env"
	"github.com/reconform/reconform/reports"
)

// commandReplays is a run of a command whose writes are then replayed under faults.
type commandReplays struct {
	// jobs has the one that runs the command.
	jobs []runner.Job

	recorder *recorded.Recorder
	out      string
}

// newCommandReplays prepares a run whose cases go to the reports' directory out.
func newCommandReplays(c *command.Command, out string, patience time.Duration) (*commandReplays, error) {
	if len(c.Args) == 0 {
		return nil, errors.New("--perturb replays what a command does: put one after --")
	}
	if patience <= 0 {
		return nil, errors.New("--patience must be positive")
	}
	r := &commandReplays{recorder: &recorded.Recorder{Driver: mustSucceed{c}}, out: out}
	job := runner.HostJob("command", r.recorder)
	job.Profile, job.Timeout = "up", patience
	r.jobs = []runner.Job{job}
	return r, nil
}

// plan runs the command beside a project's operator. The caller adds the replays.
func (r *commandReplays) plan(o runner.Options, setup deploy.Setup) runner.Plan {
	setup.KeepAlive = false // An exit is a failure here.
	o.Setup, o.Parallel = operator{setup}, min(env.MaxPlanes, runtime.GOMAXPROCS(0)+1)
	return runner.Plan{Options: o, Jobs: r.jobs}
}

// fault is the part of a replay's ID that follows the job's.
func (r *commandReplays) fault(id string) string { return strings.TrimPrefix(id, r.jobs[0].ID()+":") }

var notInName = regexp.MustCompile(`[^a-z0-9]+`)

// caseName names the case of the replay with an ID.
func (r *commandReplays) caseName(id string) string {
	return notInName.ReplaceAllString(r.fault(id), "-")
}

// writeCases stores each finding as a kuttl case.
func (r *commandReplays) writeCases(report *reports.Report, log io.Writer) error {
	if report.Perturbation == nil {
		return nil
	}
	for _, f := range report.Perturbation.Findings {
		name := r.caseName(f.ID)
		dir := filepath.Join(r.out, reports.CasesDir, name)
		replaced, err := r.recorder.Case(r.fault(f.ID), f.Failure.Step, r.jobs[0].Timeout).Write(r.out, name)
		if err != nil {
			return fmt.Errorf("writing the case of %s: %w", f.ID, err)
		} else if replaced {
			fmt.Fprintf(log, "note: %s has placeholders for the values of Secrets; if the operator needs valid ones, put them in\n", dir)
		}
	}
	return nil
}

// mustSucceed is a command whose exit status is its verdict.
type mustSucceed struct{ *command.Command }

func (c mustSucceed) Drive(ctx context.Context, s *sandbox.Sandbox, o driver.Observer) (*reports.Failure, error) {
	failure, err := c.Command.Drive(ctx, s, o)
	if failure == nil && c.ExitCode != 0 {
		failure = &reports.Failure{Message: fmt.Sprintf("the command ended with status %d, so it was not replayed", c.ExitCode)}
	}
	return failure, err
}

// operator is a runner.Copier, so that replays run side by side.
type operator struct{ deploy.Setup }

// Start also waits for what the cluster still does about the installation. That would be part of the first run alone.
func (o operator) Start(ctx context.Context, e *env.Env) error {
	if err := o.Setup.Start(ctx, e); err != nil {
		return err
	}
	s, err := e.Open(sandbox.Options{Scope: sandbox.WholeHost})
	if err != nil {
		return err
	}
	defer s.Close()
	s.Gate.NoteActivity()
	s.AwaitQuiet(ctx, sandbox.AfterStart())
	return nil
}

func (o operator) CanCopy() bool      { return o.Project.Isolated }
func (o operator) Copy() runner.Setup { return operator{deploy.Setup{Project: o.Project}} }
