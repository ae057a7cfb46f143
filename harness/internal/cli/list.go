package cli

import (
	"github.com/spf13/cobra"

	"github.com/reconform/reconform/harness/internal/profile/catalog"
)

func newListCommand() *cobra.Command {
	var f selectionFlags
	var showSubjects, showRequirements bool
	cmd := &cobra.Command{
		Use:   "list",
		Short: "List the scenarios, the requirements or the shipped subjects",
		Example: `  reconform list --profile programmed
  reconform list --requirements
  reconform list --subjects`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if showSubjects {
				all, err := catalog.ShippedSubjects(subjectFiles)
				if err != nil {
					return err
				}
				return all.List(cmd.OutOrStdout())
			}
			s, err := f.load()
			if err != nil {
				return err
			}
			defer s.Close()
			if showRequirements {
				s.ListRequirements(cmd.OutOrStdout())
				return nil
			}
			return s.ListScenarios(cmd.OutOrStdout())
		},
	}
	f.addScenarioFlags(cmd.Flags())
	cmd.Flags().BoolVar(&showSubjects, "subjects", false, "list the shipped subjects")
	cmd.Flags().BoolVar(&showRequirements, "requirements", false, "list each requirement with its scenarios, in Markdown")
	cmd.MarkFlagsMutuallyExclusive("subjects", "requirements")
	return cmd
}
