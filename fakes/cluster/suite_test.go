package cluster_test

import (
	"context"
	"io"
	"log/slog"
	"net/http"
	"path"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-logr/logr"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"
	"k8s.io/client-go/rest"
	ctrllog "sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/reconform/reconform/fakes/cluster"
	"github.com/reconform/reconform/harness"
)

func TestClusterFakes(t *testing.T) {
	RegisterFailHandler(Fail)
	SetDefaultEventuallyTimeout(30 * time.Second)
	SetDefaultEventuallyPollingInterval(20 * time.Millisecond)
	RunSpecs(t, "Cluster fakes")
}

var (
	env       *harness.Env
	apiserver *rest.Config // it has no fakes of its own
	wire      = &wiretap{}
	warnings  *gbytes.Buffer
	stopFakes = func() {}

	goroutinesWithoutFakes int
)

var _ = BeforeSuite(func() {
	env = startBare(GinkgoTB())
	apiserver = env.Config()
	installCRD(apiserver, "Widget")
	goroutinesWithoutFakes = backgroundGoroutines()
	runFakes(cluster.Options{})
	DeferCleanup(func() { stopFakes() })
})

var _ = BeforeEach(func() {
	warnings = gbytes.NewBuffer()
	slog.SetDefault(slog.New(slog.NewTextHandler(warnings, nil)))
})

// startBare starts an apiserver without fakes.
func startBare(t testing.TB) *harness.Env {
	ctrllog.SetLogger(logr.Discard())
	none := cluster.Options{NoGarbageCollection: true, NoNamespaceDeletion: true, NoServiceAccounts: true, NoWorkloads: true}
	return harness.New(context.Background(), t, harness.Options{Fakes: none})
}

// runFakes replaces the running fakes.
func runFakes(o cluster.Options) {
	stopFakes()
	cfg := rest.CopyConfig(apiserver)
	cfg.Wrap(wire.wrap)
	ctx, cancel := context.WithCancel(context.Background())
	wait, err := cluster.Start(ctx, cfg, o)
	stopFakes = func() {
		cancel()
		if wait != nil {
			wait()
		}
	}
	Expect(err).NotTo(HaveOccurred())
}

// A wiretap records the fakes' requests, and can delay what their watches report.
type wiretap struct {
	mu       sync.Mutex
	requests []string
	held     string // a resource
	released chan struct{}
}

type roundTripper func(*http.Request) (*http.Response, error)

func (f roundTripper) RoundTrip(req *http.Request) (*http.Response, error) { return f(req) }

func (t *wiretap) wrap(next http.RoundTripper) http.RoundTripper {
	return roundTripper(func(req *http.Request) (*http.Response, error) {
		t.mu.Lock()
		t.requests = append(t.requests, req.Method+" "+req.URL.Path)
		t.mu.Unlock()
		resp, err := next.RoundTrip(req)
		if err == nil && req.URL.Query().Has("watch") {
			resp.Body = heldBody{resp.Body, t, req}
		}
		return resp, err
	})
}

// in returns the requests so far whose path lies below a namespace, without that part of it.
func (t *wiretap) in(namespace string) []string {
	t.mu.Lock()
	defer t.mu.Unlock()
	var requests []string
	for _, request := range t.requests {
		if before, rest, found := strings.Cut(request, "/namespaces/"+namespace+"/"); found {
			requests = append(requests, strings.Fields(before)[0]+" "+rest)
		}
	}
	return requests
}

// hold keeps the watches on a resource silent until release is called.
func (t *wiretap) hold(resource string) (release func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	released := make(chan struct{})
	t.held, t.released = resource, released
	release = sync.OnceFunc(func() { close(released) })
	DeferCleanup(release)
	return release
}

type heldBody struct {
	io.ReadCloser
	tap *wiretap
	req *http.Request
}

func (b heldBody) Read(p []byte) (int, error) {
	n, err := b.ReadCloser.Read(p)
	b.tap.mu.Lock()
	held, released := path.Base(b.req.URL.Path) == b.tap.held, b.tap.released
	b.tap.mu.Unlock()
	if held {
		select {
		case <-released:
		case <-b.req.Context().Done():
		}
	}
	return n, err
}
