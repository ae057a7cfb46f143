package tap

import (
	"context"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/fields"
)

// isWhole reports whether an answer holds the whole object, in a form that client-go's scheme can decode.
func (x *Exchange) isWhole(a *Answer) bool {
	converted := strings.Contains(x.Header("Accept"), ";as=") // to PartialObjectMetadata or a Table
	outsideScheme := slices.Contains([]string{"apiextensions.k8s.io", "apiregistration.k8s.io"}, x.APIGroup)
	return x.Subresource != "scale" && !converted && (!outsideScheme || !IsProtobuf(a.Body))
}

// readBack returns the object as a write left it, in JSON, or nil. It sends a list, as only that can ask for an exact revision.
func (x *Exchange) readBack(a *Answer) []byte {
	collection := path.Clean(x.request.URL.Path)
	for range x.Parts[1:] { // The name and the subresource follow the resource.
		collection = path.Dir(collection)
	}
	query := url.Values{
		"fieldSelector":        {fields.OneTermEqualSelector("metadata.name", a.Meta.Name).String()},
		"resourceVersion":      {a.Meta.ResourceVersion},
		"resourceVersionMatch": {string(metav1.ResourceVersionMatchExact)},
	}
	out := &http.Request{Method: http.MethodGet, URL: &url.URL{Path: collection, RawQuery: query.Encode()}, Header: http.Header{}}
	answer := x.tap.send(x.tap.admin, out.WithContext(context.WithoutCancel(x.Context())), nil)
	var list unstructured.UnstructuredList
	if !answer.OK() || list.UnmarshalJSON(answer.Body) != nil || len(list.Items) != 1 {
		return nil
	}
	object, _ := list.Items[0].MarshalJSON() // It has just been decoded.
	return object
}

// keepObject completes the answer to a write that has changed an object.
func (x *Exchange) keepObject(a *Answer) {
	if x.isWhole(a) {
		a.Object = a.Body
		return
	}
	a.Object = x.readBack(a)
	if a.Object != nil {
		a.Meta = metadata(a.Object)
	}
}
