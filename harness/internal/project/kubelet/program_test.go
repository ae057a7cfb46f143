package kubelet

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/reconform/reconform/harness/internal/base/netns"
	"github.com/reconform/reconform/harness/internal/base/testtree"
)

func TestAProgramOfAVirtualEnvironmentRuns(t *testing.T) {
	if err := netns.CanContain(); err != nil {
		t.Skip(err)
	}
	home := testtree.Write(t, testtree.Files{
		"base/include/python.h": "", "base/lib/standard": "standard library\n", "base/private": "",
		"project/.venv/pyvenv.cfg": "", "project/.venv/lib/kopf": "framework\n", "project/src/main.py": "script\n", "project/src/more.py": "module\n",
	})
	base, venv := filepath.Join(home, "base"), filepath.Join(home, "project/.venv")
	for path, text := range map[string]string{
		base + "/bin/python": "#!/bin/sh\ncat " + base + "/lib/standard; [ -e " + base + "/private ] || . \"$1\"",
		venv + "/bin/kopf":   "#!" + venv + "/bin/python\ncat " + venv + "/lib/kopf \"$3\" \"${3%/*}/more.py\"",
	} {
		if err := (files{filepath.Base(path): []byte(text)}).write(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.Symlink(base+"/bin/python", venv+"/bin/python"); err != nil {
		t.Fatal(err)
	}
	s := show(venv+"/bin/kopf", []string{"run", "src/main.py"}, filepath.Join(home, "project"))
	cmd := &exec.Cmd{Path: s.inside, Args: s.commandLine("kopf"), Env: []string{"PATH=/usr/bin:/bin"}}
	contained, err := netns.Contain(cmd, netns.Config{Dir: t.TempDir()}, netns.Container{Hostname: "op", Files: netns.Files{Mounts: s.mounts}})
	if err != nil {
		t.Fatal(err)
	}
	defer contained.Close()
	if out, err := cmd.CombinedOutput(); string(out) != "standard library\nframework\nscript\nmodule\n" {
		t.Errorf("it printed %q (%v)", out, err)
	}
}

func TestASubPathCannotLeaveItsVolume(t *testing.T) {
	volume := t.TempDir()
	if err := os.Symlink(t.TempDir(), filepath.Join(volume, "link")); err != nil {
		t.Fatal(err)
	}
	if path, err := subPath(volume, "link"); err == nil {
		t.Errorf("%s would be mounted", path)
	}
}
