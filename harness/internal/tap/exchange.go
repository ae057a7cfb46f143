package tap

import (
	"bytes"
	"context"
	"encoding/json"
	"hash/maphash"
	"io"
	"maps"
	"net/http"
	"net/http/httputil"
	"net/url"
	"slices"
	"sync"

	authenticationv1 "k8s.io/api/authentication/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apiserver/pkg/endpoints/request"
)

// maxBody is above the apiserver's own limit, so that it gives the refusal.
const maxBody = 8 << 20

var digestSeed = maphash.MakeSeed()

// Exchange is one request on its way. A Client ends it with exactly one of
// Reply, Stream, Refuse and Drop.
type Exchange struct {
	*request.RequestInfo
	Cluster string
	// Borrowed says that the sender uses a ServiceAccount's token that it has requested.
	Borrowed bool

	sender, authorization string
	transport             http.RoundTripper
	tap                   *Tap
	w                     http.ResponseWriter
	request               *http.Request
	body                  []byte
}

// Context ends when the sender goes away.
func (x *Exchange) Context() context.Context { return x.request.Context() }

// IsWrite reports whether the request may change an object.
func (x *Exchange) IsWrite() bool {
	return x.IsResourceRequest && slices.Contains([]string{"create", "update", "patch", "delete", "deletecollection"}, x.Verb)
}

// IsCollectionRead reports whether the request is a list or a watch.
func (x *Exchange) IsCollectionRead() bool {
	return x.IsResourceRequest && (x.Verb == "list" || x.Verb == "watch")
}

// GroupResource is what the request is about.
func (x *Exchange) GroupResource() schema.GroupResource {
	return schema.GroupResource{Group: x.APIGroup, Resource: x.Resource}
}

// Query returns a copy of the parameters.
func (x *Exchange) Query() url.Values { return x.request.URL.Query() }

// SetQuery replaces the parameters.
func (x *Exchange) SetQuery(q url.Values) { x.request.URL.RawQuery = q.Encode() }

// Header returns a header of the request.
func (x *Exchange) Header(name string) string { return x.request.Header.Get(name) }

// Digest is the same for requests with the same method, URL and body.
func (x *Exchange) Digest() uint64 {
	return maphash.String(digestSeed, x.Cluster+" "+x.request.Method+" "+x.request.URL.RequestURI()) ^ maphash.Bytes(digestSeed, x.body)
}

// Impersonate sends the request as user, whatever the sender asked for, unless its token is borrowed.
func (x *Exchange) Impersonate(user string) {
	if x.Borrowed {
		x.useBorrowed()
		return
	}
	x.request.Header.Del("Impersonate-Group")
	x.request.Header.Set("Impersonate-User", user)
}

// useBorrowed leaves it to the apiserver to judge the sender's token.
func (x *Exchange) useBorrowed() {
	x.transport = x.tap.anonymous
	x.request.Header.Set("Authorization", x.authorization)
}

// Confine turns a read across all namespaces into one of a single namespace.
func (x *Exchange) Confine(namespace string) {
	prefix, _ := url.JoinPath("/", x.APIPrefix, x.APIGroup, x.APIVersion) // Plain segments always join.
	x.request.URL.Path, x.request.URL.RawPath = prefix+"/namespaces/"+namespace+"/"+x.Resource, ""
	x.Namespace = namespace
}

// readBody keeps a write's body, and learns from it the name of what is created.
func (x *Exchange) readBody() (err error) {
	if !x.IsWrite() {
		return nil
	}
	if x.body, err = io.ReadAll(http.MaxBytesReader(x.w, x.request.Body, maxBody)); err != nil {
		return err
	}
	if x.Name == "" && x.Verb == "create" {
		meta := metadata(x.body)
		x.Name = meta.Name + meta.GenerateName
	}
	return nil
}

