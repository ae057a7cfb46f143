package lint

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	kuttl "github.com/kudobuilder/kuttl/pkg/apis/testharness/v1beta1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"

	"github.com/reconform/reconform/harness/internal/base/api/v1alpha1"
	"github.com/reconform/reconform/harness/internal/base/fieldpath"
	"github.com/reconform/reconform/harness/internal/base/manifest"
	"github.com/reconform/reconform/harness/internal/kuttl/steps"
)

// ownKinds are the kinds of kuttl and of the harness, by group.
var ownKinds = map[string]map[string]reflect.Type{
	steps.KuttlGroup: {
		"TestSuite":  reflect.TypeFor[kuttl.TestSuite](),
		"TestStep":   reflect.TypeFor[kuttl.TestStep](),
		"TestAssert": reflect.TypeFor[kuttl.TestAssert](),
		"TestFile":   reflect.TypeFor[kuttl.TestFile](),
	},
	v1alpha1.Group: {
		"Check":      reflect.TypeFor[v1alpha1.Check](),
		"Clock":      reflect.TypeFor[v1alpha1.Clock](),
		"Controller": reflect.TypeFor[v1alpha1.Controller](),
		"Fault":      reflect.TypeFor[v1alpha1.Fault](),
		"Invariant":  reflect.TypeFor[v1alpha1.Invariant](),
		"Kong":       reflect.TypeFor[v1alpha1.Kong](),
		"Replay":     reflect.TypeFor[v1alpha1.Replay](),
		"Source":     reflect.TypeFor[v1alpha1.Source](),
		"Write":      reflect.TypeFor[v1alpha1.Write](),
	},
}

func builtInKinds() map[schema.GroupVersionKind]reflect.Type {
	scheme := runtime.NewScheme()
	utilruntime.Must(clientgoscheme.AddToScheme(scheme))
	return scheme.AllKnownTypes()
}

// fields checks an object against its Go type, where that is known.
func (l *linter) fields(o manifest.Object, role steps.Role) {
	gvk := o.GroupVersionKind()
	kinds, isOwn := ownKinds[gvk.Group]
	switch {
	case isOwn && kinds[gvk.Kind] == nil:
		l.addAt(o, fieldpath.Of("kind"), "%s has no kind %q%s", gvk.Group, gvk.Kind, didYouMean(gvk.Kind, slices.Collect(maps.Keys(kinds))))
	case isOwn:
		l.value(o, "", o.Object, kinds[gvk.Kind])
		if gvk.Kind == "Clock" {
			l.clock(o, role)
		}
	case role == steps.RoleApply:
		// What becomes of an applied object's fields is up to the apiserver, and may be what is being tested.
	case l.builtIn[gvk] != nil:
		l.value(o, "", o.Object, l.builtIn[gvk])
	default:
		l.value(o, fieldpath.Of("metadata"), o.Object["metadata"], reflect.TypeFor[metav1.ObjectMeta]())
	}
}

// clock checks the length of an advance.
func (l *linter) clock(o manifest.Object, role steps.Role) {
	path := fieldpath.Of("spec").Key("advance")
	advance, isSet, err := unstructured.NestedString(o.Object, "spec", "advance")
	switch {
	case err != nil, advance == "<no value>" && len(l.Vars) == 0: // The first has been reported, and the second is not known yet.
	case role == steps.RoleApply:
		if _, err := (v1alpha1.ClockSpec{Advance: advance}).Length(); err != nil {
			l.addAt(o, path, "%v", err)
		}
	case isSet:
		l.addAt(o, path, "spec.advance is removed when it is carried out; check status.advanced")
	}
}

func (l *linter) value(o manifest.Object, path fieldpath.Path, v any, t reflect.Type) {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if v == nil || reflect.PointerTo(t).Implements(reflect.TypeFor[json.Unmarshaler]()) {
		return
	}
	if want := typeName(t); want != "" && want != typeName(reflect.TypeOf(v)) {
		if v != "<no value>" || len(l.Vars) > 0 {
			l.addAt(o, path, "%s of %s must be %s, not %s", path, o.GetKind(), want, typeName(reflect.TypeOf(v)))
		}
		return
	}
	switch v := v.(type) {
	case []any:
		for i, item := range v {
			l.value(o, path.Index(i), item, t.Elem())
		}
	case map[string]any:
		var known map[string]reflect.Type
		if t.Kind() == reflect.Struct {
			known = jsonFields(t)
		}
		for key, item := range v {
			switch {
			case t.Kind() == reflect.Map:
				l.value(o, path.Key(key), item, t.Elem())
			case known[key] != nil:
				l.value(o, path.Key(key), item, known[key])
			case known != nil && !holdsAnchor(o, path, key):
				l.addAt(o, path.Key(key), "unknown field %q in %s%s", path.Key(key).String(), o.GetKind(), hint(o, path, key, known))
			}
		}
	}
}

// holdsAnchor reports whether a top-level key of one of kuttl's kinds is only there to define YAML anchors.
func holdsAnchor(o manifest.Object, path fieldpath.Path, key string) bool {
	if len(path) > 0 || o.GroupVersionKind().Group != steps.KuttlGroup {
		return false
	}
	for i := 0; i < len(o.Node.Content); i += 2 {
		if o.Node.Content[i].Value == key {
			return hasAnchor(o.Node.Content[i+1]) && didYouMean(key, slices.Collect(maps.Keys(jsonFields(ownKinds[steps.KuttlGroup][o.GetKind()])))) == ""
		}
	}
	return false
}

func hint(o manifest.Object, path fieldpath.Path, key string, known map[string]reflect.Type) string {
	if key == "name" && known["metadata"] != nil {
		return `; did you mean to put it under "metadata"?`
	}
	if near := didYouMean(key, slices.Collect(maps.Keys(known))); near != "" {
		return near
	}
	// A field is often right but for its indentation, or its kind.
	for _, name := range slices.Sorted(maps.Keys(known)) {
		t := known[name]
		for t.Kind() == reflect.Pointer || t.Kind() == reflect.Slice {
			t = t.Elem()
		}
		if t.Kind() != reflect.Struct {
			continue
		}
		inner := jsonFields(t)
		if inner[key] != nil && (key != "timeout" || o.GetKind() != "TestStep") {
			return fmt.Sprintf("; did you mean to put it under %q?", name)
		}
		if name == "commands" && didYouMean(key, []string{"script"}) != "" {
			return `; did you mean "script", under "commands"?`
		}
	}
	if len(path) == 0 && o.GroupVersionKind().Group == steps.KuttlGroup {
		for _, kind := range []string{"TestAssert", "TestStep", "TestSuite"} {
			if jsonFields(ownKinds[steps.KuttlGroup][kind])[key] != nil {
				return "; it is a field of " + kind
			}
		}
	}
	return ""
}

func jsonFields(t reflect.Type) map[string]reflect.Type {
	fields := map[string]reflect.Type{}
	for field := range t.Fields() {
		switch name, _, _ := strings.Cut(field.Tag.Get("json"), ","); {
		case name == "" && field.Anonymous:
			maps.Copy(fields, jsonFields(field.Type))
		case name != "" && name != "-":
			fields[name] = field.Type
		}
	}
	return fields
}

func typeName(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Struct, reflect.Map:
		return "a map"
	case reflect.Slice:
		if t.Elem().Kind() == reflect.Uint8 {
			return "a string"
		}
		return "a list"
	case reflect.String:
		return "a string"
	case reflect.Bool:
		return "true or false"
	case reflect.Int, reflect.Int32, reflect.Int64:
		return "a whole number"
	case reflect.Float64:
		return "a decimal"
	}
	return ""
}
