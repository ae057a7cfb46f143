package terminal

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/reconform/reconform/harness/internal/base/printable"
	"github.com/reconform/reconform/reports"
)

// statusPeriod is how often a log gets a line of progress. A terminal gets every one, in place.
const statusPeriod = 15 * time.Second

// Status shows a line of progress, which stays below the findings on a terminal.
func (p *Printer) Status(text string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.width > 0 {
		p.clearStatus()
		// A line that wrapped could not be erased.
		p.status = fmt.Sprintf("%.*s", p.width-1, line(text))
		fmt.Fprint(p.w, p.status)
	} else if time.Since(p.statusAt) >= statusPeriod {
		p.statusAt = time.Now()
		fmt.Fprintln(p.w, line(text))
	}
}

func (p *Printer) clearStatus() {
	if p.status != "" {
		fmt.Fprint(p.w, "\r\x1b[K")
	}
}

// CheckFinding prints a bug that `reconform check` has found in full, once. Summary then only lists it.
// A finding of any other level is left to Summary, since it may yet turn out to be a bug.
func (p *Printer) CheckFinding(f reports.CheckFinding) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if f.Level == reports.Unproven || f.Level == reports.Advice || f.Origin == reports.Existing || p.shown[f.ID] {
		return
	}
	p.clearStatus()
	p.explainFinding(f)
	fmt.Fprint(p.w, p.status)
}

func (p *Printer) explainFinding(f reports.CheckFinding) {
	p.shown[f.ID] = true
	fmt.Fprintf(p.w, "\n%s  %s  %s\n", p.standing(f), line(f.Check), line(f.Summary))
	for l := range strings.Lines(printable.Text(f.Explain(p.Out, 0))) {
		fmt.Fprint(p.w, "     ", l)
	}
}

func (p *Printer) standing(f reports.CheckFinding) string {
	if f.Fails() {
		return p.paint(red, f.Standing())
	}
	return p.paint(yellow, f.Standing())
}

// check sums up a run of `reconform check`.
func (p *Printer) check(r *reports.Report) {
	for _, f := range r.Findings {
		// What the base has too would bury what the change has brought.
		if !p.shown[f.ID] && f.Origin != reports.Existing {
			p.explainFinding(f)
		}
	}
	if len(r.Findings) > 0 {
		fmt.Fprintln(p.w, "\nFindings:")
		for _, f := range r.Findings {
			fmt.Fprintf(p.w, "%s%s%*s  %s\n", margin, p.standing(f), len(reports.Unproven)-len(f.Standing()), "", line(f.ID))
		}
		if i := slices.IndexFunc(r.Findings, func(f reports.CheckFinding) bool { return f.Command != "" }); i >= 0 {
			fmt.Fprintf(p.w, "To run the first of their kuttl cases:\n%s", indent(r.Findings[i].Command+"\n"))
		}
	}
	for _, known := range r.StaleFindings() {
		fmt.Fprintf(p.w, "\n%s  %s no longer fails; take it out of knownFindings\n", p.paint(yellow, "stale"), line(known.ID))
	}
	if r.Coverage != nil {
		p.coverage(r.Coverage)
	}
}

func (p *Printer) coverage(c *reports.Coverage) {
	for _, text := range c.Errors {
		fmt.Fprintf(p.w, "\n%s\n%s", p.paint(magenta, "Error:"), indent(strings.TrimRight(text, "\n")+"\n"))
	}
	fmt.Fprintln(p.w, "\nCoverage:")
	for _, kind := range c.Kinds {
		p.coverageEntry(kind.String(), kind.Details())
	}
	if c.Statements != nil {
		p.coverageEntry(c.Statements.String(), c.Statements.Details())
	}
	for _, limit := range c.Limits {
		fmt.Fprintf(p.w, "Limit: %s\n", line(limit))
	}
	var unreached []string
	for _, check := range c.Checks {
		if check.Histories == 0 && check.Skipped == "" {
			unreached = append(unreached, check.Name)
		}
	}
	if unreached != nil {
		fmt.Fprintf(p.w, "Checks that judged nothing: %s\n", line(strings.Join(unreached, ", ")))
	}
	if n := len(c.Unused); n > 0 {
		fmt.Fprintf(p.w, "Resources with permissions that were granted and never used: %d, listed in index.html\n", n)
	}
}

func (p *Printer) coverageEntry(heading string, details []string) {
	fmt.Fprintln(p.w, margin+line(heading))
	for _, detail := range details {
		fmt.Fprintln(p.w, margin+margin+line(detail))
	}
}
