package cli

import (
	"github.com/spf13/cobra"

	"github.com/reconform/reconform/harness/internal/profile/references"
)

func newReferenceCommand() *cobra.Command {
	return &cobra.Command{
		Use:                "reference NAME [flags]",
		Short:              "Run a reference controller, as the shipped subject files do",
		Hidden:             true,
		DisableFlagParsing: true,
		Args:               cobra.MinimumNArgs(1),
		// The root's would silence the controller's log.
		PersistentPreRun: func(*cobra.Command, []string) {},
		RunE:             func(cmd *cobra.Command, args []string) error { return references.Run(cmd.Context(), args[0], args[1:]) },
	}
}
