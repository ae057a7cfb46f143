// Package pool leases whole control planes as sandboxes, for runs that a namespace does not isolate:
// those with a shared subject, a fixed namespace or cluster-scoped objects.
package pool

import (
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
	// a plane that cannot be reset. It may be nil if Size is 1.
	Start func(context.Context) (Plane, error)
	Size  int
}

// Pool is a sandbox.Provider. It gives each plane to one run at a time, and puts it back as it was before the next.
type Pool struct {
	options Options
	idle    chan *member
	// starting has a token for each plane that is starting. More starts at once than there are cores would only slow one another down.
	starting chan struct{}
	// life ends at Close.
	life   context.Context
	end    context.CancelFunc
	growth sync.WaitGroup

	mu sync.Mutex
	// members has the planes that have been started, and size counts those in use and those on their way.
	members []*member
	size    int
}

// New makes a Pool of which first is a member. What happens on it from now on is undone before it is leased.
func New(first *sandbox.Host, o Options) *Pool {
	p := &Pool{options: o, idle: make(chan *member, max(1, o.Size)), starting: make(chan struct{}, runtime.GOMAXPROCS(0)), size: 1}
	p.life, p.end = context.WithCancel(context.WithoutCancel(first.Context()))
	p.add(Plane{Host: first, Close: func() error { return nil }}) // Its owner closes it.
	return p
}

func (p *Pool) add(plane Plane) {
	m := newMember(plane)
	p.mu.Lock()
	p.members = append(p.members, m)
	p.mu.Unlock()
	p.idle <- m
}

// Lease waits for a plane, and opens a sandbox that sees all of it.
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

// Fill starts all the further planes, one after another, without waiting until they are needed.
func (p *Pool) Fill() {
	for range p.options.Size {
		p.grow()
	}
}

// take waits for a plane. If none is free, a further one is started meanwhile.
func (p *Pool) take(ctx context.Context) (*member, error) {
	if len(p.idle) == 0 {
		p.grow()
	}
	select {
	case m := <-p.idle:
		return m, nil
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

func (p *Pool) grow() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.size >= p.options.Size || p.life.Err() != nil {
		return
	}
	p.size++
	p.growth.Go(func() {
		// One that does not start, as when it needs a port that the first has, leaves the pool smaller.
		if plane, err := p.start(); err == nil {
			p.add(plane)
		}
	})
}

func (p *Pool) start() (Plane, error) {
	p.starting <- struct{}{}
	defer func() { <-p.starting }()
	return p.options.Start(p.life)
}

// replace gives up a plane that cannot be put back as it was, and reports whether another has taken its place.
func (p *Pool) replace(m *member) bool {
	if p.options.Start == nil {
		return false
	}
	m.StopSubjects()
	plane, err := p.start()
	if err == nil {
		_ = m.Close() // Close reports it.
		p.add(plane)
	} else {
		// Its subjects have been stopped, so a run on it would fail through no fault of theirs.
		m.Fail(fmt.Errorf("a control plane could not be reset, and no other started in its place: %w", err))
	}
	return err == nil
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
	p.end()
	p.mu.Unlock()
	p.growth.Wait()
	var group errgroup.Group
	for _, m := range p.members {
		group.Go(m.Close)
	}
	return group.Wait()
}
