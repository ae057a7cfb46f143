// Package contrast says what two versions of an operator make differently of one input,
// and tells that from what differs between any two runs.
package contrast

import (
	"maps"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/reconform/reconform/harness/internal/base/fieldpath"
	"github.com/reconform/reconform/harness/internal/check/execute"
	"github.com/reconform/reconform/harness/internal/check/history"
	"github.com/reconform/reconform/harness/internal/observe/snapshot"
	"github.com/reconform/reconform/harness/internal/observe/tap"
	"github.com/reconform/reconform/harness/internal/sandbox"
	"github.com/reconform/reconform/reports"
)

// Run is what can be compared of one run of a history. It has a view for the instance's creation, and for each later step.
type Run []view

type view struct {
	refusal string
	// isUnread says that the objects could not be read, which is not to say that they are gone.
	isUnread bool
	objects  map[snapshot.Key]object
}

type object struct {
	// title reads as "Deployment demo".
	title string
	// isInstance is false for a child, and for the operator.
	isInstance bool
	fields     map[fieldpath.Path]value
}

// value is a plain value as one line, or has a line for each item of a list or each line of a text.
type value struct {
	lines  []string
	isList bool
	// isSet is true of a list in which a line's place means nothing.
	isSet         bool
	endsInNewline bool
}

func setOf(lines []string) value { return value{lines: lines, isList: true, isSet: true} }

// operator stands among the objects, with what can be said of its process.
var operator = snapshot.Key{Kind: "operator"}

// The fields of the operator.
const (
	failures    fieldpath.Path = "failures"
	permissions fieldpath.Path = "permissions"
)

// Of makes a Run of a record, and of the rules that the operator has used or lacked meanwhile.
func Of(r execute.Record, used []reports.Permission) (run Run) {
	if r.Birth() < 0 {
		return nil
	}
	for _, f := range r.Frames[r.Birth():] {
		v := view{objects: objectsIn(f), isUnread: f.State == nil}
		if f.Refusal != nil {
			v.refusal = f.Refusal.Error()
		}
		if f.State != nil {
			v.refusal = strings.ReplaceAll(v.refusal, f.State.Namespace(), snapshot.NamespaceMask)
		}
		v.objects[operator] = object{title: "the operator", fields: map[fieldpath.Path]value{failures: setOf(failuresIn(f))}}
		run = append(run, v)
	}
	run[len(run)-1].objects[operator].fields[permissions] = setOf(slices.DeleteFunc(Rules(used), IsWatch))
	return run
}

// IsWatch is true of one of Rules that outlasts an input.
func IsWatch(rule string) bool { return strings.HasPrefix(rule, "watch ") }

// Rules has a line for each verb, such as "patch services" or "get pods, which is denied".
func Rules(all []reports.Permission) []string {
	lines := sets.New[string]()
	for _, rule := range all {
		for _, verb := range rule.Verbs {
			lines.Insert(verb + " " + rule.Name() + map[bool]string{true: ", which is denied"}[rule.Denied])
		}
	}
	return sets.List(lines)
}

// Size counts the objects and the values of all steps.
func (r Run) Size() (objects, values int) {
	for _, v := range r {
		for key, o := range v.objects {
			if key != operator {
				objects, values = objects+1, values+len(o.fields)
			}
		}
	}
	return objects, values
}

func failuresIn(f *execute.Frame) []string {
	lines := sets.New[string]()
	for _, logged := range f.Panics {
		name, _ := logged.Diagnose().Identity()
		lines.Insert("it panics in " + name)
	}
	switch {
	case f.Exit != nil:
		lines.Insert("it exits")
	case f.StoppedWatching:
		lines.Insert("it stops watching the kind")
	case f.Activity == sandbox.Looping:
		lines.Insert("it never stops writing")
	}
	return sets.List(lines)
}

// objectsIn has the instance and its children. It has none if they could not be read.
func objectsIn(f *execute.Frame) map[snapshot.Key]object {
	objects := map[snapshot.Key]object{}
	if f.State == nil {
		return objects
	}
	var own []snapshot.Object
	instance, exists := f.Named[history.Instance]
	if exists {
		own = append(own, prepared(instance))
	}
	for _, p := range f.Products {
		if p.Of == history.Instance {
			own = append(own, prepared(p.Object))
		}
	}
	state := snapshot.New(f.State.Namespace(), own)
	for key, fields := range state.Items {
		title := state.Kind(key.Kind) + " " + strings.TrimPrefix(key.Name, snapshot.NamespaceMask+"/")
		objects[key] = object{title, exists && key == f.InstanceKey(), valuesOf(fields)}
	}
	return objects
}

// emptyObject keeps a field such as emptyDir or podSelector from vanishing, as a snapshot has only leaves.
const emptyObject = "{}"

// prepared copies an object without what Kubernetes has added to it, and with what a snapshot would pass over.
func prepared(o snapshot.Object) snapshot.Object {
	o.Content = o.Content.DeepCopy()
	if scheme.Scheme.IsGroupRegistered(o.Resource.Group) {
		delete(o.Content.Object, "status")
	}
	// A claim that Kubernetes has made repeats its template.
	if o.Creator == tap.Bystander && o.Created {
		o.Content.Object = map[string]any{"apiVersion": o.Content.GetAPIVersion(), "kind": o.Content.GetKind()}
	}
	if o.Resource.Group == appsv1.GroupName {
		noteOrders(execute.PodTemplate(o.Content))
	}
	for field, content := range o.Content.Object {
		if !fieldpath.Of(field).Under("metadata", "status") && !isEmpty(content) {
			o.Content.Object[field] = withEmptyObjects(content)
		}
	}
	return o
}

func isEmpty(content any) bool {
	fields, isObject := content.(map[string]any)
	return isObject && len(fields) == 0
}

func withEmptyObjects(content any) any {
	switch v := content.(type) {
	case []any:
		for i := range v {
			v[i] = withEmptyObjects(v[i])
		}
	case map[string]any:
		if len(v) == 0 {
			return emptyObject
		}
		for key := range v {
			v[key] = withEmptyObjects(v[key])
		}
	}
	return content
}

// orderSuffix makes the name of a field that has the names of a list's items in their order.
const orderSuffix = "(order)"

// noteOrders is for a Pod template, where any list in another order restarts the Pods.
func noteOrders(template map[string]any) {
	fieldpath.Objects(template, func(fields map[string]any) {
		for _, key := range slices.Collect(maps.Keys(fields)) {
			items, _ := fields[key].([]any)
			var names []any
			for _, item := range items {
				if named, _ := item.(map[string]any); named["name"] != nil {
					names = append(names, named["name"])
				}
			}
			if len(names) > 1 {
				fields[key+orderSuffix] = names
			}
		}
	})
}

// IsRefused reports whether the instance's creation was.
func (r Run) IsRefused() bool { return r[0].refusal != "" }
