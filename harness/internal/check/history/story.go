package history

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/reconform/reconform/harness/internal/check/inputs"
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
			sentences = append(sentences, fmt.Sprintf("%.400s", strings.Join(edits("", written.Object, step.Object.Object), "; ")))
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
		relative := strings.TrimSuffix("as in "+file+", but "+strings.Join(edits("", contentOf(samples[file]).Object, contentOf(o).Object), "; "), ", but ")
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

// fieldsOf gives each value with its path. It enters the objects at the top, and those with one field.
func fieldsOf(at string, content map[string]any) (fields []string) {
	for _, name := range slices.Sorted(maps.Keys(content)) {
		path := below(at, name)
		if inner, isObject := content[name].(map[string]any); isObject && (len(inner) == 1 || at == "" && len(inner) > 0) {
			fields = append(fields, fieldsOf(path, inner)...)
		} else {
			fields = append(fields, path+": "+inputs.Show(content[name]))
		}
	}
	return fields
}

func below(at, name string) string { return strings.TrimPrefix(at+"."+name, ".") }

// edits says how one value becomes another. It names the place within a list, so that a long list does not hide the change.
func edits(at string, from, to any) (sentences []string) {
	oldObject, _ := from.(map[string]any)
	newObject, _ := to.(map[string]any)
	oldList, _ := from.([]any)
	newList, _ := to.([]any)
	shared := min(len(oldList), len(newList))
	switch {
	case reflect.DeepEqual(from, to):
	case to == nil:
		return []string{"remove " + at}
	case oldObject != nil && newObject != nil || len(newObject) == 1:
		for _, name := range sets.List(sets.KeySet(oldObject).Union(sets.KeySet(newObject))) {
			sentences = append(sentences, edits(below(at, name), oldObject[name], newObject[name])...)
		}
	case shared > 0 && (len(oldList) == len(newList) || reflect.DeepEqual(oldList[:shared], newList[:shared])):
		for i := range max(len(oldList), len(newList)) {
			sentences = append(sentences, edits(fmt.Sprintf("%s[%d]", at, i), itemAt(oldList, i), itemAt(newList, i))...)
		}
	default:
		return []string{fmt.Sprintf("set %s to %s", at, inputs.Show(to))}
	}
	return sentences
}

func itemAt(list []any, i int) any {
	if i < len(list) {
		return list[i]
	}
	return nil
}
