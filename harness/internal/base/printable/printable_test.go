package printable

import "testing"

func TestText(t *testing.T) {
	for text, want := range map[string]string{
		"plain é\tand\r\nmore":          "plain é\tand\nmore",
		"\x1b]0;title\a\rover\b\u009b":  `\x1b]0;title\a\rover\b\u009b`,
		"a\u202eb\xff":                  `a\u202eb` + "\ufffd",
		"x\n  ::error::boom, [::1]:80":  "x\n  :\\:error::boom, [::1]:80",
		"##[error]a ##vso[task.done] b": `##\[error]a ##vso\[task.done] b`,
	} {
		if got := Text(text); got != want {
			t.Errorf("Text(%q) = %q, want %q", text, got, want)
		}
	}
}
