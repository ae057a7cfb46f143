package pool

import (
	"cmp"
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
			p.giveBack(r.member)
		}
	}, nil
}

// Err is that of the pool.
func (r *reservation) Err() error { return r.pool.Err() }

// Lease resets the plane, and opens a sandbox that sees all of it. A plane that has died or cannot be reset is exchanged for another.
func (r *reservation) Lease(ctx context.Context, o sandbox.Options) (_ *sandbox.Sandbox, _ func(), err error) {
	for {
		if r.member == nil {
			if r.member, err = r.pool.take(ctx); err != nil {
				return nil, nil, err
			}
		}
		r.member.spare(o.Reuses)
		err = r.member.reset(ctx)
		dead := r.member.Err() != nil
		if err == nil && !dead {
			break
		}
		// Where no other can be started, a live plane is kept, as its next reset may succeed.
		if ctx.Err() != nil || !dead && r.pool.options.Start == nil {
			return nil, nil, cmp.Or(err, context.Cause(ctx))
		}
		r.pool.discard(r.member, err)
		r.member = nil
	}
	r.member.Rejuvenate(ctx)
	o.Scope = sandbox.WholeHost
	s, err := r.member.Open(o)
	return s, s.Close, err
}
