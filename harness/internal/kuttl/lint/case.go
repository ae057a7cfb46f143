package lint

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/reconform/reconform/harness/internal/base/manifest"
	"github.com/reconform/reconform/harness/internal/kuttl/steps"
)

func (l *linter) testCase(dir string, o Options) {
	if l.visited[absolute(dir)] {
		return
	}
	l.visited[absolute(dir)] = true
	c, err := steps.Load(dir, o.Options)
	for _, step := range c.Steps {
		l.step(dir, step)
	}
	l.loadErrors(err)
	l.customFields(c.Steps)
	for _, path := range c.Skipped {
		l.skipped(path)
	}
	if len(c.Steps) == 0 && !slices.ContainsFunc(c.Skipped, meantAsStep) {
		l.add(dir, 1, "has no steps, and kuttl counts it as a passing test")
	}
	if !o.Gated && !exists(dir, "scenario.yaml") && !exists(dir, "..", "profile.yaml") {
		l.earlyErrors(c.Steps)
	}
}

func (l *linter) loadErrors(err error) {
	for _, e := range manifest.Errors(err) {
		// The check of fields names a wrong type more exactly.
		if strings.Contains(e.Message, "field of the wrong type") && slices.ContainsFunc(l.findings, func(f Finding) bool {
			return f.File == e.File && f.Line >= e.Line && strings.Contains(f.Message, " must be ")
		}) {
			continue
		}
		// Without its variables, only a template's syntax can be judged.
		isSyntax := strings.HasPrefix(e.Message, "template: ") && !strings.HasPrefix(e.Message, "template: at <")
		if !isSyntax && len(l.Vars) == 0 && templateHas(e.File, ".Vars") {
			continue
		}
		l.add(e.File, e.Line, "%s", e.Message)
	}
}

func templateHas(path, text string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > 1<<20 || !strings.HasSuffix(path, ".gotmpl.yaml") {
		return false
	}
	content, _ := os.ReadFile(path)
	return bytes.Contains(content, []byte(text))
}

func (l *linter) step(dir string, step steps.Step) {
	certain := len(step.Unread) == 0
	for _, source := range step.Sources {
		conditional := templateHas(source.Path, ".Vars") || templateHas(source.Path, "env ")
		certain = certain && !source.Broken && !source.Deselected && !conditional
		if source.Referenced {
			l.uses.add(source.Path)
		} else if source.Role == steps.RoleApply {
			l.misnamed(source)
		}
		onlyTestFile := !slices.ContainsFunc(source.Objects, func(o manifest.Object) bool { return o.GetKind() != "TestFile" })
		if source.Role != steps.RoleApply && onlyTestFile && !source.Broken && !conditional {
			l.add(source.Path, 1, "is empty, so it checks nothing")
		}
		for _, o := range source.Objects {
			l.document(o, source.Role)
			l.placement(o, source, step)
			if o.GroupVersionKind().Group == steps.KuttlGroup {
				l.uses.note(dir, o, false)
			}
		}
	}
	for _, folder := range step.Folders {
		l.referencedFolder(folder)
	}
	if certain {
		l.echoedAsserts(step)
	}
	if step.TestStep != nil {
		l.testStep(step.TestStep)
	}
	if step.TestAssert != nil {
		l.testAssert(step.TestAssert)
		waitsForDeletion := step.TestStep != nil && len(step.TestStep.Delete) > 0 && step.TestAssert.Timeout > 0
		misspelt := slices.ContainsFunc(l.findings, func(f Finding) bool {
			return f.File == step.TestAssert.Source.File && strings.HasPrefix(f.Message, "unknown field")
		})
		if certain && !hasPositiveCheck(step) && len(step.Errors) == 0 && !waitsForDeletion && !misspelt {
			l.addAt(step.TestAssert.Source, "", "this TestAssert checks nothing, and its step has no other assert")
		}
	}
}

func hasPositiveCheck(step steps.Step) bool {
	return len(step.Assert) > 0 || hasOwnChecks(step.TestAssert)
}

func (l *linter) referencedFolder(folder string) {
	files, _ := list(folder)
	if !slices.ContainsFunc(files, looksLikeYAML) {
		l.add(folder, 1, "a TestStep names this folder, which holds no *.yaml file")
	}
	for _, file := range files {
		if strings.ToLower(filepath.Ext(file)) == ".yml" || filepath.Ext(file) == ".YAML" {
			l.addUnlessUsed(file, "kuttl skips this file: of a folder that a TestStep names, it reads only *.yaml")
		}
	}
}

// placement reports one of kuttl's kinds in a file where kuttl gives it no meaning.
func (l *linter) placement(o manifest.Object, source steps.Source, step steps.Step) {
	kind := o.GetKind()
	if o.GroupVersionKind().Group != steps.KuttlGroup {
		return
	}
	effect := "looks it up as a cluster object"
	if source.Role == steps.RoleApply {
		effect = "tries to create it in the cluster"
	}
	switch {
	case !slices.Contains([]string{"TestStep", "TestAssert", "TestFile", "TestSuite"}, kind):
	case source.Referenced:
		l.addAt(o, "", "a %s has no effect in a file that a TestStep names: kuttl %s", kind, effect)
	case kind == "TestSuite":
		l.addAt(o, "", "a TestSuite belongs in kuttl-test.yaml: here kuttl %s", effect)
	case kind == "TestStep" && source.Role != steps.RoleApply:
		l.addAt(o, "", "a TestStep does not belong in an assert or errors file: here kuttl %s", effect)
	case kind == "TestAssert" && source.Role != steps.RoleAssert:
		l.addAt(o, "", "a TestAssert belongs in %02d-assert.yaml: here kuttl %s", step.Index, effect)
	case kind == "TestAssert" && !source.Deselected && step.TestAssert != nil && step.TestAssert.Source.Node != o.Node:
		last := step.TestAssert.Source
		l.addAt(o, "", "kuttl ignores this TestAssert: a step keeps only its last, at %s:%d", filepath.Base(last.File), last.Line)
	}
}

// earlyErrors reports an absence that is checked straight after an apply, with nothing that waits for the controller.
// The absence of something that an earlier step had is a wait in itself.
func (l *linter) earlyErrors(all []steps.Step) {
	known := map[string]bool{}
	for _, step := range all {
		acts := step.TestStep != nil && len(step.TestStep.Commands)+len(step.TestStep.Delete) > 0
		waits := acts || hasPositiveCheck(step) || len(step.Unread) > 0 || slices.ContainsFunc(step.Errors, func(o manifest.Object) bool {
			return known[o.GetKind()+"/"+o.GetName()] || known[o.GetKind()+"/"] || o.GetName() == "" && known[o.GetKind()]
		})
		if len(step.Apply) > 0 && len(step.Errors) > 0 && !waits && step.Errors[0].GetKind() != "TestAssert" {
			l.addAt(step.Errors[0], "", "kuttl checks this straight after the apply, so it passes before a controller has acted; also assert something that the controller does")
		}
		for _, o := range slices.Concat(step.Apply, step.Assert) {
			known[o.GetKind()], known[o.GetKind()+"/"+o.GetName()] = true, true
		}
		if step.TestAssert != nil {
			for _, ref := range step.TestAssert.ResourceRefs {
				known[ref.Kind], known[ref.Kind+"/"+ref.Name] = true, true
			}
		}
	}
}
