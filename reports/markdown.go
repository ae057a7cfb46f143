package reports

import (
	"cmp"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
)

// GitHub takes 65,536 characters in a comment. The details stop short of that.
const (
	summaryBytes = 60_000
	detailBytes  = 4_000
	nameBytes    = 200

	markdownLogLines = 5
)

func writeMarkdown(w io.Writer, r *Report) error {
	var b strings.Builder
	fmt.Fprintf(&b, "## reconform: %s\n\n%s\n\n", r.Verdict, codeSpan(r.Headline()))
	if proof := r.Proof(); proof != "" {
		b.WriteString(proof + "\n\n")
	}
	if r.Incomplete != "" {
		fmt.Fprintf(&b, "**The run is incomplete:** %s\n\n", codeSpan(r.Incomplete))
	}
	if why := r.WhyPartial(); why != "" {
		fmt.Fprintf(&b, "%s\n\n", codeSpanUpTo(why, detailBytes))
	}
	if len(r.Log) > 0 {
		b.WriteString(codeBlock(r.ExplainIncomplete(markdownLogLines)) + "\n")
	}
	b.WriteString("| Profile | Verdict | Core | Extended |\n|---|---|---|---|\n")
	for _, p := range r.Profiles {
		fmt.Fprintf(&b, "| %s | **%s** | %s | %s |\n", tableCell(p.Name), p.Verdict, p.CoreText(), p.Extended)
	}
	fmt.Fprintf(&b, "\nRun by reconform %s against Kubernetes %s", codeSpan(r.Versions.Reconform), codeSpan(r.Versions.Kubernetes))
	if r.Versions.Kong != "" {
		fmt.Fprintf(&b, " and Kong %s", codeSpan(r.Versions.Kong))
	}
	if r.Versions.Kcp != "" {
		fmt.Fprintf(&b, " and kcp %s", codeSpan(r.Versions.Kcp))
	}
	fmt.Fprintf(&b, " in %.1f s.\n", r.Seconds)
	if r.Clock != nil {
		fmt.Fprintf(&b, "Clock: %s.\n", tableCell(r.Clock.String()))
	}

	_, err := io.WriteString(w, withParts(b.String(), markdownDetails(r), "index.html"))
	return err
}

// withParts adds as many parts to a head as a comment takes, and names the file that has the others.
func withParts(head string, parts []string, whole string) string {
	var b strings.Builder
	b.WriteString(head)
	omitted := 0
	for _, part := range parts {
		if omitted > 0 || b.Len()+len(part) > summaryBytes {
			omitted++
			continue
		}
		b.WriteString(part)
	}
	if omitted > 0 {
		fmt.Fprintf(&b, "\n%d more entries are in `%s`.\n", omitted, whole)
	}
	return b.String()
}

// markdownDetails gives the most urgent first, as the last may be cut.
func markdownDetails(r *Report) []string {
	c := cmp.Or(r.Coverage, &Coverage{})
	// Advice can be plentiful, and must not crowd out what the run has left undecided.
	mild := slices.IndexFunc(r.Findings, func(f CheckFinding) bool { return f.Known != "" || f.Origin == Existing || f.Level == Advice })
	if mild < 0 {
		mild = len(r.Findings)
	}
	return slices.Concat(
		markdownFindings(r.Findings[:mild]), markdownStale(r), markdownErrors(c), markdownLimits(c.Limits), markdownCoverage(c),
		markdownFindings(r.Findings[mild:]),
		markdownFailures(r), markdownWarnings(r), markdownUnused(c), markdownGaps(r),
	)
}

func markdownFindings(findings []CheckFinding) (parts []string) {
	for _, f := range findings {
		parts = append(parts, fmt.Sprintf("\n### Finding, %s: %s\n\n%s", f.Standing(), codeSpan(f.ID),
			codeBlock(oneLine(f.Check+": "+f.Summary)+"\n"+f.Explain("", markdownLogLines))))
	}
	return parts
}

func markdownStale(r *Report) (parts []string) {
	for _, known := range r.StaleFindings() {
		parts = append(parts, fmt.Sprintf("\n- %s\n", codeSpan(known.ID)))
	}
	return headed("Known findings that no longer fail, and can be taken out of `reconform.yaml`", parts)
}

