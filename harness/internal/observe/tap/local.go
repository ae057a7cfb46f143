package tap

import (
	"context"
	"fmt"
	"io"
	"net/http"

	"k8s.io/client-go/rest"
)

// LocalConfig is Config for the harness's own clients. Their requests reach the tap within
// the process, since TLS and HTTP/2 would cost more than all else that the tap does with them.
func (t *Tap) LocalConfig(token string) *rest.Config {
	config := t.Config(token)
	config.Wrap(func(http.RoundTripper) http.RoundTripper { return localTransport{t} })
	return config
}

type localTransport struct{ tap *Tap }

// RoundTrip returns at the response's header. The handler goes on writing the body into a pipe.
func (l localTransport) RoundTrip(r *http.Request) (*http.Response, error) {
	ctx, hangUp := context.WithCancelCause(r.Context())
	stopFollowing := context.AfterFunc(l.tap.life, func() { hangUp(context.Cause(l.tap.life)) })
	reader, writer := io.Pipe()
	context.AfterFunc(ctx, func() {
		stopFollowing()
		writer.CloseWithError(context.Cause(ctx))
	})
	w := &localWriter{body: writer, header: http.Header{}, response: make(chan *http.Response, 1)}
	go func() {
		if err := l.serve(ctx, w, r); err != nil {
			hangUp(err)
		} else {
			writer.Close()
		}
	}()
	select {
	case response := <-w.response:
		response.Request, response.Body = r, localBody{reader, hangUp}
		return response, nil
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

// serve calls the handler as net/http would. It returns an error if the response is not complete.
func (l localTransport) serve(ctx context.Context, w *localWriter, r *http.Request) (err error) {
	// With a server in the context, a ReverseProxy panics if its upstream breaks off.
	r = r.WithContext(context.WithValue(ctx, http.ServerContextKey, l.tap.server))
	if r.Body == nil {
		r.Body = http.NoBody
	}
	defer r.Body.Close()
	if err := context.Cause(l.tap.life); err != nil {
		return err
	}
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%w: %v", io.ErrUnexpectedEOF, cause)
		}
	}()
	l.tap.ServeHTTP(w, r)
	w.WriteHeader(http.StatusOK)
	return context.Cause(ctx)
}

// localWriter is an http.ResponseWriter with no buffer.
type localWriter struct {
	body     io.Writer
	header   http.Header
	response chan *http.Response
	isSent   bool
}

func (w *localWriter) Header() http.Header { return w.header }

func (w *localWriter) WriteHeader(code int) {
	if !w.isSent {
		w.isSent = true
		w.response <- &http.Response{StatusCode: code, Status: http.StatusText(code), Header: w.header.Clone(), ContentLength: -1}
	}
}

func (w *localWriter) Write(p []byte) (int, error) {
	w.WriteHeader(http.StatusOK)
	return w.body.Write(p)
}

// localBody ends the request when it is closed.
type localBody struct {
	io.Reader
	hangUp context.CancelCauseFunc
}

func (b localBody) Close() error {
	b.hangUp(nil)
	return nil
}
