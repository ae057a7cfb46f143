package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/reconform/reconform/harness/internal/lint"
	"github.com/reconform/reconform/harness/internal/suite"
	"github.com/reconform/reconform/harness/internal/terminal"
)

func newLintCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "lint DIR...",
		Short: "Find kuttl tests that cannot fail or do not run",
		Long: `Find kuttl tests that cannot fail or do not run, and print them as file:line: message.
DIR is a test case, a folder with cases at any depth, or a TestSuite file. No control plane is needed.
What is only likely to be a mistake is a warning, which changes the exit code only with --strict.`,
		Example: `  reconform lint .
  reconform lint --strict --crd-dir config/crd/bases tests/e2e`,
		Args: cobra.MinimumNArgs(1),
	}
	flags := suite.StepFlags(cmd.Flags())
	strict := cmd.Flags().Bool("strict", false, "exit 1 for warnings too")
	crdDirs := cmd.Flags().StringArray("crd-dir", nil, "check the fields of custom resources against the CRDs in this `folder`")
	cmd.RunE = func(cmd *cobra.Command, paths []string) (err error) {
		o := lint.Options{Warnings: true, Schemas: lint.Schemas{}}
		if o.Options, err = flags.Steps(); err != nil {
			return err
		}
		for _, dir := range *crdDirs {
			if err := o.Schemas.AddDir(dir); err != nil {
				return fmt.Errorf("--crd-dir: %w", err)
			}
		}
		if len(*crdDirs) > 0 && len(o.Schemas) == 0 {
			return errors.New("--crd-dir holds no CustomResourceDefinition with a schema")
		}
		findings, err := o.Paths(paths...)
		if err != nil {
			return err
		}
		status := 0
		for _, finding := range findings {
			fmt.Fprintln(cmd.OutOrStdout(), terminal.Text(finding.String()))
			if *strict || !finding.Warning {
				status = 1
			}
		}
		return exitWith(status)
	}
	return cmd
}
