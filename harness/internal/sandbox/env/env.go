// Package env starts the whole environment: control planes, taps, CRDs and fakes.
package env

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
	"k8s.io/apiserver/pkg/authentication/serviceaccount"
	"k8s.io/client-go/rest"

	"github.com/reconform/reconform/fakes/certmanager"
	"github.com/reconform/reconform/fakes/cluster"
	"github.com/reconform/reconform/harness/internal/base/api/v1alpha1"
	"github.com/reconform/reconform/harness/internal/base/clock"
	"github.com/reconform/reconform/harness/internal/base/limits"
	"github.com/reconform/reconform/harness/internal/base/manifest"
	"github.com/reconform/reconform/harness/internal/base/memory"
	"github.com/reconform/reconform/harness/internal/base/proc"
	"github.com/reconform/reconform/harness/internal/base/redact"
	"github.com/reconform/reconform/harness/internal/cluster/controlplane"
	"github.com/reconform/reconform/harness/internal/cluster/realcluster"
	"github.com/reconform/reconform/harness/internal/cluster/services"
	"github.com/reconform/reconform/harness/internal/observe/tap"
	"github.com/reconform/reconform/harness/internal/sandbox"
	"github.com/reconform/reconform/harness/internal/sandbox/install"
	"github.com/reconform/reconform/harness/internal/sandbox/objects"
)

// ErrStopped is what Err says after Close, if nothing broke before.
var ErrStopped = errors.New("the environment was stopped")

// A Fake returns once it is watching, and runs until ctx ends.
type Fake func(ctx context.Context, config *rest.Config) error

// Options describes an environment. The zero value works.
type Options struct {
	// Install lists files, and folders of files, to apply to the main cluster.
	Install []string
	// Clusters are further apiservers.
	Clusters []Cluster
	// Fakes chooses among the cluster fakes, and the real controllers.
	Fakes cluster.Options
	// OnDemand has the fakes make no endpoints, Pods, ReplicaSets and ControllerRevisions until a subject or a scenario asks for them.
	// Whoever reads past the tap finds them only in the namespaces of Complete.
	OnDemand bool
	Complete []string
	// Objects says what the harness objects can start.
	Objects objects.Config
	// CertManager starts the stand-in for cert-manager.
	CertManager bool
	// NoGate lets every read pass at once.
	NoGate bool
	// APIServerMemory, if set, is what each apiserver tries to stay within.
	APIServerMemory memory.Bytes
	// History is as in controlplane.Options.
	History time.Duration
	// Progress is told if the control plane has to be built.
	Progress io.Writer
	// Redactor, if set, is shared by all environments that are started with these options.
	Redactor *redact.Redactor
}

// Cluster describes a further apiserver.
type Cluster struct {
	Name       string
	Install    []string
	Fakes      []Fake
	Workspaces tap.Workspaces
}

// Env is a running environment.
type Env struct {
	*sandbox.Host
	// Kubernetes is the apiserver's version, for reports.
	Kubernetes string
	// Fakes and Services are those of the main cluster.
	Fakes    cluster.Options
	Services *services.Proxy
	// StartCertManager starts the stand-in for cert-manager, unless it runs.
	StartCertManager func() error

	planeOptions controlplane.Options
	controllers  realcluster.Programs
	runtime      lateRuntime
	stopOnce     sync.Once

	mu       sync.Mutex
	planes   []*controlplane.Plane
	fakesEnd []func()
	closers  []func()
}

// Start starts an environment, which runs until Close. ctx bounds only the start.
func Start(ctx context.Context, o Options) (_ *Env, err error) {
	// Files are read first, so that a bad one costs no start.
	clusters := append([]Cluster{{Install: o.Install}}, o.Clusters...)
	manifests := make([][]manifest.Object, len(clusters))
	for i, c := range clusters {
		if manifests[i], err = c.read(); err != nil {
			return nil, err
		}
	}
	e := &Env{Fakes: o.Fakes, planeOptions: controlplane.Options{Memory: o.APIServerMemory, History: o.History}}
	if o.Fakes.RealControllers {
		if e.controllers, err = realcluster.Find(); err != nil {
			return nil, err
		}
	}
	host := sandbox.HostOptions{Equip: o.Objects.Equip, NoGate: o.NoGate, Redactor: o.Redactor}
	host.Trouble = &cluster.Trouble{}
	o.Fakes.Trouble, o.Fakes.Runtime = host.Trouble, &e.runtime
	if o.OnDemand && !o.Fakes.RealControllers {
		demand := cluster.NewDemand(o.Complete...)
		o.Fakes.Demand = demand
		host.Supply = func(x *tap.Exchange) { demand.Await(x.Context(), x.GroupResource(), x.Subresource, x.Namespace) }
	}
	for _, d := range o.Objects.Dependencies {
		host.PublicKeys = append(host.PublicKeys, d.PublicKeys()...)
	}
	if host.Assets, err = controlplane.Provide(ctx, o.Progress); err != nil {
		return nil, err
	}
	if host.Workspace, err = proc.NewWorkspace(); err != nil {
		return nil, err
	}
	e.StartCertManager = sync.OnceValue(e.startCertManager)
	if e.Host, err = sandbox.NewHost(context.WithoutCancel(ctx), host); err != nil {
		return nil, errors.Join(err, host.Workspace.Close())
	}

	keep := context.AfterFunc(ctx, func() { e.Fail(context.Cause(ctx)) })
	var group errgroup.Group
	for i, c := range clusters {
		group.Go(func() error {
			err := e.startCluster(c, manifests[i], o.Fakes)
			if err == nil && c.Name == "" && o.CertManager {
				err = e.StartCertManager()
			}
			if err != nil {
				e.Fail(err)
			}
			return err
		})
	}
	if err := group.Wait(); !keep() || err != nil {
		e.Fail(context.Cause(ctx))
		err = e.Err()
		return nil, errors.Join(err, e.Close())
	}
	return e, nil
}

