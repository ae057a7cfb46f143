package controlplane

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/reconform/reconform/harness/internal/base/proc"
)

// manifest is a module of its own, because k8s.io/kubernetes needs replace
// directives. Its versions match ours wherever they can, to share compiled packages.
//
//go:embed manifest
var manifest embed.FS

const versionPackage = "k8s.io/component-base/version"

func build(ctx context.Context, dir, scratch string, progress io.Writer) error {
	if _, err := exec.LookPath("go"); err != nil {
		return errors.New("there is no control plane yet, and no Go toolchain to build one: " + quickerOptions)
	}
	for _, name := range []string{"go.mod", "go.sum", "main.go"} {
		text, err := manifest.ReadFile("manifest/" + name + ".txt")
		if err == nil {
			err = os.WriteFile(filepath.Join(scratch, name), text, 0o644)
		}
		if err != nil {
			return err
		}
	}
	fmt.Fprintf(progress, "Building Kubernetes %s and etcd, once. This takes about 10 CPU-minutes.\nQuicker: %s.\n", release, quickerOptions)

	workspace, err := proc.NewWorkspace()
	if err != nil {
		return err
	}
	defer workspace.Close()
	cmd := exec.Command("go", "build", "-v", "-mod=readonly", "-buildvcs=false", "-o", filepath.Join(dir, "kube-apiserver"),
		fmt.Sprintf("-ldflags=-s -w -X %[1]s.gitVersion=%[2]s -X %[1]s.gitMajor=1 -X %[1]s.gitMinor=%[3]s", versionPackage, release, minor), ".")
	cmd.Dir = scratch
	cmd.Env = append(cmd.Environ(), "GOWORK=off", "GOOS=", "GOARCH=", "GOTMPDIR="+scratch)
	log := &proc.Log{OnLine: progressLines(progress)}
	p, err := workspace.Start(cmd, log)
	if err != nil {
		return err
	}
	defer context.AfterFunc(ctx, p.Kill)()
	if state := p.State(); ctx.Err() != nil {
		return context.Cause(ctx)
	} else if !state.Success() {
		return fmt.Errorf("building the control plane: %s\n%s\nOtherwise, %s", state, strings.Join(log.Last(15), "\n"), quickerOptions)
	}
	return errors.Join(os.Symlink("kube-apiserver", filepath.Join(dir, "etcd")), os.Symlink("kube-apiserver", filepath.Join(dir, "kubectl")))
}

// progressLines sums up the output of "go build -v" now and then.
func progressLines(progress io.Writer) func(string) {
	start := time.Now()
	last := start
	var modules, packages int
	return func(line string) {
		if strings.HasPrefix(line, "go: downloading") {
			modules++
		} else {
			packages++
		}
		if time.Since(last) > 10*time.Second {
			last = time.Now()
			fmt.Fprintf(progress, "  %s: %d modules downloaded, %d packages compiled (of 2,000 at most)\n", last.Sub(start).Round(time.Second), modules, packages)
		}
	}
}
