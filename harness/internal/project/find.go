package project

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/reconform/reconform/harness/internal/base/manifest"
	"github.com/reconform/reconform/harness/internal/project/render"
)

const maxDepth = 4

// sideFolders hold manifests that do not install the operator.
var sideFolders = []string{
	"vendor", "node_modules", "testdata", "test", "tests", "e2e", "hack", "docs", "doc", "site",
	"example", "examples", "samples", "bundle", "catalog", "reports",
}

// candidate is one way to install the project.
type candidate struct {
	paths   []string
	objects []manifest.Object
}

func (c candidate) String() string { return strings.Join(c.paths, ", ") }

// and is c followed by other.
func (c candidate) and(other candidate) candidate {
	return candidate{slices.Concat(c.paths, other.paths), slices.Concat(c.objects, other.objects)}
}

func (c candidate) has(is func(manifest.Object) bool) bool { return slices.ContainsFunc(c.objects, is) }

// complete is the score of manifests with a Deployment, roles and CRDs.
const complete = 4

// score is zero for manifests that cannot be the operator's.
func (c candidate) score() (score int) {
	if !c.has(isWorkload) {
		return 0
	}
	if score = 1; slices.ContainsFunc(c.objects, isBinding) {
		score += 2
	}
	if slices.ContainsFunc(c.objects, manifest.IsCRD) {
		score++
	}
	return score
}

// finder looks for a project's manifests.
type finder struct {
	render.Renderer
	dir        string
	wantsChart bool
	notef      func(format string, args ...any)
	// named collects the objects of each path that the user has named.
	named map[string][]manifest.Object
}

// find tries config/default, then charts, then other kustomizations, then plain YAML.
func (f *finder) find(ctx context.Context) (candidate, error) {
	if usual := filepath.Join(f.dir, "config", "default"); render.FormatOf(usual) == render.Kustomize && !f.wantsChart {
		c, err := f.read(ctx, usual)
		if errors.Is(err, render.ErrPatchTarget) {
			return f.withoutOverlay(ctx, usual, err)
		} else if err != nil {
			return c, fmt.Errorf("%w\nMend that, or name other manifests with --install PATH", err)
		} else if c.score() > 0 {
			return c, nil
		}
	}
	var best []candidate
	var firstErr error
	for _, paths := range f.survey() {
		var tier []candidate
		for _, path := range paths {
			c, err := f.read(ctx, path)
			if !errors.Is(err, errEmpty) {
				firstErr = cmp.Or(firstErr, err)
			}
			// A ClusterServiceVersion marks the input of a bundle for the Operator Lifecycle Manager.
			if c.score() > 0 && !slices.ContainsFunc(c.objects, func(o manifest.Object) bool { return o.GetKind() == "ClusterServiceVersion" }) {
				tier = append(tier, c)
			}
		}
		slices.SortStableFunc(tier, func(a, b candidate) int { return b.score() - a.score() })
		if len(tier) > 0 && (best == nil || tier[0].score() > best[0].score()) {
			top := tier[0].score()
			best = slices.DeleteFunc(tier, func(c candidate) bool { return c.score() < top })
		}
		// Manifests without roles give way to later ones that have them.
		if best != nil && best[0].score() >= complete-1 || f.wantsChart {
			break
		}
	}
	switch {
	case firstErr != nil && (best == nil || best[0].score() < complete-1):
		return candidate{}, firstErr
	case best == nil:
		return candidate{}, fmt.Errorf("%s has no manifests with a Deployment: no config/default, Helm chart, kustomization or plain YAML. Name them with --install PATH", f.dir)
	case len(best) > 1:
		return candidate{}, ambiguous(best)
	case firstErr != nil:
		cause, _, _ := strings.Cut(firstErr.Error(), "\n")
		f.notef("passed over %s", cause)
	}
	return best[0], nil
}

func ambiguous(candidates []candidate) error {
	var choices strings.Builder
	for _, c := range candidates {
		fmt.Fprintf(&choices, "\n  --install %s", c)
	}
	return fmt.Errorf("the operator can be installed in %d ways. Choose one:%s", len(candidates), &choices)
}

// survey lists the project's charts, the kustomizations on which no other builds, and its plain manifests.
func (f *finder) survey() [][]string {
	var charts, kustomizations, plain, used []string
	// The trailing separator makes the walk enter a folder that is a symbolic link.
	_ = filepath.WalkDir(f.dir+"/", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return nil // What cannot be read holds no candidate.
		}
		path = filepath.Clean(path)
		within := relativeTo(f.dir, path)
		if within != "." && (strings.HasPrefix(entry.Name(), ".") || slices.Contains(sideFolders, entry.Name()) || strings.Count(within, "/") >= maxDepth) {
			return filepath.SkipDir
		}
		switch render.FormatOf(path) {
		case render.Helm:
			charts = append(charts, path)
			return filepath.SkipDir
		case render.Kustomize:
			resources, _ := render.Resources(path) // Rendering it reports what is wrong.
			kustomizations, used = append(kustomizations, path), append(used, resources...)
		default:
			plain = append(plain, plainCandidates(path, within == ".")...)
		}
		return nil
	})
	return [][]string{charts, slices.DeleteFunc(kustomizations, func(path string) bool { return slices.Contains(used, path) }), plain}
}

// plainCandidates are the files of dir that have a Deployment with its roles. Where a
// Deployment, or the CRDs, stand in a file of their own, it is the folder instead.
func plainCandidates(dir string, isTop bool) (whole []string) {
	entries, _ := os.ReadDir(dir)
	var partial []string
	otherCRDs, ownCRDs := false, false
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		if !manifest.HasExtension(path) || !entry.Type().IsRegular() {
			continue
		}
		text, _ := os.ReadFile(path)
		has := func(kind string) bool { return bytes.Contains(text, []byte(kind)) }
		if !has("Deployment") && !has("StatefulSet") && !has("DaemonSet") && !has("CustomResourceDefinition") {
			continue
		}
		objects, err := manifest.ReadFile(path)
		c := candidate{objects: objects}
		switch {
		case c.score() >= complete-1:
			whole, ownCRDs = append(whole, path), ownCRDs || c.score() == complete
		case c.score() > 0 || err != nil && has("kind: Deployment"):
			partial = append(partial, path)
		default:
			otherCRDs = otherCRDs || slices.ContainsFunc(objects, manifest.IsCRD)
		}
	}
	switch {
	case isTop: // The whole repository is no folder of manifests.
		return append(whole, partial...)
	case whole == nil && partial != nil, len(whole) == 1 && otherCRDs && !ownCRDs:
		return []string{dir}
	}
	return whole
}
