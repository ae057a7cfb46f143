package mirror

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/reconform/reconform/fakes/syncagent/internal/api"
)

// Content is the part of an object that travels, as JSON with sorted keys.
type Content = json.RawMessage

// ContentOf returns obj's labels, annotations and top-level fields.
// A status that is a subresource travels on its own, if at all.
func ContentOf(obj *unstructured.Unstructured, statusIsSubresource bool) (Content, error) {
	fields := maps.Clone(obj.Object)
	delete(fields, "apiVersion")
	delete(fields, "kind")
	if statusIsSubresource {
		delete(fields, "status")
	}
	// Both maps are always there: were one to vanish with its last key, the
	// patch would wipe the destination's own keys too.
	fields["metadata"] = map[string]any{"labels": travelling(obj.GetLabels()), "annotations": travelling(obj.GetAnnotations())}
	return json.Marshal(fields)
}

func travelling(keys map[string]string) map[string]string {
	kept := map[string]string{}
	for key, value := range keys {
		if !staysHome(key) {
			kept[key] = value
		}
	}
	return kept
}

func staysHome(key string) bool {
	return key == api.Cluster || key == "kubectl.kubernetes.io/last-applied-configuration" ||
		slices.ContainsFunc([]string{api.Prefix, api.RelatedPrefix, "claimed.internal.apis.kcp.io/"},
			func(prefix string) bool { return strings.HasPrefix(key, prefix) })
}

// changes returns a merge patch of every field in which want differs from any of sent.
func changes(sent []Content, want Content) (Content, error) {
	patch := Content("{}")
	for _, old := range sent {
		one, err := jsonpatch.CreateMergePatch(old, want)
		if err != nil {
			return nil, err
		}
		if patch, err = jsonpatch.MergeMergePatches(patch, one); err != nil {
			return nil, err
		}
	}
	return patch, nil
}
