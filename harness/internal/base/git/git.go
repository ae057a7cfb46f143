// Package git reads a repository through the git command. It changes nothing in it.
package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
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

// Export writes a commit's files into a new folder. It uses an index of its own, so it runs no hook, and works in a shallow clone.
func (r Repository) Export(ctx context.Context, commit, dir string) error {
	index := dir + ".index"
	defer os.Remove(index)
	env := []string{"GIT_INDEX_FILE=" + index}
	if _, err := run(ctx, r.Top, env, "read-tree", "--no-sparse-checkout", commit); err != nil {
		return err
	}
	_, err := run(ctx, r.Top, env, "checkout-index", "--all", "--force", "--prefix="+dir+"/")
	return err
}

func run(ctx context.Context, dir string, env []string, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, "git", args...)
	cmd.Dir = dir
	cmd.Env = append(cmd.Environ(), env...)
	out, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		err = fmt.Errorf("git %s: %s", args[0], bytes.TrimSpace(exit.Stderr))
	}
	return strings.TrimSuffix(string(out), "\n"), err
}
