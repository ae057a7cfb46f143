package invariant

import (
	"github.com/google/cel-go/cel"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/reconform/reconform/harness/internal/base/api/v1alpha1"
)

// Rule is what a user demands of every instance of a kind. It is made by Compile, and is safe for concurrent use.
type Rule struct {
	Name, Kind string
	// Text is a CEL expression over instance and children.
	Text string
	// Place is the file and line that state it, if any do.
	Place string

	program cel.Program
}

// Compile prepares a Rule. It refuses an expression that can be seen to give neither true nor false.
func Compile(name, kind, text string) (Rule, error) {
	object := cel.MapType(cel.StringType, cel.DynType)
	program, err := v1alpha1.CompileOver(text, cel.Variable("instance", object), cel.Variable("children", cel.ListType(object)))
	if err != nil {
		return Rule{}, err
	}
	return Rule{Name: name, Kind: kind, Text: text, program: program}, nil
}

// Holds evaluates the rule for an instance and the objects that the operator has made for it.
// An error means that it is neither true nor false, as when it reads a missing key or exceeds the cost limit.
func (r Rule) Holds(instance *unstructured.Unstructured, children []*unstructured.Unstructured) (bool, error) {
	contents := make([]map[string]any, len(children))
	for i, child := range children {
		contents[i] = child.Object
	}
	return evaluate(r.program, map[string]any{"instance": instance.Object, "children": contents})
}