// read returns what the cluster starts with. The main one has the CRDs of the harness objects too.
func (c Cluster) read() ([]manifest.Object, error) {
	manifests, err := manifest.Read(c.Install...)
	if err != nil || c.Name != "" {
		return manifests, err
	}
	crds, err := manifest.Parse("the harness objects", v1alpha1.CRDs)
	return append(crds, manifests...), err
}

func (e *Env) startCluster(c Cluster, manifests []manifest.Object, fakes cluster.Options) error {
	options := e.planeOptions
	options.Assets, options.DisabledPlugins = e.Assets, fakes.DisabledAdmissionPlugins()
	plane, err := controlplane.Start(e.Context(), e.Workspace, options, e.Fail)
	if err != nil {
		return err
	}
	e.mu.Lock()
	e.planes = append(e.planes, plane)
	e.mu.Unlock()
	plane.Follow(e.Clock)
	tapped, err := e.AddCluster(c.Name, plane.Config, c.Workspaces)
	if err != nil {
		return err
	}
	if c.Name == "" {
		e.Services = plane.Services
		if e.Kubernetes, err = tapped.Direct.Version(e.Context()); err != nil {
			return err
		}
	} else {
		fakes.NoWorkloads, fakes.RealControllers, fakes.Demand, fakes.Trouble, fakes.Runtime = true, false, nil, nil, nil
	}
	if err := install.AgeCRDs(e.Context(), plane.Config); err != nil {
		return err
	}
	if err := (install.Installer{Client: tapped.Direct}).Install(e.Context(), manifests); err != nil {
		return err
	}

	config, err := e.Bystander("fakes").ConfigFor(c.Name)
	if err != nil {
		return err
	}
	fakes.Clock = clock.Wall{Clock: e.Clock}
	wait, err := cluster.Start(e.Context(), asKubeSystem(config, fakes), fakes)
	if err != nil {
		return err
	}
	e.mu.Lock()
	e.fakesEnd = append(e.fakesEnd, wait)
	e.mu.Unlock()
	if fakes.RealControllers {
		if err := e.controllers.Start(e.Context(), e.Workspace, realcluster.Options{Config: config, SigningKey: plane.SigningKey, Fakes: fakes}, e.Fail); err != nil {
			return err
		}
		e.Kubernetes += " with its real controllers"
		e.Clock.Obstruct(errors.New("the clock of Kubernetes' real controllers is not moved"))
	}
	for _, fake := range c.Fakes {
		if err := fake(e.Context(), config); err != nil {
			return fmt.Errorf("starting a fake of cluster %s: %w", c.Name, err)
		}
	}
	return nil
}

// asKubeSystem makes the fakes look to admission like the garbage collector of a real cluster, as many webhooks let only that one delete what they guard.
func asKubeSystem(config *rest.Config, fakes cluster.Options) *rest.Config {
	if config = rest.CopyConfig(config); fakes.Features&cluster.Admission != 0 {
		config.Impersonate = rest.ImpersonationConfig{
			UserName: serviceaccount.MakeUsername("kube-system", "generic-garbage-collector"),
			Groups:   append(serviceaccount.MakeGroupNames("kube-system"), "system:masters"),
		}
	}
	return config
}

func (e *Env) startCertManager() error {
	wait, err := certmanager.Start(e.Context(), e.Bystander("fakes").Config(), certmanager.Options{Clock: clock.Wall{Clock: e.Clock}})
	if err == nil {
		e.mu.Lock()
		defer e.mu.Unlock()
		e.fakesEnd = append(e.fakesEnd, wait)
	}
	return err
}

// Cause returns why the environment has died, or else err, which is what a user of it has met.
func (e *Env) Cause(err error) error {
	// A request can fail a moment before the apiserver's exit is seen.
	if _, unreachable := e.Main().Direct.Version(e.Context()); unreachable != nil {
		select {
		case <-e.Context().Done():
		case <-time.After(limits.Time.Hold):
		}
	}
	return cmp.Or(e.Err(), err)
}

// OnClose has Close call f first.
func (e *Env) OnClose(f func()) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.closers = append(e.closers, f)
}

// Close ends every process and removes every file.
func (e *Env) Close() (err error) {
	e.stopOnce.Do(func() {
		for _, f := range e.closers {
			f()
		}
		e.StopSubjects()
		e.Fail(ErrStopped)
		for _, wait := range e.fakesEnd {
			wait()
		}
		e.CloseTaps()
		e.Clock.Release()
		for _, plane := range slices.Backward(e.planes) {
			plane.Stop()
		}
		err = e.Workspace.Close()
	})
	return err
}
