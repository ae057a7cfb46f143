// Package gobuild finds out how a project builds its program, and builds it.
package gobuild

import (
	"fmt"
	"go/build"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
)

// Target is a main package and the flags to build it with.
type Target struct {
	// Package is a folder relative to the project, as in "./cmd".
	Package       string
	LDFlags, Tags string
	// Unset lists the variables that the recipe sets with -X, to a value that only running it would tell.
	Unset []string
	// Env holds the recipe's settings for the go command, as KEY=VALUE.
	Env []string
	Instruments
	// Source says why this package was chosen.
	Source string

	output string
}

// sideFolders hold programs that are not the operator.
var sideFolders = []string{"vendor", "testdata", "node_modules", "hack", "test", "tests", "e2e", "tools", "scripts", "example", "examples", "docs", "site"}

// Find chooses the main package of the project in dir. names are what the
// manifests call the program, such as its command and its image, the most telling first.
func Find(dir string, image Image, names []string) (Target, error) {
	mains := MainPackages(dir)
	if len(mains) == 0 {
		return Target{}, fmt.Errorf("%s has no Go main package; build the operator yourself and name it with --bin PATH", dir)
	}
	for _, builds := range recipeBuilds(dir, image, mains) {
		t, ok := choose(builds, names)
		// A release may have only the project's command-line tool.
		if ok && (!slices.Contains(releaseFiles, t.Source) || len(mains) == 1 || slices.ContainsFunc(names, t.isNamed)) {
			t.supplyVersion(dir, moduleOf(dir))
			return t, nil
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

// Named is the target for a main package that the user has named. Of the recipes it takes only the Env.
func Named(dir string, image Image, folder string) Target {
	t := Target{Package: Relative(folder)}
	if builds := slices.Concat(recipeBuilds(dir, image, []string{t.Package})...); len(builds) > 0 {
		t.Env = builds[0].Env
	}
	return t
}

// recipeBuilds lists, for each of the project's recipes, its first build of each of the mains.
func recipeBuilds(dir string, image Image, mains []string) [][]Target {
	all := [][]Target{readRecipe(dir, image.Dockerfile).builds(), readRecipe(dir, "Makefile").builds()}
	for _, name := range releaseFiles {
		builds, _ := releaseBuilds(dir, name) // Unreadable reports it.
		all = append(all, builds)
	}
	module := moduleOf(dir)
	for i, builds := range all {
		all[i] = nil
		for _, t := range builds {
			pattern := inModule(module, t.Package)
			for _, main := range mains {
				if matches(pattern, main) && !slices.ContainsFunc(all[i], func(other Target) bool { return other.Package == main }) {
					t.Package = main
					all[i] = append(all[i], t)
				}
			}
		}
	}
	return all
}

// matches reports whether a folder is the pattern, or lies below one that ends in "/...".
func matches(pattern, folder string) bool {
	above, isTree := strings.CutSuffix(pattern, "/...")
	return folder == pattern || isTree && isWithin(folder, above)
}

// moduleOf is the path of the module in dir, or empty.
func moduleOf(dir string) string {
	text, _ := os.ReadFile(filepath.Join(dir, "go.mod"))
	return modfile.ModulePath(text)
}

// inModule spells a package as a folder of the project, also if it is given by its import path.
func inModule(module, name string) string {
	if module != "" && isWithin(name, module) {
		name = "." + strings.TrimPrefix(name, module)
	}
	return Relative(name)
}

func choose(candidates []Target, names []string) (Target, bool) {
	if len(candidates) == 1 {
		return candidates[0], true
	}
	for _, name := range names {
		matching := slices.DeleteFunc(slices.Clone(candidates), func(t Target) bool { return !t.isNamed(name) })
		if len(matching) == 1 {
			return matching[0], true
		}
	}
	return Target{}, false
}

func (t Target) isNamed(name string) bool { return t.output == name || path.Base(t.Package) == name }

// Relative spells a folder of the project as `go build` takes it.
func Relative(folder string) string {
	if folder = path.Clean(folder); folder == "." {
		return folder
	}
	return "./" + folder
}

// MainPackages lists those of a project that may be its programs, as `go build` takes them.
func MainPackages(dir string) (mains []string) {
	walk(dir, func(within string, entry fs.DirEntry) {
		if !entry.IsDir() {
			return
		}
		// A package with a syntax error still counts, so that the compiler can report it.
		if p, _ := build.ImportDir(filepath.Join(dir, within), 0); p.Name == "main" && len(p.GoFiles)+len(p.CgoFiles) > 0 {
			mains = append(mains, Relative(within))
		}
	})
	return mains
}

// walk visits the project in dir, without its hidden folders and its sideFolders.
func walk(dir string, visit func(within string, entry fs.DirEntry)) {
	_ = fs.WalkDir(os.DirFS(dir), ".", func(within string, entry fs.DirEntry, err error) error {
		if err != nil {
			return nil // What cannot be read holds no candidate.
		}
		if within != "." && entry.IsDir() && (strings.ContainsAny(entry.Name()[:1], "._") || slices.Contains(sideFolders, entry.Name())) {
			return filepath.SkipDir
		}
		visit(within, entry)
		return nil
	})
}
