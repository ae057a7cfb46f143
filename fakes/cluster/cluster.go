package cluster

import (
	"cmp"
	"context"
	"fmt"

	"golang.org/x/sync/errgroup"
	"k8s.io/client-go/rest"

	"github.com/reconform/reconform/fakes/cluster/internal/access"
	"github.com/reconform/reconform/fakes/cluster/internal/control"
	"github.com/reconform/reconform/fakes/cluster/internal/jobs"
	"github.com/reconform/reconform/fakes/cluster/internal/lifecycle"
	"github.com/reconform/reconform/fakes/cluster/internal/network"
	"github.com/reconform/reconform/fakes/cluster/internal/node"
	"github.com/reconform/reconform/fakes/cluster/internal/pods"
	"github.com/reconform/reconform/fakes/cluster/internal/policy"
	"github.com/reconform/reconform/fakes/cluster/internal/storage"
	"github.com/reconform/reconform/fakes/cluster/internal/workloads"
	"github.com/reconform/reconform/internal/follow"
	"github.com/reconform/reconform/internal/walltime"
)

// PodLimit is how many Pods a namespace may have before workloads get no more.
const PodLimit = pods.Limit

// Start runs the fakes against the apiserver at cfg, which needs an
// administrator's rights. It returns once they are watching. They run until ctx
// ends, and wait blocks until they have stopped. After an error nothing is left
// running.
//
// The fakes are silent unless something keeps failing, which they report
// through the default [log/slog] logger.
func Start(ctx context.Context, cfg *rest.Config, o Options) (wait func(), err error) {
	group := control.NewGroup(ctx, walltime.OrReal(o.Clock))
	if err := start(group, cfg, o); err != nil {
		group.Stop()
		group.Wait()
		return nil, fmt.Errorf("starting the cluster fakes: %w", err)
	}
	return group.Wait, nil
}

func start(group *control.Group, cfg *rest.Config, o Options) error {
	if o.NoGarbageCollection && o.NoNamespaceDeletion && o.NoServiceAccounts && o.NoWorkloads && o.Features == 0 && !o.RealControllers {
		if o.Demand != nil {
			o.Demand.details.Expose(allDetails...)
		}
		return nil
	}
	cfg, o.Trouble = tuned(cfg), cmp.Or(o.Trouble, &Trouble{})
	if err := rest.LoadTLSFiles(cfg); err != nil {
		return err
	}
	api, err := control.NewAPI(cfg)
	if err != nil {
		return err
	}
	store := control.NewStore(group, api)
	everyKind := lifecycle.New(store)
	if o.Demand != nil {
		store.Demand = o.Demand.details
		o.Demand.followAdmission(store, everyKind)
	}
	// The fakes that take part in running a Pod share a loop, so that one pass sees a rollout through.
	loop := control.NewLoop(store, "running workloads")
	if o.Enabled().Has(DefaultStorageClass) {
		storage.ProvideClass(store)
	}
	if o.Enabled().Has(LoadBalancers) {
		network.AddLoadBalancers(store, loop)
	}
	if o.RealControllers {
		addMachines(store, loop, o)
	} else {
		addLifecycle(store, everyKind, loop, o)
		addAccess(store, o, cfg.CAData)
		addWorkloads(store, loop, o)
	}

	var catalog errgroup.Group
	catalog.Go(everyKind.Watch)
	if err = store.Watch(); err == nil {
		err = store.Start()
	}
	if err = cmp.Or(err, catalog.Wait()); err == nil {
		everyKind.Start()
	}
	return err
}

// addMachines adds what the real controllers still need: a kubelet and a storage driver.
func addMachines(store *control.Store, loop *control.Loop, o Options) {
	storage.AddDriver(store, loop)
	node.Beat(store, node.Register(store))
	if !o.NoWorkloads {
		node.AddKubelet(store, loop, &o.Trouble.pods, o.Runtime)
	}
}

func addLifecycle(store *control.Store, everyKind *lifecycle.Fakes, loop *control.Loop, o Options) {
	if !o.NoGarbageCollection {
		everyKind.CollectGarbage(&o.Trouble.garbage)
	}
	if !o.NoNamespaceDeletion {
		everyKind.DeleteNamespaces()
	}
	var lookedAfter []string
	if o.Features.Has(Protection) {
		storage.AddProtection(store, loop)
		lookedAfter = []string{storage.ClaimFinalizer, storage.VolumeFinalizer}
	}
	if !o.NoGarbageCollection || !o.NoNamespaceDeletion {
		everyKind.ReleaseProtection(lookedAfter...)
	}
	if o.Features.Has(Quota) {
		policy.TrackQuotas(store, everyKind)
	}
}

func addAccess(store *control.Store, o Options, ca []byte) {
	if !o.NoServiceAccounts {
		access.ProvideAccounts(store)
		access.AggregateRoles(store)
	}
	if o.Features.Has(RootCA) {
		access.PublishRootCA(store, ca)
	}
	if o.Features.Has(Tokens) {
		access.FillTokens(store, ca)
	}
}

func addWorkloads(store *control.Store, loop *control.Loop, o Options) {
	var mount node.Mount
	if o.Features.Has(Volumes) {
		mount = storage.AddBinder(store, loop).Mount
	}
	if o.Features.Has(Node) {
		node.Manage(store, node.Register(store), loop)
	}
	if o.Features.Has(Autoscalers) {
		policy.Autoscale(store)
	}
	if o.NoWorkloads {
		return
	}
	// Endpoints and budgets come first, so that they are there for whoever sees a workload ready.
	network.AddEndpoints(store, loop)
	policy.AddBudgets(store, loop)
	workloads.Add(store, loop)
	jobs.Add(store, loop)
	node.AddKubelet(store, loop, &o.Trouble.pods, o.Runtime).Schedule(store, loop, mount, o.Features.Has(Node))
	if !o.Features.Has(Volumes) {
		storage.AddUnbacked(store, loop)
	}
	if o.Enabled().Has(Admission) {
		control.Follow(loop, access.Accounts(store)) // a refused Pod may have waited for one
	}
}

func tuned(cfg *rest.Config) *rest.Config {
	cfg = rest.CopyConfig(cfg)
	cfg.UserAgent = "reconform-fakes" // also the name of their field manager
	cfg.QPS, cfg.RateLimiter, cfg.Timeout = -1, nil, 0
	cfg.WarningHandlerWithContext = rest.NoWarnings{}
	cfg.Wrap(follow.Impatient)
	return cfg
}
