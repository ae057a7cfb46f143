// Package terminal shows a run's progress and its outcome.
package terminal

import (
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"sync"
	"text/tabwriter"
	"time"

	"golang.org/x/term"

	"github.com/reconform/reconform/reports"
)

// logLines is how much of a subject's log follows a failure. The reports have more.
const logLines = 15

// A Printer is safe for concurrent use.
type Printer struct {
	// Out is the directory of the reports, which holds the cases of a check's findings.
	Out string

	w     io.Writer
	color bool
	// width is 0 unless w is a terminal.
	width int
	total int

	mu   sync.Mutex
	done int
	// status is the line of progress that a terminal shows last, and statusAt is when a log last got one.
	status   string
	statusAt time.Time
	// shown holds the IDs of the findings that have been printed.
	shown map[string]bool
}

// New returns a Printer for a run of total scenarios. It uses color if w is a
// terminal and NO_COLOR is not set.
func New(w io.Writer, total int) *Printer {
	f, isFile := w.(*os.File)
	p := &Printer{w: w, total: total, shown: map[string]bool{}}
	if isFile && term.IsTerminal(int(f.Fd())) && os.Getenv("TERM") != "dumb" {
		p.color = os.Getenv("NO_COLOR") == ""
		p.width, _, _ = term.GetSize(int(f.Fd()))
	}
	return p
}

// Scenario prints one line of progress.
func (p *Printer) Scenario(s reports.Scenario) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.done++
	detail := fmt.Sprintf("%.1fs", s.Seconds)
	switch {
	case s.Result == reports.Skip:
		detail = s.Reason
	case s.Failure != nil && s.Failure.Step != "":
		detail += ", step " + s.Failure.Step
	}
	for _, w := range s.Warnings {
		detail += ", warning: " + w.Kind
	}
	fmt.Fprintf(p.w, "[%*d/%d] %s %s (%s)\n", len(strconv.Itoa(p.total)), p.done, p.total,
		p.result(s.Result), line(s.Profile+"/"+s.Name), line(detail))
}

// Replays prints a line of progress for the first replay, and for every fiftieth.
func (p *Printer) Replays(tried, planned int) {
	if tried != 1 && tried%50 != 0 {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	fmt.Fprintf(p.w, "[%*d/%d] replays\n", len(strconv.Itoa(planned)), tried, planned)
}

// Finding prints one line when a replay has first failed.
func (p *Printer) Finding(f reports.Finding) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.shown[f.ID] {
		return
	}
	p.shown[f.ID] = true
	fmt.Fprintf(p.w, "%s %s (%s): %s\n", p.paint(red, "FINDING"), line(f.ID), f.Standing(), line(f.Fault))
}

// Summary tallies r, explains each failure and finding, and ends with the counts.
func (p *Printer) Summary(r *reports.Report) {
	p.mu.Lock()
	defer p.mu.Unlock()
	r.Tally()
	p.clearStatus()
	p.status = ""
	p.failures(r)
	if r.Perturbation != nil {
		for _, f := range r.Perturbation.Findings {
			p.section(p.paint(red, "FINDING"), fmt.Sprintf("%s (%s)", f.ID, f.Standing()), f.Explain(logLines))
		}
	}
	for _, w := range r.AllWarnings() {
		p.section(p.paint(yellow, "WARNING"), w.Title(), w.Message+"\n")
	}
	if r.Clock != nil && !r.Clock.Moved {
		fmt.Fprintf(p.w, "Waits took %s.\n", line(r.Clock.String()))
	}
	p.check(r)
	notRun := 0
	for _, s := range r.Scenarios {
		if s.NotRun() {
			notRun++
		}
	}
	if notRun > 0 {
		fmt.Fprintf(p.w, "\nScenarios not run: %d\n", notRun)
	}
	p.denied(r.Permissions)
	if r.Coverage == nil {
		p.profiles(r.Profiles)
	}
	if r.Incomplete != "" {
		fmt.Fprintf(p.w, "\nThe run is incomplete: %s\n", strings.TrimRight(strings.TrimPrefix(indent(r.ExplainIncomplete(logLines)), margin), "\n"))
	}
	last := fmt.Sprintf("%s, in %.1fs", p.paint(verdictColors[r.Verdict], r.Headline()), r.Seconds)
	if why := r.WhyPartial(); why != "" {
		last += ". " + line(why)
	}
	fmt.Fprintf(p.w, "\n%s\n", last)
}

// failures shows the subject's log only for the first of those that share a cause.
func (p *Printer) failures(r *reports.Report) {
	for _, group := range r.FailureGroups() {
		if len(group.Scenarios) > 1 {
			fmt.Fprintf(p.w, "\n=== The next %d failures share a cause:\n%s", len(group.Scenarios), indent(group.Cause+"\n"))
		}
		lines := logLines
		for _, s := range group.Scenarios {
			p.section(p.result(s.Result), fmt.Sprintf("%s/%s (%s)", s.Profile, s.Name, s.Level), r.Explain(s, lines))
			lines = 0
		}
	}
}

func (p *Printer) section(label, title, body string) {
	fmt.Fprintf(p.w, "\n--- %s %s\n%s", label, line(title), indent(body))
}

func (p *Printer) denied(permissions []reports.Permission) {
	var lines strings.Builder
	for _, rule := range permissions {
		if rule.Denied {
			fmt.Fprintln(&lines, line(strings.Join(rule.Verbs, ", ")+" "+rule.Name()))
		}
	}
	if lines.Len() > 0 {
		fmt.Fprintf(p.w, "\nThe apiserver denied the subject:\n%s", indent(lines.String()))
	}
}

func (p *Printer) profiles(profiles []reports.Profile) {
	if len(profiles) == 0 {
		return
	}
	table := tabwriter.NewWriter(p.w, 0, 0, 3, ' ', 0)
	fmt.Fprintln(table, "\nPROFILE\tCORE\tEXTENDED\tVERDICT")
	for _, profile := range profiles {
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", line(profile.Name), profile.CoreText(), profile.Extended,
			p.paint(verdictColors[profile.Verdict], string(profile.Verdict)))
	}
	_ = table.Flush()
	for _, profile := range profiles {
		if profile.Note != "" {
			fmt.Fprintf(p.w, "note on %s: %s\n", line(profile.Name), line(profile.Note))
		}
	}
}

type color int

const (
	red     color = 31
	green   color = 32
	yellow  color = 33
	magenta color = 35
)

var verdictColors = map[reports.Verdict]color{
	reports.VerdictSuccess:    green,
	reports.VerdictPartial:    yellow,
	reports.VerdictSkipped:    yellow,
	reports.VerdictFailure:    red,
	reports.VerdictError:      magenta,
	reports.VerdictIncomplete: magenta,
}

func (p *Printer) result(r reports.Result) string {
	switch r {
	case reports.Pass:
		return p.paint(green, "pass ")
	case reports.Fail:
		return p.paint(red, "FAIL ")
	case reports.KnownFailure:
		return p.paint(yellow, "known")
	case reports.Skip:
		return p.paint(yellow, "skip ")
	}
	return p.paint(magenta, "ERROR")
}

func (p *Printer) paint(c color, s string) string {
	if !p.color {
		return s
	}
	return fmt.Sprintf("\x1b[%dm%s\x1b[0m", c, s)
}
