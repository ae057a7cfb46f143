package tap

import (
	"bytes"
	"context"
	"io"
	"maps"
	"net"
	"net/http"
	"net/http/httputil"
	"sync"

	authenticationv1 "k8s.io/api/authentication/v1"
	"k8s.io/apiserver/pkg/endpoints/request"
)

// Exchange is one request on its way. An interceptor answers it with one of Reply,
// Refuse, ExpireWatch and Drop. If none does, the tap forwards it.
type Exchange struct {
	*request.RequestInfo
	Cluster string
	// Workspace is the one that the path names, if the tap knows of workspaces.
	Workspace string
	Sender    *Sender

	// borrowed says that the sender uses a ServiceAccount's token that it has requested.
	borrowed bool
	// ownToken is the one that we gave the sender, and authorization is the header that it sent.
	ownToken, authorization string
	access                  access
	// lock says that the request is about a leader lock, and renewal that it only keeps a Lease alive.
	lock, renewal bool

	transport http.RoundTripper
	tap       *Tap
	w         http.ResponseWriter
	request   *http.Request
	body      []byte
	observers observers
	answer    *Answer
	cut       context.CancelFunc
}

// Context ends when the sender goes away.
func (x *Exchange) Context() context.Context { return x.request.Context() }

// Fetch carries out a write, once, and keeps the answer from the sender.
func (x *Exchange) Fetch() *Answer {
	if x.answer == nil {
		x.observers.sent()
		x.answer = x.Resend()
		x.observers.answered(x.answer)
		x.observers.ended()
	}
	return x.answer
}

// Resend carries out a write, whether or not it has been already. No observer hears of it.
func (x *Exchange) Resend() *Answer {
	if x.access.refusal != nil {
		return x.access.refusal
	}
	return x.tap.repeats.answer(x, x.carryOut)
}

// Read carries out a read that is no watch, and keeps the answer from the sender. Its body is not compressed.
func (x *Exchange) Read() *Answer {
	out := x.request.Clone(x.Context())
	out.Header.Del("Accept-Encoding")
	return x.tap.send(x.transport, out, nil)
}

func (x *Exchange) carryOut() *Answer {
	before := x.tap.Revision()
	// Once it is on its way, a write is seen through, so that the trace knows its fate.
	a := x.tap.send(x.transport, x.request.Clone(context.WithoutCancel(x.Context())), x.body)
	var issued authenticationv1.TokenRequest
	if x.Is("serviceaccounts") && x.Subresource == "token" && a.OK() && Decode(a.Body, &issued) == nil && issued.Status.Token != "" {
		x.tap.Credentials.lend(issued.Status.Token, x.ownToken)
	}
	if a.OK() && !x.IsDryRun() {
		a.interpret(x, before)
		for seen := before; seen < a.Revision && !x.tap.revision.CompareAndSwap(seen, a.Revision); {
			seen = x.tap.Revision()
		}
		if a.Changed && !a.Gone {
			x.keepObject(a)
		}
	}
	return a
}

func (t *Tap) send(transport http.RoundTripper, out *http.Request, body []byte) *Answer {
	out.RequestURI, out.Host = "", ""
	out.URL.Scheme, out.URL.Host = t.upstream.Scheme, t.upstream.Host
	out.Body, out.ContentLength = io.NopCloser(bytes.NewReader(body)), int64(len(body))
	if len(body) == 0 {
		out.Body = http.NoBody
	}
	response, err := transport.RoundTrip(out)
	if err != nil {
		return Refusal(http.StatusBadGateway, err.Error())
	}
	defer response.Body.Close()
	if body, err = io.ReadAll(response.Body); err != nil {
		return Refusal(http.StatusBadGateway, err.Error())
	}
	return &Answer{Code: response.StatusCode, Body: body, header: response.Header}
}

// Reply gives the sender an answer.
func (x *Exchange) Reply(a *Answer) {
	maps.Copy(x.w.Header(), a.header)
	x.w.WriteHeader(a.Code)
	_, _ = x.w.Write(a.Body) // The sender may be gone.
}

// Drop breaks off the request with no answer. It does not return.
func (x *Exchange) Drop() { panic(http.ErrAbortHandler) }

// Cut ends a watch that is being forwarded, as the apiserver does when one times out. One over WebSocket loses its connection.
// It may be called from any goroutine once the request has been sent.
func (x *Exchange) Cut() { x.cut() }

// forward lets the request take its ordinary course. A read and its answer pass untouched.
func (x *Exchange) forward() {
	if x.IsWrite() || x.access.refusal != nil {
		x.cut = func() {}
		x.Reply(x.Fetch())
		return
	}
	var ctx context.Context
	ctx, x.cut = context.WithCancel(x.Context())
	defer x.cut()
	x.observers.sent()
	defer x.observers.ended()
	proxy := httputil.ReverseProxy{
		Transport: x.transport, ErrorLog: silent, BufferPool: buffers{},
		Rewrite: func(r *httputil.ProxyRequest) { r.SetURL(x.tap.upstream) },
		ModifyResponse: func(r *http.Response) error {
			x.observers.answered(&Answer{Code: r.StatusCode})
			body := &notifyingBody{ReadCloser: r.Body, ctx: ctx, sent: x.observers.streamed}
			if connection, isUpgraded := r.Body.(io.Writer); !isUpgraded {
				r.Body = body
			} else if x.Verb == "watch" {
				r.Body = upgradedBody{body, connection}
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

// upgradedBody is that of a watch over WebSocket, to which the sender writes too.
type upgradedBody struct {
	*notifyingBody
	io.Writer
}

// Read never returns io.EOF, at which a ReverseProxy would close one direction and wait for the sender to close the other.
func (b upgradedBody) Read(p []byte) (int, error) {
	n, err := b.notifyingBody.Read(p)
	if err != nil {
		err = net.ErrClosed
	}
	return n, err
}

// buffers are small, because each open watch holds one.
type buffers struct{}

const bufferSize = 8 << 10

var bufferPool = sync.Pool{New: func() any { return new([bufferSize]byte) }}

func (buffers) Get() []byte  { return bufferPool.Get().(*[bufferSize]byte)[:] }
func (buffers) Put(b []byte) { bufferPool.Put((*[bufferSize]byte)(b)) }
