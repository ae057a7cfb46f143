package reports

import (
	"fmt"
	"strings"
)

// issueLogLines keeps an issue readable.
const issueLogLines = 15

// Issue is a finding as Markdown for the project's issue tracker. script is its reproduce.sh.
// needs, if set, is what that needs beside kubectl, as in "a fault".
func (f CheckFinding) Issue(subject Subject, versions Versions, script, needs string) []byte {
	var b strings.Builder
	section := func(title string, lines []string) {
		if len(lines) > 0 {
			fmt.Fprintf(&b, "\n### %s\n\n%s", title, codeBlock(Printable(strings.Join(lines, "\n"))))
		}
	}
	fmt.Fprintf(&b, "## %s\n", codeSpanUpTo(f.Summary, detailBytes))
	section("Steps", Numbered(f.Steps))
	section("What goes wrong", f.Details)
	if f.Location != nil {
		fmt.Fprintf(&b, "\nSee %s.\n", codeSpan(f.Location.String()))
	}
	section("The operator's writes in the last step", f.Writes)
	var log []string
	for _, line := range f.Log[:min(len(f.Log), issueLogLines)] {
		log = append(log, Clip(line, logLineBytes))
	}
	if more := len(f.Log) - len(log); more > 0 {
		log = append(log, fmt.Sprintf("(%s)", plural(more, "more line")))
	}
	section("Its log in the last step", log)
	b.WriteString("\n### To reproduce it\n\n")
	if needs == "" {
		b.WriteString("This script needs only kubectl, and a cluster with the operator. " +
			"It asks before it acts, and fails while the problem is there.\n")
	} else {
		fmt.Fprintf(&b, "kubectl alone cannot show this, as it needs %s. "+
			"The script has the steps, and the finding's kuttl case runs them under `reconform test`.\n", codeSpanUpTo(needs, detailBytes))
	}
	if b.Len()+len(script) > summaryBytes {
		fmt.Fprintf(&b, "\n`%s` is too long for an issue, and has to be attached.\n", ScriptName)
	} else {
		fmt.Fprintf(&b, "\n<details><summary>%s</summary>\n\n%ssh\n%s\n%[2]s\n\n</details>\n",
			ScriptName, fence(script, 3), strings.TrimSuffix(script, "\n"))
	}
	fmt.Fprintf(&b, "\nThe %s check of reconform %s found this in %s, against the apiserver of Kubernetes %s. ",
		codeSpan(f.Check), codeSpan(versions.Reconform), codeSpan(subject.String()), codeSpan(versions.Kubernetes))
	fmt.Fprintf(&b, "Its ID is %s, and its level is %s.\n", codeSpan(f.ID), f.Level)
	return []byte(b.String())
}
