package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/reconform/reconform/harness/internal/env"
	"github.com/reconform/reconform/harness/internal/lint"
	"github.com/reconform/reconform/harness/internal/runner"
	"github.com/reconform/reconform/harness/internal/terminal"
	"github.com/reconform/reconform/reports"
)

// defaultParallel is above the number of cores, as a scenario spends much of its time waiting for quiet.
func defaultParallel() int { return min(16, 2+2*runtime.GOMAXPROCS(0)) }

type runFlags struct {
	selectionFlags
	kongFlags
	perturbFlags
	shard    shardFlag
	out      string
	timeout  time.Duration
	parallel int
	verbose  bool
}

func newRunCommand() *cobra.Command {
	var f runFlags
	cmd := &cobra.Command{
		Use:   "run",
		Short: "Run the conformance scenarios on a controller",
		Long: `Run the conformance scenarios, or your own, and write the reports.
The default subject is the reference controllers.`,
		Example: `  reconform run
  reconform run --profile programmed --scenario secret
  reconform run --subject kic --bin ./manager
  reconform run --subject my-controller.yaml --scenarios ./scenarios
  reconform run --profile applyset --perturb all --budget 2m`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return f.run(cmd) },
	}
	flags := cmd.Flags()
	f.addScenarioFlags(flags)
	f.addSubjectFlags(flags)
	f.addKongFlags(flags)
	f.addPerturbFlags(flags)
	flags.Var(&f.shard, "shard", "run only this part of the selection, counting from 0")
	flags.StringVar(&f.out, "out", "reports/out", "the `directory` for the reports")
	flags.DurationVar(&f.timeout, "timeout", 0, "the limit of each step (default: the subject's, or 15s)")
	flags.IntVar(&f.parallel, "parallel", defaultParallel(), "how many scenarios run at once")
	flags.BoolVarP(&f.verbose, "verbose", "v", false, "print kuttl's log, the timeline and the subject's log of each scenario")
	return cmd
}

func (f *runFlags) run(cmd *cobra.Command) error {
	ctx := cmd.Context()
	if f.parallel < 1 || f.timeout < 0 {
		return errors.New("--parallel and --timeout must be positive")
	}
	s, err := f.load()
	if err != nil {
		return err
	}
	defer s.close()
	var jobs []runner.Job
	for _, c := range s.scenarios {
		jobs = append(jobs, s.job(c, f.timeout))
	}
	if jobs, err = f.parsePerturbFlags(cmd, jobs); err != nil {
		return err
	}
	report := s.newReport(jobs)
	jobs, report.Shard = f.shard.take(jobs)
	options, err := s.environment(jobs)
	if err != nil {
		return err
	}
	if err := checkWritable(f.out); err != nil {
		return err
	}
	if options.Kong, err = f.kong(cmd); err != nil {
		return err
	}

	if f.dir != "" {
		s.warn(cmd.ErrOrStderr())
	}

	printer := terminal.New(cmd.OutOrStdout(), len(jobs))
	r := &runner.Runner{Parallel: f.parallel, Shorten: s.shorten}
	if f.verbose {
		r.Verbose = cmd.OutOrStdout()
	}
	if slices.ContainsFunc(jobs, func(j runner.Job) bool { return j.Skip == "" }) {
		if r.Env, err = startEnv(ctx, options, cmd.ErrOrStderr()); err != nil && ctx.Err() == nil {
			// A report of an earlier run must not pass for this one's.
			report.Incomplete = s.shorten(err.Error())
			return errors.Join(errors.New(report.Incomplete), reports.Write(f.out, report))
		}
	}
	if r.Env != nil {
		defer r.Env.Close()
	}
	f.runJobs(ctx, cmd, r, jobs, report, printer, printer.Scenario)
	return finish(ctx, r.Env, report, f.out, printer)
}

// warn shows what would keep a user's own scenarios from failing.
func (s *selection) warn(w io.Writer) {
	for _, c := range s.scenarios {
		findings, _ := lint.Dirs(c.Dir) // A scenario that cannot be read ends in an error of its own.
		for _, finding := range findings {
			fmt.Fprintln(w, "warning:", terminal.Text(s.shorten(finding.String())))
		}
	}
}

func startEnv(ctx context.Context, options env.Options, progress io.Writer) (*env.Env, error) {
	started := time.Now()
	e, err := env.Start(ctx, options)
	if err == nil {
		fmt.Fprintf(progress, "Kubernetes %s is up after %s.\n", e.Kubernetes, time.Since(started).Round(100*time.Millisecond))
	}
	return e, err
}

// finish completes a report, writes it and shows it. e is nil if no environment was started.
func finish(ctx context.Context, e *env.Env, report *reports.Report, out string, printer *terminal.Printer) error {
	cause := context.Cause(ctx)
	if e != nil {
		cause = cmp.Or(cause, e.Err())
		report.Versions.Kubernetes, report.Versions.Kong, report.Permissions = e.Kubernetes, e.KongVersion(), e.Permissions()
	}
	if cause != nil {
		report.Incomplete = cause.Error()
	}
	report.Seconds = time.Since(report.Started).Round(time.Millisecond).Seconds()
	printer.Summary(report)
	if err := reports.Write(out, report); err != nil {
		return err
	}
	return exitWith(report.ExitCode())
}

func (s *selection) newReport(jobs []runner.Job) *reports.Report {
	report := &reports.Report{
		APIVersion: reports.APIVersion, Subject: s.subjects.describe(), Versions: reports.Versions{Reconform: version()}, Started: time.Now(),
	}
	for _, p := range s.profiles {
		profile := reports.Profile{Name: p.Name, Title: p.Title, Note: p.Note, Requirements: p.Requirements}
		if !slices.ContainsFunc(jobs, func(j runner.Job) bool { return j.Profile == p }) {
			continue
		}
		for _, c := range p.Scenarios {
			if c.Level == reports.Core && !slices.ContainsFunc(jobs, func(j runner.Job) bool { return j.Scenario == c }) {
				profile.Unselected++
			}
		}
		report.Profiles = append(report.Profiles, profile)
	}
	return report
}

// checkWritable finds out now what would otherwise show only after the run, and removes an earlier run's reports.
func checkWritable(dir string) error {
	var probe string
	err := os.MkdirAll(dir, 0o755)
	if err == nil {
		probe, err = os.MkdirTemp(dir, ".probe")
	}
	if err != nil {
		return fmt.Errorf("--out cannot be written: %w", err)
	}
	return errors.Join(os.Remove(probe), reports.Remove(dir))
}
