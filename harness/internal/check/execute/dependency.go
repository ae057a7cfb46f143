package execute

import (
	"cmp"
	"context"
	"maps"
	"reflect"
	"slices"

	"github.com/reconform/reconform/harness/internal/observe/snapshot"
)

// emptyDependency sees to it that a history does not begin with what an earlier one has left in the operator's dependency.
func (x *Executor) emptyDependency(ctx context.Context) error {
	for _, isLastTry := range []bool{false, true} {
		held, err := x.sandbox.Host.Holdings()
		if err != nil || len(held.Entities) == 0 {
			return err
		}
		if isLastTry {
			x.Restart(ctx)
		}
		x.sandbox.Gate.NoteActivity()
		x.quiet(ctx)
	}
	return nil
}

// countRejections is called as a step begins, so that those of earlier steps are not held against it.
func (x *Executor) countRejections() error {
	held, err := x.sandbox.Host.Holdings()
	x.rejections = held.Rejections
	return err
}

// observeDependency adds what the operator's dependency holds to a Frame that has a State.
func (x *Executor) observeDependency(f *Frame) error {
	held, err := x.sandbox.Host.Holdings()
	if err != nil {
		return err
	}
	entities := snapshot.New(x.sandbox.Namespace, nil)
	for _, e := range held.Entities {
		entities.AddEntity(e.Kind, e.Name, e.Content, e.IsSecret)
	}
	maps.Copy(f.State.Items, entities.Items)
	f.State.Blocked = held.IsBehind && held.Rejections > x.rejections
	f.Held, f.Entities = entities.Items, nil
	if x.record.Birth() < 0 {
		return nil
	}
	before := x.record.HeldBeforeBirth()
	for key, fields := range f.Held {
		if !reflect.DeepEqual(fields, before[key]) {
			f.Entities = append(f.Entities, key)
		}
	}
	slices.SortFunc(f.Entities, func(a, b snapshot.Key) int { return cmp.Compare(a.String(), b.String()) })
	return nil
}
