package steps

import (
	"errors"
	"fmt"
	"strings"

	"github.com/google/cel-go/cel"
	kuttl "github.com/kudobuilder/kuttl/pkg/apis/testharness/v1beta1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/reconform/reconform/harness/internal/base/fieldpath"
	"github.com/reconform/reconform/harness/internal/base/manifest"
)

// KuttlGroup is the API group of kuttl's own kinds.
const KuttlGroup = "kuttl.dev"

// TestStep is a step's settings, and the document they came from.
type TestStep struct {
	kuttl.TestStep
	Source manifest.Object
}

// TestAssert is a step's commands and expressions, and the document they came from.
type TestAssert struct {
	kuttl.TestAssert
	Source manifest.Object
}

// Convert fills one of kuttl's types from the object, ignoring unknown fields as kuttl does.
func Convert(o manifest.Object, into runtime.Object) error {
	if o.GroupVersionKind().Group != KuttlGroup {
		return manifest.ErrorAt(o.File, o.LineOf(fieldpath.Of("apiVersion")), "a %s needs apiVersion %s/v1beta1, not %q", o.GetKind(), KuttlGroup, o.GetAPIVersion())
	}
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(o.Object, into); err != nil {
		return manifest.ErrorAt(o.File, o.Line, "%s has a field of the wrong type: %v", o.GetKind(), err)
	}
	return nil
}

// Expression is one entry of assertAll or assertAny.
type Expression struct {
	Text string
	Line int
	// Any is set for assertAny, of which one true entry is enough.
	Any bool
}

// Expressions lists the entries of assertAll, then those of assertAny.
func (a *TestAssert) Expressions() []Expression {
	var all []Expression
	add := func(field string, list []*kuttl.Assertion) {
		for i, entry := range list {
			e := Expression{Line: a.Source.LineOf(fieldpath.Of(field).Index(i).Key("celExpr")), Any: field == "assertAny"}
			if entry != nil {
				e.Text = entry.CELExpression
			}
			all = append(all, e)
		}
	}
	add("assertAll", a.AssertAll)
	add("assertAny", a.AssertAny)
	return all
}

// CEL returns the environment in which kuttl compiles the expressions: plain CEL, and a variable for each reference.
func (a *TestAssert) CEL() (*cel.Env, error) {
	var options []cel.EnvOption
	for _, ref := range a.ResourceRefs {
		options = append(options, cel.Variable(ref.Ref, cel.DynType))
	}
	return cel.NewEnv(options...)
}

func (a *TestAssert) validate() error {
	var errs []error
	for i, ref := range a.ResourceRefs {
		if err := ref.Validate(); err != nil {
			errs = append(errs, manifest.ErrorAt(a.Source.File, a.Source.LineOf(fieldpath.Of("resourceRefs").Index(i)), "resourceRefs[%d]: %v", i, err))
		}
	}
	expressions := a.Expressions()
	if len(errs) > 0 || len(expressions) == 0 {
		return errors.Join(errs...)
	}
	env, err := a.CEL()
	if err != nil {
		return manifest.ErrorAt(a.Source.File, a.Source.LineOf(fieldpath.Of("resourceRefs")), "resourceRefs: %v", err)
	}
	for _, e := range expressions {
		if strings.TrimSpace(e.Text) == "" {
			errs = append(errs, manifest.ErrorAt(a.Source.File, e.Line, "the entry has no celExpr"))
		} else if _, issues := env.Compile(e.Text); issues.Err() != nil {
			first := issues.Errors()[0]
			where := fmt.Sprintf("%d:%d", first.Location.Line(), first.Location.Column()+1)
			errs = append(errs, manifest.ErrorAt(a.Source.File, e.Line, "the CEL expression does not compile at %s: %s", where, first.Message))
		}
	}
	return errors.Join(errs...)
}