// Fetch carries out a write, and keeps the answer from the sender.
func (x *Exchange) Fetch() *Answer {
	before := x.tap.Revision()
	// Once it is on its way, a write is seen through, so that the trace knows its fate.
	out := x.request.Clone(context.WithoutCancel(x.Context()))
	out.RequestURI, out.Host = "", ""
	out.URL.Scheme, out.URL.Host = x.tap.upstream.Scheme, x.tap.upstream.Host
	out.Body, out.ContentLength = io.NopCloser(bytes.NewReader(x.body)), int64(len(x.body))
	if len(x.body) == 0 {
		out.Body = http.NoBody
	}
	response, err := x.transport.RoundTrip(out)
	if err != nil {
		return Refusal(http.StatusBadGateway, err.Error())
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil {
		return Refusal(http.StatusBadGateway, err.Error())
	}
	a := &Answer{Code: response.StatusCode, Body: body, header: response.Header}
	var issued authenticationv1.TokenRequest
	if x.Resource == "serviceaccounts" && x.Subresource == "token" && a.OK() && Decode(body, &issued) == nil && issued.Status.Token != "" {
		x.tap.Credentials.lend(issued.Status.Token, x.sender)
	}
	if a.OK() && !x.Query().Has("dryRun") {
		a.interpret(x.Verb, before)
		for seen := before; seen < a.Revision && !x.tap.revision.CompareAndSwap(seen, a.Revision); {
			seen = x.tap.Revision()
		}
	}
	return a
}

// Reply gives the sender an answer.
func (x *Exchange) Reply(a *Answer) {
	maps.Copy(x.w.Header(), a.header)
	x.w.WriteHeader(a.Code)
	_, _ = x.w.Write(a.Body) // The sender may be gone.
}

// Refuse answers with a Status, as the apiserver would.
func (x *Exchange) Refuse(code int, message string) { x.Reply(Refusal(code, message)) }

// Refusal is an Answer with a Status.
func Refusal(code int, message string) *Answer {
	status := apierrors.NewGenericServerResponse(code, "", schema.GroupResource{}, "", "", 0, false).Status()
	status.Kind, status.APIVersion, status.Message, status.Details = "Status", "v1", message, nil
	if code == http.StatusGone {
		status.Reason = metav1.StatusReasonExpired
	}
	body, _ := json.Marshal(status) // A Status always encodes.
	return &Answer{Code: code, Body: body, header: http.Header{"Content-Type": {"application/json"}}}
}

// Drop breaks off the request with no answer. It does not return.
func (x *Exchange) Drop() { panic(http.ErrAbortHandler) }

// Stream forwards a read and its answer untouched, until it or ctx ends. It
// calls began with the status code, and sent after each piece of the body.
func (x *Exchange) Stream(ctx context.Context, began func(code int), sent func()) {
	proxy := httputil.ReverseProxy{
		Transport: x.transport, ErrorLog: silent, BufferPool: buffers{},
		Rewrite: func(r *httputil.ProxyRequest) { r.SetURL(x.tap.upstream) },
		ModifyResponse: func(r *http.Response) error {
			began(r.StatusCode)
			if r.StatusCode != http.StatusSwitchingProtocols {
				r.Body = &notifyingBody{ReadCloser: r.Body, ctx: ctx, sent: sent}
			}
			return nil
		},
		ErrorHandler: func(_ http.ResponseWriter, _ *http.Request, err error) { x.Refuse(http.StatusBadGateway, err.Error()) },
	}
	proxy.ServeHTTP(x.w, x.request.WithContext(ctx))
}

type notifyingBody struct {
	io.ReadCloser
	ctx  context.Context
	sent func()
}

func (b *notifyingBody) Read(p []byte) (int, error) {
	n, err := b.ReadCloser.Read(p)
	if n > 0 {
		b.sent()
	}
	if err != nil && b.ctx.Err() != nil {
		err = io.EOF // A stream that we cut ends as one that timed out.
	}
	return n, err
}

// buffers are small, because each open watch holds one.
type buffers struct{}

const bufferSize = 8 << 10

var bufferPool = sync.Pool{New: func() any { return new([bufferSize]byte) }}

func (buffers) Get() []byte  { return bufferPool.Get().(*[bufferSize]byte)[:] }
func (buffers) Put(b []byte) { bufferPool.Put((*[bufferSize]byte)(b)) }
