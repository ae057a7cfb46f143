package pool

import (
	"context"

	"github.com/reconform/reconform/harness/internal/sandbox"
)

// reservation is a sandbox.Provider that leases one plane again and again, to one run at a time.
type reservation struct {
	pool *Pool
	// member is nil while a plane that has been given up has no successor.
	member *member
}

// Reserve waits for a plane, and keeps it for the caller's leases until release. Runs that are to be compared
// need that, because each plane has certificates and addresses of its own.
func (p *Pool) Reserve(ctx context.Context) (_ sandbox.Provider, release func(), err error) {
	r := &reservation{pool: p}
	if r.member, err = p.take(ctx); err != nil {
		return nil, nil, err
	}
	return r, func() {
		if r.member != nil {
			p.idle <- r.member
		}
	}, nil
}

// Lease resets the plane, and opens a sandbox that sees all of it.
func (r *reservation) Lease(ctx context.Context, o sandbox.Options) (_ *sandbox.Sandbox, _ func(), err error) {
	for {
		if r.member == nil {
			if r.member, err = r.pool.take(ctx); err != nil {
				return nil, nil, err
			}
		}
		if err = r.member.reset(ctx); err == nil {
			break
		} else if ctx.Err() != nil || !r.pool.replace(r.member) {
			return nil, nil, err
		}
		r.member = nil
	}
	o.Scope = sandbox.WholeHost
	s, err := r.member.Open(o)
	return s, s.Close, err
}
