package terminal

import (
	"regexp"
	"strings"

	"github.com/reconform/reconform/reports"
)

// CI servers obey a log line that starts with "::", after any spaces, or that
// holds "##[", "##vso[" or "##teamcity[".
var ciCommand = regexp.MustCompile(`(?m)^([\s\p{Z}]*:)(:)|(##\w*)(\[)`)

// Text makes foreign text harmless to a terminal and to a CI server that reads
// the log. Control characters are spelled out; newlines and tabs are kept.
func Text(s string) string {
	return ciCommand.ReplaceAllString(reports.Printable(s), `$1$3\$2$4`)
}

func line(s string) string { return Text(strings.Join(strings.Fields(s), " ")) }

const margin = "    "

func indent(s string) string {
	var b strings.Builder
	for l := range strings.Lines(Text(s)) {
		b.WriteString(margin + l)
	}
	return strings.ReplaceAll(b.String(), "\n"+margin+"\n", "\n\n")
}
