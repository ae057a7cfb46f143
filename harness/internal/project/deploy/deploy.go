// Package deploy installs a project in an environment, and runs its operator there.
package deploy

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"

	"github.com/reconform/reconform/harness/internal/base/printable"
	"github.com/reconform/reconform/harness/internal/observe/tap"
	"github.com/reconform/reconform/harness/internal/project"
	"github.com/reconform/reconform/harness/internal/project/kubelet"
	"github.com/reconform/reconform/harness/internal/sandbox/env"
	"github.com/reconform/reconform/harness/internal/sandbox/subject"
)

// Options describes how an operator is run. The zero value works.
type Options struct {
	// Log is told what was left out of the installation, and when the operator is ready.
	Log io.Writer
	// Output, if set, is given the operator's log.
	Output io.Writer
	// KeepAlive starts the operator again whenever it exits, and tells Log why it did.
	// Otherwise an exit fails the environment's sandboxes, until Revive.
	KeepAlive bool
}

// Running is an operator in one environment. It ends with that.
type Running struct {
	// Process is a shared subject of the environment. It stays the same through Swap.
	Process *subject.Process
	// Namespace is the operator's own.
	Namespace string

	Options
	env   *env.Env
	ports *flock.Flock
	// node is nil if there are no operands.
	node    *kubelet.Node
	closing sync.Once
	// starting means that an exit is for awaitStart to explain.
	starting atomic.Bool
	exits    chan *os.ProcessState
	current  atomic.Pointer[instance]
}

// instance is one project as it is installed.
type instance struct {
	*project.Project
	kubelet *kubelet.Kubelet
	// detach takes it from behind its Services, and unfollow stops restarting it.
	detach, unfollow func()
	// latest is the readiness of the latest start.
	latest atomic.Pointer[readiness]
}

// Start installs p in e, starts its operator, and returns when that is at work. ctx bounds only the start.
// If the operator does not start, the error is a [*StartError].
func Start(ctx context.Context, e *env.Env, p *project.Project, o Options) (*Running, error) {
	if o.Log == nil {
		o.Log = io.Discard
	}
	if p.Older != nil {
		if err := checkUpgrade(p.Older.Workload, p.Workload); err != nil {
			return nil, err
		}
	}
	e.Redactor.AddSettings(p.Settings()...)
	if p.Bare != nil {
		return startBare(ctx, e, p, o)
	}
	if p.File.RealTime {
		e.Clock.Obstruct(errors.New("reconform.yaml has realTime: true"))
	}
	if o.Output != nil {
		o.Output = e.Redactor.Lines(o.Output)
	}
	r := &Running{Options: o, env: e, exits: make(chan *os.ProcessState, 1)}
	if !p.Isolated {
		if err := r.lockPorts(ctx); err != nil {
			return nil, err
		}
	}
	operator := subject.Options{Name: p.File.Name, User: p.User(), Launcher: subject.LauncherFunc(r.launch), Output: o.Output, Excuse: r.excuse}
	operator.Invariants = p.Invariants()
	operator.PanicPattern = p.File.PanicSign
	operator.DetectsRaces, operator.CallerJudgesRaces = p.DetectsRaces, p.CallerJudgesRaces
	if p.Older != nil {
		operator.UseRelease = func(ctx context.Context, release subject.Release) error {
			return r.Swap(ctx, map[subject.Release]*project.Project{subject.Newer: cmp.Or(p.Upgraded, p), subject.Older: p.Older}[release])
		}
	}
	r.Process = e.AddShared(operator)
	e.AddKubelet(tap.InterceptorFunc(r.serveLog))
	e.OnClose(r.close)
	err := r.startOperands(ctx, p)
	if err == nil {
		err = r.Swap(ctx, p)
	}
	if err == nil {
		err = serveStatuses(e, p.File.Hints.Statuses)
	}
	if err != nil {
		r.close()
		return nil, err
	}
	return r, nil
}

