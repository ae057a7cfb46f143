package suite

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/reconform/reconform/harness/internal/base/manifest"
	"github.com/reconform/reconform/harness/internal/kuttl/steps"
	"github.com/reconform/reconform/harness/internal/project"
	"github.com/reconform/reconform/harness/internal/project/render"
)

// testCase is a folder that kuttl takes for a case.
type testCase struct {
	// testDir is its parent, as the user wrote it.
	testDir, name string
	// content is what could be read, with a placeholder for the namespace; loadErr says why it cannot run.
	content *steps.Case
	loadErr error
}

func (t testCase) dir() string { return filepath.Join(t.testDir, t.name) }

// profile groups the case in the reports.
func (t testCase) profile() string { return filepath.Clean(t.testDir) }

func (c *Config) existingDirs() []string {
	return slices.DeleteFunc(slices.Clone(c.TestDirs), func(dir string) bool {
		info, err := os.Stat(dir)
		return err != nil || !info.IsDir()
	})
}

// WantsPendingPods reports whether the suite was written for a bare apiserver and relies on that:
// it asserts that a Pod is Pending, and nowhere that a Pod or a workload gets any further.
func (r *Run) WantsPendingPods() (wants bool) {
	workloads := []string{"Deployment", "ReplicaSet", "StatefulSet", "DaemonSet", "Job"}
	for _, t := range r.cases {
		for _, step := range t.content.Steps {
			for _, o := range step.Assert {
				status, _ := o.Object["status"].(map[string]any)
				switch isPod := o.GetKind() == "Pod"; {
				case isPod && status["phase"] == "Pending":
					wants = true
				case isPod && (status["phase"] != nil || status["conditions"] != nil || status["containerStatuses"] != nil),
					slices.Contains(workloads, o.GetKind()) && len(status) > 0:
					return false
				}
			}
		}
	}
	return wants
}

// cases lists what the configuration selects. Having nothing to run is an error.
func (c *Config) cases() ([]testCase, error) {
	selected, err := regexp.Compile(strings.ReplaceAll(c.Test, " ", "_"))
	if err != nil {
		return nil, fmt.Errorf("--test: %w", err)
	}
	var all []testCase
	var seen []string
	for _, testDir := range c.TestDirs {
		if steps.IsURL(testDir) {
			return nil, fmt.Errorf("%s: reconform does not download suites; unpack it and name the folder", testDir)
		}
		if slices.Contains(seen, filepath.Clean(testDir)) {
			continue
		}
		seen = append(seen, filepath.Clean(testDir))
		entries, err := os.ReadDir(testDir)
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			// go test, which does the selecting in kuttl, sees spaces as underscores.
			if entry.IsDir() && selected.MatchString(strings.ReplaceAll(entry.Name(), " ", "_")) {
				t := testCase{testDir: testDir, name: entry.Name()}
				t.content, t.loadErr = steps.Load(t.dir(), c.steps("kuttl-test-namespace"))
				all = append(all, t)
			}
		}
	}
	if slices.ContainsFunc(all, func(t testCase) bool { return len(t.content.Steps) > 0 || t.loadErr != nil }) {
		return all, nil
	}
	message := "no test cases in " + strings.Join(c.TestDirs, ", ")
	if c.Test != "" {
		message += fmt.Sprintf(" match --test %q", c.Test)
	}
	return nil, errors.New(message)
}

// readManifests reads the CRDs of crdDir, then everything in manifestDirs that the project does not install.
func (r *Run) readManifests(ctx context.Context) (all []manifest.Object, _ error) {
	for i, dir := range append([]string{r.CRDDir}, r.ManifestDirs...) {
		if dir == "" || r.Project != nil && slices.Contains(r.Project.Sources, dir) {
			continue
		}
		read := readTree
		if render.FormatOf(dir) == render.Kustomize && i > 0 {
			read = func(dir string) ([]manifest.Object, error) { return project.NewRenderer(r.log).Render(ctx, dir) }
		}
		objects, err := read(dir)
		if err != nil {
			return nil, err
		}
		all = append(all, slices.DeleteFunc(objects, func(o manifest.Object) bool { return i == 0 && !manifest.IsCRD(o) })...)
	}
	return all, nil
}

// readTree reads the manifests in a folder at any depth. Like kuttl, it follows no link to a folder that it meets there.
func readTree(dir string) (all []manifest.Object, err error) {
	err = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || !manifest.HasExtension(path) {
			return err
		}
		objects, err := manifest.ReadFile(path)
		all = append(all, objects...)
		return err
	})
	return all, err
}
