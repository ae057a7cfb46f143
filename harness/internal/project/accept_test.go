package project_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/reconform/reconform/harness/internal/base/testtree"
	"github.com/reconform/reconform/harness/internal/project"
)

func TestAccept(t *testing.T) {
	const entry = "- id: update-a\n  reason: 'yes: #1'\n"
	const aliased = "hints: {values: {a: &none []}}\nknownFindings: *none\n"
	known := project.KnownFinding{ID: "update-a", Reason: "yes: #1"}
	for name, c := range map[string]struct {
		files         testtree.Files
		want, refusal string
		added         int
	}{
		"no file":       {want: "apiVersion: reconform.test/v1alpha1\nknownFindings:\n" + entry, added: 1},
		"a new entry":   {files: testtree.Files{"r.yaml": "# ours\n"}, want: "# ours\nknownFindings:\n" + entry, added: 1},
		"a known entry": {files: testtree.Files{"r.yaml": "knownFindings: [{id: update-a}]"}, want: "knownFindings: [{id: update-a}]"},
		"an alias":      {files: testtree.Files{"r.yaml": aliased}, want: aliased, refusal: "r.yaml:2: knownFindings: it is written"},
		"a broken file": {files: testtree.Files{"r.yaml": "naem: a"}, want: "naem: a", refusal: `r.yaml:1: unknown field "naem"`},
	} {
		t.Chdir(testtree.Write(t, c.files))
		added, err := project.Accept("r.yaml", []project.KnownFinding{known, known})
		if (err != nil) != (c.refusal != "") || !strings.Contains(fmt.Sprint(err), c.refusal) || len(added) != c.added {
			t.Errorf("%s: added %v, with the error %v", name, added, err)
		}
		text, _ := os.ReadFile("r.yaml")
		if files, _ := os.ReadDir("."); string(text) != c.want || len(files) != 1 {
			t.Errorf("%s: left %v, with\n%s\nwant\n%s", name, files, text, c.want)
		}
	}
}

func TestAcceptKeepsLinksAndModes(t *testing.T) {
	t.Chdir(testtree.Write(t, testtree.Files{"real.yaml": ""}))
	setup := []error{os.Chmod("real.yaml", 0o666), os.Symlink("real.yaml", "link.yaml"), os.Symlink("gone.yaml", "dangling.yaml")}
	if slices.ContainsFunc(setup, func(err error) bool { return err != nil }) {
		t.Fatal(setup)
	}
	entries := []project.KnownFinding{{ID: "update-a", Reason: "b"}}
	if _, err := project.Accept("link.yaml", entries); err != nil {
		t.Fatal(err)
	}
	if info, err := os.Stat("real.yaml"); err != nil || info.Mode() != 0o666 || info.Size() == 0 {
		t.Errorf("the link's target is %+v, %v", info, err)
	}
	if _, err := project.Accept("dangling.yaml", entries); err == nil {
		t.Error("a link that leads nowhere was replaced")
	}
}
