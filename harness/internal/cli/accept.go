package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/reconform/reconform/harness/internal/base/printable"
	"github.com/reconform/reconform/harness/internal/check/explore"
	"github.com/reconform/reconform/harness/internal/project"
	"github.com/reconform/reconform/reports"
)

type acceptFlags struct{ reason, dir, file, out string }

func newAcceptCommand() *cobra.Command {
	var f acceptFlags
	cmd := &cobra.Command{
		Use:   "accept [ID]... --reason TEXT",
		Short: "Keep findings from failing later checks",
		Long: `Add findings of the last check to knownFindings in the project's reconform.yaml. With no ID, add all the bugs
that failed it. Later checks try known findings first, and say when one no longer fails.`,
		Example: `  reconform accept update-cache-service-annotations --reason "Others annotate the Service too."
  reconform accept --reason "These are older than our use of reconform."`,
		RunE: f.run,
	}
	cmd.Flags().StringVar(&f.reason, "reason", "", "the `text` that says why they are accepted")
	cmd.Flags().StringVar(&f.dir, "project", ".", "the project's `folder`")
	cmd.Flags().StringVar(&f.file, "subject", "", "the project's subject `file` (default "+project.FileName+" in the project)")
	cmd.Flags().StringVar(&f.out, "out", "reports/out", "the `directory` with the reports of the check")
	return cmd
}

func (f *acceptFlags) run(cmd *cobra.Command, ids []string) error {
	// Reports show a reason as one line.
	if f.reason = strings.Join(strings.Fields(f.reason), " "); f.reason == "" {
		return errors.New("say why with --reason TEXT")
	}
	// A check reads only a subject file that exists, so any other name is a mistake.
	if _, err := os.Stat(f.file); f.file != "" && err != nil {
		return fmt.Errorf("--subject: %w", err)
	}
	entries, err := f.entries(ids, !cmd.Flags().Changed("project") && f.file == "")
	if err != nil {
		return err
	}
	file := cmp.Or(f.file, filepath.Join(f.dir, project.FileName))
	added, err := project.Accept(file, entries)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if slices.Contains(added, entry) {
			fmt.Fprintf(cmd.OutOrStdout(), "Added %s to %s\n", printable.Text(entry.ID), file)
		} else {
			fmt.Fprintf(cmd.OutOrStdout(), "%s is in %s already\n", printable.Text(entry.ID), file)
		}
	}
	return nil
}

// entries takes an ID on trust only where there is no report, as when it comes from a run in CI.
// isHere says that no flag names the project, which is then taken to be the current folder.
func (f *acceptFlags) entries(ids []string, isHere bool) (entries []project.KnownFinding, _ error) {
	path := filepath.Join(f.out, "report.json")
	report, err := reports.Read(path)
	if errors.Is(err, fs.ErrNotExist) && len(ids) > 0 {
		for _, id := range slices.Compact(slices.Sorted(slices.Values(ids))) {
			if check, rest, _ := strings.Cut(id, "-"); rest == "" || check != "waits" && explore.CheckNames([]string{check}) != nil {
				return nil, fmt.Errorf("%s is no finding's ID, which begins with the name of a check", id)
			}
			entries = append(entries, project.KnownFinding{ID: id, Reason: f.reason})
		}
		return entries, nil
	} else if err != nil {
		return nil, fmt.Errorf("%w; run reconform check first, or name its directory with --out", err)
	}
	if here, err := os.Getwd(); isHere && err == nil && filepath.Base(here) != report.Subject.Name {
		if _, err := os.Stat(project.FileName); err != nil {
			return nil, fmt.Errorf("%s is about %s; name its folder with --project", path, printable.Text(report.Subject.Name))
		}
	}
	var all []string
	for _, found := range report.Findings {
		all = append(all, found.ID)
		if slices.Contains(ids, found.ID) || len(ids) == 0 && found.Fails() {
			entries = append(entries, project.KnownFinding{ID: found.ID, Reason: f.reason, Kind: found.Kind, Field: found.Field})
		}
	}
	if i := slices.IndexFunc(ids, func(id string) bool { return !slices.Contains(all, id) }); i >= 0 {
		return nil, fmt.Errorf("%s has no finding %s; it has: %s", path, ids[i], cmp.Or(strings.Join(all, ", "), "none"))
	}
	if entries == nil {
		return nil, fmt.Errorf("%s has no bug that fails the run; name any other finding by its ID", path)
	}
	return entries, nil
}
