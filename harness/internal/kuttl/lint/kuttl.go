package lint

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/ast"
	"github.com/google/shlex"
	kuttl "github.com/kudobuilder/kuttl/pkg/apis/testharness/v1beta1"

	"github.com/reconform/reconform/harness/internal/base/fieldpath"
	"github.com/reconform/reconform/harness/internal/base/manifest"
	"github.com/reconform/reconform/harness/internal/kuttl/steps"
)

// This file checks the values in kuttl's own kinds.

func (l *linter) testSuite(o manifest.Object, suite *kuttl.TestSuite) {
	l.timeout(o, suite.Timeout)
	for i, c := range suite.Commands {
		l.command(o, i, c)
	}
	for i, pattern := range suite.IgnoreFiles {
		if _, err := filepath.Match(pattern, "x"); err != nil {
			l.addAt(o, fieldpath.Of("ignoreFiles").Index(i), "%q: %v", pattern, err)
		}
	}
	if g := suite.ReportGranularity; g != "" && g != "step" && g != "test" {
		l.addAt(o, fieldpath.Of("reportGranularity"), "reportGranularity must be step or test, not %q", g)
	}
}

func (l *linter) testStep(step *steps.TestStep) {
	for i, c := range step.Commands {
		l.command(step.Source, i, c)
	}
	for i, ref := range step.Delete {
		if ref.Kind == "" {
			l.addAt(step.Source, fieldpath.Of("delete").Index(i), "delete[%d] has no kind", i)
		}
	}
}

func (l *linter) testAssert(assert *steps.TestAssert) {
	o := assert.Source
	l.timeout(o, assert.Timeout)
	for i, c := range assert.Commands {
		l.command(o, i, kuttl.Command{Command: c.Command, Script: c.Script, Namespaced: c.Namespaced})
	}
	for i, collector := range assert.Collectors {
		if collector != nil && collector.Command() == nil {
			l.addAt(o, fieldpath.Of("collectors").Index(i), "kuttl skips this collector: %s", strings.TrimPrefix(strings.Trim(collector.String(), "[]"), "collector invalid: "))
		}
	}
	var refs []string
	for i, ref := range assert.ResourceRefs {
		if ref.Ref != "" && slices.Contains(refs, ref.Ref) {
			l.addAt(o, fieldpath.Of("resourceRefs").Index(i).Key("ref"), "the ref %q is taken: expressions see only the last object of that name", ref.Ref)
		}
		refs = append(refs, ref.Ref)
	}
	env, err := assert.CEL()
	if err != nil {
		return // reported as a load error, like an expression that does not compile
	}
	for _, e := range assert.Expressions() {
		compiled, issues := env.Compile(e.Text)
		if issues.Err() != nil {
			continue
		}
		readsRef := func(n ast.NavigableExpr) bool { return n.Kind() == ast.IdentKind && slices.Contains(refs, n.AsIdent()) }
		if t := compiled.OutputType(); !t.IsExactType(cel.BoolType) && !t.IsExactType(cel.DynType) {
			l.add(o.File, e.Line, "the CEL expression gives a %s, so it is never true", t)
		} else if len(ast.MatchDescendants(ast.NavigateAST(compiled.NativeRep()), readsRef)) == 0 {
			l.add(o.File, e.Line, "the CEL expression reads none of the resourceRefs, so it checks nothing")
		}
	}
}

func (l *linter) timeout(o manifest.Object, seconds int) {
	if seconds < 0 {
		l.addAt(o, fieldpath.Of("timeout"), "with a negative timeout, kuttl passes a step without checking it")
	}
}

func (l *linter) command(o manifest.Object, i int, c kuttl.Command) {
	at := fieldpath.Of("commands").Index(i)
	switch {
	case c.Command != "" && c.Script != "":
		l.addAt(o, at, "%s has both command and script", at)
	case c.Command == "" && c.Script == "":
		if !slices.ContainsFunc(l.findings, func(f Finding) bool { return f.File == o.File && strings.Contains(f.Message, at.String()) }) {
			l.addAt(o, at, "%s has neither command nor script", at)
		}
	case c.Script != "" && c.Namespaced:
		l.addAt(o, at.Key("namespaced"), "a script cannot be namespaced; use $NAMESPACE in it")
	case c.Script != "" && !c.IgnoreFailure && !c.Background:
		if command, line, lost := lostFailure(c.Script); lost {
			l.warn(o.File, o.LineIn(at.Key("script"), line),
				"the script goes on if `%s` fails, and kuttl sees only how its last command ends; begin it with set -e", command)
		}
	case c.Command != "":
		args, err := shlex.Split(c.Command)
		if err != nil {
			l.addAt(o, at.Key("command"), "the command cannot be split into words: %v", err)
		}
		for _, operator := range []string{"|", "||", "&&", ">", ">>", "<"} {
			if slices.Contains(args, operator) && slices.Contains(strings.Fields(c.Command), operator) {
				l.addAt(o, at.Key("command"), "a command runs without a shell, so %s is passed as an argument; use script", operator)
				return
			}
		}
	}
}
