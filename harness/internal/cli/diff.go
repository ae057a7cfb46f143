package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/reconform/reconform/harness/internal/check/explore"
	"github.com/reconform/reconform/harness/internal/cli/terminal"
	"github.com/reconform/reconform/harness/internal/project"
	"github.com/reconform/reconform/reports"
)

type diffFlags struct {
	exploreFlags
	exitCode bool
}

func newDiffCommand() *cobra.Command {
	var f diffFlags
	cmd := &cobra.Command{
		Use:   "diff --base REF|DIR [DIR]",
		Short: "Show what a change makes an operator do differently",
		Long: `Give the same generated inputs to the operator in DIR, by default the current folder, and to its base.
Show each difference once, with the least input that shows it. Those that would be rejected on
upgrade, delete something or restart Pods come first. A git ref is checked out outside the work tree.`,
		Example: `  reconform diff --base main
  reconform diff --base ../previous-release --exit-code
  reconform diff --base main --base-bin ./manager-old --bin ./manager`,
		Args: cobra.MaximumNArgs(1),
		RunE: f.run,
	}
	f.addExploreFlags(cmd.Flags())
	cmd.Flags().BoolVar(&f.exitCode, "exit-code", false, "exit with 1 if there is a difference")
	for _, name := range onlyForChecks {
		cmd.Flags().Lookup(name).Hidden = true
	}
	return cmd
}

var onlyForChecks = []string{"upgrade-from", "race"}

func (f *diffFlags) run(cmd *cobra.Command, args []string) error {
	o, began := f.explore, time.Now()
	claim, err := reports.Claim(o.Out)
	if err != nil {
		return err
	}
	defer claim.Close()
	if i := slices.IndexFunc(onlyForChecks, cmd.Flags().Changed); i >= 0 {
		return fmt.Errorf("--%s is for reconform check", onlyForChecks[i])
	}
	if err := f.validate(cmd); err != nil {
		return err
	} else if f.base == "" {
		return errors.New("name what to compare with, as in --base main")
	}
	f.Dir = append(args, ".")[0]
	load := f.projectOptions(cmd)
	load.MustIsolate, load.NeedsSamples = true, true
	if o.Project, err = project.Load(cmd.Context(), load); err != nil {
		return err
	}
	closeBase, err := f.prepare(cmd, &o, load)
	if err != nil {
		return err
	}
	defer closeBase()
	printer := terminal.New(cmd.OutOrStdout(), 0)
	o.Status = printer.Status
	result := &reports.Diff{Subject: reports.Subject{Name: o.Project.File.Name, Version: o.Project.File.Version}, Base: f.base}
	result.Versions.Reconform = cmd.Root().Version
	if err := explore.Diff(cmd.Context(), o, result); err != nil {
		result.Incomplete = err.Error()
	}
	result.Seconds = time.Since(began).Round(time.Millisecond).Seconds()
	o.Runner.Environment.Redactor.Diff(result)
	err = reports.WriteDiff(o.Out, result)
	printer.Diff(result)
	switch {
	case err != nil || result.Incomplete != "":
		return cmp.Or(err, exitWith(exitUnusable))
	case f.exitCode && len(result.Differences) > 0:
		return exitWith(1)
	}
	return nil
}
