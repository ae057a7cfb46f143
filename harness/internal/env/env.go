// Package env starts the whole environment: control planes, taps, CRDs and fakes.
package env

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"
	"k8s.io/client-go/rest"

	"github.com/reconform/reconform/fakes/cluster"
	"github.com/reconform/reconform/harness/internal/controlplane"
	"github.com/reconform/reconform/harness/internal/kongtap"
	"github.com/reconform/reconform/harness/internal/proc"
	"github.com/reconform/reconform/harness/internal/session"
	"github.com/reconform/reconform/harness/internal/subject"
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
	// Fakes switches the cluster fakes off.
	Fakes cluster.Options
	// Kong is the mock by default.
	Kong kongtap.Backend
	// SubjectFor and NoGate are as in session.HubOptions.
	SubjectFor func(profile string) (*subject.Subject, error)
	NoGate     bool
	// Progress is told if the control plane has to be built.
	Progress io.Writer
}

// Cluster describes a further apiserver.
type Cluster struct {
	Name           string
	Install        []string
	Fakes          []Fake
	WorkspacePaths bool
}

// Env is a running environment.
type Env struct {
	*session.Hub
	// Assets is the directory of the control plane's programs.
	Assets string
	// Kubernetes is the apiserver's version.
	Kubernetes string

	ctx      context.Context
	end      context.CancelCauseFunc
	stopOnce sync.Once

	mu       sync.Mutex
	planes   []*controlplane.Plane
	fakesEnd []func()
}

// Start starts an environment, which runs until Close. ctx bounds only the start.
func Start(ctx context.Context, o Options) (_ *Env, err error) {
	if o.Progress == nil {
		o.Progress = io.Discard
	}
	// Files are read first, so that a bad one costs no start.
	clusters := append([]Cluster{{Install: o.Install}}, o.Clusters...)
	manifests := make([]manifests, len(clusters))
	for i, c := range clusters {
		if manifests[i], err = readManifests(c.Install, c.Name == ""); err != nil {
			return nil, err
		}
	}
	e := &Env{}
	if e.Assets, err = controlplane.Provide(ctx, o.Progress); err != nil {
		return nil, err
	}
	workspace, err := proc.NewWorkspace()
	if err != nil {
		return nil, err
	}
	e.ctx, e.end = context.WithCancelCause(context.WithoutCancel(ctx))
	if e.Hub, err = session.NewHub(e.ctx, session.HubOptions{Workspace: workspace, Kong: o.Kong, SubjectFor: o.SubjectFor, NoGate: o.NoGate}); err != nil {
		return nil, errors.Join(err, workspace.Close())
	}

	keep := context.AfterFunc(ctx, func() { e.end(context.Cause(ctx)) })
	var group errgroup.Group
	for i, c := range clusters {
		group.Go(func() error {
			err := e.startCluster(c, manifests[i], o.Fakes)
			if err != nil {
				e.end(err)
			}
			return err
		})
	}
	if err := group.Wait(); !keep() || err != nil {
		e.end(context.Cause(ctx))
		err = context.Cause(e.ctx)
		return nil, errors.Join(err, e.Close())
	}
	return e, nil
}

func (e *Env) startCluster(c Cluster, m manifests, fakes cluster.Options) error {
	plane, err := controlplane.Start(e.ctx, e.Workspace, e.Assets, e.end)
	if err != nil {
		return err
	}
	e.mu.Lock()
	e.planes = append(e.planes, plane)
	e.mu.Unlock()
	tapped, err := e.AddCluster(c.Name, plane.Config, c.WorkspacePaths)
	if err != nil {
		return err
	}
	if c.Name == "" {
		if e.Kubernetes, err = tapped.Direct.Version(e.ctx); err != nil {
			return err
		}
	} else {
		fakes.NoWorkloads = true
	}
	if err := ageCRDs(e.ctx, plane.Config); err != nil {
		return err
	}
	if err := m.install(e.ctx, tapped.Direct); err != nil {
		return err
	}

	config, err := e.Bystander("fakes").ConfigFor(c.Name)
	if err != nil {
		return err
	}
	wait, err := cluster.Start(e.ctx, config, fakes)
	if err != nil {
		return err
	}
	e.mu.Lock()
	e.fakesEnd = append(e.fakesEnd, wait)
	e.mu.Unlock()
	for _, fake := range c.Fakes {
		if err := fake(e.ctx, config); err != nil {
			return fmt.Errorf("starting a fake of cluster %s: %w", c.Name, err)
		}
	}
	return nil
}

// Done is closed when the environment has broken or was stopped.
func (e *Env) Done() <-chan struct{} { return e.ctx.Done() }

// Err says why the environment is of no more use, or is nil.
func (e *Env) Err() error { return context.Cause(e.ctx) }

// Health is Err, after a look at the disk. A full one shows up as all kinds of failures.
func (e *Env) Health() error {
	dir, err := e.Workspace.NewDir("probe")
	if err == nil {
		defer os.RemoveAll(dir)
		err = os.WriteFile(dir+"/probe", make([]byte, 256<<10), 0o600)
	}
	if err != nil {
		e.end(fmt.Errorf("the scratch directory cannot be written: %w", err))
	}
	return e.Err()
}

// Close ends every process and removes every file.
func (e *Env) Close() (err error) {
	e.stopOnce.Do(func() {
		e.StopSubjects()
		e.end(ErrStopped)
		for _, wait := range e.fakesEnd {
			wait()
		}
		e.CloseTaps()
		for _, plane := range slices.Backward(e.planes) {
			plane.Stop()
		}
		err = e.Workspace.Close()
	})
	return err
}
