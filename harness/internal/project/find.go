package project

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"regexp"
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
	// notes and warnings are for the user, should it be chosen.
	notes, warnings []string
}

func (c candidate) String() string { return strings.Join(c.paths, ", ") }

// and is c followed by other.
func (c candidate) and(other candidate) candidate {
	return candidate{
		paths: slices.Concat(c.paths, other.paths), objects: slices.Concat(c.objects, other.objects),
		notes: slices.Concat(c.notes, other.notes), warnings: slices.Concat(c.warnings, other.warnings),
	}
}

func (c candidate) has(is func(manifest.Object) bool) bool { return slices.ContainsFunc(c.objects, is) }

// hasRoles reports whether the manifests have a workload, and bind some role.
func (c candidate) hasRoles() bool { return c.has(isWorkload) && c.has(isBinding) }

// isComplete reports whether they have CRDs too.
func (c candidate) isComplete() bool { return c.hasRoles() && c.has(manifest.IsCRD) }

// score ranks manifests. It is zero for those that cannot be the operator's.
func (c candidate) score() (score int) {
	if !c.has(isWorkload) {
		return 0
	}
	for _, is := range []func(manifest.Object) bool{isBinding, isDeployment, manifest.IsCRD, isWorkload} {
		if score *= 2; c.has(is) {
			score++
		}
	}
	return score
}

// finder looks for a project's manifests.
type finder struct {
	render.Renderer
	dir        string
	wantsChart bool
	// named collects the objects of each path that the user has named.
	named map[string][]manifest.Object
	// flawOf says why the operator cannot start from some manifests.
	flawOf func(objects, ownCRDs []manifest.Object) error
	// tried holds what came of each path that was a candidate.
	tried map[string]attempt
}

type attempt struct {
	candidate
	err error
}

// find returns the first manifests that have no flaw, once the named ones are installed too.
// If all have one, it returns the first of them, and the operator's start says what is wrong.
func (f *finder) find(ctx context.Context, named, suites candidate) (candidate, error) {
	f.tried = map[string]attempt{}
	c, err := f.search(ctx, func(c candidate) error {
		if sameOperator(named, c) || sameOperator(suites, c) {
			return nil // Those take its place.
		}
		ownCRDs := slices.DeleteFunc(slices.Clone(f.tried[f.usual()].objects), isNoCRD)
		return f.flawOf(c.and(named).objects, ownCRDs)
	})
	if err != nil {
		return f.search(ctx, func(candidate) error { return nil })
	}
	return c, nil
}

// search tries config/default, then charts, then other kustomizations, then plain YAML.
func (f *finder) search(ctx context.Context, flawOf func(candidate) error) (candidate, error) {
	var best []candidate
	var firstErr error
	for paths := range f.tiers() {
		tier, err := f.readTier(ctx, paths, flawOf)
		firstErr = cmp.Or(firstErr, err)
		if len(tier) > 0 && (best == nil || tier[0].score() > best[0].score()) {
			best = tier
		}
		// Manifests without roles give way to later ones that have them, and so does a StatefulSet or a DaemonSet to a Deployment.
		if best != nil && best[0].has(isDeployment) && (best[0].hasRoles() || slices.Equal(paths, []string{f.usual()})) {
			break
		}
	}
	switch {
	case firstErr != nil && (best == nil || !best[0].hasRoles()):
		return candidate{}, fmt.Errorf("%w\nMend that, or name other manifests with --install PATH", firstErr)
	case best == nil:
		return candidate{}, fmt.Errorf("%s has no manifests with a Deployment, StatefulSet or DaemonSet: "+
			"no config/default, Helm chart, kustomization or plain YAML. Name them with --install PATH", f.dir)
	}
	c, err := mostUsual(best)
	if firstErr != nil {
		cause, _, _ := strings.Cut(firstErr.Error(), "\n")
		c.warnings = append(slices.Clone(c.warnings), fmt.Sprintf("%s is installed, after passing over %s", c, cause))
	}
	return c, err
}

// usual is where kubebuilder and operator-sdk put the manifests.
func (f *finder) usual() string { return filepath.Join(f.dir, "config", "default") }

