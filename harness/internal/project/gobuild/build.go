package gobuild

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"

	"github.com/reconform/reconform/harness/internal/base/proc"
)

const (
	firstProgress = 2 * time.Second
	nextProgress  = 10 * time.Second
	maxErrorLines = 20
)

// importPath matches the lines in which `go build -v` names a package that it compiles.
var importPath = regexp.MustCompile(`^[\w.~/+-]+$`)

// Build compiles the target of the project in dir, and returns the program's
// path. The program stays in the user's cache, so an unchanged project is not even linked again.
func (t Target) Build(ctx context.Context, dir string, progress io.Writer) (string, error) {
	folder, err := filepath.Abs(filepath.Join(dir, t.Package))
	if err != nil {
		return "", err
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("no place for the built operator (%w): name a built one with --bin PATH", err)
	}
	if err := t.checkCompiler(ctx, folder); err != nil {
		return "", err
	}
	env := append(t.settings(ctx, dir, progress), t.environ()...)
	key := sha256.Sum256([]byte(folder + t.LDFlags + t.Tags + strings.Join(append(t.Flags(), env...), "")))
	program := filepath.Join(cache, "reconform", "operators", fmt.Sprintf("%.8x", key))
	if err := os.MkdirAll(filepath.Dir(program), 0o755); err != nil {
		return "", err
	}
	// Shards of one suite would otherwise write the file while another starts it.
	lock := flock.New(program + ".lock")
	defer lock.Close()
	if _, err := lock.TryLockContext(ctx, 100*time.Millisecond); err != nil {
		return "", err
	}

	args := []string{"build", "-v", "-buildvcs=false", "-o", program, "-ldflags=-s -w " + t.LDFlags}
	if t.Tags != "" {
		args = append(args, "-tags="+t.Tags)
	}
	var output buildOutput
	log := &proc.Log{OnLine: output.add}
	cmd := exec.CommandContext(ctx, "go", append(args, t.Flags()...)...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = folder, log, log
	cmd.Env = append(cmd.Environ(), env...)
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	if err := cmd.Start(); err != nil {
		return "", fmt.Errorf("building %s: %w; name a built program with --bin PATH", t.Package, err)
	}
	ended := make(chan error)
	go func() { ended <- cmd.Wait() }()
	for began, next := time.Now(), time.After(firstProgress); ; next = time.After(nextProgress) {
		select {
		case <-next:
			fmt.Fprintf(progress, "Building %s: %s, %d modules downloaded, %d packages compiled\n",
				t.Package, time.Since(began).Round(time.Second), output.modules.Load(), output.packages.Load())
		case err := <-ended:
			if ctx.Err() != nil {
				return "", context.Cause(ctx)
			} else if err != nil {
				return "", errors.New(strings.Join(output.problems, "\n") + "\n`go build` failed in " +
					filepath.Join(dir, t.Package) + "; mend that, or name a built program with --bin PATH")
			}
			return program, nil
		}
	}
}

// settings returns those of the recipe's variables that the build gets. The user's own win.
func (t Target) settings(ctx context.Context, dir string, progress io.Writer) (env []string) {
	for _, setting := range t.Env {
		name, _, _ := strings.Cut(setting, "=")
		switch {
		case os.Getenv(name) != "":
		case name == "CGO_ENABLED":
			// Where it changes only the standard library, it would do nothing but put the user's build cache out of use.
			const usesCgo = "{{if and .CgoFiles (not .Standard)}}{{.ImportPath}}{{end}}"
			if len(t.list(ctx, dir, usesCgo, "CGO_ENABLED=1")) > 0 {
				env = append(env, setting)
			}
		case len(t.list(ctx, dir, "{{.Name}}", setting)) == 0:
			fmt.Fprintf(progress, "warning: this Go does not take %s, which %s has, so the operator is built without it\n", setting, t.Source)
		default:
			env = append(env, setting)
		}
	}
	return env
}

// buildOutput sorts the lines of `go build -v`.
type buildOutput struct {
	modules, packages atomic.Int32
	problems          []string
}

func (o *buildOutput) add(line string) {
	switch {
	case strings.HasPrefix(line, "go: downloading "):
		o.modules.Add(1)
	case importPath.MatchString(line):
		o.packages.Add(1)
	case !strings.HasPrefix(line, "# ") && len(o.problems) < maxErrorLines:
		o.problems = append(o.problems, line)
	}
}
