package project_test

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/reconform/reconform/harness/internal/base/testtree"
	"github.com/reconform/reconform/harness/internal/project"
)

// changed enters a repository in whose tag v1 the Deployment is named old. A script then goes on from the change that names it new.
func changed(t *testing.T, script string) {
	t.Helper()
	t.Chdir(filepath.Join(testtree.Write(t, testtree.Files{
		"shop/op.yaml": deployment("old"), "shop/cmd/shop/main.go": "package main", "shop/cmd/tool/main.go": "package main",
	}), "shop"))
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CACHE_HOME", "")
	const start = `git init -q; git add .; git -c user.name=a -c user.email=a@example.com commit -qm a; git tag v1
		cp -R . ../copy; sed s/old/new/ ../copy/op.yaml >op.yaml; `
	if out, err := exec.Command("sh", "-ec", start+script).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
}

func openBase(t *testing.T, name, bin string, o project.Options) (*project.Base, error) {
	t.Helper()
	o.Dir = cmp.Or(o.Dir, ".")
	head, err := project.Inspect(t.Context(), o)
	if err != nil {
		t.Fatal(err)
	}
	return project.OpenBase(t.Context(), name, bin, head, o)
}

func checkouts() []string {
	cache, _ := os.UserCacheDir()
	found, _ := filepath.Glob(filepath.Join(cache, "reconform", "bases", "*", "*"))
	return found
}

func TestOpenBase(t *testing.T) {
	const own = "Deployment ops/old\nprogram    go build ./cmd/shop"
	const named = "echo 'project: {main: cmd/shop, install: [op.yaml]}' >reconform.yaml"
	const outside = "echo 'project: {%s}' >../outside.yaml"
	for name, c := range map[string]struct {
		script, base, bin string
		options           project.Options
		want              string
	}{
		"a ref":              {base: "v1", want: own},
		"a folder":           {script: named, base: "../copy", want: own},
		"a new subject file": {script: named, base: "v1", want: own},
		"a flag's path":      {base: "v1", options: project.Options{Install: []string{"op.yaml"}}, want: own},
		"a flag's path that is new": {
			script: "cp op.yaml more.yaml", base: "v1", options: project.Options{Install: []string{"more.yaml"}}, want: "ops/new",
		},
		"not the head's --bin": {base: "v1", options: project.Options{Bin: "/bin/sh"}, want: own},
		"--base-bin":           {base: "v1", bin: "/bin/sh", want: "program    /bin/sh"},

		"one program for both": {script: "echo 'project: {bin: /bin/sh}' >reconform.yaml", base: "v1", want: "both would run /bin/sh"},
		"a program not committed": {
			script: "cp cmd/shop/main.go bin; echo 'project: {bin: bin}' >reconform.yaml", base: "v1",
			want: "name the base's program with --base-bin",
		},
		"its own code for a subject file elsewhere": {
			script: fmt.Sprintf(outside, "main: shop/cmd/shop"), base: "v1", options: project.Options{File: "../outside.yaml"}, want: own,
		},
		"its own manifests for a subject file elsewhere": {
			script: fmt.Sprintf(outside, "install: [shop/op.yaml]"), base: "v1", options: project.Options{File: "../outside.yaml"}, want: own,
		},
		"a new subject file with new samples": {script: "mkdir new; echo 'project: {samples: [new]}' >reconform.yaml", base: "v1", want: own},
		"no such ref":                         {base: "v2", want: "--base v2: it is neither a folder nor a commit"},
		"a ref and a folder":                  {script: "mkdir v1", base: "v1", want: "write ./v1 for the folder"},
		"a new project": {
			script: "cp -R ../copy sub; rm -rf sub/.git sub/cmd/tool", base: "v1", options: project.Options{Dir: "sub"},
			want: "has no folder sub/",
		},
	} {
		t.Run(name, func(t *testing.T) {
			changed(t, c.script)
			base, err := openBase(t, c.base, c.bin, c.options)
			var got strings.Builder
			if err != nil {
				got.WriteString(err.Error())
			} else {
				base.Describe(&got)
				base.Close()
			}
			if !strings.Contains(got.String(), c.want) {
				t.Errorf("got\n%s\nwant it to have\n%s", &got, c.want)
			}
			if _, err := os.Stat("../copy/op.yaml"); err != nil || checkouts() != nil {
				t.Errorf("left %v, and the folder: %v", checkouts(), err)
			}
		})
	}
}

func TestCheckoutsAreReusedButNeverShared(t *testing.T) {
	changed(t, "echo 'knownFindings: [{id: a, reason: b}]' >reconform.yaml")
	open := func() *project.Base {
		base, err := openBase(t, "v1", "", project.Options{})
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(base.Close)
		return base
	}
	first, second := open(), open()
	first.Close()
	third := open()
	first.Close()
	if second.Dir == first.Dir || third.Dir != first.Dir || len(checkouts()) != 2 {
		t.Errorf("used %s, %s and %s, of which %v are there", first.Dir, second.Dir, third.Dir, checkouts())
	}
	if third.File.KnownFindings != nil {
		t.Errorf("the base knows %v", third.File.KnownFindings)
	}
}
