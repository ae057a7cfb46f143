package history

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/reconform/reconform/harness/internal/inputs"
	"github.com/reconform/reconform/harness/internal/probe"
)

// Story says what the history does, in a sentence for each step. The last check is left to the finding.
// A long object is told as a change to the nearest of the samples, which are given by the names of their files.
func (h History) Story(samples map[string]*unstructured.Unstructured) (sentences []string) {
	var names []string
	for _, o := range h.Companions {
		names = append(names, o.GetKind()+" "+o.GetName())
	}
	if names != nil {
		sentences = append(sentences, "create "+strings.Join(names, ", "))
	}
	var written *unstructured.Unstructured
	for i, step := range h.Steps {
		switch {
		case step.Verb == Create:
			sentences = append(sentences, strings.TrimSpace(fmt.Sprintf("create %s %s %.400s", step.Object.GetKind(), nameOf(step.Object), describe(step.Object, samples))))
		case step.Verb == Update:
			sentences = append(sentences, fmt.Sprintf("%.400s", strings.Join(edits("", patchOf(written, step.Object)), "; ")))
		case step.Verb == Delete:
			sentences = append(sentences, "delete it")
		case i < len(h.Steps)-1:
			sentences = append(sentences, strings.TrimSuffix(fmt.Sprintf("run the check %s: %s", step.Check.Name, step.Aspect), ": "))
		}
		written = cmp.Or(step.Object, written)
	}
	return sentences
}

// nameOf spares the reader a name that has been made long on purpose.
func nameOf(o *unstructured.Unstructured) string {
	if name := o.GetName(); len(name) >= validation.DNS1123LabelMaxLength {
		return fmt.Sprintf("%.20s… (a name of %d characters)", name, len(name))
	}
	return o.GetName()
}

// longDescription is the length from which a reader would rather be told how an object differs from a sample.
const longDescription = 160

func describe(o *unstructured.Unstructured, samples map[string]*unstructured.Unstructured) (text string) {
	if fields := fieldsOf("", contentOf(o).Object); fields != nil {
		text = "with " + strings.Join(fields, ", ")
	}
	if len(text) < longDescription {
		return text
	}
	for _, file := range slices.Sorted(maps.Keys(samples)) {
		relative := strings.TrimSuffix("as in "+file+", but "+strings.Join(edits("", patchOf(contentOf(samples[file]), contentOf(o))), "; "), ", but ")
		if len(relative) < len(text) {
			text = relative
		}
	}
	return text
}

// contentOf is an object without its type and its metadata.
func contentOf(o *unstructured.Unstructured) *unstructured.Unstructured {
	content := maps.Clone(o.Object)
	maps.DeleteFunc(content, func(key string, _ any) bool { return key == "apiVersion" || key == "kind" || key == "metadata" })
	return &unstructured.Unstructured{Object: content}
}

// patchOf is the merge patch between two objects that came from JSON.
func patchOf(from, to *unstructured.Unstructured) (patch map[string]any) {
	encoded, _ := probe.MergePatch(from, to)
	_ = utiljson.Unmarshal(encoded, &patch)
	return patch
}

// walk calls leaf for each value that is not an object with one field, or that is at the top.
func walk(at string, content map[string]any, leaf func(path string, value any)) {
	for _, name := range slices.Sorted(maps.Keys(content)) {
		path := strings.TrimPrefix(at+"."+name, ".")
		inner, isObject := content[name].(map[string]any)
		if isObject && (len(inner) == 1 || at == "" && len(inner) > 0 || hasRemoval(inner)) {
			walk(path, inner, leaf)
		} else {
			leaf(path, content[name])
		}
	}
}

func hasRemoval(content map[string]any) bool {
	for _, value := range content {
		if inner, isObject := value.(map[string]any); value == nil || isObject && hasRemoval(inner) {
			return true
		}
	}
	return false
}

func fieldsOf(at string, content map[string]any) (fields []string) {
	walk(at, content, func(path string, value any) { fields = append(fields, path+": "+inputs.Show(value)) })
	return fields
}

func edits(at string, patch map[string]any) (sentences []string) {
	walk(at, patch, func(path string, value any) {
		if value == nil {
			sentences = append(sentences, "remove "+path)
		} else {
			sentences = append(sentences, fmt.Sprintf("set %s to %s", path, inputs.Show(value)))
		}
	})
	return sentences
}
