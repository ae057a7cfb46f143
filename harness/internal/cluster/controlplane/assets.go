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
	"slices"
	"sync"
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

var built = mustParse(release)

const quickerOptions = "set KUBEBUILDER_ASSETS to a directory with kube-apiserver and etcd, or run `reconform setup --download`"

// Choice says which control plane is wanted. The zero value takes any.
type Choice struct {
	Version Version
	// Project is the folder whose bin/k8s is looked in. The default is the working directory.
	Project string
}

// chosen is a Choice and, once it is known, its outcome.
type chosen struct {
	Choice
	mu  sync.Mutex
	dir string
}

type choiceKey struct{}

// Choose returns a context in which Provide follows c, and always gives the same answer. The choice travels
// with the context since one run asks in many places: for each environment, and for each kustomization.
func Choose(ctx context.Context, c Choice) context.Context {
	return context.WithValue(ctx, choiceKey{}, &chosen{Choice: c})
}

// Provide returns a directory with kube-apiserver and etcd, and tells progress which it took. It looks in
// KUBEBUILDER_ASSETS, the user's cache, the project's bin/k8s and setup-envtest's store, and then builds one. progress may be nil.
func Provide(ctx context.Context, progress io.Writer) (string, error) {
	if progress == nil {
		progress = io.Discard
	}
	c, ok := ctx.Value(choiceKey{}).(*chosen)
	if !ok {
		c = &chosen{}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.dir == "" {
		taken, err := c.provide(ctx, progress)
		if err != nil {
			return "", err
		}
		fmt.Fprintln(progress, "Control plane:", taken)
		c.dir = taken.dir
	}
	return c.dir, nil
}

func (c Choice) provide(ctx context.Context, progress io.Writer) (installed, error) {
	var candidates []installed
	if dir := os.Getenv(assetsVariable); dir != "" {
		named, err := inAssets(ctx, unwrap(dir), c.Version)
		if err != nil || c.Version.admits(named.version) {
			return named, err
		}
		candidates = append(candidates, named)
	}
	candidates = slices.Concat(candidates, inCache(), inProject(c.Project), inStore())
	for _, candidate := range candidates {
		if c.Version.admits(candidate.version) && (c.Version.isSet() || candidate.version.compare(oldestUnasked) >= 0) {
			return candidate, nil
		}
	}
	if !c.Version.admits(built) {
		return installed{}, missing(c.Version, candidates)
	}
	for _, candidate := range candidates {
		fmt.Fprintf(progress, "Passing over %s. To use it, add --kubernetes %s.\n", candidate, candidate.version)
	}
	return cached(ctx, built, progress, build)
}

func missing(want Version, candidates []installed) error {
	text := fmt.Sprintf("there is no Kubernetes %[1]s here, and only %[2]s can be built: run `reconform setup --download --kubernetes %[1]s`", want, built)
	for _, candidate := range candidates {
		text += "\n  found " + candidate.String()
	}
	return errors.New(text)
}

// Kubectl returns the path of the control plane's kubectl or, if it has none, of the one on the PATH.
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

// cached returns the cache's entry for a version, filling it first if need be. An entry
// appears by a rename, under a lock, so it is either whole or absent.
func cached(ctx context.Context, v Version, progress io.Writer, fill filler) (installed, error) {
	root, err := cacheDir()
	if err != nil {
		return installed{}, fmt.Errorf("no place for the control plane (%w): set KUBEBUILDER_ASSETS", err)
	}
	entry := filepath.Join(root, cachePrefix+v.String())
	return installed{entry, v, cacheName}, fillOnce(ctx, entry, progress, fill)
}

func fillOnce(ctx context.Context, entry string, progress io.Writer, fill filler) error {
	if check(entry) == nil {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(entry), 0o755); err != nil {
		return err
	}

	lock := flock.New(entry + ".lock")
	defer lock.Close()
	if locked, err := lock.TryLock(); err != nil {
		return err
	} else if !locked {
		fmt.Fprintln(progress, "Waiting for another process that is providing the control plane.")
		if _, err := lock.TryLockContext(ctx, 200*time.Millisecond); err != nil {
			return err
		}
	}
	if check(entry) == nil {
		return nil
	}

	scratch := entry + ".partial"
	defer os.RemoveAll(scratch)
	dir := filepath.Join(scratch, "bin")
	if err := errors.Join(os.RemoveAll(scratch), os.RemoveAll(entry), os.MkdirAll(dir, 0o755)); err != nil {
		return err
	}
	if err := fill(ctx, dir, scratch, progress); err != nil {
		return err
	}
	return os.Rename(dir, entry)
}
