package main

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/reconform/reconform/harness/internal/selection"
	"github.com/reconform/reconform/harness/internal/terminal"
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
				return listSubjects(cmd.OutOrStdout())
			}
			s, err := f.load()
			if err != nil {
				return err
			}
			defer s.Close()
			if showRequirements {
				listRequirements(s, cmd.OutOrStdout())
				return nil
			}
			return listScenarios(s, cmd.OutOrStdout())
		},
	}
	f.addScenarioFlags(cmd.Flags())
	cmd.Flags().BoolVar(&showSubjects, "subjects", false, "list the shipped subjects")
	cmd.Flags().BoolVar(&showRequirements, "requirements", false, "list each requirement with its scenarios, in Markdown")
	cmd.MarkFlagsMutuallyExclusive("subjects", "requirements")
	return cmd
}

func newTable(w io.Writer, header string) *tabwriter.Writer {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, header)
	return table
}

func listSubjects(w io.Writer) error {
	all, err := selection.ShippedSubjects(subjectFiles)
	if err != nil {
		return err
	}
	table := newTable(w, "SUBJECT\tVERSION\tPROFILES\tKNOWN FAILURES")
	for _, s := range all {
		fmt.Fprintf(table, "%s\t%s\t%s\t%d\n", s.Name, s.Version, strings.Join(s.Profiles, ", "), len(s.KnownFailures))
	}
	return table.Flush()
}

func listScenarios(s *selection.Selection, w io.Writer) error {
	table := newTable(w, "PROFILE\tSCENARIO\tLEVEL\tREQUIREMENTS")
	for _, c := range s.Scenarios {
		fmt.Fprintln(table, terminal.Text(strings.Join([]string{c.Profile.Name, c.Name, string(c.Level), strings.Join(c.Requirements, ", ")}, "\t")))
	}
	return table.Flush()
}

var markdownCell = strings.NewReplacer("|", `\|`, "<", "&lt;", "\n", " ")

func listRequirements(s *selection.Selection, w io.Writer) {
	fmt.Fprint(w, "# Requirements\n\nGenerated from the scenarios by `reconform list --requirements`. Extended scenarios are in italics; the levels are model-labelled.\n")
	for _, p := range s.Profiles {
		named := map[string][]string{}
		for _, c := range p.Scenarios {
			name := markdownCell.Replace(c.Name)
			if c.Level != "core" {
				name = "*" + name + "*"
			}
			for _, id := range c.Requirements {
				named[id] = append(named[id], name)
			}
		}
		fmt.Fprintf(w, "\n## %s\n\n| ID | Requirement | Scenarios |\n|---|---|---|\n", terminal.Text(p.Name))
		for _, id := range slices.SortedFunc(maps.Keys(named), func(a, b string) int { return strings.Compare(sortKey(a), sortKey(b)) }) {
			fmt.Fprintln(w, terminal.Text(fmt.Sprintf("| %s | %s | %s |", markdownCell.Replace(id), markdownCell.Replace(p.Requirements[id]), strings.Join(named[id], ", "))))
		}
	}
}

// sortKey puts FE-2 before FE-10.
func sortKey(id string) string {
	prefix, number, _ := strings.Cut(id, "-")
	return fmt.Sprintf("%s-%08s", prefix, number)
}
