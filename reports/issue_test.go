package reports_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/reconform/reconform/reports"
)

func TestIssue(t *testing.T) {
	f := checked().Findings[0]
	f.Location, f.Writes = &reports.Location{File: "api/types.go", Line: 7}, []string{"update Service demo"}
	f.Log = slices.Repeat([]string{"@team\x1b"}, 17)
	for name, c := range map[string]struct {
		script, needs string
		want          []string
	}{
		"the finding": {want: []string{
			"## `Cache: a key removed from", "### Steps\n\n```text\n1. create Cache demo",
			"absent when created that way\n```", "See `api/types.go:7`.", "```text\nupdate Service demo\n```",
			"@team\\x1b\n(2 more lines)\n```", "found this in `op 1.0`", "Its ID is `update-cache-annotations`",
		}},
		"a script":              {script: "kubectl get\n", want: []string{"needs only kubectl", "```sh\nkubectl get\n```\n"}},
		"a fault":               {needs: "a fault", want: []string{"kubectl alone cannot show this, as it needs `a fault`."}},
		"a fence in the script": {script: "echo\n```", want: []string{"````sh\necho\n```\n````\n"}},
		"a long script":         {script: strings.Repeat("#", 70_000), want: []string{"`reproduce.sh` is too long for an issue"}},
	} {
		t.Run(name, func(t *testing.T) {
			wantAll(t, string(f.Issue(reports.Subject{Name: "op", Version: "1.0"}, reports.Versions{}, c.script, c.needs)), c.want...)
		})
	}
	if text := string(reports.CheckFinding{}.Issue(reports.Subject{}, reports.Versions{}, "", "")); strings.Count(text, "###") != 1 {
		t.Errorf("a section with nothing to say is in\n%s", text)
	}
}
