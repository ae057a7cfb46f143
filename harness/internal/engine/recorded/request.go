package recorded

import (
	"bytes"
	"encoding/json"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"

	jsonpatch "github.com/evanphx/json-patch/v5"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer/protobuf"
	"k8s.io/apimachinery/pkg/types"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/yaml"

	"github.com/reconform/reconform/harness/internal/base/api/v1alpha1"
	"github.com/reconform/reconform/harness/internal/observe/tap"
)

var methods = map[string]string{
	"create": http.MethodPost, "update": http.MethodPut, "patch": http.MethodPatch, "delete": http.MethodDelete, "deletecollection": http.MethodDelete,
}

// write is one that the apiserver has accepted.
type write struct {
	verb, path             string
	query                  url.Values
	contentType, userAgent string
	body                   []byte
	// before is the object that an update has replaced, if a patch can do the same.
	before []byte
	// name is the one that a created object was given.
	name string
}

// request returns one that has the same effect in another run, whose objects have other resourceVersions.
func (w write) request() (v1alpha1.RecordedRequest, error) {
	r := v1alpha1.RecordedRequest{Method: methods[w.verb], Path: w.path}
	if w.verb == "patch" {
		r.ContentType = w.contentType
	}
	// Without this parameter, the apiserver names the fields' manager after the client.
	if manager, _, _ := strings.Cut(w.userAgent, "/"); r.Method != http.MethodDelete && manager != "" && !w.query.Has("fieldManager") {
		w.query.Set("fieldManager", manager)
	}
	if w.query.Del("timeout"); len(w.query) > 0 {
		r.Path += "?" + w.query.Encode()
	}
	body, err := decode(w.body)
	if err != nil || body == nil {
		return r, err
	}
	switch content := body.(type) {
	case []any:
		body = slices.DeleteFunc(content, func(operation any) bool {
			fields, _ := operation.(map[string]any)
			return fields["path"] == "/metadata/resourceVersion"
		})
	case map[string]any:
		dropBookkeeping(content)
		if w.name != "" {
			// Later writes use the name, so it must not be generated anew.
			err = unstructured.SetNestedField(content, w.name, "metadata", "name")
		} else if w.before != nil {
			// An update repeats what the test has read, such as an address that was allocated. Only its changes are the test's.
			r.Method, r.ContentType = http.MethodPatch, string(types.MergePatchType)
			body, err = changes(w.before, content)
		}
	}
	if err == nil {
		r.Body, err = encode(body)
	}
	return r, err
}

func dropBookkeeping(object map[string]any) {
	for _, field := range []string{"resourceVersion", "uid", "creationTimestamp", "generation", "managedFields"} {
		unstructured.RemoveNestedField(object, "metadata", field)
	}
	unstructured.RemoveNestedField(object, "preconditions", "resourceVersion")
}

// changes returns a merge patch.
func changes(before []byte, after map[string]any) (any, error) {
	var earlier map[string]any
	if err := utiljson.Unmarshal(before, &earlier); err != nil {
		return nil, err
	}
	dropBookkeeping(earlier)
	// A typed client may leave these out.
	after["apiVersion"], after["kind"] = earlier["apiVersion"], earlier["kind"]
	from, _ := json.Marshal(earlier) // What was decoded encodes.
	to, _ := json.Marshal(after)
	patch, err := jsonpatch.CreateMergePatch(from, to)
	return json.RawMessage(patch), err
}

// builtIn decodes protobuf. It has a scheme of its own, as the global one would race with a test that registers its types.
var builtIn = sync.OnceValue(func() runtime.Decoder {
	scheme := runtime.NewScheme()
	utilruntime.Must(clientgoscheme.AddToScheme(scheme))
	utilruntime.Must(apiextensionsv1.AddToScheme(scheme))
	return protobuf.NewSerializer(scheme, scheme)
})

// decode reads protobuf, JSON or YAML. An empty body is nil.
func decode(body []byte) (content any, err error) {
	if tap.IsProtobuf(body) {
		typed, kind, err := builtIn().Decode(body, nil, nil)
		if err != nil {
			return nil, err
		}
		typed.GetObjectKind().SetGroupVersionKind(*kind)
		return runtime.DefaultUnstructuredConverter.ToUnstructured(typed)
	}
	if !json.Valid(body) {
		if body, err = yaml.YAMLToJSON(body); err != nil {
			return nil, err
		}
	}
	err = utiljson.Unmarshal(body, &content)
	return content, err
}

// encode writes JSON that is easy to read in a case.
func encode(content any) (string, error) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err := encoder.Encode(content)
	return text.String(), err
}
