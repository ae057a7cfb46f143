// Package pool leases whole control planes as sandboxes, for runs that a namespace does not isolate:
// those with a shared subject, a fixed namespace or cluster-scoped objects.
package pool

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/reconform/reconform/harness/internal/sandbox"
	"github.com/reconform/reconform/reports"
)

// Plane is a control plane with its subjects running.
type Plane struct {
	*sandbox.Host
	Close func() error
}

// Options describes a Pool.
type Options struct {
	// Start starts a further plane, and Size is how many there may be in all. Start also replaces
	// a plane that has died or cannot be reset. It may be nil if Size is 1.
	Start func(context.Context) (Plane, error)
	Size  int
}

// Pool is a sandbox.Provider. It gives each plane to one run at a time, and puts it back as it was before the next.
type Pool struct {
	options Options
	// starting has a token for each plane that is starting. More starts at once than there are cores would only slow one another down.
	starting chan struct{}
	// life ends at Close.
	life   context.Context
	end    context.CancelFunc
	growth sync.WaitGroup

	mu sync.Mutex
	// changed is closed and replaced when a plane becomes idle or is lost.
	changed chan struct{}
	// members has every plane that has been started, and idle those that can be leased now.
	members, idle []*member
	// size counts the planes that are idle, leased or starting, and failedStarts the places that stay empty.
	size, failedStarts int
	errors             []error
	// lastLoss says why a plane was last given up.
	lastLoss error
}

// New makes a Pool of which first is a member. What happens on it from now on is undone before it is leased.
func New(first *sandbox.Host, o Options) *Pool {
	p := newPool(first.Context(), o)
	p.addFirst(first)
	return p
}

// Start is New for a first plane that has yet to be started. A second one starts meanwhile, since
// a start keeps only one core busy. The others start once a run waits for them.
func Start(ctx context.Context, startFirst func() (*sandbox.Host, error), o Options) (*Pool, error) {
	p := newPool(ctx, o)
	p.mu.Lock()
	p.grow()
	p.mu.Unlock()
	first, err := startFirst()
	if err != nil {
		_ = p.Close() // The first plane's error is the one to tell.
		return nil, err
	}
	p.addFirst(first)
	return p, nil
}

func newPool(ctx context.Context, o Options) *Pool {
	p := &Pool{options: o, changed: make(chan struct{}), starting: make(chan struct{}, runtime.GOMAXPROCS(0)), size: 1}
	p.life, p.end = context.WithCancel(context.WithoutCancel(ctx))
	return p
}

// addFirst adds the plane that its owner closes.
func (p *Pool) addFirst(first *sandbox.Host) {
	p.add(Plane{Host: first, Close: func() error { return nil }})
}

func (p *Pool) add(plane Plane) {
	m := newMember(plane)
	p.mu.Lock()
	p.members = append(p.members, m)
	p.mu.Unlock()
	p.giveBack(m)
	context.AfterFunc(m.Context(), func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.dropDead()
	})
}

// Lease waits for a plane, and opens a sandbox that sees all of it. It returns an error at once if no plane is left.
func (p *Pool) Lease(ctx context.Context, o sandbox.Options) (*sandbox.Sandbox, func(), error) {
	plane, giveBack, err := p.Reserve(ctx)
	if err != nil {
		return nil, nil, err
	}
	s, closeSandbox, err := plane.Lease(ctx, o)
	if err != nil {
		giveBack()
		return nil, nil, err
	}
	return s, func() { closeSandbox(); giveBack() }, nil
}

// take waits for a plane. If none is free, a further one is started meanwhile.
func (p *Pool) take(ctx context.Context) (*member, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.dropDead()
	if len(p.idle) == 0 {
		p.grow()
	}
	for len(p.idle) == 0 {
		if err := cmp.Or(context.Cause(ctx), p.exhausted()); err != nil {
			return nil, err
		}
		changed := p.changed
		p.mu.Unlock()
		select {
		case <-changed:
		case <-ctx.Done():
		}
		p.mu.Lock()
		p.dropDead()
	}
	m := p.idle[0]
	p.idle = p.idle[1:]
	return m, nil
}

func (p *Pool) giveBack(m *member) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.idle = append(p.idle, m)
	p.dropDead()
	p.announce()
}

// announce wakes those that wait for a plane. The caller holds mu.
func (p *Pool) announce() {
	close(p.changed)
	p.changed = make(chan struct{})
}

// grow starts a further plane, if there is room. The caller holds mu.
func (p *Pool) grow() {
	if p.options.Start != nil && p.size+p.failedStarts < p.options.Size && p.life.Err() == nil {
		p.size++
		p.growth.Go(p.start)
	}
}

// start fills a place that size counts already. A plane that does not start, as when it needs a port
// that the first has, leaves the pool smaller.
func (p *Pool) start() {
	p.starting <- struct{}{}
	plane, err := p.options.Start(p.life)
	<-p.starting
	if err == nil {
		p.add(plane)
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.size--
	p.failedStarts++
	if p.life.Err() == nil {
		p.errors = append(p.errors, fmt.Errorf("a further control plane did not start: %w", err))
	}
	p.announce()
}

// Permissions lists what the subjects of all planes have asked for. A rule may be listed more than once.
func (p *Pool) Permissions() (all []reports.Permission) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, m := range p.members {
		all = append(all, m.Permissions()...)
	}
	return all
}

// Close stops the planes that the pool has started.
func (p *Pool) Close() error {
	p.mu.Lock()
	p.dropDead()
	p.end()
	p.mu.Unlock()
	p.growth.Wait()
	var group errgroup.Group
	for _, m := range p.members {
		group.Go(m.Close)
	}
	return group.Wait()
}
