package kuttl

import (
	"testing"

	"github.com/reconform/reconform/harness/internal/base/testtree"
)

func TestWithoutChecks(t *testing.T) {
	const (
		object  = "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}"
		step    = "{apiVersion: kuttl.dev/v1beta1, kind: TestStep, "
		command = step + "commands: [{command: 'true'}]}"
	)
	for name, c := range map[string]struct {
		edit, next string
		ok         bool
	}{
		"its own files":                {object, object, true},
		"a file that a TestStep names": {step + "assert: [02-next.yaml]}", object, false},
		"a command":                    {command, object, false},
		"a command in the next step":   {object, command, false},
	} {
		whole := Case{Dir: testtree.Write(t, testtree.Files{
			"01-edit.yaml": c.edit, "01-assert.yaml": object, "01-errors.yaml": object, "02-next.yaml": c.next, "02-assert.yaml": object,
		})}
		if whole.RunsCommands() != (c.edit == command || c.next == command) {
			t.Errorf("%s: RunsCommands is %t", name, whole.RunsCommands())
		}
		shortened, ok := whole.WithoutChecks("1-edit")
		if ok != c.ok {
			t.Errorf("%s: ok is %t", name, ok)
		} else if ok {
			if left := shortened.(Case).plan(); len(left[0].Apply) != 1 || len(left[0].Assert)+len(left[0].Errors) != 0 || len(left[1].Assert) != 1 {
				t.Errorf("%s: the steps are %+v", name, left)
			}
		}
	}
}
