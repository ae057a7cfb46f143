package render

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/reconform/reconform/harness/internal/base/manifest"
)

var (
	kustomizationNames = []string{"kustomization.yaml", "kustomization.yml", "Kustomization"}
	remote             = regexp.MustCompile(`^([a-z+]+://|git@|git::|github\.com[/:])`)
	patchWithoutTarget = regexp.MustCompile(`failed to find unique target for patch|no resource matches strategic merge patch`)
)

// ErrPatchTarget marks a kustomization that fails because a patch names an object that is not there.
var ErrPatchTarget = errors.New("a patch has no target")

func kustomizationIn(dir string) string {
	for _, name := range kustomizationNames {
		if info, err := os.Stat(filepath.Join(dir, name)); err == nil && !info.IsDir() {
			return filepath.Join(dir, name)
		}
	}
	return ""
}

// kustomization is the content of a kustomization file.
type kustomization map[string]any

func readKustomization(dir string) (kustomization, error) {
	file := kustomizationIn(dir)
	text, err := os.ReadFile(file)
	var k kustomization
	if err == nil {
		err = yaml.Unmarshal(text, &k)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	return k, nil
}

// paths lists the files and folders that the given fields name, directly or in an item's "path".
func (k kustomization) paths(fields ...string) (paths []string) {
	for _, field := range fields {
		items, _ := k[field].([]any)
		for _, item := range items {
			if entry, ok := item.(map[string]any); ok {
				item = entry["path"]
			}
			if path, ok := item.(string); ok {
				paths = append(paths, path)
			}
		}
	}
	return paths
}

// modernize mends `patches` as a list of file names, which kustomize has refused since version 5.
func (k kustomization) modernize() (changed bool) {
	patches, _ := k["patches"].([]any)
	if len(patches) == 0 || slices.ContainsFunc(patches, func(p any) bool { _, isName := p.(string); return !isName }) {
		return false
	}
	others, _ := k["patchesStrategicMerge"].([]any)
	k["patchesStrategicMerge"] = append(others, patches...)
	delete(k, "patches")
	return true
}

// Resources lists the files and folders that the kustomization in dir builds on.
func Resources(dir string) ([]string, error) {
	k, err := readKustomization(dir)
	paths := k.paths("bases", "resources", "components")
	for i, path := range paths {
		paths[i] = filepath.Join(dir, path)
	}
	return paths, err
}

// tree holds a kustomization and all that it builds on, by absolute folder.
type tree map[string]kustomization

func (t tree) read(dir string) error {
	absolute, err := filepath.Abs(dir)
	if _, seen := t[absolute]; seen || err != nil {
		return err
	}
	k, err := readKustomization(dir)
	if err != nil {
		return err
	}
	t[absolute] = k
	for _, path := range k.paths("bases", "resources", "components", "generators", "transformers", "patches", "patchesStrategicMerge", "patchesJson6902", "crds") {
		if remote.MatchString(path) {
			return fmt.Errorf("%s: %s is on another machine, and reconform fetches nothing; render the manifests yourself and name the file with --install", kustomizationIn(dir), path)
		}
		if base := filepath.Join(dir, path); kustomizationIn(base) != "" {
			if err := t.read(base); err != nil {
				return err
			}
		}
	}
	return nil
}

// mirror rebuilds the tree's folders under root, from its kustomizations and links to everything else.
func (t tree) mirror(root string) error {
	for dir, k := range t {
		text, err := yaml.Marshal(k)
		file := filepath.Join(root, kustomizationIn(dir))
		if err := errors.Join(err, os.MkdirAll(filepath.Dir(file), 0o700), os.WriteFile(file, text, 0o600)); err != nil {
			return err
		}
	}
	for dir := range t {
		if err := link(dir, filepath.Join(root, dir)); err != nil {
			return err
		}
	}
	return nil
}

// link adds to the folder mirror what it lacks of the folder dir.
func link(dir, mirror string) error {
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		from, to := filepath.Join(dir, entry.Name()), filepath.Join(mirror, entry.Name())
		if present, missing := os.Lstat(to); errors.Is(missing, fs.ErrNotExist) {
			err = errors.Join(err, os.Symlink(from, to))
		} else if missing == nil && present.IsDir() {
			err = errors.Join(err, link(from, to))
		}
	}
	return err
}

func (r Renderer) kustomize(ctx context.Context, dir string) ([]manifest.Object, error) {
	t := tree{}
	if err := t.read(dir); err != nil {
		return nil, err
	}
	kubectl, err := r.Kubectl(ctx)
	if err != nil {
		return nil, err
	}
	target, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	outdated, root := false, ""
	for _, k := range t {
		outdated = k.modernize() || outdated
	}
	if outdated {
		if root, err = os.MkdirTemp("", "reconform-kustomize"); err != nil {
			return nil, err
		}
		defer os.RemoveAll(root)
		if err := t.mirror(root); err != nil {
			return nil, err
		}
	}
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, kubectl, "kustomize", "--load-restrictor=LoadRestrictionsNone", root+target)
	// Without a PATH there is no git, with which kustomize would clone what it cannot find.
	cmd.Env, cmd.Stderr = []string{"PATH="}, &stderr
	text, err := cmd.Output()
	if err == nil {
		return manifest.Parse(rendered(dir), text)
	}
	_, message, found := strings.Cut(stderr.String(), "error: ")
	if !found {
		return nil, fmt.Errorf("%s: kustomize: %w", dir, errors.Join(err, errors.New(stderr.String())))
	}
	message = strings.TrimSpace(strings.ReplaceAll(message, root+"/", "/"))
	if patchWithoutTarget.MatchString(message) {
		return nil, fmt.Errorf("%s: %w: %s", dir, ErrPatchTarget, message)
	}
	return nil, fmt.Errorf("%s: kustomize: %s", dir, message)
}
