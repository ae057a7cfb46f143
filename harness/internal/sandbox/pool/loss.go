package pool

import (
	"errors"
	"fmt"
	"slices"
)

// Errors returns the cause of each plane's death and of each failed start so far. It may be called after Close.
func (p *Pool) Errors() []error {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.dropDead()
	return slices.Clone(p.errors)
}

// Err says why no plane is left and none is starting, or is nil.
func (p *Pool) Err() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.dropDead()
	return p.exhausted()
}

// exhausted is Err for a caller that holds mu.
func (p *Pool) exhausted() error {
	if p.size > 0 {
		return nil
	}
	return fmt.Errorf("no control plane is left: %w", p.lastLoss)
}

// dropDead notes each new death, and retires the idle planes that have died. A leased one is retired when it is
// given back, as its holder still uses its files. The caller holds mu.
func (p *Pool) dropDead() {
	if p.life.Err() != nil {
		return // Close stops the planes itself.
	}
	for _, m := range p.members {
		if m.death == nil && !m.retired && m.Err() != nil {
			m.death = errors.New(m.Redactor.String(m.Err().Error()))
			p.errors = append(p.errors, m.death)
		}
	}
	p.idle = slices.DeleteFunc(p.idle, func(m *member) bool {
		if m.death != nil {
			p.retire(m, m.death)
		}
		return m.retired
	})
}

// discard gives up a leased plane that has died or cannot be reset.
func (p *Pool) discard(m *member, resetErr error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.dropDead()
	if m.death != nil {
		p.retire(m, m.death)
	} else {
		p.retire(m, fmt.Errorf("one could not be reset: %w", resetErr))
	}
}

// retire takes a plane out of use, and starts another in its place if it can. The caller holds mu.
func (p *Pool) retire(m *member, cause error) {
	m.retired, p.lastLoss = true, cause
	if p.options.Start == nil || p.life.Err() != nil {
		p.size--
		p.announce()
		return
	}
	p.growth.Go(func() {
		// Its subjects may hold ports that those of the next plane need.
		m.StopSubjects()
		_ = m.Close() // Pool.Close reports it.
		p.start()
	})
}
