package reports

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"
)

// Printable spells out, as Go escapes, the characters that could drive a
// terminal, reorder the text around them or break an XML file. Newlines and
// tabs are kept.
func Printable(s string) string {
	var b strings.Builder
	for _, r := range strings.ReplaceAll(s, "\r\n", "\n") {
		if r != '\n' && r != '\t' && unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp, unicode.Bidi_Control, unicode.Noncharacter_Code_Point) {
			b.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

// oneLine is for names and titles.
func oneLine(s string) string { return strings.Join(strings.Fields(Printable(s)), " ") }

// Headline says in one line how the run ended, for whom, and with what counts.
func (r *Report) Headline() string {
	line := fmt.Sprintf("%s: %s: %s", r.Subject, r.verdict(), r.totals())
	if r.Shard != nil {
		line += fmt.Sprintf(" (shard %d/%d)", r.Shard.Index, r.Shard.Count)
	}
	return oneLine(line)
}

func (r *Report) totals() string {
	var parts []string
	if len(r.Scenarios) > 0 {
		parts = append(parts, r.counts().String())
	}
	if r.Coverage != nil {
		parts = append(parts, r.findingTotals(), r.Coverage.String())
		if n := len(r.Coverage.Errors); n > 0 {
			parts = append(parts, plural(n, "error"))
		}
	}
	if parts == nil {
		parts = append(parts, "no scenario ran")
	}
	if r.Perturbation != nil {
		parts = append(parts, r.Perturbation.String())
	}
	if n := len(r.AllWarnings()); n > 0 {
		parts = append(parts, plural(n, "warning"))
	}
	return strings.Join(parts, "; ")
}

// String gives the name and the version.
func (s Subject) String() string { return strings.TrimSpace(s.Name + " " + s.Version) }

// String reads as "40 of 52 replays ran, covering 19 of 20 classes, 2 findings (1 unconfirmed)".
func (p *Perturbation) String() string {
	line := fmt.Sprintf("%d of %d replays ran", p.Ran, p.Planned)
	if p.OverBudget > 0 {
		line += fmt.Sprintf(" (the budget ran out with %d left)", p.OverBudget)
	}
	if len(p.Classes) > 0 {
		line += fmt.Sprintf(", covering %d of %d classes", p.ClassesCovered(), len(p.Classes))
	}
	line += ", " + plural(len(p.Findings), "finding")
	unconfirmed := 0
	for _, f := range p.Findings {
		if !f.Confirmed {
			unconfirmed++
		}
	}
	if unconfirmed > 0 {
		line += fmt.Sprintf(" (%d unconfirmed)", unconfirmed)
	}
	return line
}

func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// Standing is "confirmed" or "unconfirmed".
func (f Finding) Standing() string {
	if f.Confirmed {
		return "confirmed"
	}
	return "unconfirmed"
}

// Explain says, as lines of plain text, what a scenario asked and why it did
// not pass. It shows at most logLines of the subject's log.
func (r *Report) Explain(s Scenario, logLines int) string {
	var e explanation
	e.field("scenario", s.Description)
	p := r.profile(s.Profile)
	for _, id := range s.Requirements {
		if p != nil && p.Requirements[id] != "" {
			id += ": " + p.Requirements[id]
		}
		e.field("requires", id)
	}
	e.field("reason", s.Reason)
	if s.Failure != nil {
		e.failure(*s.Failure, logLines)
	}
	return e.String()
}

// Explain says, as lines of plain text, what the fault was, what came of it
// and how to repeat it. It shows at most logLines of the subject's log.
func (f Finding) Explain(logLines int) string {
	var e explanation
	e.field("fault", f.Fault)
	if len(f.SameCause) > 0 {
		e.field("seen", fmt.Sprintf("in %d replays", 1+len(f.SameCause)))
	}
	e.field("repeat", f.Command)
	e.failure(f.Failure, logLines)
	return e.String()
}

// allLines asks for a whole log, with no line cut short.
const allLines = math.MaxInt

// ExplainIncomplete says why the run ended early, with at most logLines of the subject's log.
func (r *Report) ExplainIncomplete(logLines int) string {
	var e explanation
	e.WriteString(strings.TrimRight(Printable(r.Incomplete), "\n") + "\n")
	e.log("the subject's last lines", r.Log, logLines)
	return e.String()
}

type explanation struct{ strings.Builder }

func (e *explanation) field(label, text string) {
	if text != "" {
		fmt.Fprintf(e, "%-9s %s\n", label, oneLineKeepingSpaces(text))
	}
}

func (e *explanation) block(text string) {
	for line := range strings.Lines(Printable(text)) {
		fmt.Fprintf(e, "  %s\n", strings.TrimSuffix(line, "\n"))
	}
}

func (e *explanation) failure(f Failure, logLines int) {
	e.field("step", f.Step)
	for _, file := range f.Files {
		e.field("file", file)
	}
	if f.Message != "" {
		if e.Len() > 0 {
			e.WriteString("\n")
		}
		e.block(f.Message)
	}
	if len(f.Values) > 0 {
		e.WriteString("\nindex.html and report.json have the long values in full.\n")
	}
	switch {
	case !f.SharedLog:
		e.log("the subject's last lines", f.Log, logLines)
	case len(f.Log) > 0:
		e.log("the subject's log is shared with other cases; the last lines about this one", f.Log, logLines)
	case logLines > 0:
		e.WriteString("\nthe subject's log is shared with other cases, and no line of it is about this one.\n")
	}
}

// logLineBytes keeps a log of whole objects from burying the failure above it.
const logLineBytes = 400

func (e *explanation) log(title string, lines []string, limit int) {
	for i, line := range lines[max(0, len(lines)-limit):] {
		if i == 0 {
			fmt.Fprintf(e, "\n%s:\n", title)
		}
		if limit != allLines {
			line = Clip(line, logLineBytes)
		}
		e.block(line + "\n")
	}
}

// oneLineKeepingSpaces leaves commands and paths fit to be pasted.
func oneLineKeepingSpaces(s string) string {
	return strings.ReplaceAll(strings.TrimSpace(Printable(s)), "\n", " ")
}

// CoreText gives the core counts, and how many scenarios a filter left out.
func (p Profile) CoreText() string {
	if p.Unselected > 0 {
		return fmt.Sprintf("%s; %d not selected", p.Core, p.Unselected)
	}
	return p.Core.String()
}

// NotRun reports whether the run ended before the scenario began. Its result is
// then Error, and its Reason begins with "not run: ".
func (s Scenario) NotRun() bool {
	return s.Result == Error && strings.HasPrefix(s.Reason, "not run: ")
}
