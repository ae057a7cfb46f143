package project

import (
	"strings"
	"testing"

	"github.com/reconform/reconform/harness/internal/base/testtree"
)

func TestAnOperandIsCheckedBeforeAnythingStarts(t *testing.T) {
	for entry, want := range map[string]string{
		"{command: [sh]}":                       "needs an image or a container",
		"{image: '[a'}":                         "image: is no valid pattern",
		"{image: a, command: []}":               "command: is empty",
		"{image: a, command: [no-such-server]}": `begins with "no-such-server", which is not on the PATH`,
		"{image: a, command: [./absent]}":       "is no file that can be run",
	} {
		_, _, err := readFile(testtree.Write(t, testtree.Files{FileName: "operands:\n- " + entry}), "")
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), FileName+":2") {
			t.Errorf("%s: got %v, want %q at line 2", entry, err, want)
		}
	}
}

func TestOperandsNeedIsolation(t *testing.T) {
	file, _, err := readFile(testtree.Write(t, testtree.Files{FileName: "operands: [{image: a}]"}), "")
	if err == nil {
		err = (&Project{File: file}).checkOperandsCanRun()
	}
	if err == nil || !strings.Contains(err.Error(), "need Linux") {
		t.Errorf("got %v", err)
	}
}
