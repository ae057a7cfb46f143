package regexsyntax

import (
	"strings"
	"testing"
)

// The verdicts are those of PCRE2 10.42, and of the regex crate in ripgrep 15.
var cases = []struct {
	pattern    string
	pcre, rust bool
}{
	{`/users/(?P<id>\d+)/[a-z_-]{2,5}$`, true, true},
	{`(?i)/a(?:b|c)*?[[:alpha:]][]x]\x41\pL\/`, true, true},
	{`/a++`, true, true},
	{`/\w{1,209}`, true, true},
	{`/[\w-]{1,255}`, true, false},
	{`/(\w{20}){20}`, true, false},
	{`/(?!admin)`, true, false},
	{`/(a)\1`, true, false},
	{`/{id}`, true, false},
	{`/(?>a)`, true, false},
	{`/\Qa.b\E`, true, false},
	{`/\h`, true, false},
	{`/[[]`, true, false},
	{`/a**`, false, true},
	{`/\u0041`, false, true},
	{`/[:alpha:]`, false, true},
	{`/^*`, false, true},
	{`/[\w-.]`, false, false},
	{`/[z-a]`, false, false},
	{`/a{2,1}`, false, false},
	{`/\1`, false, false},
	{`/\q`, false, false},
	{`/\p{Nope}`, false, false},
	{`/(?P<a>x)(?P<a>y)`, false, false},
	{`/(?P<1>x)`, false, false},
	{`/(`, false, false},
	{`/)`, false, false},
	{`/[a`, false, false},
	{`/a\`, false, false},
	{`*`, false, false},
	{strings.Repeat("(", 300) + strings.Repeat(")", 300), false, false},
}

func TestEnginesDisagree(t *testing.T) {
	for _, c := range cases {
		if pcre, rust := CheckPCRE(c.pattern), CheckRust(c.pattern); (pcre == nil) != c.pcre || (rust == nil) != c.rust {
			t.Errorf("%s: got %v and %v, want valid %v and %v", c.pattern, pcre, rust, c.pcre, c.rust)
		}
	}
}

func FuzzPatterns(f *testing.F) {
	for _, c := range cases {
		f.Add(c.pattern)
	}
	f.Fuzz(func(t *testing.T, pattern string) {
		for _, err := range []*Error{CheckPCRE(pattern), CheckRust(pattern)} {
			if err != nil && (err.Start < 0 || err.Start > len(pattern) || err.End < err.Start) {
				t.Errorf("%v is outside the pattern", err)
			}
		}
	})
}
