package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/reconform/reconform/harness/internal/terminal"
	"github.com/reconform/reconform/reports"
)

func newReportCommand() *cobra.Command {
	report := &cobra.Command{
		Use:   "report",
		Short: "Work with the reports of earlier runs",
		// Without these two, a mistyped subcommand would print help and exit 0.
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			return errors.New("name a subcommand: reconform report merge")
		},
	}
	report.AddCommand(newMergeCommand())
	return report
}

func newMergeCommand() *cobra.Command {
	var out string
	cmd := &cobra.Command{
		Use:   "merge [--out DIR] REPORT_OR_DIR...",
		Short: "Join the reports of a run's shards",
		Long: `Join the reports of runs with --shard into the reports of one whole run.

Each argument is a report.json, a directory that holds one, or a directory of
such directories. A missing, repeated or mismatched shard is refused. The exit
code is that of the whole run.`,
		Example: "  reconform report merge --out merged shard-0 shard-1 shard-2",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			whole, err := merge(args, out)
			if err != nil {
				return err
			}
			printer := terminal.New(cmd.OutOrStdout(), len(whole.Scenarios))
			printer.Out = out
			printer.Summary(whole)
			return exitWith(whole.ExitCode())
		},
	}
	cmd.Flags().StringVar(&out, "out", "reports/out", "the `directory` for the merged reports")
	return cmd
}

const reportFile = "report.json"

// merge joins the shards that args name, and writes the whole to out.
func merge(args []string, out string) (*reports.Report, error) {
	if target := filepath.Join(out, reportFile); isShard(target) && isNamed(target, args) {
		return nil, fmt.Errorf("--out %s holds a shard's report, which would be lost: choose another directory", out)
	}
	claim, err := reports.Claim(out)
	if err != nil {
		return nil, err
	}
	defer claim.Close()
	paths, err := findReports(args)
	if err != nil {
		return nil, err
	}
	whole, err := reports.Merge(paths...)
	if err != nil {
		return nil, err
	}
	if err := reports.GatherCases(out, whole, paths...); err != nil {
		return nil, err
	}
	return whole, reports.Write(out, whole)
}

func findReports(args []string) ([]string, error) {
	var paths []string
	for _, arg := range args {
		candidates, err := reportsAt(arg)
		if err != nil {
			return nil, err
		}
		// Most entries of a directory are not shards. If one was, it is missed by its number.
		found := slices.DeleteFunc(candidates, func(path string) bool {
			_, err := os.Stat(path)
			return err != nil
		})
		if len(found) == 0 {
			return nil, fmt.Errorf("%s holds no shard's %s", arg, reportFile)
		}
		paths = append(paths, found...)
	}
	return paths, nil
}

// reportsAt lists the places where an argument may hold a report.
func reportsAt(arg string) ([]string, error) {
	if info, err := os.Stat(arg); err != nil || !info.IsDir() {
		return []string{arg}, err
	}
	entries, err := os.ReadDir(arg)
	paths := []string{filepath.Join(arg, reportFile)}
	for _, entry := range entries {
		paths = append(paths, filepath.Join(arg, entry.Name(), reportFile))
	}
	return paths, err
}

func isShard(path string) bool {
	r, err := reports.Read(path)
	return err == nil && r.Shard != nil
}

// isNamed reports whether any of the arguments leads to the report at path.
func isNamed(path string, args []string) bool {
	target, _ := os.Stat(path)
	for _, arg := range args {
		candidates, _ := reportsAt(arg) // findReports says what is wrong with an argument.
		for _, candidate := range candidates {
			if info, err := os.Stat(candidate); err == nil && os.SameFile(info, target) {
				return true
			}
		}
	}
	return false
}
