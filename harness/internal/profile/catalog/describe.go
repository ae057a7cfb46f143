package catalog

import (
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/reconform/reconform/harness/internal/base/printable"
	"github.com/reconform/reconform/harness/internal/engine/runner"
	"github.com/reconform/reconform/harness/internal/kuttl/lint"
	"github.com/reconform/reconform/reports"
)

// Describe lists, for a report, the profiles that have any of the jobs.
func (s *Selection) Describe(jobs []runner.Job) (profiles []reports.Profile) {
	for _, p := range s.Profiles {
		profile := reports.Profile{Name: p.Name, Title: p.Title, Note: p.Note, Requirements: p.Requirements}
		if !slices.ContainsFunc(jobs, func(j runner.Job) bool { return j.Profile == p.Name }) {
			continue
		}
		if s.kcp != nil && p.UsesKcp() {
			profile.Note = strings.TrimSpace("It ran on real kcp " + s.kcp.Version + ". " + p.NoteOnKcp)
		}
		for _, c := range p.Scenarios {
			if c.Level == reports.Core && !slices.ContainsFunc(jobs, func(j runner.Job) bool { return j.ID() == c.ID() }) {
				profile.Unselected++
			}
		}
		profiles = append(profiles, profile)
	}
	return profiles
}

// Warn shows what would keep a user's own scenarios from failing.
func (s *Selection) Warn(w io.Writer) {
	for _, c := range s.Scenarios {
		findings, _ := lint.Dirs(c.Dir) // A scenario that cannot be read ends in an error of its own.
		for _, finding := range findings {
			fmt.Fprintln(w, "warning:", printable.Text(s.Shorten(finding.String())))
		}
	}
}

// TestPattern matches the scenarios that are neither skipped nor known to fail. It is empty if there are none.
func TestPattern(jobs []runner.Job, exclusive bool) string {
	var names []string
	for _, job := range jobs {
		if job.Skip == "" && (job.Exclusive != "") == exclusive && job.KnownFailure() == nil {
			names = append(names, regexp.QuoteMeta(job.Name))
		}
	}
	if names == nil {
		return ""
	}
	return "^(" + strings.Join(names, "|") + ")$"
}
