package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"al.essio.dev/pkg/shellescape"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/reconform/reconform/harness/internal/perturb"
	"github.com/reconform/reconform/harness/internal/runner"
	"github.com/reconform/reconform/harness/internal/terminal"
	"github.com/reconform/reconform/reports"
)

// notRepeated are the flags that a finding's command leaves out.
var notRepeated = []string{"perturb", "seed", "budget", "replay", "shard", "profile", "scenario", "test", "out", "parallel", "verbose"}

// perturbFlags are shared by run and test.
type perturbFlags struct {
	kinds   []string
	replay  string
	options perturb.Options
}

func (f *perturbFlags) addPerturbFlags(flags *pflag.FlagSet) {
	flags.StringSliceVar(&f.kinds, "perturb", nil, "run each passing scenario again under these `kinds` of fault: crash, error, watch, stale, kong or all")
	flags.Int64Var(&f.options.Seed, "seed", 1, "fixes the order of the replays")
	flags.DurationVar(&f.options.Budget, "budget", 0, "start no replay after this time (default: no limit)")
	flags.StringVar(&f.replay, "replay", "", "run only the replay with this `ID`, as a finding prints it")
}

// parsePerturbFlags checks the flags, and returns the jobs that they leave.
func (f *perturbFlags) parsePerturbFlags(cmd *cobra.Command, jobs []runner.Job) (_ []runner.Job, err error) {
	if f.options.Kinds, err = perturb.Kinds(f.kinds); err != nil {
		return nil, fmt.Errorf("--perturb: %w", err)
	}
	if f.options.Budget < 0 {
		return nil, errors.New("--budget cannot be negative")
	}
	f.options.Command = func(id perturb.ID) string { return replayCommand(cmd, id) }
	if f.replay == "" {
		if f.kinds == nil && (cmd.Flags().Changed("budget") || cmd.Flags().Changed("seed")) {
			return nil, errors.New("--budget and --seed go with --perturb")
		}
		return jobs, nil
	}
	id, err := perturb.ParseID(f.replay)
	if err != nil {
		return nil, fmt.Errorf("--replay: %w", err)
	}
	f.options.Only, f.options.Kinds = &id, slices.DeleteFunc([]string{id.Kind}, func(k string) bool { return k == "" })
	if jobs = slices.DeleteFunc(jobs, func(j runner.Job) bool { return j.ID() != id.Scenario }); len(jobs) == 0 {
		return nil, fmt.Errorf("--replay: there is no scenario %s", id.Scenario)
	}
	return jobs, nil
}

func replayCommand(cmd *cobra.Command, id perturb.ID) string {
	words := append([]string{cmd.Root().Name(), cmd.Name()}, cmd.Flags().Args()...)
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		values := []string{flag.Value.String()}
		if list, ok := flag.Value.(pflag.SliceValue); ok {
			values = list.GetSlice()
		}
		for _, value := range values {
			if !slices.Contains(notRepeated, flag.Name) {
				words = append(words, "--"+flag.Name+"="+value)
			}
		}
	})
	return shellescape.QuoteCommand(append(words, "--replay", id.String()))
}

// runJobs runs the jobs and then, if asked, their replays, and puts both into the report.
func (f *perturbFlags) runJobs(ctx context.Context, cmd *cobra.Command, r *runner.Runner, jobs []runner.Job, report *reports.Report, printer *terminal.Printer, done func(reports.Scenario)) {
	if f.kinds == nil && f.replay == "" || r.Env == nil {
		report.Scenarios = r.Run(ctx, jobs, done)
		return
	}
	f.options.Found, f.options.Progress = printer.Finding, printer.Replays
	campaign := perturb.New(f.options)
	// Cases that share a subject see one another's writes, so those are recorded one at a time, later.
	if len(r.Env.Shared()) == 0 {
		r.Hooks = campaign.Record
	}
	started := time.Now()
	report.Scenarios = r.Run(ctx, jobs, done)
	var passed []runner.Job
	for i, result := range report.Scenarios {
		if result.Result == reports.Pass {
			passed = append(passed, jobs[i])
		}
	}
	fmt.Fprintf(cmd.ErrOrStderr(), "The clean run took %s. Scenarios to replay under faults: %d.\n", time.Since(started).Round(100*time.Millisecond), len(passed))
	started = time.Now()
	var err error
	if report.Perturbation, err = campaign.Run(ctx, r, passed); err != nil {
		report.Incomplete = err.Error()
	}
	fmt.Fprintf(cmd.ErrOrStderr(), "The replays took %s.\n", time.Since(started).Round(100*time.Millisecond))
}
