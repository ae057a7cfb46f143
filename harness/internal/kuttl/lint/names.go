package lint

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/reconform/reconform/harness/internal/base/manifest"
	"github.com/reconform/reconform/harness/internal/kuttl/steps"
)

// skipped reports an entry of a case that was meant as a step and that kuttl passes over.
func (l *linter) skipped(path string) {
	base := filepath.Base(path)
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		files, _ := list(path)
		if slices.ContainsFunc(files, meantAsStep) || leadingNumber.MatchString(base) && slices.ContainsFunc(files, looksLikeYAML) {
			l.addUnlessUsed(path, "kuttl skips this folder: a step's folder is named like 01-create, and cases do not nest")
		}
		return
	}
	switch {
	case base == "kustomization.yaml" || base == "Makefile":
		l.uses.script(filepath.Dir(path), path)
	case !looksLikeYAML(base) || base == "scenario.yaml" || strings.HasPrefix(base, "fixture-") || strings.HasPrefix(base, "."):
	case meantAsStep(base):
		l.addUnlessUsed(path, "kuttl skips this file: steps are named NUMBER-NAME.yaml%s", suggestName(base))
	case slices.ContainsFunc(words(base), func(w string) bool { return roleMeant(w) != "" }) || hasKuttlKind(path):
		l.addUnlessUsed(path, "kuttl skips this file: its name does not begin with a step's number, and no step refers to it")
	}
}

func hasKuttlKind(path string) bool {
	objects, _ := manifest.ReadDocuments(path)
	return slices.ContainsFunc(objects, func(o manifest.Object) bool { return o.GetKind() == "TestStep" || o.GetKind() == "TestAssert" })
}

var looseName = regexp.MustCompile(`(?i)^(\d+)[-_. ]*(.*?)((?:\.(?:yaml|yml|json|gotmpl))+)$`)

func suggestName(base string) string {
	m := looseName.FindStringSubmatch(base)
	if m == nil || m[2] == "" {
		return ""
	}
	name := m[1] + "-" + strings.Trim(strings.ReplaceAll(m[2], ".", "-"), "-")
	if strings.Contains(strings.ToLower(m[3]), "gotmpl") {
		name += ".gotmpl"
	}
	if name += ".yaml"; name == base {
		return ""
	}
	return fmt.Sprintf("; did you mean %s?", name)
}

func words(name string) []string {
	return strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return r < 'a' || r > 'z' })
}

// roleMeant returns the special name, "assert" or "errors", that a word is or is a slip for.
func roleMeant(word string) string {
	switch {
	case word != "asset" && (strings.HasPrefix(word, "assert") || editDistance(word, "assert") <= 1):
		return "assert"
	case editDistance(word, "errors") <= 1 || editDistance(word, "error") <= 1:
		return "errors"
	}
	return ""
}

// misnamed reports a file that was meant to be checked and that kuttl applies.
func (l *linter) misnamed(source steps.Source) {
	objects := slices.DeleteFunc(slices.Clone(source.Objects), func(o manifest.Object) bool {
		return o.GroupVersionKind().Group == steps.KuttlGroup
	})
	if len(objects) == 0 {
		return
	}
	base := filepath.Base(source.Path)
	name, _ := steps.ParseName(base)
	// The files of a step's folder take no role from its name.
	if folder, _ := steps.ParseName(filepath.Base(filepath.Dir(source.Path))); folder.Numbered && folder.Role != steps.RoleApply && !name.Numbered {
		l.add(source.Path, objects[0].Line, "kuttl applies this file: its own name counts, not its folder's")
		return
	}
	parts := words(name.Title)
	for i, word := range parts {
		meant := roleMeant(word)
		// "create-with-errors" and "error-page" are fine names for objects to apply, so there the content decides.
		last := i == len(parts)-1 && word == "assert" && len(objects) == len(source.Objects)
		plain := len(parts) == 1 || meant == "assert" && (i == 0 || last)
		if meant == "" || !plain && !slices.ContainsFunc(objects, isPattern) {
			continue
		}
		title := strings.Join(append([]string{meant}, slices.Delete(parts, i, i+1)...), "-")
		l.add(source.Path, objects[0].Line, "kuttl applies this file and does not check it; did you mean %s?", strings.Replace(base, name.Title, title, 1))
		return
	}
}

// isPattern reports whether an object reads as something to match rather than to create.
func isPattern(o manifest.Object) bool {
	status, _ := o.Object["status"].(map[string]any)
	onlyNamed := len(o.Object) <= 3 && !slices.Contains([]string{"Namespace", "ServiceAccount"}, o.GetKind())
	return len(status) > 0 || onlyNamed || o.GetName()+o.GetGenerateName() == ""
}
