package tap

import (
	"bufio"
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/onsi/gomega"
	"k8s.io/client-go/rest"
)

// watchRig has an upstream that sends one event, and ends as told. hungUp is closed when the tap has left it.
type watchRig struct {
	*rig
	end    chan func()
	hungUp chan struct{}
}

func newWatchRig(t *testing.T) watchRig {
	r := watchRig{end: make(chan func()), hungUp: make(chan struct{})}
	r.rig = newRigBefore(t, func(w http.ResponseWriter, request *http.Request) {
		_, _ = io.WriteString(w, "event\n")
		w.(http.Flusher).Flush()
		select {
		case end := <-r.end:
			end()
		case <-request.Context().Done():
			close(r.hungUp)
		}
	})
	return r
}

func (r *rig) do(ctx context.Context, config *rest.Config, method, path, body string) (*http.Response, error) {
	client, err := rest.HTTPClientFor(config)
	if err != nil {
		return nil, err
	}
	request := httptest.NewRequestWithContext(ctx, method, config.Host+path, strings.NewReader(body))
	request.RequestURI = ""
	return client.Do(request)
}

func TestALocalClientSeesWhatOneWithAConnectionDoes(t *testing.T) {
	for name, configOf := range map[string]func(*Tap, string) *rest.Config{"connected": (*Tap).Config, "local": (*Tap).LocalConfig} {
		t.Run(name+"/answers", func(t *testing.T) {
			g := gomega.NewWithT(t)
			r := newRigBefore(t, func(w http.ResponseWriter, request *http.Request) {
				body, _ := io.ReadAll(request.Body)
				w.Header().Set("Warning", "old")
				w.WriteHeader(http.StatusCreated)
				_, _ = w.Write(body)
			})
			post := func(token, body string) (*http.Response, error) {
				return r.do(t.Context(), configOf(r.Tap, token), http.MethodPost, configMaps, body)
			}
			large := strings.Repeat("a", 1<<20)
			g.Expect(post(r.token(), large)).To(gomega.And(
				gomega.HaveHTTPStatus(http.StatusCreated), gomega.HaveHTTPHeaderWithValue("Warning", "old"), gomega.HaveHTTPBody(large)))
			g.Expect(post("unknown", "{}")).To(gomega.HaveHTTPStatus(http.StatusUnauthorized))
			g.Expect(post(r.token(func(x *Exchange) bool { x.Drop(); return true }), "{}")).Error().To(gomega.HaveOccurred())
			r.Close()
			g.Expect(post(r.token(), "{}")).Error().To(gomega.HaveOccurred())
			g.Expect(r.calls.Load()).To(gomega.BeEquivalentTo(1))
		})
		for ending, c := range map[string]struct {
			end           func(r watchRig, cancel func(), body io.Closer)
			isClean, ours bool
		}{
			"times out":     {func(r watchRig, _ func(), _ io.Closer) { r.end <- func() {} }, true, false},
			"breaks off":    {func(r watchRig, _ func(), _ io.Closer) { r.end <- func() { panic(http.ErrAbortHandler) } }, false, false},
			"is cancelled":  {func(_ watchRig, cancel func(), _ io.Closer) { cancel() }, false, true},
			"is closed":     {func(_ watchRig, _ func(), body io.Closer) { _ = body.Close() }, false, true},
			"loses its tap": {func(r watchRig, _ func(), _ io.Closer) { r.Close() }, false, true},
		} {
			t.Run(name+"/a watch "+ending, func(t *testing.T) {
				g, r := gomega.NewWithT(t), newWatchRig(t)
				ctx, cancel := context.WithCancel(t.Context())
				defer cancel()
				response, err := r.do(ctx, configOf(r.Tap, r.token()), http.MethodGet, configMaps+"?watch=true", "")
				g.Expect(err).NotTo(gomega.HaveOccurred())
				defer response.Body.Close()
				events := bufio.NewReader(response.Body)
				g.Expect(events.ReadString('\n')).To(gomega.Equal("event\n"))
				c.end(r, cancel, response.Body)
				_, err = io.ReadAll(events)
				g.Expect(err == nil).To(gomega.Equal(c.isClean), "the error is %v", err)
				if c.ours {
					<-r.hungUp
				}
			})
		}
	}
}
