package expression

import (
	"strings"
	"testing"
)

// The cases follow the grammar and the type rules of atc-router 1.6.2.
var cases = map[string]string{
	`http.path ^= "/a\"b" && (http.host =^ r#".test"# || !(net.dst.port >= 0x50))`: "",
	`any(lower(http.headers.x_a)) contains "b" && http.path.segments.len == 2`:     "",
	`net.src.ip not in 10.0.0.0/8 || net.dst.ip == ::1 || net.dst.ip in fd00::/8`:  "",

	``:                           "expected term",
	`http.path`:                  "expected binary_operator",
	`http.path == 'a'`:           "expected rhs",
	`http.path == "\d"`:          "expected rhs",
	`!http.path == "a"`:          "expected term",
	`(http.path == "a"`:          "expected and_op or or_op",
	`http.path == "a" and 1`:     "expected EOI",
	`upper(http.path) == "a"`:    "unknown transformation function: upper",
	`http.path ~ 1`:              "regex operator can only be used with String operands",
	`http.path ~ "(?=a)"`:        "look-around",
	`net.src.ip in 10.0.0.1/8`:   "host part of address was not zero",
	`net.src.ip == 300.0.0.1`:    "invalid IP address syntax",
	`http.headers.a.b == "a"`:    "Unknown LHS field",
	`net.dst.port == "80"`:       "Type mismatch",
	`net.src.ip == 10.0.0.0/8`:   "Type mismatch",
	`lower(net.dst.port) == 1`:   "only supported with String type fields",
	`http.path > "a"`:            "only supports integer operands",
	`net.dst.port ^= 8`:          "only supports string operands",
	`http.host in "a"`:           "only supports IP in CIDR",
	`nope == 1 && http.path ==`:  "expected rhs",
	strings.Repeat("(", 100_000): "expected less nesting",
}

func TestCheck(t *testing.T) {
	for source, want := range cases {
		if _, got := Check(source, false); (got == "") != (want == "") || !strings.Contains(got, want) {
			t.Errorf("%.80s: got %.200q, want %q", source, got, want)
		}
	}
}

func FuzzCheck(f *testing.F) {
	for source := range cases {
		f.Add(source[:min(len(source), 100)])
	}
	f.Fuzz(func(t *testing.T, source string) {
		fields, stream := Check(source, true)
		if _, http := Check(source, false); stream == "" && (http != "" || len(fields) == 0) {
			t.Errorf("a stream route accepts it with the fields %v, but an HTTP route says %q", fields, http)
		}
	})
}
