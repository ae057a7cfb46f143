// Package harness starts reconform's environment for a Go test: a real
// kube-apiserver with the cluster fakes, behind a tap that records and disturbs
// what the controller under test sends.
package harness

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"sync"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"

	"github.com/reconform/reconform/fakes/cluster"
	checkobject "github.com/reconform/reconform/harness/internal/check/object"
	"github.com/reconform/reconform/harness/internal/cli/role"
	"github.com/reconform/reconform/harness/internal/cluster/controlplane"
	"github.com/reconform/reconform/harness/internal/engine/runner"
	"github.com/reconform/reconform/harness/internal/profile/kong"
	"github.com/reconform/reconform/harness/internal/project"
	"github.com/reconform/reconform/harness/internal/project/deploy"
	"github.com/reconform/reconform/harness/internal/sandbox"
	"github.com/reconform/reconform/harness/internal/sandbox/env"
	"github.com/reconform/reconform/harness/internal/sandbox/objects"
	"github.com/reconform/reconform/harness/internal/sandbox/subject"
)

// The harness starts the running program again for some of its work. That program is the user's
// test binary, whose main function is not ours, so the role has to be taken up before it runs.
func init() { role.Enter() }

// Options describes an environment. The zero value works.
type Options struct {
	// Install lists manifest files, and folders of them, to apply first: typically CRDs.
	Install []string
	// Project, if set, is the controller under test. It is installed after Install, and is ready when Start returns.
	// Unless Fakes names features, it then has all of them.
	Project *Project
	// Fakes chooses among the cluster fakes. By default those run that neither refuse nor add objects.
	Fakes cluster.Options
	// Quiet is how long the controller must be silent before the test's reads go on. The default is 40ms.
	Quiet time.Duration
	// Progress is told which control plane is taken, and how a build goes. The default is os.Stderr.
	Progress io.Writer
}

// Env is a running environment. It is safe for concurrent use.
type Env struct {
	runner     *runner.Runner
	env        *env.Env
	sandbox    *sandbox.Sandbox
	controller *subject.Process
	kubeconfig string
	kong       func() (*Kong, error)

	mu       sync.Mutex
	cleanups []func()
}

// TB is the part of *testing.T, and of Ginkgo's GinkgoT(), that New needs.
type TB interface {
	Helper()
	Cleanup(func())
	Fatalf(format string, args ...any)
}

// New is Start for a test. It fails the test if the environment cannot start, and stops it when the test ends.
func New(ctx context.Context, t TB, o Options) *Env {
	t.Helper()
	e, err := Start(ctx, o)
	if err != nil {
		t.Fatalf("starting the environment: %v", err)
	}
	t.Cleanup(func() {
		if err := e.Stop(); err != nil {
			t.Fatalf("stopping the environment: %v", err)
		}
	})
	return e
}

// Start starts an environment. ctx bounds only the start: it then runs until
// Stop, or until this process ends in any way.
func Start(ctx context.Context, o Options) (*Env, error) {
	if o.Progress == nil {
		o.Progress = os.Stderr
	}
	ctx = controlplane.Choose(ctx, controlplane.Choice{Project: cmp.Or(o.Project, &Project{}).Dir})
	var loaded *project.Project
	if o.Project != nil {
		var err error
		if loaded, err = o.Project.load(ctx, o.Progress); err != nil {
			return nil, err
		}
		o.Fakes.Features, o.Quiet = cmp.Or(o.Fakes.Features, cluster.AllFeatures), cmp.Or(o.Quiet, loaded.File.Quiet)
	}
	r, err := runner.Start(ctx, runner.Options{Environment: env.Options{
		Install: o.Install, Fakes: o.Fakes, Progress: o.Progress, Objects: objects.Config{Kinds: []objects.Kind{checkobject.Kind}, Dependencies: []objects.Dependency{&kong.Dependency{}}},
	}})
	if err != nil {
		return nil, err
	}
	inner := r.Env
	e := &Env{runner: r, env: inner}
	if loaded == nil {
		e.controller = inner.AddShared(subject.Options{Name: "controller", Launcher: subject.InProcess{}})
	} else if running, err := deploy.Start(ctx, inner, loaded, deploy.Options{Log: o.Progress}); err != nil {
		return nil, errors.Join(err, inner.Close())
	} else {
		e.controller = running.Process
	}
	e.kong = sync.OnceValues(e.startKong)
	if e.sandbox, err = inner.Open(sandbox.Options{Namespace: metav1.NamespaceDefault, Scope: sandbox.WholeHost, Quiet: o.Quiet}); err != nil {
		return nil, errors.Join(err, inner.Close())
	}
	kubeconfigs, err := e.sandbox.Driver.Kubeconfigs(e.sandbox.Dir)
	if err != nil {
		return nil, errors.Join(err, inner.Close())
	}
	e.kubeconfig = kubeconfigs["KUBECONFIG"]
	return e, nil
}

// Config is for the controller under test, such as an in-process manager. Its
// writes are recorded, and faults hit its requests.
func (e *Env) Config() *rest.Config { return e.env.IdentityOf(e.controller).Config() }

// TestConfig is for the test's own client. After each of its writes, its reads
// wait until the controller has gone quiet.
func (e *Env) TestConfig() *rest.Config { return e.sandbox.Driver.Config() }

// Kubeconfig is the path of a file that holds TestConfig.
func (e *Env) Kubeconfig() string { return e.kubeconfig }

// Kubectl is the path of the control plane's kubectl.
func (e *Env) Kubectl() string { return filepath.Join(e.env.Assets, "kubectl") }

// Stop ends every process and removes every file. If the control plane or a Project's operator had died, it says why.
func (e *Env) Stop() error {
	e.mu.Lock()
	cleanups := e.cleanups
	e.cleanups = nil
	e.mu.Unlock()
	for _, cleanup := range cleanups {
		cleanup()
	}
	if err := e.env.Close(); err != nil || errors.Is(e.env.Err(), env.ErrStopped) {
		return cmp.Or(err, e.env.SharedErr())
	}
	return e.env.Err()
}
