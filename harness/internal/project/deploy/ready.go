package deploy

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"regexp"
	"slices"
	"sync"
	"time"

	"github.com/reconform/reconform/harness/internal/base/limits"
	"github.com/reconform/reconform/harness/internal/cluster/services"
	"github.com/reconform/reconform/harness/internal/project/kubelet"
	"github.com/reconform/reconform/harness/internal/sandbox/subject"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// readiness decides when one start is complete: the probe passes, the
// apiserver can call the webhooks, and the operator has begun to watch.
type readiness struct {
	launch   *kubelet.Launch
	services *services.Proxy
	backend  services.Backend
	process  *subject.Process
	// serving is when the probe and the webhooks first passed, and read when the routes were last read.
	serving, read time.Time

	mu sync.Mutex
	// routes are its webhooks, as they were last read. Reading every CRD again would slow a restart down.
	routes  []services.Route
	problem error
}

func (r *readiness) knownRoutes() []services.Route {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.routes
}

// lastProblem is what the latest check found.
func (r *readiness) lastProblem() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.problem
}

func (r *readiness) check(ctx context.Context) error {
	err := r.find(ctx)
	if err == nil {
		r.launch.MarkReady()
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if ctx.Err() == nil {
		r.problem = err
	}
	return r.problem
}

func (r *readiness) find(ctx context.Context) error {
	if r.serving.IsZero() {
		if err := r.launch.Probe(ctx); err != nil {
			return err
		}
		if err := r.checkWebhooks(ctx); err != nil {
			return err
		}
		r.serving = time.Now()
	}
	// Its caches and probes run before the election, and its controllers only after it.
	if electsLeader(r.launch.Args) && !r.process.Leading() && time.Since(r.serving) < limits.Time.SyncLimit {
		return errors.New("it has not won its election")
	}
	// A program that has shown itself in another way may be nothing but a webhook.
	shown := r.launch.HasProbe() || len(r.knownRoutes()) > 0
	if r.process.Watching() || shown && time.Since(r.serving) > limits.Time.FirstWatch {
		return nil
	}
	// One that has only called the apiserver may poll, or may be slow to reach its first watch.
	if r.process.HasCalled() && time.Since(r.serving) > limits.Time.SyncLimit {
		return nil
	}
	return errors.New("it has no probe, and watches nothing at the apiserver")
}

var electionFlag = regexp.MustCompile(`^--?(?:enable-)?leader-elect(?:ion)?(=.*)?$`)

// electsLeader reports whether a command line turns the usual flag on.
func electsLeader(args []string) (on bool) {
	for _, arg := range args {
		if m := electionFlag.FindStringSubmatch(arg); m != nil {
			on = m[1] == "" || m[1] == "=true"
		}
	}
	return on
}

func (r *readiness) checkWebhooks(ctx context.Context) error {
	if known := r.knownRoutes(); known != nil {
		// Only a certificate that is refused can mean that the webhooks have changed.
		if err := shakeHands(ctx, known, r.launch.Dial); !errors.Is(err, errCertificate) || time.Since(r.read) < limits.Time.Sync {
			return err
		}
	}
	r.read = time.Now()
	all, err := r.services.Routes(ctx)
	if err != nil {
		return err
	}
	routes := slices.DeleteFunc(append([]services.Route{}, all...), func(route services.Route) bool { return route.Backend != r.backend || route.Optional })
	r.mu.Lock()
	r.routes = routes
	r.mu.Unlock()
	return shakeHands(ctx, routes, r.launch.Dial)
}

var errCertificate = errors.New("the apiserver would refuse its certificate")

// shakeHands connects to each webhook as the apiserver would.
func shakeHands(ctx context.Context, routes []services.Route, dial func(context.Context, intstr.IntOrString) (net.Conn, error)) error {
	ctx, cancel := context.WithTimeout(ctx, limits.Time.FirstWatch)
	defer cancel()
	tried := map[string]bool{}
	for _, route := range routes {
		key := fmt.Sprint(route.Service, route.Port, string(route.CA()))
		if tried[key] {
			continue
		}
		tried[key] = true
		conn, err := dial(ctx, route.Target.TargetPort)
		if err != nil {
			return fmt.Errorf("%s calls it through Service %s, and %w", route.Hook, route.Service, err)
		}
		roots := x509.NewCertPool()
		roots.AppendCertsFromPEM(route.CA())
		client := tls.Client(conn, &tls.Config{RootCAs: roots, ServerName: route.Service.Name + "." + route.Service.Namespace + ".svc"})
		err = client.HandshakeContext(ctx)
		client.Close()
		if !route.HasCA() {
			return fmt.Errorf("%w: %s has no caBundle", errCertificate, route.Hook)
		} else if err != nil {
			return fmt.Errorf("%w for %s: %w", errCertificate, route.Hook, err)
		}
	}
	return nil
}
