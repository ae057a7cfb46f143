package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/reconform/reconform/harness/internal/base/limits"
	"github.com/reconform/reconform/harness/internal/check/explore"
	"github.com/reconform/reconform/harness/internal/cli/terminal"
	"github.com/reconform/reconform/harness/internal/profile/catalog"
	"github.com/reconform/reconform/harness/internal/project"
	"github.com/reconform/reconform/harness/internal/project/coverage"
	"github.com/reconform/reconform/harness/internal/project/samples"
	"github.com/reconform/reconform/reports"
)

type checkFlags struct {
	exploreFlags
	shard catalog.Shard
}

func newCheckCommand() *cobra.Command {
	var f checkFlags
	cmd := &cobra.Command{
		Use:   "check [DIR]",
		Short: "Find an operator's bugs, with no test written",
		Long: `Start the operator of the repository in DIR, by default the current folder, as its manifests say.
Give it inputs that are generated from its samples and its CRDs, and check what must hold for
every operator. Each finding is written as a kuttl case that fails until the bug is fixed.
In place of a repository, --subject may name a shipped subject or a subject file with a command.`,
		Example: `  reconform check
  reconform check --budget 10m --check update --kind Cache
  reconform check --base origin/main
  reconform check --upgrade-from ../previous-release
  reconform check --subject kic --bin ./manager`,
		Args: cobra.MaximumNArgs(1),
		RunE: f.run,
	}
	flags, o := cmd.Flags(), &f.explore
	f.addExploreFlags(flags)
	flags.Lookup("subject").Usage += ", or a subject as for the command run"
	flags.StringSliceVar(&o.Checks, "check", nil, "run only the check with this `name`; may be repeated")
	flags.DurationVar(&o.Patience, "patience", limits.Time.ConfirmPatience,
		"how long the operator gets to put something right where its clock cannot be moved")
	flags.BoolVar(&o.FailFast, "fail-fast", false, "stop at the first bug that is not known")
	flags.BoolVar(&f.Cover, "cover", false, "report the operator's statements that were reached, and write "+reports.ProfileName)
	flags.Var(&f.shard, "shard", "run only this part of the plan, counting from 0")
	flags.Lookup("base").Usage += "; only the bugs that it does not have fail the run"
	return cmd
}

func (f *checkFlags) run(cmd *cobra.Command, args []string) error {
	o := f.explore
	claim, err := reports.ClaimWithCases(o.Out, f.Cover)
	if err != nil {
		return err
	}
	defer claim.Close()
	if err := f.validate(cmd); err != nil {
		return err
	}
	if o.FailFast && f.base != "" {
		return errors.New("--fail-fast cannot be used with --base, as the findings are run on the base only at the end")
	}
	if err := explore.CheckNames(o.Checks); err != nil {
		return err
	}
	if f.UpgradeFrom != "" && o.Checks != nil && !slices.Contains(o.Checks, "upgrade") {
		return errors.New("--upgrade-from is for the upgrade check, which --check leaves out")
	}
	f.Dir = append(args, ".")[0]
	load := f.projectOptions(cmd)
	load.MustIsolate, load.NeedsSamples, load.CallerJudgesRaces = true, true, true
	switch {
	case !isBare(f.File):
		o.Project, err = project.Load(cmd.Context(), load)
	case len(args) > 0:
		err = fmt.Errorf("--subject %s: with a folder, it must be a project's subject file that exists and has no command", f.File)
	default:
		o.Project, err = loadBare(cmd, load)
	}
	if err != nil {
		return err
	}
	if f.Cover {
		defer o.Project.Meter.Close()
	}
	isChosen := func(s samples.Sample) bool {
		return slices.ContainsFunc(o.Kinds, func(kind string) bool { return strings.EqualFold(kind, s.GetKind()) })
	}
	if f.Samples != nil && o.Kinds != nil && !slices.ContainsFunc(o.Project.Samples, isChosen) {
		return errors.New("--sample names no object of the kinds that --kind chooses")
	}
	closeBase, err := f.prepare(cmd, &o, load)
	if err != nil {
		return err
	}
	defer closeBase()
	report := newReport(cmd, reports.Subject{Name: o.Project.File.Name, Version: o.Project.File.Version})
	if report.Shard = f.shard.Describe(fmt.Sprintln(o.Seed, o.Checks, o.Kinds)); report.Shard != nil {
		o.Shard, o.Shards = report.Shard.Index, report.Shard.Count
	}
	printer := terminal.New(cmd.OutOrStdout(), 0)
	printer.Out, o.Status = o.Out, printer.Status
	redactor := o.Runner.Environment.Redactor
	o.Found = func(found reports.CheckFinding) {
		redactor.CheckFinding(&found)
		printer.CheckFinding(found)
	}
	o.Command = func(id string) string { return caseCommand(cmd, o.Project.Bare != nil, f.Dir, o.Out, id) }
	startErr := explore.Run(cmd.Context(), o, report)
	if f.Cover && report.Coverage != nil {
		addStatements(cmd.Context(), report.Coverage, o.Project.Meter)
	}
	return conclude(report, startErr, redactor, o.Out, printer)
}

// addStatements also works after Ctrl-C, which keeps what has been found.
func addStatements(ctx context.Context, c *reports.Coverage, meter *coverage.Meter) {
	statements, err := meter.Statements(context.WithoutCancel(ctx))
	if err != nil {
		c.Errors = append(c.Errors, "--cover: "+err.Error())
	}
	c.Statements = statements
}
