package execute

import (
	"context"
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/reconform/reconform/harness/internal/observe/tap"
	"github.com/reconform/reconform/harness/internal/observe/trace"
	"github.com/reconform/reconform/reports"
)

// maxRounds bounds the attempts to clear a history away.
const maxRounds = 4

// Clear deletes the history's objects and all that the operator has made for them, as a user would at first, and then by force.
// Namespaces stay. It leaves the operator's present release running, and able to work.
func (x *Executor) Clear(ctx context.Context) error {
	x.detachFault()
	lackedAPI := x.trouble != nil && x.trouble.AbsentGroup() != ""
	x.heal()
	if x.isOlder {
		if err := x.useRelease(false); err != nil {
			return err
		}
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	for _, ref := range x.held {
		// What cannot be released is taken by force below.
		_ = x.editFinalizers(ctx, ref, func(all []string) []string {
			return slices.DeleteFunc(all, func(one string) bool { return one == holdFinalizer })
		})
	}
	if err := x.deleteAll(ctx); err != nil {
		return err
	}
	if lackedAPI || slices.ContainsFunc(x.record.Frames, hasStuckInformer) {
		x.Restart(ctx)
	}
	return nil
}

// hasStuckInformer is true if an informer has met an object that it cannot decode, and backs off for up to half a minute.
// One that may not list its kind never fills, and holds up the worker that has started it.
func hasStuckInformer(f *Frame) bool {
	return f.StoppedWatching || slices.ContainsFunc(f.Denied, func(p reports.Permission) bool { return slices.Contains(p.Verbs, "list") })
}

func (x *Executor) deleteAll(ctx context.Context) error {
	instances, companions := sets.New[tap.Ref](), sets.New[tap.Ref]()
	for name, ref := range x.refs {
		if name.IsInstance() || name.IsMember() {
			instances.Insert(ref.Unversioned())
		} else if !ref.Is("namespaces") || x.record.IsForeign(name) {
			companions.Insert(ref.Unversioned())
		}
	}
	isInstance := func(e trace.Entry) bool { return instances.Has(e.Unversioned()) }
	for round := 0; ; round++ {
		left := slices.DeleteFunc(x.sandbox.Trace.Inventory.Entries(), func(e trace.Entry) bool {
			isCompanion := e.Created && companions.Has(e.Unversioned())
			return !isInstance(e) && !isCompanion && (!isChild(e) || x.isIndependent(e))
		})
		switch {
		case len(left) == 0:
			return nil
		case round == maxRounds:
			return fmt.Errorf("%s cannot be cleared away", left[0].Ref)
		case round == 0 && slices.ContainsFunc(left, isInstance):
			// The operator's finalizer may need the rest.
			left = slices.DeleteFunc(left, func(e trace.Entry) bool { return !isInstance(e) })
		}
		for _, e := range left {
			if round > 0 {
				x.sandbox.Host.RemoveFinalizers(ctx, e)
			}
			if err := x.delete(ctx, e.Ref, metav1.DeletePropagationBackground); err != nil && !isRefusal(err) {
				return err
			}
		}
		x.cleared = true
		if slices.ContainsFunc(left, func(e trace.Entry) bool { return e.Finalizers || !companions.Has(e.Unversioned()) }) {
			x.quiet(ctx)
			x.cleared = false
		}
	}
}

// isIndependent is true of what the operator makes whether or not there is an instance. It would only make it again.
func (x *Executor) isIndependent(e trace.Entry) bool {
	return slices.ContainsFunc(x.record.Now().Products, func(p Product) bool { return p.Ref == e.Ref && p.Of == "" })
}
