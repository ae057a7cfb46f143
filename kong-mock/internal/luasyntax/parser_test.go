package luasyntax

import (
	"strings"
	"testing"
)

// The messages are those of LuaJIT 2.1.
var cases = map[string]string{
	"local t = {a = 1, [2] = 0x1F; 3LL}\nfor k, v in pairs(t) do if not v then break end end": "",
	"return function(...) kong.log.err('a\\n' .. [==[b]]]==], ...) end -- done":               "",
	"while x do goto next ::next:: end --[[ a\nb ]] x:y 'z'":                                  "",

	"x y":                     ":1: '=' expected near 'y'",
	"return 1 +":              ":1: unexpected symbol near '<eof>'",
	"return 1 x = 2":          ":1: '<eof>' expected near 'x'",
	"if x then\nf()":          ":2: 'end' expected (to close 'if' at line 1) near '<eof>'",
	"x = 'a\ny = 1":           ":1: unfinished string near ''a'",
	"x = [[a":                 ":1: unfinished long string near '<eof>'",
	"x = 1.2.3":               ":1: malformed number near '1.2.3'",
	"if a != b then end":      ":1: 'then' expected near '!'",
	"a:b":                     ":1: function arguments expected near '<eof>'",
	"break":                   ":1: no loop to break",
	"goto x":                  ":1: undefined label 'x'",
	"::x:: ::x::":             ":1: duplicate label 'x'",
	"function f() g(...) end": ":1: cannot use '...' outside a vararg function near '...'",

	"x = " + strings.Repeat("(", 500): ":1: chunk has too many syntax levels",
}

func TestCheck(t *testing.T) {
	for source, want := range cases {
		if got := strings.TrimPrefix(Check(source, "code"), `[string "code"]`); got != want {
			t.Errorf("%q: got %q, want %q", source, got, want)
		}
	}
}

func FuzzCheck(f *testing.F) {
	for source := range cases {
		f.Add(source)
	}
	f.Fuzz(func(t *testing.T, source string) {
		if (Check(source, source) == "") != (Check(source+"\n", "") == "") {
			t.Error("a final line break changed the verdict")
		}
	})
}
