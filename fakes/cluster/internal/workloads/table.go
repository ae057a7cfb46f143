package workloads

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"

	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/reconform/reconform/fakes/cluster/internal/control"
)

type object = control.Object

// A table reads one kind from its mirror, and its writes return once the mirror shows them.
type table[T object] struct {
	*control.Mirror[T]
	name   string
	client func(namespace string) control.Client[T]
}

// errOutdated means that a mirror is behind. Its next event brings another pass.
var errOutdated = errors.New("outdated")

// each calls step for every object of the pass's namespace. One that fails does not stop the others.
func each[T object](p *pass, t *table[T], step func(T) error) {
	for _, o := range t.In(p.namespace) {
		if err := step(o); err != nil && !errors.Is(err, errOutdated) {
			p.errs = append(p.errs, fmt.Errorf("%s/%s: %w", t.name, o.GetName(), err))
		}
	}
}

func (t *table[T]) settle(p *pass, written T, err error) error {
	if apierrors.IsConflict(err) {
		return fmt.Errorf("%w: %w", control.ErrAgain, err)
	} else if err != nil {
		return err
	}
	p.wrote = true
	return t.AwaitWrite(p.ctx, written)
}

func (t *table[T]) create(p *pass, o T) error {
	written, err := t.client(p.namespace).Create(p.ctx, o, metav1.CreateOptions{})
	return t.settle(p, written, err)
}

func (t *table[T]) update(p *pass, o T) error {
	written, err := t.client(p.namespace).Update(p.ctx, o, metav1.UpdateOptions{})
	return t.settle(p, written, err)
}

// updateStatus writes the status of after, a changed copy of before, if they differ.
func (t *table[T]) updateStatus(p *pass, before, after T) error {
	if equality.Semantic.DeepEqual(before, after) {
		return nil
	}
	written, err := t.client(p.namespace).UpdateStatus(p.ctx, after, metav1.UpdateOptions{})
	return t.settle(p, written, err)
}

// setOwners patches, because the object may be the user's and hold fields that our types lack.
func (t *table[T]) setOwners(p *pass, o T, owners []metav1.OwnerReference) error {
	patch, err := json.Marshal(map[string]any{"metadata": map[string]any{"resourceVersion": o.GetResourceVersion(), "ownerReferences": owners}})
	if err != nil {
		return err
	}
	written, err := t.client(p.namespace).Patch(p.ctx, o.GetName(), types.MergePatchType, patch, metav1.PatchOptions{})
	return t.settle(p, written, err)
}

// delete removes objects without a grace period: there is no container to stop.
func (t *table[T]) delete(p *pass, objects ...T) error {
	for _, o := range objects {
		options := metav1.DeleteOptions{GracePeriodSeconds: new(int64(0)), Preconditions: metav1.NewUIDPreconditions(string(o.GetUID()))}
		if err := t.client(p.namespace).Delete(p.ctx, o.GetName(), options); err != nil && !apierrors.IsNotFound(err) {
			return err
		}
		p.wrote = true
		if err := t.AwaitDeletion(p.ctx, o); err != nil {
			return err
		}
	}
	return nil
}

// with returns a copy of labels with one more.
func with(labels map[string]string, key, value string) map[string]string {
	more := map[string]string{}
	maps.Copy(more, labels)
	more[key] = value
	return more
}
