package reports

import (
	"fmt"
	"io"
	"regexp"
	"strings"
)

// GitHub takes 65,536 characters in a comment. The details stop short of that.
const (
	summaryBytes = 60_000
	detailBytes  = 4_000
	nameBytes    = 200
)

func writeMarkdown(w io.Writer, r *Report) error {
	var b strings.Builder
	fmt.Fprintf(&b, "## reconform: %s\n\n%s\n\n", r.Verdict, codeSpan(r.Headline()))
	if r.Incomplete != "" {
		fmt.Fprintf(&b, "**The run is incomplete:** %s\n\n", codeSpan(r.Incomplete))
	}
	b.WriteString("| Profile | Verdict | Core | Extended |\n|---|---|---|---|\n")
	for _, p := range r.Profiles {
		fmt.Fprintf(&b, "| %s | **%s** | %s | %s |\n", tableCell(p.Name), p.Verdict, p.CoreText(), p.Extended)
	}
	fmt.Fprintf(&b, "\nRun by reconform %s against Kubernetes %s", codeSpan(r.Versions.Reconform), codeSpan(r.Versions.Kubernetes))
	if r.Versions.Kong != "" {
		fmt.Fprintf(&b, " and Kong %s", codeSpan(r.Versions.Kong))
	}
	fmt.Fprintf(&b, " in %.1f s.\n", r.Seconds)

	omitted := 0
	for _, part := range markdownDetails(r) {
		if omitted > 0 || b.Len()+len(part) > summaryBytes {
			omitted++
			continue
		}
		b.WriteString(part)
	}
	if omitted > 0 {
		fmt.Fprintf(&b, "\n%d more entries are in `index.html`.\n", omitted)
	}
	_, err := io.WriteString(w, b.String())
	return err
}

// markdownDetails gives the most urgent first, as the last may be cut.
func markdownDetails(r *Report) []string {
	var failures, rest []string
	notRun := 0
	for _, s := range r.Scenarios {
		name := codeSpan(s.Profile + "/" + s.Name)
		switch {
		case s.Result == Pass:
		case s.NotRun():
			notRun++
		case s.Result == Skip, s.Result == KnownFailure:
			rest = append(rest, fmt.Sprintf("\n- %s (%s): %s: %s\n", s.Result, s.Level, name, codeSpan(s.gist())))
		case s.Result == Fail:
			failures = append(failures, fmt.Sprintf("\n### Failed: %s\n\n%s", name, codeBlock(r.Explain(s, 5))))
		default:
			failures = append(failures, fmt.Sprintf("\n### Error: %s\n\n%s", name, codeBlock(r.Explain(s, 5))))
		}
	}
	if notRun > 0 {
		rest = append(rest, fmt.Sprintf("\n- scenarios not run: %d\n", notRun))
	}
	for _, f := range r.findings() {
		failures = append(failures, fmt.Sprintf("\n### Finding, %s: %s\n\n%s", f.Standing(), codeSpan(f.ID), codeBlock(f.Explain(5))))
	}
	for _, p := range r.Profiles {
		if p.Note != "" {
			rest = append(rest, fmt.Sprintf("\n- note: %s: %s\n", codeSpan(p.Name), codeSpanUpTo(p.Note, detailBytes)))
		}
	}
	if len(rest) > 0 {
		rest[0] = "\n### What this run does not show\n" + rest[0]
	}
	return append(failures, rest...)
}

// codeSpan holds foreign text. Escaping would not do: only in code does GitHub
// leave @mentions, #references and bare URLs alone.
func codeSpan(s string) string { return codeSpanUpTo(s, nameBytes) }

func codeSpanUpTo(s string, limit int) string {
	s = clip(oneLine(s), limit)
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

func codeBlock(s string) string {
	s = strings.TrimRight(clip(s, detailBytes), "\n")
	ticks := fence(s, 3)
	return ticks + "text\n" + s + "\n" + ticks + "\n"
}

var backticks = regexp.MustCompile("`+")

// fence is a run of backticks longer than any in s.
func fence(s string, least int) string {
	for _, run := range backticks.FindAllString(s, -1) {
		least = max(least, len(run)+1)
	}
	return strings.Repeat("`", least)
}

func clip(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	return strings.ToValidUTF8(s[:limit], "") + "…"
}
