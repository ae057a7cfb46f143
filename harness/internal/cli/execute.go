package cli

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"github.com/reconform/reconform/harness/internal/base/git"
	"github.com/reconform/reconform/harness/internal/base/redact"
	checkobject "github.com/reconform/reconform/harness/internal/check/object"
	"github.com/reconform/reconform/harness/internal/cli/terminal"
	"github.com/reconform/reconform/harness/internal/engine/fault"
	"github.com/reconform/reconform/harness/internal/engine/replay"
	"github.com/reconform/reconform/harness/internal/engine/runner"
	"github.com/reconform/reconform/harness/internal/profile/kong"
	"github.com/reconform/reconform/harness/internal/sandbox/env"
	"github.com/reconform/reconform/harness/internal/sandbox/objects"
	"github.com/reconform/reconform/reports"
)

func newReport(cmd *cobra.Command, s reports.Subject) *reports.Report {
	versions := reports.Versions{Reconform: cmd.Root().Version}
	return &reports.Report{APIVersion: reports.APIVersion, Subject: s, Versions: versions, Started: time.Now(), Folder: workingFolder(cmd.Context())}
}

// workingFolder begins at the top of the repository, as the report may be read on another machine.
func workingFolder(ctx context.Context) string {
	if repository, err := git.Around(ctx, "."); err == nil {
		return path.Join(filepath.Base(repository.Top), repository.Prefix)
	}
	dir, _ := os.Getwd() // Without one, the report says nothing.
	return dir
}

func runnerOptions(cmd *cobra.Command, verbose bool) runner.Options {
	o := runner.Options{Log: cmd.ErrOrStderr()}
	if verbose {
		o.Verbose = cmd.OutOrStdout()
	}
	return o
}

// equip gives an environment what every command's has. The dependencies are joined to the harness here and nowhere else.
func equip(cmd *cobra.Command, o *env.Options, backend kong.Backend) {
	o.Progress, o.Objects.Dependencies = cmd.ErrOrStderr(), []objects.Dependency{&kong.Dependency{Backend: backend}}
	o.Redactor = newRedactor(cmd)
	o.Objects.Kinds = []objects.Kind{checkobject.Kind, replay.Object}
}

// faultKinds are those of --perturb.
func faultKinds() replay.Catalog { return append(fault.Kinds(), kong.Faults) }

// execute carries out a plan with the replays that the flags ask for, and writes and shows its report.
func (f *perturbFlags) execute(cmd *cobra.Command, plan runner.Plan, report *reports.Report, out string) error {
	printer := terminal.New(cmd.OutOrStdout(), len(plan.Jobs))
	plan.Done = printer.Scenario
	if f.asked() {
		f.options.Found, f.options.Progress = printer.Finding, printer.Replays
		plan.Replays = replay.New(f.options)
	}
	return conclude(report, plan.Execute(cmd.Context(), report), plan.Environment.Redactor, out, printer)
}

// conclude writes and shows a run's report, and returns the command's outcome. startErr is set if nothing could be started.
func conclude(report *reports.Report, startErr error, redactor *redact.Redactor, out string, printer *terminal.Printer) error {
	if startErr != nil {
		report.Incomplete = startErr.Error()
	}
	redactor.Report(report)
	if startErr != nil {
		return errors.Join(errors.New(report.Incomplete), reports.Write(out, report))
	}
	err := reports.Write(out, report)
	printer.Summary(report)
	return cmp.Or(err, exitWith(report.ExitCode()))
}