// tiers yields the paths that may install the operator, in groups of equal rank.
func (f *finder) tiers() iter.Seq[[]string] {
	return func(yield func([]string) bool) {
		if render.FormatOf(f.usual()) == render.Kustomize && !f.wantsChart && !yield([]string{f.usual()}) {
			return
		}
		for _, paths := range f.survey() {
			if !yield(slices.DeleteFunc(paths, func(path string) bool { return path == f.usual() })) || f.wantsChart {
				return
			}
		}
	}
}

// readTier returns the candidates among paths that have the highest score, and the first reason for which one was passed over.
func (f *finder) readTier(ctx context.Context, paths []string, flawOf func(candidate) error) (best []candidate, firstErr error) {
	for _, path := range paths {
		c, err := f.try(ctx, path)
		// A ClusterServiceVersion marks the input of a bundle for the Operator Lifecycle Manager.
		isBundle := path != f.usual() && c.has(func(o manifest.Object) bool { return o.GetKind() == "ClusterServiceVersion" })
		if errors.Is(err, errEmpty) || err == nil && (c.score() == 0 || isBundle) {
			continue
		}
		if err == nil {
			if err = flawOf(c); err != nil {
				err = fmt.Errorf("%s: %w", path, err)
			}
		}
		switch {
		case err != nil:
			firstErr = cmp.Or(firstErr, err)
		case best == nil || c.score() > best[0].score():
			best = []candidate{c}
		case c.score() == best[0].score():
			best = append(best, c)
		}
	}
	return best, firstErr
}

// try renders a path only once.
func (f *finder) try(ctx context.Context, path string) (candidate, error) {
	a, known := f.tried[path]
	if !known {
		if a.candidate, a.err = f.read(ctx, path); path == f.usual() && errors.Is(a.err, render.ErrPatchTarget) {
			a.candidate, a.err = f.withoutOverlay(ctx, path, a.err)
		}
		f.tried[path] = a
	}
	return a.candidate, a.err
}

var (
	usualVariant   = regexp.MustCompile(`^(default|standalone|install|release|production)(\.|$)`)
	specialVariant = regexp.MustCompile(`(^|[-_./])(dev|development|debug|local|openshift|test|testing|e2e)([-_./]|$)`)
)

// mostUsual chooses among variants of one operator's manifests, if one of them is the plainest.
func mostUsual(variants []candidate) (candidate, error) {
	if len(variants) == 1 {
		return variants[0], nil
	}
	kept := narrow(variants,
		func(c candidate) bool { return !specialVariant.MatchString(filepath.Base(c.paths[0])) },
		func(c candidate) bool { return usualVariant.MatchString(filepath.Base(c.paths[0])) },
		// The others are meant for a namespace that some platform has made.
		func(c candidate) bool {
			return c.has(func(o manifest.Object) bool { return o.GetKind() == "Namespace" })
		},
		func(c candidate) bool { return strings.HasPrefix(filepath.Base(c.paths[0]), "operator.") },
	)
	c := kept[0]
	if len(kept) > 1 || slices.ContainsFunc(variants, func(other candidate) bool { return !sameOperator(other, c) }) {
		return candidate{}, ambiguous(variants)
	}
	c.notes = append(slices.Clone(c.notes), fmt.Sprintf("%s is the plainest of %d ways to install the operator; --install PATH names another", c, len(variants)))
	return c, nil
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

var workloadKind = regexp.MustCompile(`kind\W+(Deployment|StatefulSet|DaemonSet)`)

// plainCandidates are the files of dir that have a workload with its roles. Where a
// workload, or the CRDs, stand in a file of their own, it is the folder instead.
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
		if !workloadKind.Match(text) && !bytes.Contains(text, []byte("CustomResourceDefinition")) {
			continue
		}
		objects, err := manifest.ReadFile(path)
		c := candidate{objects: objects}
		switch {
		case c.hasRoles():
			whole, ownCRDs = append(whole, path), ownCRDs || c.isComplete()
		case c.score() > 0 || err != nil && workloadKind.Match(text):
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
