package kuttl

import (
	"strings"
	"testing"

	kuttlapi "github.com/kudobuilder/kuttl/pkg/apis/testharness/v1beta1"

	"github.com/reconform/reconform/harness/internal/base/manifest"
	"github.com/reconform/reconform/harness/internal/kuttl/steps"
)

func TestFailedCommandIsHeadedByItsOwnOutput(t *testing.T) {
	step := steps.Step{
		TestStep: &steps.TestStep{TestStep: kuttlapi.TestStep{Commands: []kuttlapi.Command{{Script: "prepare"}}}},
		TestAssert: &steps.TestAssert{
			Source:     manifest.Object{File: "01-assert.yaml", Line: 1},
			TestAssert: kuttlapi.TestAssert{Commands: []kuttlapi.TestAssertCommand{{Command: "first"}, {Script: "second"}}},
		},
	}
	const timeout, failed = `command "x" exceeded 1 sec timeout, context deadline exceeded`, `command "x" failed, exit status 3`
	// In a log, > starts a command and ! says that it has failed before the last.
	for _, c := range []struct {
		log, kuttl string
		mismatched bool
		want       string
	}{
		{"> > one > why > ", timeout, false, "the script failed: why"},
		{"> > why ! > cut !", timeout, false, "`first` failed: why"},
		{"> > > old > > a b", failed, false, "the script failed with exit status 3: b\nits output:\n  a\n  b"},
		{"> prepared > !", timeout, false, "`first` did not end before the step's timeout, with no output"},
		{"> > > ok > !", timeout, true, "the script may have failed too: ok"},
		{"> unprepared", failed, false, ""},
	} {
		var r result
		for word := range strings.FieldsSeq(c.log) {
			r.readCommand(strings.NewReplacer(">", "running command: [sh]", "!", "command failure, skipping 1 additional commands").Replace(word))
		}
		if got := strings.Join(explainCommand(step, r.runs, c.kuttl, c.mismatched), "\n"); strings.TrimPrefix(got, "01-assert.yaml:1: ") != c.want {
			t.Errorf("%s: got %q, want %q", c.log, got, c.want)
		}
	}
}
