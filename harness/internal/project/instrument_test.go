package project_test

import (
	"strings"
	"testing"

	"github.com/reconform/reconform/harness/internal/base/testtree"
	"github.com/reconform/reconform/harness/internal/project"
	"github.com/reconform/reconform/harness/internal/project/gobuild"
)

func TestInstrumentsThatCannotBeHadAreRefused(t *testing.T) {
	dir := testtree.Write(t, testtree.Files{"op.yaml": deployment("op"), "go.mod": "module op\n", "main.go": "package main"})
	t.Setenv("CC", "no-such-compiler")
	for want, o := range map[string]project.Options{
		"--race needs a C compiler, and no-such-compiler was not found": {Instruments: gobuild.Instruments{Race: true}},
		"--race: go was not built with `go build -race`":                {Instruments: gobuild.Instruments{Race: true}, Bin: "go"},
		"--cover: go was not built with `go build -cover`":              {Instruments: gobuild.Instruments{Cover: true}, Bin: "go"},
		"--race: sh was not built with `go build -race`":                {Instruments: gobuild.Instruments{Race: true}, Bin: "sh"},
	} {
		o.Dir, o.NoIsolation = dir, true
		if _, err := project.Load(t.Context(), o); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
