package netns_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/reconform/reconform/harness/internal/base/netns"
	"github.com/reconform/reconform/harness/internal/base/testtree"
)

func TestContainShowsOnlyTheMounts(t *testing.T) {
	if err := netns.CanContain(); err != nil {
		t.Skip(err)
	}
	dir := testtree.Write(t, testtree.Files{"private": "the user's", "config/a": "one\n", "scratch/keep": ""})
	cmd := exec.Command("/bin/sh", "-c", `cat /proc/sys/kernel/hostname /etc/op/a /usr/share/op/a; pwd
[ -e "$0/private" ] || echo hidden
echo two 2>/dev/null >/etc/op/a || echo read-only
echo three >/data/out && echo four >/tmp/out && ls /run`, dir)
	cmd.Dir = "/work"
	contained, err := netns.Contain(cmd, netns.Config{Dir: t.TempDir()}, netns.Container{Hostname: "pod", Files: netns.Files{Mounts: []netns.Mount{
		{Source: filepath.Join(dir, "config"), Target: "/etc/op"},
		{Source: filepath.Join(dir, "config"), Target: "/etc/ssl"}, // The host shares paths below it.
		{Source: filepath.Join(dir, "config/a"), Target: "/usr/share/op/a"},
		{Source: filepath.Join(dir, "scratch"), Target: "/data", Writable: true},
	}}})
	if err != nil {
		t.Fatal(err)
	}
	defer contained.Close()
	out, err := cmd.CombinedOutput()
	if got, want := strings.Join(strings.Fields(string(out)), " "), "pod one one /work hidden read-only"; err != nil || got != want {
		t.Errorf("got %q (%v), want %q", got, err, want)
	}
	if got, _ := os.ReadFile(filepath.Join(dir, "scratch/out")); string(got) != "three\n" {
		t.Errorf("the writable mount holds %q", got)
	}
	if _, err := os.Stat("/usr/share/op"); err == nil {
		t.Error("a mount point was made on the host")
	}
}
