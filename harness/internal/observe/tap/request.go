package tap

import (
	"cmp"
	"hash/maphash"
	"io"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
)

// maxBody is above the apiserver's own limit, so that it gives the refusal.
const maxBody = 8 << 20

var digestSeed = maphash.MakeSeed()

// Ref names an object.
type Ref struct {
	// Cluster is empty for the main one.
	Cluster         string
	Resource        schema.GroupVersionResource
	Namespace, Name string
}

func (r Ref) String() string {
	name := r.Resource.GroupResource().String() + " " + path.Join(r.Namespace, r.Name)
	if r.Cluster != "" {
		name += " in " + r.Cluster
	}
	return name
}

// Unversioned is the same for all versions in which an object is written.
func (r Ref) Unversioned() Ref {
	r.Resource.Version = ""
	return r
}

// Is reports whether the object is of a resource, which is given with its group, as in "pods" or "jobs.batch".
func (r Ref) Is(resource string) bool {
	return r.Resource.GroupResource() == schema.ParseGroupResource(resource)
}

// IsEvent reports whether the object is an Event, of either API group.
func (r Ref) IsEvent() bool { return r.Is("events") || r.Is("events.events.k8s.io") }

// Is reports whether the request is about a resource, which is given as for [Ref.Is].
func (x *Exchange) Is(resource string) bool {
	return x.GroupResource() == schema.ParseGroupResource(resource)
}

// Ref names the object of the request.
func (x *Exchange) Ref() Ref {
	r := Ref{Cluster: x.Cluster, Resource: x.GroupResource().WithVersion(x.APIVersion), Namespace: x.Namespace, Name: x.Name}
	if x.Is("namespaces") {
		r.Namespace = ""
	}
	return r
}

// String reads as "patch/status of configmaps shop/a".
func (x *Exchange) String() string {
	return path.Join(x.Verb, x.Subresource) + " of " + x.Ref().String()
}

// GroupResource is what the request is about.
func (x *Exchange) GroupResource() schema.GroupResource {
	return schema.GroupResource{Group: x.APIGroup, Resource: x.Resource}
}

// IsWrite reports whether the request may change an object.
func (x *Exchange) IsWrite() bool {
	return x.IsResourceRequest && !x.IsPodStream() && slices.Contains([]string{"create", "update", "patch", "delete", "deletecollection"}, x.Verb)
}

// IsPodStream reports whether the apiserver would pass the request on to a kubelet.
func (x *Exchange) IsPodStream() bool {
	return x.Is("pods") && slices.Contains([]string{"exec", "attach", "portforward", "log"}, x.Subresource)
}

// IsCollectionRead reports whether the request is a list or a watch.
func (x *Exchange) IsCollectionRead() bool {
	return x.IsResourceRequest && (x.Verb == "list" || x.Verb == "watch")
}

// IsConditional reports whether the write names a resourceVersion, so that a rival's write makes it fail with a conflict.
func (x *Exchange) IsConditional() bool {
	switch {
	case x.Verb == "delete":
		conditions := x.deleteOptions().Preconditions
		return conditions != nil && conditions.ResourceVersion != nil
	case x.Verb == "patch" && x.Header("Content-Type") == string(types.JSONPatchType):
		// An operation that tests the version fails with 422.
		return gjson.GetBytes(x.body, `#(path=="/metadata/resourceVersion")#|#(op!="test")`).Exists()
	case x.Verb == "patch":
		return gjson.GetBytes(x.body, "metadata.resourceVersion").Str != ""
	}
	return x.Verb == "update" && metadata(x.body).ResourceVersion != ""
}

// IsDryRun reports whether the write is only to be tried.
func (x *Exchange) IsDryRun() bool {
	return x.Query().Has("dryRun") || strings.HasPrefix(x.Verb, "delete") && len(x.deleteOptions().DryRun) > 0
}

func (x *Exchange) deleteOptions() (options metav1.DeleteOptions) {
	_ = Decode(x.body, &options) // A deletion needs no body.
	return options
}

// Query returns a copy of the parameters.
func (x *Exchange) Query() url.Values { return x.request.URL.Query() }

// SetQuery replaces the parameters.
func (x *Exchange) SetQuery(q url.Values) { x.request.URL.RawQuery = q.Encode() }

// Header returns a header of the request.
func (x *Exchange) Header(name string) string { return x.request.Header.Get(name) }

// Body returns the body of a write, which must not be changed.
func (x *Exchange) Body() []byte { return x.body }

// Digest is the same for requests with the same method, URL and body.
func (x *Exchange) Digest() uint64 {
	return maphash.String(digestSeed, x.Cluster+" "+x.request.Method+" "+x.request.URL.RequestURI()) ^ maphash.Bytes(digestSeed, x.body)
}

// Confine turns a read across all namespaces into one of a single namespace.
func (x *Exchange) Confine(namespace string) {
	prefix, _ := url.JoinPath("/", x.APIPrefix, x.APIGroup, x.APIVersion) // Plain segments always join.
	x.request.URL.Path, x.request.URL.RawPath = prefix+"/namespaces/"+namespace+"/"+x.Resource, ""
	x.Namespace = namespace
}

// readBody keeps a write's body. It learns from it the name of what is created.
func (x *Exchange) readBody() (err error) {
	if !x.IsWrite() {
		return nil
	}
	if x.body, err = io.ReadAll(http.MaxBytesReader(x.w, x.request.Body, maxBody)); err != nil {
		return err
	}
	if x.Name == "" && x.Verb == "create" {
		meta := metadata(x.body)
		x.Name = cmp.Or(meta.Name, meta.GenerateName)
	}
	return nil
}
