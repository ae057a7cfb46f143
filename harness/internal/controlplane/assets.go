// Package controlplane provides kube-apiserver and etcd, and runs them.
package controlplane

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// The Kubernetes release of the embedded manifest.
const (
	minor   = "37"
	release = "v1." + minor + ".2"
)

// Release is the version of Kubernetes that Provide builds.
const Release = release

const quickerOptions = "set KUBEBUILDER_ASSETS to a directory with kube-apiserver and etcd, or run `reconform setup --download`"

// Provide returns a directory with kube-apiserver and etcd: KUBEBUILDER_ASSETS
// if it is set, else the user's cache, where it builds them the first time.
func Provide(ctx context.Context, progress io.Writer) (string, error) {
	if dir := os.Getenv("KUBEBUILDER_ASSETS"); dir != "" {
		if err := check(dir); err != nil {
			return "", fmt.Errorf("KUBEBUILDER_ASSETS: %w", err)
		}
		return filepath.Abs(dir)
	}
	return cached(ctx, progress, build)
}

// Kubectl returns the path of the control plane's kubectl or, if KUBEBUILDER_ASSETS has none, of the one on the PATH.
func Kubectl(ctx context.Context, progress io.Writer) (string, error) {
	dir, err := Provide(ctx, progress)
	if err != nil {
		return "", err
	}
	path, err := exec.LookPath(filepath.Join(dir, "kubectl"))
	if err != nil {
		path, err = exec.LookPath("kubectl")
	}
	return path, err
}

func check(dir string) error {
	for _, name := range []string{"kube-apiserver", "etcd"} {
		path, err := filepath.Abs(filepath.Join(dir, name))
		if err == nil {
			_, err = exec.LookPath(path)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// A filler puts the programs into an empty directory. It may use scratch as it likes.
type filler func(ctx context.Context, dir, scratch string, progress io.Writer) error

// cached returns the cache entry, filling it first if need be. An entry appears
// by a rename, under a lock, so it is either whole or absent.
func cached(ctx context.Context, progress io.Writer, fill filler) (string, error) {
	root, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("no place for the control plane (%w): set KUBEBUILDER_ASSETS", err)
	}
	entry := filepath.Join(root, "reconform", "controlplane-"+release)
	if check(entry) == nil {
		return entry, nil
	}
	if err := os.MkdirAll(filepath.Dir(entry), 0o755); err != nil {
		return "", err
	}

	lock := flock.New(entry + ".lock")
	defer lock.Close()
	if locked, err := lock.TryLock(); err != nil {
		return "", err
	} else if !locked {
		fmt.Fprintln(progress, "Waiting for another process that is providing the control plane.")
		if _, err := lock.TryLockContext(ctx, 200*time.Millisecond); err != nil {
			return "", err
		}
	}
	if check(entry) == nil {
		return entry, nil
	}

	scratch := entry + ".partial"
	defer os.RemoveAll(scratch)
	dir := filepath.Join(scratch, "bin")
	if err := errors.Join(os.RemoveAll(scratch), os.RemoveAll(entry), os.MkdirAll(dir, 0o755)); err != nil {
		return "", err
	}
	if err := fill(ctx, dir, scratch, progress); err != nil {
		return "", err
	}
	return entry, os.Rename(dir, entry)
}
