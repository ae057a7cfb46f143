package catalog

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/reconform/reconform/harness/internal/base/printable"
)

func newTable(w io.Writer, header string) *tabwriter.Writer {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, header)
	return table
}

// List writes a table of the subjects.
func (all Subjects) List(w io.Writer) error {
	table := newTable(w, "SUBJECT\tVERSION\tPROFILES\tKNOWN FAILURES")
	for _, s := range all {
		fmt.Fprintf(table, "%s\t%s\t%s\t%d\n", s.Name, s.Version, strings.Join(s.Profiles, ", "), len(s.KnownFailures))
	}
	return table.Flush()
}

// ListScenarios writes a table of the scenarios.
func (s *Selection) ListScenarios(w io.Writer) error {
	table := newTable(w, "PROFILE\tSCENARIO\tLEVEL\tREQUIREMENTS")
	for _, c := range s.Scenarios {
		fmt.Fprintln(table, printable.Text(strings.Join([]string{c.Profile.Name, c.Name, string(c.Level), strings.Join(c.Requirements, ", ")}, "\t")))
	}
	return table.Flush()
}

var markdownCell = strings.NewReplacer("|", `\|`, "<", "&lt;", "\n", " ")

// ListRequirements writes each requirement with its scenarios, in Markdown.
func (s *Selection) ListRequirements(w io.Writer) {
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
		fmt.Fprintf(w, "\n## %s\n\n| ID | Requirement | Scenarios |\n|---|---|---|\n", printable.Text(p.Name))
		for _, id := range slices.SortedFunc(maps.Keys(named), func(a, b string) int { return strings.Compare(sortKey(a), sortKey(b)) }) {
			fmt.Fprintln(w, printable.Text(fmt.Sprintf("| %s | %s | %s |", markdownCell.Replace(id), markdownCell.Replace(p.Requirements[id]), strings.Join(named[id], ", "))))
		}
	}
}

// sortKey puts FE-2 before FE-10.
func sortKey(id string) string {
	prefix, number, _ := strings.Cut(id, "-")
	return fmt.Sprintf("%s-%08s", prefix, number)
}
