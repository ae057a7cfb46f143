package source

import (
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

const dependsOnAnnotation = "config.kubernetes.io/depends-on"

var crdKind = schema.GroupKind{Group: "apiextensions.k8s.io", Kind: "CustomResourceDefinition"}

func dependencies(annotation string) ([]Key, error) {
	if annotation == "" {
		return nil, nil
	}
	var keys []Key
	for ref := range strings.SplitSeq(annotation, ",") {
		switch p := strings.Split(strings.TrimSpace(ref), "/"); {
		case len(p) == 3:
			keys = append(keys, Key{Group: p[0], Kind: p[1], Name: p[2]})
		case len(p) == 5 && p[1] == "namespaces":
			keys = append(keys, Key{Group: p[0], Namespace: p[2], Kind: p[3], Name: p[4]})
		default:
			return nil, fmt.Errorf("%s: %q is neither GROUP/KIND/NAME nor GROUP/namespaces/NAMESPACE/KIND/NAME", dependsOnAnnotation, ref)
		}
	}
	return keys, nil
}

// Defines returns the kind that the object defines, if it is a CRD.
func (o Object) Defines() (schema.GroupKind, bool) {
	group, _, _ := unstructured.NestedString(o.Object, "spec", "group")
	kind, _, _ := unstructured.NestedString(o.Object, "spec", "names", "kind")
	return schema.GroupKind{Group: group, Kind: kind}, o.Key.GroupKind() == crdKind
}

// order puts each object after its dependencies, which include its namespace
// and its CRD where the commit declares them.
func order(objects []Object) ([]Object, []Error) {
	var faults []Error
	declared := map[Key]*Object{}
	crds := map[schema.GroupKind]Key{}
	for i, o := range objects {
		if first, twice := declared[o.Key]; twice {
			faults = append(faults, Error{o.Path, fmt.Errorf("%s is already declared in %s", o.Key, first.Path)})
		}
		declared[o.Key] = &objects[i]
		if kind, ok := o.Defines(); ok {
			crds[kind] = o.Key
		}
	}

	var sorted []Object
	finished := map[Key]bool{} // present and false while its dependencies are visited
	var visit func(o *Object)
	visit = func(o *Object) {
		if done, seen := finished[o.Key]; seen {
			if !done {
				faults = append(faults, Error{o.Path, fmt.Errorf("%s depends on itself", o.Key)})
			}
			return
		}
		finished[o.Key] = false
		for _, implied := range []Key{{Kind: "Namespace", Name: o.Key.Namespace}, crds[o.Key.GroupKind()]} {
			if declared[implied] != nil {
				o.DependsOn = append(o.DependsOn, implied)
			}
		}
		for _, key := range o.DependsOn {
			if dependency := declared[key]; dependency != nil {
				visit(dependency)
			} else {
				faults = append(faults, Error{o.Path, fmt.Errorf("%s depends on %s, which is not declared", o.Key, key)})
			}
		}
		finished[o.Key] = true
		sorted = append(sorted, *o)
	}
	for i := range objects {
		visit(&objects[i])
	}
	if faults != nil {
		return nil, faults
	}
	return sorted, nil
}
