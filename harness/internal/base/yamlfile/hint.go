package yamlfile

import (
	"bytes"
	"fmt"
	"regexp"
)

// slips come with pasted text. They are hard to see, and the parser's messages do not name them.
var slips = []struct {
	pattern *regexp.Regexp
	hint    string
}{
	{regexp.MustCompile(`^ *\t\s*[^#\s]`), "is indented with a tab; use spaces"},
	{regexp.MustCompile(`(^ *|[:-])\x{a0}`), "has a no-break space; use a plain one"},
	{regexp.MustCompile("^```"), "is a Markdown fence; remove it"},
}

// Hint returns what to add to a syntax error in text, if anything. source maps a line of text to that of its file.
func Hint(text []byte, source func(int) int) string {
	number := 0
	for line := range bytes.Lines(text) {
		number++
		for _, slip := range slips {
			if slip.pattern.Match(line) {
				return fmt.Sprintf(" (line %d %s)", source(number), slip.hint)
			}
		}
	}
	return ""
}
