package terminal

import (
	"strings"

	"github.com/reconform/reconform/harness/internal/base/printable"
)

func line(s string) string { return printable.Text(strings.Join(strings.Fields(s), " ")) }

const margin = "    "

func indent(s string) string {
	var b strings.Builder
	for l := range strings.Lines(printable.Text(s)) {
		b.WriteString(margin + l)
	}
	return strings.ReplaceAll(b.String(), "\n"+margin+"\n", "\n\n")
}
