package steps

import (
	"os"
	"path/filepath"
	"slices"

	kuttl "github.com/kudobuilder/kuttl/pkg/apis/testharness/v1beta1"

	"github.com/reconform/reconform/harness/internal/base/fieldpath"
	"github.com/reconform/reconform/harness/internal/base/manifest"
)

// follow resolves the paths in a step's TestStep. They are relative to the case, also in a step's own folder.
func (l *loader) follow(s *Step) {
	step := s.TestStep
	switch step.KubeconfigLoading {
	case "", kuttl.KubeconfigLoadingEager, kuttl.KubeconfigLoadingLazy:
	default:
		l.failAt(step.Source, fieldpath.Of("kubeconfigLoading"), "kubeconfigLoading must be Eager or Lazy, not %q", step.KubeconfigLoading)
	}
	if s.Kubeconfig = step.Kubeconfig; s.Kubeconfig != "" {
		if path, complete := l.expand(s.Kubeconfig); complete {
			s.Kubeconfig = l.locate(path)
		}
	}
	l.include(s, RoleApply, step.Apply)
	l.include(s, RoleAssert, step.Assert)
	l.include(s, RoleError, step.Error)
}

func (l *loader) include(s *Step, role Role, references []string) {
	for i, reference := range references {
		path, complete := l.expand(reference)
		if !complete || IsURL(path) {
			s.Unread = append(s.Unread, reference)
			continue
		}
		path = l.locate(path)
		info, err := os.Stat(path)
		if err != nil {
			l.failAt(s.TestStep.Source, fieldpath.Of(string(role)).Index(i), "%s: %v", role, err)
			continue
		}
		paths := []string{path}
		if info.IsDir() {
			s.Folders = append(s.Folders, path)
			paths = slices.DeleteFunc(l.list(path), func(path string) bool {
				info, err := os.Lstat(path)
				return filepath.Ext(path) != ".yaml" || err == nil && info.IsDir()
			})
		}
		for _, path := range paths {
			objects, err := manifest.ReadDocuments(path)
			s.Sources = append(s.Sources, Source{Path: path, Role: role, Objects: objects, Referenced: true, Broken: !l.ok(err)})
			s.add(role, objects...)
		}
	}
}

// expand replaces variables, and reports whether all of them are set.
func (l *loader) expand(text string) (expanded string, complete bool) {
	complete = true
	expanded = os.Expand(text, func(name string) string {
		if name == "$" {
			return "$"
		}
		value, ok := l.Env[name]
		if !ok {
			value, ok = os.LookupEnv(name)
		}
		complete = complete && ok
		return value
	})
	return expanded, complete
}

func (l *loader) locate(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(l.dir, path)
}
