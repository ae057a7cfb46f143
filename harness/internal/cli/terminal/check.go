package terminal

import (
	"fmt"
	"strings"
	"time"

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

// CheckFinding prints a finding of `reconform check` in full. Summary then only lists it.
func (p *Printer) CheckFinding(f reports.CheckFinding) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.clearStatus()
	p.explainFinding(f)
	fmt.Fprint(p.w, p.status)
}

func (p *Printer) explainFinding(f reports.CheckFinding) {
	p.shown[f.ID] = true
	fmt.Fprintf(p.w, "\n%s  %s  %s\n", p.standing(f), line(f.Check), line(f.Summary))
	for l := range strings.Lines(Text(f.Explain(p.Out, 0))) {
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
		if !p.shown[f.ID] {
			p.explainFinding(f)
		}
	}
	if len(r.Findings) > 0 {
		fmt.Fprintln(p.w, "\nFindings:")
		for _, f := range r.Findings {
			fmt.Fprintf(p.w, "%s%s%*s  %s\n", margin, p.standing(f), len(reports.Unproven)-len(f.Standing()), "", line(f.ID))
		}
		if command := r.Findings[0].Command; command != "" {
			fmt.Fprintf(p.w, "Each is a kuttl case. To run the first:\n%s", indent(command+"\n"))
		}
	}
	if r.Coverage == nil {
		return
	}
	fmt.Fprintln(p.w, "\nTried:")
	for _, kind := range r.Coverage.Kinds {
		fmt.Fprintln(p.w, margin+line(kind.String()))
	}
	for _, text := range r.Coverage.Errors {
		fmt.Fprintf(p.w, "Error:\n%s", indent(text+"\n"))
	}
	var unreached []string
	for _, check := range r.Coverage.Checks {
		if check.Histories == 0 && check.Skipped == "" {
			unreached = append(unreached, check.Name)
		}
	}
	if unreached != nil {
		fmt.Fprintf(p.w, "Checks that judged nothing: %s\n", line(strings.Join(unreached, ", ")))
	}
	if n := len(r.Coverage.Unused); n > 0 {
		fmt.Fprintf(p.w, "Resources with permissions that were granted and never used: %d, listed in index.html\n", n)
	}
}
