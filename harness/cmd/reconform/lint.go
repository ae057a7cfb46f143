package main

import (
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
DIR is a test case, a folder with cases at any depth, or a TestSuite file. No control plane is needed.`,
		Example: `  reconform lint .
  reconform lint tests/e2e`,
		Args: cobra.MinimumNArgs(1),
	}
	flags := suite.StepFlags(cmd.Flags())
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		o, err := flags.Steps()
		if err != nil {
			return err
		}
		findings, err := lint.Options{Options: o}.Paths(paths...)
		if err != nil {
			return err
		}
		for _, finding := range findings {
			fmt.Fprintln(cmd.OutOrStdout(), terminal.Text(finding.String()))
		}
		return exitWith(min(len(findings), 1))
	}
	return cmd
}
