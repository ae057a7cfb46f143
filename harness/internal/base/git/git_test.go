package git_test

import (
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/reconform/reconform/harness/internal/base/git"
	"github.com/reconform/reconform/harness/internal/base/testtree"
)

// repository runs a script in a new folder, with none of the user's settings for git.
func repository(t *testing.T, files testtree.Files, script string) string {
	t.Helper()
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	cmd := exec.Command("sh", "-ec", "save() { git add .; git -c user.name=a -c user.email=a@example.com commit -qm a; }; "+script)
	cmd.Dir = testtree.Write(t, files)
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	return cmd.Dir
}

func filesIn(dir string) testtree.Files {
	files := testtree.Files{}
	_ = fs.WalkDir(os.DirFS(dir), ".", func(name string, _ fs.DirEntry, _ error) error {
		if text, err := os.ReadFile(filepath.Join(dir, name)); err == nil {
			files[name] = string(text)
		}
		return nil
	})
	return files
}

func TestAroundAndCommit(t *testing.T) {
	top := repository(t, testtree.Files{"my op/a": ""}, "git init -q; save; git tag v1")
	for dir, prefix := range map[string]string{".": "", "my op": "my op/"} {
		r, err := git.Around(t.Context(), filepath.Join(top, dir))
		if err != nil || r.Prefix != prefix || filepath.Base(r.Top) != filepath.Base(top) {
			t.Errorf("around %s is %+v, %v", dir, r, err)
		}
	}
	for ref, exists := range map[string]bool{"v1": true, "HEAD": true, "HEAD~1": false, "HEAD^{tree}": false, "--all": false, "..": false} {
		if commit, err := (git.Repository{Top: top}).Commit(t.Context(), ref); (err == nil) != exists || exists && len(commit) != 40 {
			t.Errorf("%s is %q, %v", ref, commit, err)
		}
	}
}

func TestExportLeavesNoTrace(t *testing.T) {
	top := repository(t, testtree.Files{"a": "old", "sparse/b": "b", "lib/c": "old", "absent/d": "d", "hook": "#!/bin/sh\n: >hooked"}, `
		for dir in lib absent; do (cd $dir; git init -q; save); done
		mv hook ..; git init -q; save; git tag v1
		rm -r absent; (cd lib; echo new >c; save); echo new >a; echo new >added; save
		git sparse-checkout set other; git config core.splitIndex true; echo edited >a
		mkdir -p .git/hooks; mv ../hook .git/hooks/post-index-change`)
	before, temp := filesIn(top), t.TempDir()
	t.Chdir(t.TempDir())
	t.Setenv("TMPDIR", temp)
	if err := (git.Repository{Top: top}).Export(t.Context(), "v1", "out"); err != nil {
		t.Fatal(err)
	}
	if got, want := filesIn("."), (testtree.Files{"out/a": "old", "out/sparse/b": "b", "out/lib/c": "old"}); !maps.Equal(got, want) {
		t.Errorf("exported %q, want %q", got, want)
	}
	for name, text := range filesIn(top) {
		if old, existed := before[name]; !existed || old != text {
			t.Errorf("%s was written", name)
		}
	}
	if left := filesIn(temp); len(left) > 0 {
		t.Errorf("left %q", left)
	}
}
