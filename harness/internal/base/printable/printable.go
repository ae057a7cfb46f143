// Package printable makes foreign text safe to print.
package printable

import (
	"regexp"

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
