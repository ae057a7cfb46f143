package snapshot

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/reconform/reconform/harness/internal/base/fieldpath"
)

// listKeys says which lists of an object have no order, by their paths without items, and which fields tell their items apart.
// A list with no such fields is a set of plain values.
type listKeys map[fieldpath.Path][]string

// conventionalKeys are for the lists that have no order although their schemas do not say so, by the name of their field.
var conventionalKeys = map[string][]string{
	"conditions":       {"type"},
	"ports":            {"name"},
	"volumes":          {"name"},
	"volumeMounts":     {"mountPath"},
	"imagePullSecrets": {"name"},
	"ownerReferences":  {"kind", "name"},
	"subjects":         {"kind", "namespace", "name"},
	"tolerations":      {"key", "operator", "value", "effect"},
}

// keysOf learns an object's keyed lists from its managedFields, which reflect its schema, whatever its kind.
func keysOf(object *unstructured.Unstructured) listKeys {
	keys := listKeys{}
	entries, _, _ := unstructured.NestedFieldNoCopy(object.Object, "metadata", "managedFields")
	list, _ := entries.([]any)
	for _, entry := range list {
		fields, _ := entry.(map[string]any)
		keys.learn("", fields["fieldsV1"])
	}
	return keys
}

func (k listKeys) learn(at fieldpath.Path, node any) {
	children, _ := node.(map[string]any)
	for name, child := range children {
		switch sort, rest, _ := strings.Cut(name, ":"); sort {
		case "f":
			k.learn(at.Key(rest), child)
		case "v":
			k[at] = []string{}
		case "k":
			var key map[string]any
			if k[at] == nil && json.Unmarshal([]byte(rest), &key) == nil {
				k[at] = slices.Sorted(maps.Keys(key))
			}
			k.learn(at, child)
		}
	}
}

// labels is a fieldpath.Labeller.
func (k listKeys) labels(at fieldpath.Path, items []any) []string {
	if isOrdered(at.Last(), items) {
		return nil
	}
	if names, known := conventionalKeys[at.Last()]; known {
		if labels := labelsBy(names, items); labels != nil {
			return labels
		}
	}
	if names, known := k[fieldpath.Of(at.Keys()...)]; known {
		return labelsBy(names, items)
	}
	return nil
}

// isOrdered knows the keyed lists whose order has a meaning: init containers run in turn, and a variable can refer only to earlier ones.
func isOrdered(field string, items []any) bool {
	return field == "initContainers" || field == "env" && strings.Contains(fmt.Sprint(items), "$(")
}

// labelsBy returns nil unless the named fields tell all the items apart.
func labelsBy(names []string, items []any) []string {
	labels := make([]string, len(items))
	for i, item := range items {
		fields, isObject := item.(map[string]any)
		var values []string
		for _, name := range names {
			if fields[name] != nil {
				values = append(values, fmt.Sprint(fields[name]))
			}
		}
		if !isObject && len(names) == 0 {
			values = []string{fmt.Sprint(item)}
		}
		labels[i] = strings.Join(values, ",")
		if labels[i] == "" || slices.Contains(labels[:i], labels[i]) {
			return nil
		}
	}
	return labels
}
