package plan

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"text/template"

	"github.com/Masterminds/sprig/v3"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/yaml"
)

// Scope is what a template sees.
type Scope struct {
	Name, Namespace                           string
	OperatorName, OperatorVersion, AppVersion string
	PlanName, PhaseName, StepName             string
	Params                                    map[string]string
}

// Scope returns what the templates see in a run of the version for the Instance.
func (v *OperatorVersion) Scope(i *Instance, run *Run) Scope {
	params := map[string]string{}
	for _, p := range v.Spec.Parameters {
		params[p.Name] = p.value(run.Spec.Parameters)
	}
	return Scope{
		Name: i.Name, Namespace: i.Namespace,
		OperatorName: v.Spec.Operator.Name, OperatorVersion: v.Spec.Version, AppVersion: v.Spec.AppVersion,
		PlanName: run.Plan, Params: params,
	}
}

// In narrows the scope to a step.
func (s Scope) In(phase Phase, step Step) Scope {
	s.PhaseName, s.StepName = phase.Name, step.Name
	return s
}

// Render returns the objects of a step, in the order of its tasks and templates.
func (v *OperatorVersion) Render(step Step, scope Scope) ([]*unstructured.Unstructured, error) {
	var objects []*unstructured.Unstructured
	for _, name := range step.Tasks {
		at := slices.IndexFunc(v.Spec.Tasks, func(t Task) bool { return t.Name == name })
		if at < 0 {
			return nil, fmt.Errorf("OperatorVersion %s has no task %q", v.Name, name)
		}
		task := v.Spec.Tasks[at]
		if task.Kind != "Apply" {
			return nil, fmt.Errorf("task %q is of kind %q, and only Apply is supported", name, task.Kind)
		}
		for _, file := range task.Spec.Resources {
			source, ok := v.Spec.Templates[file]
			if !ok {
				return nil, fmt.Errorf("OperatorVersion %s has no template %q", v.Name, file)
			}
			rendered, err := render(file, source, scope)
			if err != nil {
				return nil, err
			}
			objects = append(objects, rendered...)
		}
	}
	return objects, nil
}

// Find renders the version as for a run of it, and returns the manifest with the
// kind and name of wanted, or nil. The run's own plan is searched first.
func (v *OperatorVersion) Find(wanted *unstructured.Unstructured, scope Scope) *unstructured.Unstructured {
	for _, name := range append([]string{scope.PlanName}, slices.Sorted(maps.Keys(v.Spec.Plans))...) {
		scope.PlanName = name
		for _, phase := range v.Spec.Plans[name].Phases {
			for _, step := range phase.Steps {
				// A step that does not render has never applied anything.
				objects, _ := v.Render(step, scope.In(phase, step))
				for _, object := range objects {
					if object.GroupVersionKind().GroupKind() == wanted.GroupVersionKind().GroupKind() && object.GetName() == wanted.GetName() {
						return object
					}
				}
			}
		}
	}
	return nil
}

func render(file, source string, scope Scope) ([]*unstructured.Unstructured, error) {
	// A step is rendered again on each pass, so the clock and the environment are kept out.
	parsed, err := template.New(file).Option("missingkey=error").Funcs(sprig.HermeticTxtFuncMap()).Parse(source)
	if err != nil {
		return nil, err
	}
	var text strings.Builder
	if err := parsed.Execute(&text, scope); err != nil {
		return nil, err
	}

	var objects []*unstructured.Unstructured
	// YAML ends a line at a lone CR too. The splitter does not, and would lose documents.
	lines := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text.String())
	documents := yaml.NewYAMLReader(bufio.NewReader(strings.NewReader(lines)))
	for n := 1; ; n++ {
		object, err := nextObject(documents)
		switch {
		case errors.Is(err, io.EOF):
			return objects, nil
		case err != nil:
			return nil, fmt.Errorf("template %s, document %d: %w", file, n, err)
		case object != nil:
			objects = append(objects, object)
		}
	}
}

// nextObject returns nil for an empty document.
func nextObject(documents *yaml.YAMLReader) (*unstructured.Unstructured, error) {
	document, err := documents.Read()
	if err != nil {
		return nil, err
	}
	object := &unstructured.Unstructured{}
	if err := yaml.UnmarshalStrict(document, &object.Object); err != nil || len(object.Object) == 0 {
		return nil, err
	}
	if object.GetAPIVersion() == "" || object.GetKind() == "" || object.GetName() == "" {
		return nil, errors.New("an object needs apiVersion, kind and metadata.name")
	}
	// The accessors of Unstructured would take such a map for empty, and lose it.
	for _, field := range []string{"labels", "annotations"} {
		if _, _, err := unstructured.NestedNullCoercingStringMap(object.Object, "metadata", field); err != nil {
			return nil, err
		}
	}
	return object, nil
}
