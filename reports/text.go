package reports

import (
	"fmt"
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
	line := fmt.Sprintf("%s: %s: %s", r.Subject, r.verdict(), r.counts())
	if len(r.Scenarios) == 0 {
		line = fmt.Sprintf("%s: %s: no scenario ran", r.Subject, r.verdict())
	}
	if r.Perturbation != nil {
		line += "; " + r.Perturbation.String()
	}
	if r.Shard != nil {
		line += fmt.Sprintf(" (shard %d/%d)", r.Shard.Index, r.Shard.Count)
	}
	return oneLine(line)
}

// String gives the name and the version.
func (s Subject) String() string { return strings.TrimSpace(s.Name + " " + s.Version) }

// String reads as "40 of 52 replays ran, 2 findings (1 unconfirmed)".
func (p *Perturbation) String() string {
	line := fmt.Sprintf("%d of %d replays ran, %d finding", p.Ran, p.Planned, len(p.Findings))
	if len(p.Findings) != 1 {
		line += "s"
	}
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
	e.field("repeat", f.Command)
	e.failure(f.Failure, logLines)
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
	if log := f.Log[max(0, len(f.Log)-logLines):]; len(log) > 0 {
		e.WriteString("\nthe subject's last lines:\n")
		e.block(strings.Join(log, "\n"))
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

// Name reads as "deployments.apps/status", as kubectl writes it.
func (p Permission) Name() string {
	resource, sub, hasSub := strings.Cut(p.Resource, "/")
	if p.Group != "" {
		resource += "." + p.Group
	}
	if hasSub {
		resource += "/" + sub
	}
	return resource
}

// NotRun reports whether the run ended before the scenario began. Its result is
// then Error, and its Reason begins with "not run: ".
func (s Scenario) NotRun() bool {
	return s.Result == Error && strings.HasPrefix(s.Reason, "not run: ")
}