func markdownFailures(r *Report) (parts []string) {
	for _, group := range r.FailureGroups() {
		if len(group.Scenarios) > 1 {
			parts = append(parts, fmt.Sprintf("\n### The next %d failures share a cause\n\n%s", len(group.Scenarios), codeBlock(Printable(group.Cause))))
		}
		logLines := markdownLogLines
		for _, s := range group.Scenarios {
			title := "Error"
			if s.Result == Fail {
				title = "Failed"
			}
			parts = append(parts, fmt.Sprintf("\n### %s: %s\n\n%s", title, codeSpan(s.id()), codeBlock(r.Explain(s, logLines))))
			logLines = 0
		}
	}
	for _, f := range r.replayFindings() {
		parts = append(parts, fmt.Sprintf("\n### Finding, %s: %s\n\n%s", f.Standing(), codeSpan(f.ID), codeBlock(f.Explain(markdownLogLines))))
	}
	return parts
}

func markdownWarnings(r *Report) (parts []string) {
	for _, w := range r.AllWarnings() {
		parts = append(parts, fmt.Sprintf("\n### Warning: %s\n\n%s", codeSpan(w.Title()), codeBlock(Printable(w.Message))))
	}
	return parts
}

func markdownErrors(c *Coverage) (parts []string) {
	for _, text := range c.Errors {
		parts = append(parts, "\n"+codeBlock(Printable(text)))
	}
	return headed("Errors", parts)
}

func markdownLimits(limits []string) (parts []string) {
	for _, limit := range limits {
		parts = append(parts, fmt.Sprintf("\n- %s\n", codeSpanUpTo(limit, detailBytes)))
	}
	return headed("Limits", parts)
}

func markdownCoverage(c *Coverage) (parts []string) {
	for _, kind := range c.Kinds {
		parts = append(parts, markdownEntry(kind.String(), kind.Details()))
	}
	if c.Statements != nil {
		parts = append(parts, markdownEntry(c.Statements.String(), c.Statements.Details()))
	}
	return headed("Coverage", parts)
}

func markdownEntry(heading string, details []string) string {
	var b strings.Builder
	fmt.Fprintf(&b, "\n- %s\n", codeSpanUpTo(heading, detailBytes))
	for _, detail := range details {
		fmt.Fprintf(&b, "  - %s\n", codeSpanUpTo(detail, detailBytes))
	}
	return b.String()
}

func markdownUnused(c *Coverage) (parts []string) {
	for _, rule := range c.Unused {
		parts = append(parts, fmt.Sprintf("\n- granted and never used: %s\n", codeSpan(strings.Join(rule.Verbs, ", ")+" "+rule.Name())))
	}
	return headed("Unused permissions", parts)
}

func markdownGaps(r *Report) (parts []string) {
	notRun := 0
	for _, s := range r.Scenarios {
		if s.NotRun() {
			notRun++
		} else if s.Result == Skip || s.Result == KnownFailure {
			parts = append(parts, fmt.Sprintf("\n- %s (%s): %s: %s\n", s.Result, s.Level, codeSpan(s.id()), codeSpan(s.gist())))
		}
	}
	if notRun > 0 {
		parts = append(parts, fmt.Sprintf("\n- scenarios not run: %d\n", notRun))
	}
	for _, p := range r.Profiles {
		if p.Note != "" {
			parts = append(parts, fmt.Sprintf("\n- note: %s: %s\n", codeSpan(p.Name), codeSpanUpTo(p.Note, detailBytes)))
		}
	}
	return headed("What this run does not show", parts)
}

// headed joins the heading to the first part, so that it is never left alone at a cut.
func headed(heading string, parts []string) []string {
	if len(parts) > 0 {
		parts[0] = "\n### " + heading + "\n" + parts[0]
	}
	return parts
}

// codeSpan holds foreign text. Escaping would not do: only in code does GitHub
// leave @mentions, #references and bare URLs alone.
func codeSpan(s string) string { return codeSpanUpTo(s, nameBytes) }

func codeSpanUpTo(s string, limit int) string {
	s = Clip(oneLine(s), limit)
	if s == "" {
		return "(none)"
	}
	ticks := fence(s, 1)
	if len(ticks) > 1 {
		s = " " + s + " "
	}
	return ticks + s + ticks
}

// tableCell replaces the pipe, since renderers disagree on an escaped one that
// follows a backslash.
func tableCell(s string) string { return codeSpan(strings.ReplaceAll(s, "|", "¦")) }

func codeBlock(s string) string { return fenced("text", s) }

func fenced(language, s string) string {
	s = strings.TrimRight(Clip(s, detailBytes), "\n")
	ticks := fence(s, 3)
	return ticks + language + "\n" + s + "\n" + ticks + "\n"
}

var backticks = regexp.MustCompile("`+")

// fence is a run of backticks longer than any in s.
func fence(s string, least int) string {
	for _, run := range backticks.FindAllString(s, -1) {
		least = max(least, len(run)+1)
	}
	return strings.Repeat("`", least)
}

// Clip cuts a text that has more than limit bytes, and marks the cut.
func Clip(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	return strings.ToValidUTF8(s[:limit], "") + "…"
}
