package kong

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"

	"github.com/reconform/reconform/harness/internal/base/api/v1alpha1"
)

const (
	maxBody      = 128 << 20
	maxRequested = 1000
)

// request identifies the requests that repeat one another.
type request struct {
	method, path string
	body         [sha256.Size]byte
}

// exchange is one request to Kong. It is ended by Finish, Respond or Drop.
type exchange struct {
	server *server
	// Push says that it is POST /config.
	Push bool
	// Idle says that it is a health check, or repeats a request since Kong last changed.
	Idle bool
	// Body is the request's.
	Body []byte
	// Fault is what the Kong object's fault does to it, if anything.
	Fault *v1alpha1.KongFault

	w       http.ResponseWriter
	request *http.Request
	lifted  <-chan struct{}
	answer  *httptest.ResponseRecorder
}

func (t *server) handle(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxBody))
	if err != nil {
		http.Error(w, err.Error(), http.StatusRequestEntityTooLarge)
		return
	}
	r.Body, r.URL.Path = io.NopCloser(bytes.NewReader(body)), cmp.Or(r.URL.Path, "/")
	r.Header.Del("Accept-Encoding")
	x := &exchange{server: t, w: w, request: r, Body: body, Push: r.Method == http.MethodPost && r.URL.Path == "/config"}
	key := request{r.Method, r.URL.Path, sha256.Sum256(body)}

	t.mu.Lock()
	x.Idle, x.lifted = r.URL.Path == "/status" || t.requested[key], t.lifted
	if x.Push && !x.Idle || len(t.requested) > maxRequested {
		// Going back to an earlier configuration is news again.
		maps.DeleteFunc(t.requested, func(k request, _ bool) bool { return k.path == "/config" || len(t.requested) > maxRequested })
	}
	t.requested[key] = true
	if x.Push {
		t.record.pushes++
	}
	if f := t.spec.Fault; f != nil && (x.Push || f.AllRequests) && (f.Times == 0 || t.hits < f.Times) {
		t.hits++
		t.record.faulted++
		x.Fault = f
		if t.hits == f.Times {
			clear(t.requested) // The next try will go differently.
		}
	}
	t.mu.Unlock()
	t.serve(x)
}

// Context ends when the sender goes away.
func (x *exchange) Context() context.Context { return x.request.Context() }

// CarryOut sends the request to Kong, once, and returns the status code. The sender gets no answer yet.
func (x *exchange) CarryOut() int {
	if x.answer != nil {
		return x.answer.Code
	}
	t := x.server
	if !x.Push {
		x.answer = t.ask(x.request)
		return x.answer.Code
	}
	t.changing.Lock()
	defer t.changing.Unlock()
	x.answer = t.ask(x.request.WithContext(context.WithoutCancel(x.Context())))
	t.mu.Lock()
	defer t.mu.Unlock()
	t.record.add(x.Body, x.answer.Code, x.answer.Body.Bytes())
	return x.answer.Code
}

// Finish answers the request: as its Fault says, or else with Kong's answer.
func (x *exchange) Finish() {
	switch f := x.Fault; {
	case f == nil:
		x.CarryOut()
		maps.Copy(x.w.Header(), x.answer.Header())
		x.w.WriteHeader(x.answer.Code)
		_, _ = x.w.Write(x.answer.Body.Bytes()) // The sender may be gone.
	case f.Action == v1alpha1.Respond:
		x.Respond(int(f.Status), f.ContentType, f.Body)
	case f.Action == v1alpha1.Hang:
		select {
		case <-x.lifted:
		case <-x.Context().Done():
		}
		x.Drop()
	default:
		x.Drop()
	}
}

// Respond answers in Kong's place. The content type is JSON by default.
func (x *exchange) Respond(status int, contentType, body string) {
	x.w.Header().Set("Content-Type", cmp.Or(contentType, "application/json; charset=utf-8"))
	x.w.WriteHeader(status)
	_, _ = io.WriteString(x.w, body) // The sender may be gone.
}

// Drop closes the connection with no answer. It does not return.
func (x *exchange) Drop() { panic(http.ErrAbortHandler) }
