package runner

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/reconform/reconform/harness/internal/sandbox"
	"github.com/reconform/reconform/harness/internal/sandbox/env"
	"github.com/reconform/reconform/harness/internal/sandbox/pool"
)

// A Copier is a Setup that can also fill further environments,
// so that runs that each need a whole control plane can go side by side.
type Copier interface {
	// CanCopy is false if the copies would get in one another's way, as by binding the same ports.
	CanCopy() bool
	// Copy returns a Setup that has not been started.
	Copy() Setup
}

// SpareReplays is the default for Options.Spare. Each may need a control plane.
const SpareReplays = 3

// NewPool makes a pool that begins with the runner's control plane, and may grow to size if the Setup can be copied.
// The caller closes it.
func (r *Runner) NewPool(size int) *pool.Pool { return pool.New(r.Env.Host, r.poolOptions(size)) }

// StartPool is Start for a Runner whose Sandboxes are a pool of up to Parallel planes. The caller closes both.
func StartPool(ctx context.Context, o Options) (first *Runner, _ *pool.Pool, _ error) {
	o = o.withDefaults()
	planes, err := pool.Start(ctx, func() (_ *sandbox.Host, err error) {
		if first, err = Start(ctx, o); err != nil {
			return nil, err
		}
		return first.Env.Host, nil
	}, o.poolOptions(o.Parallel))
	if err != nil {
		return nil, nil, err
	}
	first.Sandboxes = planes
	return first, planes, nil
}

func (o Options) poolOptions(size int) pool.Options {
	copier, ok := o.copier()
	if !ok {
		return pool.Options{Size: 1}
	}
	return pool.Options{Size: size, Start: func(ctx context.Context) (pool.Plane, error) {
		other, err := Start(ctx, Options{Environment: o.Environment, Setup: copier.Copy()})
		if err != nil {
			return pool.Plane{}, err
		}
		return pool.Plane{Host: other.Env.Host, Close: func() error { return other.Close(ctx) }}, nil
	}}
}

func (o Options) copier() (_ Copier, canCopy bool) {
	copier, ok := o.Setup.(Copier)
	return copier, ok && copier.CanCopy()
}

// replayWorkers returns Parallel and Spare for replays that each need a whole control plane.
// It also gives the further planes their share of the memory.
func (r *Runner) replayWorkers(jobs []Job) (parallel, spare int) {
	if _, canCopy := r.copier(); !canCopy {
		return 1, 0
	}
	// A spare plane pays for its start only if a confirmation may wait for long.
	if slices.ContainsFunc(jobs, func(j Job) bool { return j.Timeout >= time.Minute }) {
		spare = r.Spare
	}
	parallel = max(1, min(r.Parallel, SideBySide()))
	capacity := r.Env.Capacity()
	r.Environment.APIServerMemory = capacity.APIServerMemory
	if warning := capacity.Warning(parallel); warning != "" {
		fmt.Fprintf(r.Log, "note: fewer replays run at once: %s.\n", warning)
	}
	planes := capacity.Fit(parallel + spare)
	parallel = min(parallel, planes)
	return parallel, planes - parallel
}

// Borrow returns a Runner for a host that is in use already. Whatever one of its attempts leaves is cleared away before the next.
func Borrow(h *sandbox.Host) *Runner {
	return &Runner{Options: Options{}.withDefaults(), Env: &env.Env{Host: h}, Sandboxes: pool.New(h, pool.Options{Size: 1})}
}

// Err says why no further attempt can run, or is nil. A pool may outlive the control plane that it began with.
func (r *Runner) Err() error {
	if planes, ok := r.Sandboxes.(interface{ Err() error }); ok {
		return planes.Err()
	}
	return r.Env.Err()
}

// Reserve returns a Runner whose attempts, made one after another, all get the same control plane.
func (r *Runner) Reserve(ctx context.Context) (_ *Runner, release func(), err error) {
	planes, ok := r.Sandboxes.(*pool.Pool)
	if !ok {
		return r, func() {}, nil
	}
	reserved := *r
	reserved.Sandboxes, release, err = planes.Reserve(ctx)
	return &reserved, release, err
}
