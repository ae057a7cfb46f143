package reports_test

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/reconform/reconform/reports"
)

const (
	list     = ".reconform-files"
	caseName = "update-cache-annotations"
	caseDir  = "findings/" + caseName
	step     = caseDir + "/01-create.yaml"
)

var caseFiles = map[string][]byte{
	"01-create.yaml": []byte("kind: Cache\n"),
	"01-assert.yaml": []byte("kind: TestAssert\n---\nkind: Check\n"),
}

// inEarlierRun moves into the folder of a run that has found a bug.
func inEarlierRun(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := errors.Join(reports.WriteCase(".", caseName, caseFiles), reports.Write(".", checked())); err != nil {
		t.Fatal(err)
	}
}

func save(name, text string) error {
	return errors.Join(os.MkdirAll(filepath.Dir(name), 0o755), os.WriteFile(name, []byte(text), 0o644))
}

func appendTo(name, text string) error { return save(name, string(must(os.ReadFile(name)))+text) }

func later(name string, by time.Duration) error {
	return os.Chtimes(name, time.Time{}, time.Now().Add(by))
}

// contents has every file and link below the working directory.
func contents() map[string]string {
	all := map[string]string{}
	_ = filepath.WalkDir(".", func(path string, entry fs.DirEntry, _ error) error {
		if !entry.IsDir() {
			text, _ := os.ReadFile(path)
			all[path] = string(text)
		}
		return nil
	})
	return all
}

// startCheck does to the working directory what `reconform check` does before it starts.
func startCheck() error {
	claim, err := reports.ClaimWithCases(".", false)
	if err != nil {
		return err
	}
	defer claim.Close()
	return reports.RemoveCases(".")
}

func TestWhatIsInTheWayIsNamedAndNothingIsTouched(t *testing.T) {
	moveAndLink := func(name string) error {
		return errors.Join(os.Rename(name, "moved"), os.Symlink(must(filepath.Abs("moved")), name))
	}
	for name, c := range map[string]struct {
		change func() error
		named  string
	}{
		"the user's page":     {func() error { return save("index.html", "mine") }, "index.html"},
		"an edited report":    {func() error { return appendTo("summary.md", "mine") }, "summary.md"},
		"a linked report":     {func() error { return moveAndLink("junit.xml") }, "junit.xml"},
		"an edited case":      {func() error { return appendTo(step, "spec: {}\n") }, caseDir},
		"an added step":       {func() error { return save(caseDir+"/02-more.yaml", "kind: Cache\n") }, caseDir},
		"a renamed case":      {func() error { return os.Rename(caseDir, "findings/kept") }, "findings/kept"},
		"a linked case":       {func() error { return moveAndLink(caseDir) }, caseDir},
		"linked findings":     {func() error { return moveAndLink("findings") }, "findings"},
		"a file as findings":  {func() error { return errors.Join(os.RemoveAll("findings"), save("findings", "mine")) }, "findings"},
		"a file as the list":  {func() error { return save(list, "mine") }, list},
		"no list, own page":   {func() error { return errors.Join(os.Remove(list), save("index.html", "mine")) }, "index.html"},
		"no list, later edit": {func() error { return errors.Join(os.Remove(list), later("summary.md", time.Minute)) }, "summary.md"},
		"no list, a comment":  {func() error { return errors.Join(os.Remove(list), appendTo(step, "# mine\n")) }, caseDir},
		"no list, later step": {func() error { return errors.Join(os.Remove(list), later(step, 2*time.Second)) }, caseDir},
	} {
		t.Run(name, func(t *testing.T) {
			inEarlierRun(t)
			if err := c.change(); err != nil {
				t.Fatal(err)
			}
			before := contents()
			wantError(t, startCheck(), "edited since: "+c.named)
			if after := contents(); !maps.Equal(before, after) {
				t.Errorf("%v became %v", slices.Sorted(maps.Keys(before)), slices.Sorted(maps.Keys(after)))
			}
		})
	}
}

func TestOnlyOwnFilesAreRemoved(t *testing.T) {
	notes := func(name string) func() error { return func() error { return save(name, "mine") } }
	for name, c := range map[string]struct {
		change func() error
		left   string
	}{
		"notes":           {notes("findings/notes.md"), "findings/notes.md"},
		"notes in a case": {notes(caseDir + "/notes.md"), caseDir + "/notes.md"},
		"a nested run":    {notes("test/report.json"), "test/report.json"},
		"a moved case":    {func() error { return os.Rename(caseDir, "e2e") }, "e2e/01-assert.yaml e2e/01-create.yaml"},
		"no list":         {func() error { return os.Remove(list) }, ""},
		"a killed run": {func() error {
			return errors.Join(os.Remove("report.json"), os.Rename(step, ".reconform-temp-X"))
		}, ""},
		"no list, then another command": {func() error {
			return errors.Join(os.Remove(list), must(reports.Claim(".")).Close(), reports.Write(".", run("pass")))
		}, ""},
	} {
		t.Run(name, func(t *testing.T) {
			inEarlierRun(t)
			if err := errors.Join(c.change(), startCheck()); err != nil {
				t.Fatal(err)
			}
			if left := strings.Join(slices.Sorted(maps.Keys(contents())), " "); left != c.left {
				t.Errorf("left %q, want %q", left, c.left)
			}
			if err := reports.WriteCase(".", caseName, caseFiles); err != nil {
				t.Error(err)
			}
		})
	}
}

func TestARunWithoutCasesLeavesThemAlone(t *testing.T) {
	inEarlierRun(t)
	if err := errors.Join(appendTo(step, "# mine\n"), must(reports.Claim(".")).Close()); err != nil {
		t.Fatal(err)
	}
	if left := contents(); len(left) != 3 || !strings.Contains(left[step], "mine") {
		t.Errorf("left %v", left)
	}
}

func TestARefusalLeavesNoGreenReport(t *testing.T) {
	t.Chdir(written(t, run("pass")))
	if err := save("index.html", "mine"); err != nil {
		t.Fatal(err)
	}
	wantError(t, startCheck(), "index.html")
	if left := contents(); len(left) != 2 || left["index.html"] != "mine" {
		t.Errorf("left %v", left)
	}
}

func TestAFileThatAppearsDuringTheRunStays(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := errors.Join(startCheck(), save("summary.md", "mine"), save(step, "mine")); err != nil {
		t.Fatal(err)
	}
	wantError(t, reports.WriteCase(".", caseName, caseFiles), caseDir)
	wantError(t, reports.Write(".", run("pass")), "summary.md")
	if left := contents(); left["summary.md"] != "mine" || left[step] != "mine" || must(reports.Read("report.json")).ExitCode() != 2 {
		t.Errorf("left %v", left)
	}
}
