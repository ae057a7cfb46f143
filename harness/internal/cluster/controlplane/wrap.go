package controlplane

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"al.essio.dev/pkg/shellescape"
)

// originalLink leads from a wrapped control plane to the one that it wraps.
const originalLink = "without-fakes"

// wrapperScript answers questions with the real program. envtest asks for its help before each start.
const wrapperScript = `#!/bin/sh
case $1 in -h | --help | --version*) exec %[1]s "$@" ;; esac
exec %[2]s -- %[1]s "$@"
`

// Wrap returns a directory in the cache that is like assets, but whose kube-apiserver runs a command. The command gets
// two more dashes, the real kube-apiserver and its arguments. Its program is copied, since "go run" removes its own.
func Wrap(ctx context.Context, assets string, command []string, progress io.Writer) (string, error) {
	root, err := cacheDir()
	if err != nil {
		return "", err
	}
	program, err := os.ReadFile(command[0])
	if err != nil {
		return "", err
	}
	// Whatever could change a test's outcome changes the path, so that "go test" does not reuse the result.
	digest := sha256.Sum256(fmt.Appendf(nil, "%x %q %q", sha256.Sum256(program), assets, command[1:]))
	entry := filepath.Join(root, fmt.Sprintf("fakes-%x", digest[:8]))

	const programName = "reconform"
	copied := append([]string{filepath.Join(entry, programName)}, command[1:]...)
	script := fmt.Appendf(nil, wrapperScript, shellescape.Quote(filepath.Join(assets, "kube-apiserver")), shellescape.QuoteCommand(copied))
	return entry, fillOnce(ctx, entry, progress, func(_ context.Context, dir, _ string, _ io.Writer) error {
		return errors.Join(
			os.WriteFile(filepath.Join(dir, programName), program, 0o755),
			os.WriteFile(filepath.Join(dir, "kube-apiserver"), script, 0o755),
			os.Symlink(filepath.Join(assets, "etcd"), filepath.Join(dir, "etcd")),
			os.Symlink(filepath.Join(assets, "kubectl"), filepath.Join(dir, "kubectl")),
			os.Symlink(assets, filepath.Join(dir, originalLink)))
	})
}

// unwrap undoes Wrap. Whoever starts a control plane here adds fakes of their own, and two sets would fight.
func unwrap(dir string) string {
	if original, err := os.Readlink(filepath.Join(dir, originalLink)); err == nil {
		return original
	}
	return dir
}
