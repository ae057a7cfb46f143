// Package cluster supplies what a bare kube-apiserver lacks: garbage
// collection, namespace deletion, default ServiceAccounts, and workloads whose
// Pods become ready. No container runs.
//
// Package harness starts these fakes by itself. Call [Start] only for an
// apiserver of your own, such as envtest's.
package cluster

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"k8s.io/client-go/rest"

	"github.com/reconform/reconform/fakes/cluster/internal/control"
	"github.com/reconform/reconform/fakes/cluster/internal/lifecycle"
	"github.com/reconform/reconform/fakes/cluster/internal/workloads"
)

// Options switches fakes off. The zero value runs them all.
type Options struct {
	// NoGarbageCollection leaves dependents in place when their owners go. A
	// foreground or orphan deletion then never ends.
	NoGarbageCollection bool
	// NoNamespaceDeletion leaves a deleted namespace Terminating for good.
	NoNamespaceDeletion bool
	// NoServiceAccounts leaves namespaces without the ServiceAccount "default".
	NoServiceAccounts bool
	// NoWorkloads leaves workloads without Pods and status, and Services
	// without endpoints.
	NoWorkloads bool
}

// Start runs the fakes against the apiserver at cfg, which needs an
// administrator's rights. It returns once they are watching. They run until ctx
// ends, and wait blocks until they have stopped. After an error nothing is left
// running.
//
// The fakes are silent unless something keeps failing, which they report
// through the default [log/slog] logger.
func Start(ctx context.Context, cfg *rest.Config, o Options) (wait func(), err error) {
	group := control.NewGroup(ctx)
	if err := start(group, cfg, o); err != nil {
		group.Stop()
		group.Wait()
		return nil, fmt.Errorf("starting the cluster fakes: %w", err)
	}
	return group.Wait, nil
}

func start(group *control.Group, cfg *rest.Config, o Options) error {
	if o.NoGarbageCollection && o.NoNamespaceDeletion && o.NoServiceAccounts && o.NoWorkloads {
		return nil
	}
	api, err := control.NewAPI(tuned(cfg))
	if err != nil {
		return err
	}
	fakes := lifecycle.New(group, api)
	if !o.NoGarbageCollection {
		fakes.CollectGarbage()
	}
	if !o.NoNamespaceDeletion {
		fakes.DeleteNamespaces()
	}
	if !o.NoServiceAccounts {
		fakes.ProvideServiceAccounts()
	}
	if err := fakes.Start(); err != nil {
		return err
	}
	if o.NoWorkloads {
		return nil
	}
	return workloads.Start(group, api, fakes.Terminating)
}

func tuned(cfg *rest.Config) *rest.Config {
	cfg = rest.CopyConfig(cfg)
	cfg.UserAgent = "reconform-fakes" // also the name of their field manager
	cfg.QPS, cfg.RateLimiter, cfg.Timeout = -1, nil, 0
	cfg.WarningHandlerWithContext = rest.NoWarnings{}
	cfg.Wrap(func(next http.RoundTripper) http.RoundTripper { return impatient{next} })
	return cfg
}

// impatient shortens the pause after a 429. The apiserver asks for a whole
// second while it fills its cache for a new CRD, which takes milliseconds.
type impatient struct{ next http.RoundTripper }

func (t impatient) RoundTrip(req *http.Request) (*http.Response, error) {
	resp, err := t.next.RoundTrip(req)
	if err == nil && resp.StatusCode == http.StatusTooManyRequests {
		resp.Header.Set("Retry-After", "0")
		select {
		case <-time.After(50 * time.Millisecond):
		case <-req.Context().Done():
		}
	}
	return resp, err
}
