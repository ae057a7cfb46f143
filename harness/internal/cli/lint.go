package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/reconform/reconform/harness/internal/base/printable"
	"github.com/reconform/reconform/harness/internal/kuttl/lint"
	"github.com/reconform/reconform/harness/internal/kuttl/suite"
)

type lintFlags struct {
	kuttl   *suite.Flags
	strict  bool
	crdDirs []string
	project string
}

func newLintCommand() *cobra.Command {
	var f lintFlags
	cmd := &cobra.Command{
		Use:   "lint DIR...",
		Short: "Find kuttl tests that cannot fail or do not run",
		Long: `Find kuttl tests that cannot fail or do not run, and print them as file:line: message.
DIR is a test case, a folder with cases at any depth, or a TestSuite file. No control plane is started.
What is only likely to be a mistake is a warning, which changes the exit code only with --strict.`,
		Example: `  reconform lint .
  reconform lint --strict --project . tests/e2e`,
		Args: cobra.MinimumNArgs(1),
		RunE: f.run,
	}
	flags := cmd.Flags()
	f.kuttl = suite.StepFlags(flags)
	flags.BoolVar(&f.strict, "strict", false, "exit 1 for warnings too")
	flags.StringArrayVar(&f.crdDirs, "crd-dir", nil, "check the fields of custom resources against the CRDs in this `folder`")
	flags.StringVar(&f.project, "project", "", "check them against the CRDs that the operator in this `folder` installs")
	return cmd
}

func (f *lintFlags) run(cmd *cobra.Command, paths []string) (err error) {
	o := lint.Options{Warnings: true}
	if o.Options, err = f.kuttl.Steps(); err != nil {
		return err
	}
	if o.Schemas, err = lint.ReadSchemas(cmd.Context(), f.project, f.crdDirs, cmd.ErrOrStderr()); err != nil {
		return err
	}
	findings, err := o.Paths(paths...)
	if err != nil {
		return err
	}
	status := 0
	for _, finding := range findings {
		fmt.Fprintln(cmd.OutOrStdout(), printable.Text(finding.String()))
		if f.strict || !finding.Warning {
			status = 1
		}
	}
	return exitWith(status)
}
