package objects

import (
	"context"

	"github.com/reconform/reconform/harness/internal/sandbox"
)

// Work is what a harness object does in the background. It returns soon after its context has ended.
type Work[Status any] func(context.Context) Status

// NewBackgroundKind is NewKind for an object whose work may take longer than kuttl gives a write.
// prepare checks the spec, and returns the work. A read of the object waits for its end.
func NewBackgroundKind[Spec, Status any](name string, prepare func(*sandbox.Sandbox, Spec) (Work[Status], error)) Kind {
	return NewKind(name, func(s *Set, _ string) (Handler[Spec, Status], error) {
		return &background[Spec, Status]{sandbox: s.Sandbox, prepare: prepare, stop: func() {}}, nil
	})
}

type background[Spec, Status any] struct {
	sandbox *sandbox.Sandbox
	prepare func(*sandbox.Sandbox, Spec) (Work[Status], error)
	stop    context.CancelFunc
	// status is set before done is closed.
	status Status
	done   chan struct{}
}

func (b *background[Spec, Status]) Apply(ctx context.Context, spec Spec) error {
	work, err := b.prepare(b.sandbox, spec)
	if err != nil {
		return err
	}
	b.Remove()
	ctx, b.stop = context.WithCancel(ctx)
	b.done = make(chan struct{})
	go func() {
		defer close(b.done)
		b.status = work(ctx)
	}()
	return nil
}

func (b *background[Spec, Status]) Status(ctx context.Context) (none Status, _ error) {
	select {
	case <-b.done:
		return b.status, nil
	case <-ctx.Done():
		return none, context.Cause(ctx)
	}
}

func (b *background[Spec, Status]) Remove() {
	b.stop()
	if b.done != nil {
		<-b.done
	}
}