// Swap upgrades the installation to next, and runs that operator in place of the present one. As with
// `kubectl apply`, objects that only the earlier manifests have stay. After an error no operator runs.
func (r *Running) Swap(ctx context.Context, next *project.Project) error {
	began, previous := time.Now(), r.current.Load()
	if previous != nil {
		// It runs on meanwhile, since its webhooks may have to admit what is installed.
		previous.unfollow()
	}
	in, late, err := r.install(ctx, next)
	r.Process.Stop()
	if r.current.Store(in); previous != nil {
		previous.close()
	}
	if err != nil {
		return err
	}
	if r.Namespace = next.Workload.Namespace; r.Process.User != next.User() {
		r.Process.User = next.User()
	}
	if err = r.awaitStart(ctx, in); err == nil {
		err = r.awaitWebhookServers(ctx, next)
	}
	if err == nil {
		err = r.apply(ctx, late...)
	}
	if err != nil {
		r.Process.Kill()
		return err
	}
	in.unfollow = r.follow(in)
	fmt.Fprintf(r.Log, "The operator is ready after %s.\n", time.Since(began).Round(100*time.Millisecond))
	return nil
}

func (r *Running) launch(ctx context.Context, p *subject.Process) (subject.Launch, error) {
	in := r.current.Load()
	if in == nil {
		return subject.Launch{}, errors.New("no operator is installed")
	}
	// The tap takes a client certificate as an administrator's, so the operator gets the token alone.
	api := r.env.IdentityOf(p).Config()
	api.CertData, api.KeyData = nil, nil
	l, err := in.kubelet.Launch(ctx, api)
	if err != nil {
		return subject.Launch{}, err
	}
	ready := &readiness{launch: l, services: r.env.Services, process: p, backend: in.kubelet}
	if before := in.latest.Swap(ready); before != nil {
		ready.routes = before.knownRoutes()
	}
	launch := subject.Launch{Cmd: l.Cmd, Cleanup: l.Cleanup, Ready: subject.Ready{Probe: ready.check, Timeout: in.File.Ready.Timeout}}
	if in.Meter != nil {
		launch.Sampler = in.Meter
	}
	return launch, nil
}

func (r *Running) excuse(state *os.ProcessState) bool {
	if !r.starting.Load() && !r.KeepAlive {
		return false
	}
	select {
	case r.exits <- state:
	default:
	}
	return true
}

// follow restarts the operator when its Pod is replaced and, under KeepAlive, when it exits.
func (r *Running) follow(in *instance) (stop func()) {
	ctx, cancel := context.WithCancel(r.env.Context())
	start := func() {
		if err := r.Process.Start(ctx); err != nil && ctx.Err() == nil {
			r.env.FailShared(&subject.Error{Message: "the operator did not start again: " + err.Error()})
		}
	}
	stopFollowing := in.kubelet.FollowPod(func(_ context.Context, wanted bool) {
		if r.Process.Stop(); wanted {
			start()
		}
	})
	var running sync.WaitGroup
	running.Go(func() {
		// The pause grows while the operator keeps exiting, as the kubelet's does.
		for pause, began := firstPause, time.Now(); ; pause, began = min(2*pause, lastPause), time.Now() {
			select {
			case state := <-r.exits:
				if time.Since(began) > lastPause {
					pause = firstPause
				}
				fmt.Fprintf(r.Log, "warning: the operator has ended (%s), and is started again in %s: %s\n", state, pause, printable.Text(r.env.Redactor.String(causeOf(r.Process.Log(logLines)))))
			case <-ctx.Done():
				return
			}
			select {
			case <-time.After(pause):
				start()
			case <-ctx.Done():
				return
			}
		}
	})
	return func() {
		cancel()
		stopFollowing()
		running.Wait()
	}
}

const firstPause, lastPause = 250 * time.Millisecond, 8 * time.Second

// lockPorts waits for this user's other operators that are not isolated, which may bind the same ports.
func (r *Running) lockPorts(ctx context.Context) error {
	dir, err := os.UserCacheDir()
	if err != nil {
		dir = os.TempDir()
	}
	path := filepath.Join(dir, "reconform", "ports.lock")
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	r.ports = flock.New(path)
	locked, err := r.ports.TryLock()
	if err == nil && !locked {
		fmt.Fprintln(r.Log, "Waiting for another operator that is not isolated to end, since both may bind the same ports.")
		_, err = r.ports.TryLockContext(ctx, 100*time.Millisecond)
	}
	return err
}

func (r *Running) close() {
	r.closing.Do(func() {
		if in := r.current.Load(); in != nil {
			in.unfollow()
			r.Process.Stop()
			in.close()
		}
		if r.node != nil {
			_ = r.node.Close() // The workspace removes whatever is left.
		}
		if r.ports != nil {
			_ = r.ports.Close() // The lock also ends with this process.
		}
	})
}

func (in *instance) close() {
	in.detach()
	in.kubelet.Close()
}
