package control

import (
	"context"
	"slices"
	"sync"
)

// A Detail is a part of the cluster that the fakes can leave out while nobody looks at it.
type Detail int

const (
	Pods Detail = iota
	ReplicaSets
	Revisions
	Endpoints

	details = iota
)

// A Demand records which details have been asked for. Once asked for, a detail
// stays. A nil Demand hides nothing.
type Demand struct {
	except  []string
	details [details]struct {
		asked, supplied *event
		catchUp         []func(context.Context)
	}
}

// An event happens once.
type event struct {
	done chan struct{}
	fire func()
}

func newEvent() *event {
	done := make(chan struct{})
	return &event{done: done, fire: sync.OnceFunc(func() { close(done) })}
}

func (e *event) fired() bool {
	select {
	case <-e.done:
		return true
	default:
		return false
	}
}

// NewDemand returns a Demand that hides every detail, except in some namespaces.
func NewDemand(except []string) *Demand {
	d := &Demand{except: except}
	for i := range d.details {
		d.details[i].asked, d.details[i].supplied = newEvent(), newEvent()
	}
	return d
}

// Governs reports whether details may be left out in a namespace.
func (d *Demand) Governs(namespace string) bool {
	return d != nil && !slices.Contains(d.except, namespace)
}

// Hides reports whether a detail is left out in a namespace.
func (d *Demand) Hides(detail Detail, namespace string) bool {
	return d.Governs(namespace) && !d.details[detail].asked.fired()
}

// Ask returns once the apiserver has what was left out of a detail, or ctx has ended.
func (d *Demand) Ask(ctx context.Context, detail Detail) {
	d.details[detail].asked.fire()
	select {
	case <-d.details[detail].supplied.done:
	case <-ctx.Done():
	}
}

// Expose stops hiding details, and lets nobody wait for them. It is for
// admission webhooks: the fakes wait for those, so they must not wait for the fakes.
func (d *Demand) Expose(some ...Detail) {
	for _, detail := range some {
		d.details[detail].asked.fire()
		d.details[detail].supplied.fire()
	}
}

// OnAsk adds a function that writes what has been left out of a detail. The Store must not have started.
func (d *Demand) OnAsk(detail Detail, catchUp func(context.Context)) {
	if d != nil {
		d.details[detail].catchUp = append(d.details[detail].catchUp, catchUp)
	}
}

func (d *Demand) start(g *Group) {
	if d == nil {
		return
	}
	for _, detail := range d.details {
		g.Go(func(ctx context.Context) {
			defer detail.supplied.fire()
			select {
			case <-detail.asked.done:
				for _, catchUp := range detail.catchUp {
					catchUp(ctx)
				}
			case <-ctx.Done():
			}
		})
	}
}
