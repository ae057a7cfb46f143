package terminal

import (
	"fmt"
	"strings"

	"github.com/reconform/reconform/reports"
)

// changeColors are by the sign with which a change's line begins.
var changeColors = map[byte]color{'+': green, '-': red, '~': yellow}

// Diff prints the result of `reconform diff`.
func (p *Printer) Diff(d *reports.Diff) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.clearStatus()
	p.status = ""
	for heading, section := range d.Sections() {
		fmt.Fprintf(p.w, "\n%s\n", heading)
		for _, one := range section {
			fmt.Fprintf(p.w, "\n%s%s\n", margin, line(one.Object))
			for _, change := range one.Lines() {
				if tone, isChange := changeColors[change[0]]; isChange {
					change = p.paint(tone, change)
				}
				fmt.Fprintln(p.w, margin+margin+change)
			}
			if one.Steps != nil {
				p.coverageEntry(d.Reach(one), reports.Numbered(one.Steps))
			}
		}
	}
	fmt.Fprintln(p.w)
	for _, limit := range d.Limits {
		fmt.Fprintf(p.w, "Limit: %s\n", line(limit))
	}
	outcome := d.Outcome() + " from"
	if d.Incomplete != "" {
		outcome = "an incomplete comparison with"
		fmt.Fprintf(p.w, "The run is incomplete: %s\n", strings.TrimSpace(indent(d.Incomplete+"\n")))
	}
	fmt.Fprintf(p.w, "%s: %s %s; %s, in %.1fs\n", line(d.Subject.String()), outcome, line(d.Base), d.Extent(), d.Seconds)
}
