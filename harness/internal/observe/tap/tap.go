// Package tap is the reverse proxy in front of an apiserver. It knows who sends
// each request, and passes it through that sender's chain of interceptors.
package tap

import (
	"context"
	"crypto/tls"
	"io"
	"log"
	"net"
	"net/http"
	"net/url"
	"regexp"
	"sync"
	"sync/atomic"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apiserver/pkg/endpoints/request"
	"k8s.io/client-go/rest"

	"github.com/reconform/reconform/harness/internal/base/proc"
)

var (
	workspacePrefix = regexp.MustCompile(`^(?:/services/apiexport/[^/]+/[^/]+)?/clusters/([^/]+)`)
	requestParser   = request.RequestInfoFactory{APIPrefixes: sets.NewString("api", "apis"), GrouplessAPIPrefixes: sets.NewString("api")}
	// silent drops what net/http says about clients that went away.
	silent = log.New(io.Discard, "", 0)
)

// Options describes a Tap.
type Options struct {
	// Cluster names the apiserver; the main one has the empty name.
	Cluster     string
	Upstream    *rest.Config
	Credentials *Credentials
	Workspaces  Workspaces
}

// Workspaces says what a tap makes of a path that begins with a workspace of kcp, as /clusters/<name>/... does.
type Workspaces int

const (
	// NoWorkspaces gives such a path no meaning.
	NoWorkspaces Workspaces = iota
	// FakeWorkspaces serves it as /...
	FakeWorkspaces
	// RealWorkspaces reads it as /..., and forwards it as it came.
	RealWorkspaces
)

// Tap serves one apiserver on loopback.
type Tap struct {
	Options
	port     *proc.Port
	server   *http.Server
	upstream *url.URL
	// life ends at Close.
	life context.Context
	end  context.CancelCauseFunc
	// admin signs requests as an administrator, and anonymous does not sign them.
	admin, anonymous http.RoundTripper
	// revision is the highest resourceVersion that any write has returned.
	revision atomic.Uint64
	// locks has the Ref of each ConfigMap and Endpoints that serves as a leader lock.
	locks sync.Map
	// leases has the leaseUse of each Lease that has been written, by Ref.
	leases sync.Map
	// subscribers has a *func(*Exchange) for each call of Subscribe.
	subscribers sync.Map
	repeats     repeats
}

// Start begins to serve.
func Start(o Options) (_ *Tap, err error) {
	t := &Tap{Options: o}
	if t.upstream, err = url.Parse(o.Upstream.Host); err != nil {
		return nil, err
	}
	if t.anonymous, err = rest.TransportFor(rest.AnonymousClientConfig(o.Upstream)); err != nil {
		return nil, err
	}
	if t.admin, err = rest.TransportFor(o.Upstream); err != nil {
		return nil, err
	}
	if t.port, err = proc.ReservePort(); err != nil {
		return nil, err
	}
	listener, err := t.port.Listen()
	if err != nil {
		t.port.Release()
		return nil, err
	}
	t.life, t.end = context.WithCancelCause(context.Background())
	// It has to be TLS: client-go sends a kubeconfig's token over nothing else.
	t.server = &http.Server{
		Handler: t, ErrorLog: silent, ReadHeaderTimeout: time.Minute,
		TLSConfig: &tls.Config{Certificates: []tls.Certificate{o.Credentials.serving}, ClientAuth: tls.RequestClientCert},
	}
	go t.Serve(listener)
	return t, nil
}

// Serve serves a further listener, such as one in a subject's network namespace, until that or the tap is closed.
func (t *Tap) Serve(listener net.Listener) {
	_ = t.server.ServeTLS(listener, "", "") // The error only says which was closed.
}

// Port is where the tap listens on 127.0.0.1.
func (t *Tap) Port() int { return t.port.Number }

// Revision is the newest resourceVersion that was written through the tap.
func (t *Tap) Revision() uint64 { return t.revision.Load() }

// Subscribe shows f each write of every sender, ahead of the sender's chain, until cancel is called.
func (t *Tap) Subscribe(f func(*Exchange)) (cancel func()) {
	t.subscribers.Store(&f, true)
	return func() { t.subscribers.Delete(&f) }
}

// Close ends every connection.
func (t *Tap) Close() {
	t.end(net.ErrClosed)
	_ = t.server.Close()
	t.port.Release()
}

func (t *Tap) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	who := t.Credentials.identify(r)
	x := &Exchange{Cluster: t.Cluster, Sender: who.sender, ownToken: who.own, borrowed: who.borrowed, tap: t, w: w, request: r.Clone(r.Context())}
	if x.Sender == nil {
		x.Refuse(http.StatusUnauthorized, "Unauthorized")
		return
	}
	x.authorization, x.transport = r.Header.Get("Authorization"), t.admin
	x.request.Header.Del("Authorization")
	if x.borrowed && !who.certified {
		x.useBorrowed()
	}
	x.request.Header.Del("Accept-Encoding")
	if prefix := workspacePrefix.FindStringSubmatch(r.URL.Path); prefix != nil && t.Workspaces != NoWorkspaces {
		x.Workspace, x.request.URL.Path, x.request.URL.RawPath = prefix[1], r.URL.Path[len(prefix[0]):], ""
	}
	var err error
	if x.RequestInfo, err = requestParser.NewRequestInfo(x.request); err == nil {
		err = x.readBody()
	}
	if err != nil {
		x.Refuse(http.StatusBadRequest, err.Error())
		return
	}
	x.recognizeLock()
	if t.Workspaces == RealWorkspaces {
		x.request.URL.Path, x.request.URL.RawPath = r.URL.Path, r.URL.RawPath
	}
	if x.IsWrite() {
		for f := range t.subscribers.Range {
			(*f.(*func(*Exchange)))(x)
		}
	}
	if !x.Sender.Chain.Intercept(x) {
		x.forward()
	}
}
