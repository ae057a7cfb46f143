package subject

import (
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/reconform/reconform/harness/internal/base/limits"
)

const smallest = "name: idle\ncommand: [sleep, \"3600\"]\n"

func load(text string) (*Subject, error) {
	return Load(fstest.MapFS{"s.yaml": {Data: []byte(text)}}, "s.yaml", "s.yaml")
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	want, err := load(smallest)
	if err != nil || want.Quiet != limits.Time.Quiet || !want.TakesPart("any") || !want.Ready.AtOnce() {
		t.Fatalf("the smallest file gives %+v, %v", want, err)
	}
	for name, text := range map[string]string{
		"flow":            `{name: idle, command: [sleep, "3600"]}`,
		"BOM":             "\ufeff" + smallest,
		"CRLF":            strings.ReplaceAll(smallest, "\n", "\r\n"),
		"comments":        "# mine\n" + smallest + "# end",
		"empty documents": "---\n# nothing\n---\n" + smallest + "---\n",
		"anchor":          "name: &n idle\ncommand: [sleep, 3600]\n",
	} {
		if got, err := load(text); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}

func TestBadFilesNameTheLine(t *testing.T) {
	for text, want := range map[string]string{
		smallest + "comand: [x]\n":                        `s.yaml:3: unknown field "comand"`,
		smallest + "ready:\n  logs: x\n":                  `s.yaml:4: unknown field "logs"`,
		smallest + "name: again\n":                        `s.yaml:3: mapping key "name" already defined`,
		smallest + "---\n" + smallest:                     "s.yaml:4: a second document",
		smallest + "quiet: 40\n":                          "s.yaml:3: cannot unmarshal",
		smallest + "apiVersion: v9\n":                     "s.yaml:3: apiVersion: this reconform reads only",
		smallest + "args:\n- ok\n- '{{ .Nope }}'\n":       "s.yaml:5: args[1]: ",
		smallest + "ready: {log: '(', kongPush: true}\n":  "s.yaml:3: ready: set only one",
		smallest + "knownFailures:\n- {scenario: a}\n":    "s.yaml:4: knownFailures[0].step: must be",
		smallest + "webhooks: [{type: other}]\n":          "s.yaml:3: webhooks[0].type",
		"":                                                "s.yaml:1: name: is required",
		"name: [":                                         "s.yaml:1: ",
		smallest + "#" + strings.Repeat("x", 1<<20):       "larger than the limit",
		smallest + "args: " + strings.Repeat("[", 20_000): "exceeded max depth",
	} {
		if _, err := load(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.80q: got %v, want %q", text, err, want)
		}
	}
}

func TestArgumentsStayText(t *testing.T) {
	s, err := load("name: a\ncommand: [./run]\nargs: ['--x={{ .Params.x }}', '{{ .Params.unset }}', '{{ port \"p\" }}']\n")
	if err != nil {
		t.Fatal(err)
	}
	s.Dir = "/my dir"
	got, err := s.Argv(Values{Params: map[string]string{"x": "a b; {{ .Bin }}"}, Provider: &trial{}})
	if want := []string{"/my dir/run", "--x=a b; {{ .Bin }}", "1"}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}

func TestUseBin(t *testing.T) {
	const usesBin = "name: a\ncommand: ['{{ .Bin }}']\n"
	for _, c := range []struct{ file, bin, want string }{
		{usesBin, "sh", ""},
		{usesBin, "", "needs --bin"},
		{usesBin, "/no/such/program", "/no/such/program"},
		{smallest, "sh", "does not use"},
		{"name: a\ncommand: [no-such-program]\n", "", "no-such-program"},
	} {
		s, err := load(c.file)
		if err != nil {
			t.Fatal(err)
		}
		if err := s.UseBin(c.bin); (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q with %q: got %v, want %q", c.file, c.bin, err, c.want)
		}
	}
}

func TestSameStep(t *testing.T) {
	for _, c := range []struct {
		stated, actual string
		want           bool
	}{
		{"2", "2-create", true}, {"02-create", "2-create", true}, {"0", "0-", true},
		{"2", "20-create", false}, {"2-delete", "2-create", false}, {"0", "", false},
	} {
		if got := SameStep(c.stated, c.actual); got != c.want {
			t.Errorf("SameStep(%q, %q) = %v", c.stated, c.actual, got)
		}
	}
}
