package explain

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/common/types"

	"github.com/reconform/reconform/harness/internal/base/fieldpath"
	"github.com/reconform/reconform/harness/internal/kuttl/steps"
)

func (r reader) expressions(ctx context.Context, assert *steps.TestAssert) []Mismatch {
	source := assert.Source
	var all []Mismatch
	s := scope{objects: map[string]any{}, secret: map[string]bool{}}
	for i, ref := range assert.ResourceRefs {
		key, want := ref.BuildResourceReference()
		want.SetNamespace(key.Namespace)
		want.SetName(key.Name)
		m := Mismatch{File: source.File, Line: source.LineOf(fieldpath.Of("resourceRefs").Index(i)), Object: r.describe(want), Expected: "it to exist"}
		found, err := r.candidates(ctx, want)
		switch {
		case err != nil:
			m.Actual = err.Error()
		case len(found) == 0:
			m.Actual, m.Note = "none", r.others(ctx, want)
		default:
			s.objects[ref.Ref], s.secret[ref.Ref] = found[0].Object, isSecret(want)
			continue
		}
		all = append(all, m)
	}
	if len(all) > 0 {
		return all
	}
	env, err := assert.CEL()
	if err != nil {
		return []Mismatch{{File: source.File, Line: source.Line, Object: "TestAssert", Expected: "valid references", Actual: err.Error()}}
	}
	var alternatives []Mismatch
	anyHolds := false
	for _, e := range assert.Expressions() {
		m, holds := s.check(env, e.Text)
		m.File, m.Line = source.File, e.Line
		switch {
		case e.Any:
			m.Expected = "true of this or another entry of assertAny"
			alternatives, anyHolds = append(alternatives, m), anyHolds || holds
		case !holds:
			all = append(all, m)
		}
	}
	if !anyHolds {
		all = append(all, alternatives...)
	}
	return all
}

// scope is what expressions see: the referenced objects, and which of them are Secrets.
type scope struct {
	objects map[string]any
	secret  map[string]bool
}

func (s scope) check(env *cel.Env, text string) (m Mismatch, holds bool) {
	m = Mismatch{Path: strings.Join(strings.Fields(text), " "), Expected: "true"}
	compiled, issues := env.Compile(text)
	if issues.Err() != nil {
		m.Actual = issues.Err().Error()
		return m, false
	}
	program, err := env.Program(compiled)
	if err != nil {
		m.Actual = err.Error()
		return m, false
	}
	out, _, err := program.Eval(s.objects)
	if err == nil && out == types.True {
		return m, true
	}
	var notes []string
	secret := false
	for _, read := range s.reads(ast.NavigateAST(compiled.NativeRep())) {
		value := show(read.value)
		if read.missing {
			value = "no such field"
		} else if s.secret[read.ref] && !isPlain(read.path.String()) {
			value, secret = hidden, true
		}
		name := fieldpath.Join(append(fieldpath.Of(read.ref).Segments(), read.path.Segments()...)...).String()
		if note := name + " = " + value; !slices.Contains(notes, note) {
			notes = append(notes, note)
		}
	}
	m.Note = strings.Join(notes, "; ")
	switch {
	case out == types.False:
		m.Actual = "false"
	case secret: // the expression may quote the value, and its result or error may too
		m.Actual = "an error or another value"
	case err != nil:
		m.Actual = "the error: " + err.Error()
	default:
		m.Actual = fmt.Sprint(out.Value())
	}
	if secret {
		m.Path = "an expression on a Secret"
	}
	return m, false
}

type read struct {
	ref     string
	path    fieldpath.Path
	value   any
	missing bool
}

// reads follows each use of a reference through its constant fields and indexes.
func (s scope) reads(root ast.NavigableExpr) []read {
	var all []read
	for _, e := range ast.MatchDescendants(root, ast.KindMatcher(ast.IdentKind)) {
		r := read{ref: e.AsIdent()}
		var isRef bool
		if r.value, isRef = s.objects[r.ref]; !isRef {
			continue
		}
		for !r.missing {
			parent, ok := e.Parent()
			if !ok || !r.descend(parent, e) {
				break
			}
			e = parent
		}
		all = append(all, r)
	}
	return all
}

// descend applies parent to the value, if it selects a constant part of operand.
func (r *read) descend(parent, operand ast.Expr) bool {
	var key any
	switch {
	case parent.Kind() == ast.SelectKind:
		key = parent.AsSelect().FieldName()
	case parent.Kind() == ast.CallKind && parent.AsCall().FunctionName() == operators.Index:
		if args := parent.AsCall().Args(); args[0].ID() == operand.ID() && args[1].Kind() == ast.LiteralKind {
			key = args[1].AsLiteral().Value()
		}
	}
	switch key := key.(type) {
	case string:
		fields, _ := r.value.(map[string]any)
		value, ok := fields[key]
		r.path, r.value, r.missing = r.path.Key(key), value, !ok
	case int64:
		list, _ := r.value.([]any)
		r.path, r.missing = r.path.Index(int(key)), key < 0 || key >= int64(len(list))
		if !r.missing {
			r.value = list[key]
		}
	default:
		return false
	}
	return true
}
