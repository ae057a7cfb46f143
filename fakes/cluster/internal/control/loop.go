package control

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// A Loop brings one namespace at a time up to date, in a pass of steps. The
// empty namespace stands for the cluster-scoped objects.
//
// A pass sees its own writes. It repeats the steps that act until they have
// nothing left to do, and then runs those that report. A whole rollout thus
// fits into one pass, and each status is written once.
type Loop struct {
	store   *Store
	queue   *Queue[string]
	acts    []func(*Pass)
	reports []func(*Pass)
	ends    []func(*Pass)
	// passes is held for reading by each pass that the queue runs.
	passes sync.RWMutex
}

// A Pass is one visit of a Loop to a namespace.
type Pass struct {
	Ctx       context.Context
	Namespace string

	store        *Store
	loop         *Loop
	wrote        bool
	errs         []error
	storeShadows bool
}

// NewLoop returns a Loop without steps, which [Store.Start] will run. The task names it in warnings.
func NewLoop(s *Store, task string) *Loop {
	l := &Loop{store: s}
	l.queue = NewQueue(s.Group, task, l.sync)
	s.loops = append(s.loops, l)
	return l
}

// Wake asks for a pass over each of the namespaces.
func (l *Loop) Wake(namespaces ...string) {
	for _, namespace := range namespaces {
		l.queue.Add(namespace)
	}
}

// Follow makes every change in a table bring a pass over its namespace.
func Follow[T Object](l *Loop, t *Table[T]) {
	t.OnChange(func(before, after T) { l.Wake(cmp.Or(after, before).GetNamespace()) })
}

// Act adds a step that changes things, to be called for each object of a table.
func Act[T Object](l *Loop, t *Table[T], step func(*Pass, T) error) {
	l.acts = append(l.acts, each(l, t, step))
}

// End is Act for a step that lets deleted objects go. It also runs while a namespace is being emptied.
func End[T Object](l *Loop, t *Table[T], step func(*Pass, T) error) {
	Act(l, t, step)
	l.ends = append(l.ends, l.acts[len(l.acts)-1])
}

// Report adds a step that describes the outcome, to be called for each object of a table.
func Report[T Object](l *Loop, t *Table[T], step func(*Pass, T) error) {
	l.reports = append(l.reports, each(l, t, step))
}

// Ensure adds a step that is called once in each pass.
func (l *Loop) Ensure(step func(*Pass) error) {
	l.reports = append(l.reports, func(p *Pass) { p.note(step(p)) })
}

// each calls step for every object of the pass's namespace. One that fails does not stop the others.
func each[T Object](l *Loop, t *Table[T], step func(*Pass, T) error) func(*Pass) {
	Follow(l, t)
	return func(p *Pass) {
		for _, o := range t.In(p.Namespace) {
			if err := step(p, o); err != nil {
				p.note(fmt.Errorf("%s/%s: %w", t.name, o.GetName(), err))
			}
		}
	}
}

func (p *Pass) note(err error) {
	if apierrors.IsNotFound(err) {
		err = fmt.Errorf("%w: %w", ErrAgain, err) // it was deleted meanwhile
	}
	if err != nil && !errors.Is(err, ErrOutdated) {
		p.errs = append(p.errs, err)
	}
}

// Wrote tells the pass of a write that went past the tables, so that its steps look again.
func (p *Pass) Wrote() { p.wrote = true }

// Now returns the cluster's time.
func (p *Pass) Now() metav1.Time { return p.store.Now() }

// Reached reports whether a time has come. If it has not, there will be a pass when it has.
func (p *Pass) Reached(t time.Time) bool {
	if !t.After(p.Now().Time) {
		return true
	}
	p.loop.queue.AddAt(p.Namespace, t)
	return false
}

// AgainAfter asks for another pass after a delay.
func (p *Pass) AgainAfter(delay time.Duration) { p.loop.queue.AddAt(p.Namespace, p.Now().Add(delay)) }

// Elapsed is Reached for the end of a pause that began at a time which the
// fakes took themselves. The pause is also over if the clock has been set back.
func (p *Pass) Elapsed(since time.Time, pause time.Duration) bool {
	return since.After(p.Now().Time) || p.Reached(since.Add(pause))
}

// Aside runs one step outside the loop's passes, which may be running meanwhile.
func (l *Loop) Aside(ctx context.Context, namespace string, step func(*Pass)) {
	step(&Pass{Ctx: ctx, Namespace: namespace, store: l.store, loop: l})
}

func (l *Loop) sync(ctx context.Context, namespace string) error {
	l.passes.RLock()
	defer l.passes.RUnlock()
	return l.pass(ctx, namespace)
}

func (l *Loop) pass(ctx context.Context, namespace string) error {
	p := &Pass{Ctx: ctx, Namespace: namespace, store: l.store, loop: l}
	run := func(steps []func(*Pass)) {
		for _, step := range steps {
			step(p)
		}
	}
	if l.store.Emptying(namespace) {
		run(l.ends)
		return errors.Join(p.errs...)
	}
	// A longer rollout goes on in the next pass, which its writes have asked for.
	const maxRounds = 32
	for range maxRounds {
		p.wrote, p.errs = false, nil
		if run(l.acts); !p.wrote {
			break
		}
	}
	run(l.reports)
	return errors.Join(p.errs...)
}
