// Package git reads a repository through the git command. It changes nothing in it.
package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// Repository is the work tree around a folder.
type Repository struct {
	// Top is the work tree's folder, and Prefix leads from there to the folder that was asked about. It is empty or ends in a slash.
	Top, Prefix string
}

// Around finds the repository that a folder is in.
func Around(ctx context.Context, dir string) (Repository, error) {
	out, err := run(ctx, dir, nil, "rev-parse", "--show-toplevel", "--show-prefix")
	top, prefix, _ := strings.Cut(out, "\n")
	return Repository{top, prefix}, err
}

// Commit returns the hash of the commit that a ref names.
func (r Repository) Commit(ctx context.Context, ref string) (string, error) {
	return run(ctx, r.Top, nil, "rev-parse", "--verify", "--end-of-options", ref+"^{commit}")
}

// Export writes a commit's files into a new folder, with those of the submodules that the work tree has.
// It uses an index of its own, so it leaves no trace in the repository, and works in a shallow clone.
func (r Repository) Export(ctx context.Context, commit, dir string) error {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return err
	}
	// The index gets a new folder, since a git that is killed leaves its lock behind.
	temp, err := os.MkdirTemp("", "reconform-index-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(temp)
	env := []string{"GIT_INDEX_FILE=" + filepath.Join(temp, "index")}
	if _, err := run(ctx, r.Top, env, "read-tree", "--no-sparse-checkout", commit); err != nil {
		return err
	}
	if _, err := run(ctx, r.Top, env, "checkout-index", "--all", "--force", "--prefix="+dir+"/"); err != nil {
		return err
	}
	entries, err := run(ctx, r.Top, env, "ls-files", "--stage", "-z")
	for _, m := range submodule.FindAllStringSubmatch(entries, -1) {
		inner := Repository{Top: filepath.Join(r.Top, m[2])}
		if _, err := os.Stat(filepath.Join(inner.Top, ".git")); err != nil {
			continue
		}
		if err := inner.Export(ctx, m[1], filepath.Join(dir, m[2])); err != nil {
			return fmt.Errorf("the submodule %s: %w", m[2], err)
		}
	}
	return err
}

// submodule matches the commit and the path of an index entry that is one.
var submodule = regexp.MustCompile(`(?:^|\x00)160000 (\w+) 0\t([^\x00]+)`)

// noHooks is needed because writing any index runs the repository's post-index-change hook.
var noHooks = []string{"-c", "core.hooksPath=" + os.DevNull}

func run(ctx context.Context, dir string, env []string, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, "git", slices.Concat(noHooks, args)...)
	cmd.Dir = dir
	cmd.Env = append(cmd.Environ(), env...)
	out, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		err = fmt.Errorf("git %s: %s", args[0], bytes.TrimSpace(exit.Stderr))
	}
	return strings.TrimSuffix(string(out), "\n"), err
}
