package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/reconform/reconform/harness/internal/cli/terminal"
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
			whole, err := mergeShards(args, out)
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
