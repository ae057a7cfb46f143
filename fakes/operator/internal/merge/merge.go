// Package merge computes what an object should become from three versions of
// it: the manifest last applied (the base), the new manifest and the live object.
//
// The merging is apimachinery's, as in kubectl's client-side apply. Where that
// defeats a manifest's intent, this package corrects its input beforehand.
// Objects never pass through Go types, so fields newer than those survive.
package merge

import (
	"encoding/base64"
	"fmt"
	"reflect"

	jsonpatch "github.com/evanphx/json-patch/v5"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/jsonmergepatch"
	"k8s.io/apimachinery/pkg/util/strategicpatch"
)

// Object is a decoded JSON object.
type Object = map[string]any

// Func merges a manifest into a live object, and changes none of its arguments.
// Base and live may be nil.
type Func func(base, manifest, live Object) (Object, error)

// ThreeWay returns the merge that removes what only the base declares, sets what
// the manifest declares and keeps the rest. Kinds in builtin get a strategic
// merge. All others get a JSON merge, which replaces lists whole.
func ThreeWay(builtin *runtime.Scheme) Func {
	return func(base, manifest, live Object) (Object, error) {
		kind := (&unstructured.Unstructured{Object: manifest}).GroupVersionKind()
		v := versions{base: clone(base), manifest: clone(manifest), live: clone(live)}
		v.releaseScaledReplicas()
		goType, ok := builtin.AllKnownTypes()[kind]
		if !ok {
			return v.mergeCustom()
		}
		if kind.GroupKind() == (schema.GroupKind{Kind: "Secret"}) {
			foldStringData(v.base)
			foldStringData(v.manifest)
		}
		return v.mergeStrategic(layout{goType})
	}
}

// versions holds the same place in the three objects. Where an object has
// nothing there, its map is nil.
type versions struct{ base, manifest, live Object }

func (v versions) child(key string) versions {
	base, _ := v.base[key].(Object)
	manifest, _ := v.manifest[key].(Object)
	live, _ := v.live[key].(Object)
	return versions{base, manifest, live}
}

// dropped reports whether the manifest has stopped declaring a field.
func (v versions) dropped(key string) bool {
	_, declared := v.manifest[key]
	return v.manifest != nil && !declared && v.base[key] != nil
}

func (v versions) mergeStrategic(l layout) (Object, error) {
	if err := v.align(l, ""); err != nil {
		return nil, err
	}
	merged, err := v.patchLive(func(base, manifest, live []byte) ([]byte, error) {
		patch, err := strategicpatch.CreateThreeWayMergePatch(base, manifest, live, l, true)
		if err != nil {
			return nil, err
		}
		return strategicpatch.StrategicMergePatchUsingLookupPatchMeta(live, patch, l)
	})
	removeIdentities(merged)
	return merged, err
}

// mergeCustom merges a custom resource. Its metadata is that of any object, and
// is merged strategically so that foreign finalizers and owners stay.
func (v versions) mergeCustom() (Object, error) {
	merged, err := v.patchLive(func(base, manifest, live []byte) ([]byte, error) {
		patch, err := jsonmergepatch.CreateThreeWayJSONMergePatch(base, manifest, live)
		if err != nil {
			return nil, err
		}
		return jsonpatch.MergePatch(live, patch)
	})
	if err != nil {
		return nil, err
	}
	merged["metadata"], err = v.child("metadata").mergeStrategic(layout{reflect.TypeFor[metav1.ObjectMeta]()})
	return merged, err
}

// patchLive runs a merge that works on JSON text.
func (v versions) patchLive(merge func(base, manifest, live []byte) ([]byte, error)) (Object, error) {
	var texts [3][]byte
	for i, object := range []Object{v.base, v.manifest, v.live} {
		var err error
		if texts[i], err = json.Marshal(object); err != nil {
			return nil, err
		}
	}
	text, err := merge(texts[0], texts[1], texts[2])
	if err != nil {
		return nil, fmt.Errorf("computing the patch: %w", err)
	}
	var merged Object
	return merged, json.Unmarshal(text, &merged)
}

// releaseScaledReplicas hands spec.replicas over to whoever has scaled the object,
// once the manifest stops declaring it. Deleting the field would reset it to 1.
// A manifest that still declares it sets it, whatever the base says.
func (v versions) releaseScaledReplicas() {
	spec := v.child("spec")
	if !reflect.DeepEqual(spec.base["replicas"], spec.live["replicas"]) {
		delete(spec.base, "replicas")
	}
}

// foldStringData moves a Secret's stringData into data, as the apiserver does.
// A live Secret has no stringData, so removing a key there would remove nothing.
func foldStringData(secret Object) {
	plain, _ := secret["stringData"].(Object)
	if len(plain) == 0 {
		return
	}
	data, ok := secret["data"].(Object)
	if !ok {
		data = Object{}
	}
	for key, value := range plain {
		switch value := value.(type) {
		case string:
			data[key] = base64.StdEncoding.EncodeToString([]byte(value))
		case nil:
			data[key] = nil
		default:
			continue // left for the apiserver to refuse
		}
		delete(plain, key)
	}
	secret["data"] = data
	if len(plain) == 0 {
		delete(secret, "stringData")
	}
}

func clone(object Object) Object {
	if object == nil {
		return Object{}
	}
	return runtime.DeepCopyJSON(object)
}
