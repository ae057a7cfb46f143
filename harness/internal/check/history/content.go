package history

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/sets"
	strictjson "sigs.k8s.io/json"

	"github.com/reconform/reconform/harness/internal/base/fieldpath"
)

// Content is an object as the steps have left it: as it was created, with its patches.
func (h History) Content(name Name) *unstructured.Unstructured {
	content := h.Objects[name]
	for _, s := range h.Steps {
		if s.Is(Patch, name) {
			content = patched(content, s.Patch)
		}
	}
	return content
}

// What came from JSON encodes, and a merge patch applies to any object. So the errors of these three functions cannot happen.

func patched(o *unstructured.Unstructured, patch map[string]any) *unstructured.Unstructured {
	before, _ := json.Marshal(o.Object)
	change, _ := json.Marshal(patch)
	after, _ := jsonpatch.MergePatch(before, change)
	result := &unstructured.Unstructured{}
	_ = utiljson.Unmarshal(after, &result.Object)
	return result
}

func mergePatch(from, to *unstructured.Unstructured) (patch map[string]any) {
	before, _ := json.Marshal(from.Object)
	after, _ := json.Marshal(to.Object)
	change, _ := jsonpatch.CreateMergePatch(before, after)
	_ = utiljson.Unmarshal(change, &patch)
	// Whoever writes a history to a file finds the values of Secrets by their kind.
	if to.GetKind() == "Secret" {
		patch["apiVersion"], patch["kind"] = to.GetAPIVersion(), to.GetKind()
		dropFromData(patch, from, to)
	}
	return patch
}

// dropFromData removes the keys that a Secret's stringData has lost from its data, which is where the apiserver has stored them.
func dropFromData(patch map[string]any, from, to *unstructured.Unstructured) {
	had, _ := from.Object["stringData"].(map[string]any)
	for key := range had {
		_, isText, _ := unstructured.NestedFieldNoCopy(to.Object, "stringData", key)
		_, isEncoded, _ := unstructured.NestedFieldNoCopy(to.Object, "data", key)
		if !isText && !isEncoded {
			// This fails only if the patch removes all of the data.
			_ = unstructured.SetNestedField(patch, nil, "data", key)
		}
	}
}

// Respelled returns a copy of an object in which a word is replaced wherever it stands. Neither word may need escaping in JSON.
func Respelled(o *unstructured.Unstructured, word, replacement string) *unstructured.Unstructured {
	text, _ := json.Marshal(o.Object)
	result := &unstructured.Unstructured{}
	_ = utiljson.Unmarshal(bytes.ReplaceAll(text, []byte(word), []byte(replacement)), &result.Object)
	return result
}

// Replacing completes a patch of a live object that was written with the given content. Where the patch brings a new part of the spec,
// it also removes what a default has put there. The update would otherwise not end at the spec that its twin is created with.
func Replacing(patch map[string]any, written, live *unstructured.Unstructured) map[string]any {
	spec, isObject := patch["spec"].(map[string]any)
	if !isObject {
		return patch
	}
	patch = maps.Clone(patch)
	patch["spec"] = replacing(spec, written.Object["spec"], live.Object["spec"])
	return patch
}

func replacing(patch map[string]any, written, live any) map[string]any {
	writtenFields, _ := written.(map[string]any)
	liveFields, _ := live.(map[string]any)
	complete := maps.Clone(patch)
	for key, value := range liveFields {
		change, isPatched := patch[key]
		if inner, isObject := change.(map[string]any); isObject {
			complete[key] = replacing(inner, writtenFields[key], value)
		} else if !isPatched && written == nil {
			complete[key] = nil
		}
	}
	return complete
}

// Digest is the same for histories that do the same.
type Digest [sha256.Size]byte

// Digest leaves out the objects that no step creates.
func (h History) Digest() Digest {
	encoded, _ := json.Marshal(h.Trimmed()) // It came from JSON.
	return sha256.Sum256(encoded)
}

// Trimmed returns the History without the objects that no step creates.
func (h History) Trimmed() History {
	h.Objects = maps.Clone(h.Objects)
	maps.DeleteFunc(h.Objects, func(name Name, _ *unstructured.Unstructured) bool {
		return !slices.ContainsFunc(h.Steps, func(s Step) bool { return s.Is(Create, name) })
	})
	return h
}

// Values has every value that the instance has had, as text.
func (h History) Values() sets.Set[string] {
	values := sets.New[string]()
	add := func(_ fieldpath.Path, value any) { values.Insert(fmt.Sprint(value)) }
	fieldpath.Leaves(h.Objects[Instance].Object, nil, add)
	for _, s := range h.Steps {
		if s.Is(Patch, Instance) {
			fieldpath.Leaves(s.Patch, nil, add)
		}
	}
	return values
}

// Parse reads a History from JSON, strictly.
func Parse(text []byte) (h History, _ error) {
	unknown, err := strictjson.UnmarshalStrict(text, &h)
	if err := errors.Join(append(unknown, err)...); err != nil {
		return h, err
	}
	return h, h.Validate()
}

// AsInput is a live object as a user would write it to create it again.
func AsInput(live *unstructured.Unstructured) *unstructured.Unstructured {
	input := live.DeepCopy()
	delete(input.Object, "status")
	delete(input.Object, "metadata")
	input.SetName(live.GetName())
	input.SetNamespace(live.GetNamespace())
	input.SetLabels(live.GetLabels())
	input.SetAnnotations(live.GetAnnotations())
	return input
}
