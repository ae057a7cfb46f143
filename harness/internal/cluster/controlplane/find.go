package controlplane

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"sigs.k8s.io/controller-runtime/pkg/envtest"
)

const (
	assetsVariable = "KUBEBUILDER_ASSETS"
	cacheName      = "reconform's cache"
	cachePrefix    = "controlplane-v"
	// platform ends the name of each folder that setup-envtest makes.
	platform = "-" + runtime.GOOS + "-" + runtime.GOARCH
)

// oldestUnasked keeps a forgotten download of years ago from deciding a run. An older one is taken if it is asked for.
var oldestUnasked = mustParse("1.30")

// installed is a directory with a control plane.
type installed struct {
	dir string
	// version is not set for KUBEBUILDER_ASSETS, unless one was asked for.
	version Version
	place   string
}

func (i installed) String() string {
	if !i.version.isSet() {
		return fmt.Sprintf("%s (%s)", i.place, i.dir)
	}
	return fmt.Sprintf("Kubernetes %s in %s (%s)", i.version, i.place, i.dir)
}

var printedVersion = regexp.MustCompile(`\bv\d+\.\d+\.\d+`)

// inAssets asks the apiserver for its version only if that matters, since the folder's name need not tell it.
func inAssets(ctx context.Context, dir string, want Version) (named installed, err error) {
	if err := check(dir); err != nil {
		return named, fmt.Errorf("%s: %w", assetsVariable, err)
	}
	named.place = assetsVariable
	if named.dir, err = filepath.Abs(dir); err != nil || !want.isSet() {
		return named, err
	}
	output, err := exec.CommandContext(ctx, filepath.Join(named.dir, "kube-apiserver"), "--version").Output()
	if err != nil {
		return named, fmt.Errorf("%s: kube-apiserver --version: %w", assetsVariable, err)
	}
	if named.version.Set(string(printedVersion.Find(output))) != nil {
		return named, fmt.Errorf("%s: kube-apiserver --version names no version: %.100q", assetsVariable, output)
	}
	return named, nil
}

func cacheDir() (string, error) {
	root, err := os.UserCacheDir()
	return filepath.Join(root, "reconform"), err
}

func inCache() []installed {
	root, err := cacheDir()
	if err != nil {
		return nil
	}
	return list(root, cachePrefix, "", cacheName)
}

// inProject looks where kubebuilder's Makefile puts a control plane. A Go test runs in its
// package's folder, so the root of the module around dir counts too.
func inProject(dir string) []installed {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil
	}
	in := func(root string) []installed {
		return list(filepath.Join(root, "bin", "k8s"), "", platform, "the project's bin/k8s")
	}
	if found := in(dir); found != nil {
		return found
	}
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return in(dir)
		}
	}
	return nil
}

func inStore() []installed {
	root, err := envtest.SetupEnvtestDefaultBinaryAssetsDirectory()
	if err != nil {
		return nil
	}
	return list(root, "", platform, "setup-envtest's store")
}

// list returns the whole control planes in root whose folders are named prefix, release and suffix, newest first.
func list(root, prefix, suffix, place string) (found []installed) {
	entries, _ := os.ReadDir(root) // A place that cannot be read has none.
	for _, entry := range entries {
		name, hasPrefix := strings.CutPrefix(entry.Name(), prefix)
		name, hasSuffix := strings.CutSuffix(name, suffix)
		dir := filepath.Join(root, entry.Name())
		if v, ok := parseRelease(name); ok && hasPrefix && hasSuffix && check(dir) == nil {
			found = append(found, installed{dir, v, place})
		}
	}
	slices.SortFunc(found, func(a, b installed) int { return b.version.compare(a.version) })
	return found
}
