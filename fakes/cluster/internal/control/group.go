// Package control holds the machinery that the fakes share: mirrors of the
// apiserver's objects, work queues, and the goroutines that run both.
package control

import (
	"context"
	"sync"

	"github.com/go-logr/logr"

	"github.com/reconform/reconform/internal/walltime"
)

// A Group is the goroutines of one set of fakes.
type Group struct {
	// Clock gives every timestamp and every delay, except those of the watches themselves.
	Clock walltime.Clock

	ctx     context.Context
	cancel  context.CancelFunc
	running sync.WaitGroup
}

// NewGroup returns a Group that stops when ctx ends.
func NewGroup(ctx context.Context, clock walltime.Clock) *Group {
	// client-go would report each watch that a deleted CRD ends.
	ctx, cancel := context.WithCancel(logr.NewContext(ctx, logr.Discard()))
	return &Group{Clock: clock, ctx: ctx, cancel: cancel}
}

// Context ends when the Group stops.
func (g *Group) Context() context.Context { return g.ctx }

// Go runs f, which must return when its context ends.
func (g *Group) Go(f func(context.Context)) { g.running.Go(func() { f(g.ctx) }) }

// Stop tells every goroutine to end.
func (g *Group) Stop() { g.cancel() }

// Wait blocks until the Group has been stopped and its goroutines have ended.
func (g *Group) Wait() {
	<-g.ctx.Done()
	g.running.Wait()
}

// A Watcher is a [Mirror] of any kind.
type Watcher interface {
	Run(context.Context)
	Started(context.Context) error
}

// Watch runs the mirrors, and returns once all are watching.
func (g *Group) Watch(mirrors ...Watcher) error {
	for _, m := range mirrors {
		g.Go(m.Run)
	}
	for _, m := range mirrors {
		if err := m.Started(g.ctx); err != nil {
			return err
		}
	}
	return nil
}
