package yamlfile

import (
	"strings"
	"testing"
	"testing/fstest"
)

func TestSyntaxErrorsNameTheSlip(t *testing.T) {
	for text, want := range map[string]string{
		"a:\n\tb: c\n":         "(line 2 is indented with a tab; use spaces)",
		"a:\u00a0b\nc: d\n":    "(line 1 has a no-break space; use a plain one)",
		"```yaml\na: b\n```\n": "(line 1 is a Markdown fence; remove it)",
		"a: b\u00a0c: d\n":     "not allowed in this context",
	} {
		var settings map[string]string
		_, err := Read(fstest.MapFS{"f": {Data: []byte(text)}}, "f", "f", &settings)
		if err == nil || !strings.HasSuffix(err.Error(), want) {
			t.Errorf("%q: got %v, want it to end in %q", text, err, want)
		}
	}
}
