// Package gobuild finds out how a project builds its program, and builds it.
package gobuild

import (
	"fmt"
	"go/build"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// Target is a main package and the flags to build it with.
type Target struct {
	// Package is a folder relative to the project, as in "./cmd".
	Package       string
	LDFlags, Tags string
	Instruments
	// Source says why this package was chosen.
	Source string

	output string
}

// sideFolders hold programs that are not the operator.
var sideFolders = []string{"vendor", "testdata", "node_modules", "hack", "test", "tests", "e2e", "tools", "scripts", "example", "examples", "docs", "site"}

// Find chooses the main package of the project in dir. names are what the
// manifests call the program, such as its command and its image, the most telling first.
func Find(dir string, names []string) (Target, error) {
	mains := mainPackages(dir)
	if len(mains) == 0 {
		return Target{}, fmt.Errorf("%s has no Go main package; build the operator yourself and name it with --bin PATH", dir)
	}
	for _, file := range []string{dockerfileIn(dir), "Makefile"} {
		if named := distinctMains(readRecipe(dir, file).builds(), mains); len(named) > 0 {
			if t, ok := choose(named, names); ok {
				return t, nil
			}
		}
	}
	candidates := make([]Target, len(mains))
	for i, main := range mains {
		candidates[i] = Target{Package: main, Source: "its name"}
	}
	if len(mains) == 1 {
		candidates[0].Source = "the only main package"
	}
	if t, ok := choose(candidates, names); ok {
		return t, nil
	}
	return Target{}, fmt.Errorf("%s has several main packages: %s\nName one as project.main in reconform.yaml, or give the built program with --bin PATH", dir, strings.Join(mains, ", "))
}

// distinctMains keeps the first build of each main package, named as in mains.
func distinctMains(builds []Target, mains []string) (named []Target) {
	for _, t := range builds {
		t.Package = Relative(t.Package)
		if slices.Contains(mains, t.Package) && !slices.ContainsFunc(named, func(other Target) bool { return other.Package == t.Package }) {
			named = append(named, t)
		}
	}
	return named
}

func choose(candidates []Target, names []string) (Target, bool) {
	if len(candidates) == 1 {
		return candidates[0], true
	}
	for _, name := range names {
		matching := slices.DeleteFunc(slices.Clone(candidates), func(t Target) bool { return t.output != name && path.Base(t.Package) != name })
		if len(matching) == 1 {
			return matching[0], true
		}
	}
	return Target{}, false
}

// Relative spells a folder of the project as `go build` takes it.
func Relative(folder string) string {
	if folder = path.Clean(folder); folder == "." {
		return folder
	}
	return "./" + folder
}

func mainPackages(dir string) (mains []string) {
	// The trailing separator makes the walk enter a dir that is a symbolic link.
	_ = filepath.WalkDir(dir+"/", func(folder string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return nil // What cannot be read holds no candidate.
		}
		within, _ := filepath.Rel(dir, folder)
		if within != "." && (strings.ContainsAny(entry.Name()[:1], "._") || slices.Contains(sideFolders, entry.Name())) {
			return filepath.SkipDir
		}
		// A package with a syntax error still counts, so that the compiler can report it.
		if p, _ := build.ImportDir(folder, 0); p.Name == "main" && len(p.GoFiles)+len(p.CgoFiles) > 0 {
			mains = append(mains, Relative(within))
		}
		return nil
	})
	return mains
}
