package control

import (
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

// A shadow is an object that is in its table, but not in the apiserver. The
// fakes treat it as any other, so what they report of its owner is the same,
// and it costs no writes. It is known by its UID.
const shadowPrefix = "shadow-"

var shadowCount atomic.Uint64

// newShadowUID returns UIDs that sort in the order of their making.
func newShadowUID() types.UID {
	return types.UID(fmt.Sprintf("%s%020d", shadowPrefix, shadowCount.Add(1)))
}

func isShadowUID(uid types.UID) bool { return strings.HasPrefix(string(uid), shadowPrefix) }

// IsShadow reports whether an object exists only in its table.
func IsShadow(o metav1.Object) bool { return isShadowUID(o.GetUID()) }

func namesShadow(owners []metav1.OwnerReference) bool {
	return slices.ContainsFunc(owners, func(ref metav1.OwnerReference) bool { return isShadowUID(ref.UID) })
}

// A ShadowRule says which objects of a table are made as shadows, and how.
type ShadowRule[T Object] struct {
	// Hidden reports whether an object may be a shadow now.
	Hidden func(namespace string, o T) bool
	// Admit has a dry run refuse or complete each new shadow, as its creation would.
	Admit bool
	// CopyStatus is for a kind whose status the next report does not restore.
	CopyStatus func(from, to T)
}

func (t *Table[T]) createShadow(p *Pass, o T) (err error) {
	if t.shadowRule.Admit {
		o, err = t.Client(p.Namespace).Create(p.Ctx, o, metav1.CreateOptions{DryRun: []string{metav1.DryRunAll}})
		if err != nil {
			return t.settle(p, o, err)
		}
	} else {
		o.SetNamespace(p.Namespace)
		o.SetCreationTimestamp(p.Now().Rfc3339Copy())
	}
	o.SetUID(newShadowUID())
	var none T
	if !t.swap(none, o) {
		return fmt.Errorf("%w: %s exists", ErrAgain, o.GetName())
	}
	p.wrote = true
	return nil
}

// replaceShadow changes a shadow, or with a nil after deletes it.
func (t *Table[T]) replaceShadow(p *Pass, before, after T) error {
	if !t.swap(before, after) {
		return ErrOutdated
	}
	p.wrote = true
	return nil
}

// needsStored has the namespace's shadows stored before the steps run again.
// A stored object cannot refer to a shadow, since the garbage collector would delete it.
func (p *Pass) needsStored() error {
	p.storeShadows, p.wrote = true, true
	return ErrOutdated
}

// shadowsIn returns the shadows of a namespace, oldest first.
func (t *Table[T]) shadowsIn(namespace string) []T {
	shadows := slices.DeleteFunc(t.In(namespace), func(o T) bool { return !IsShadow(o) })
	slices.SortFunc(shadows, func(a, b T) int { return strings.Compare(string(a.GetUID()), string(b.GetUID())) })
	return shadows
}

// storeShadow creates a shadow's object under other owners, and returns its UID.
// If that fails, the shadow goes all the same, and its controller makes another.
func (t *Table[T]) storeShadow(p *Pass, shadow T, owners []metav1.OwnerReference) (types.UID, error) {
	var none T
	defer t.swap(shadow, none)
	o := shadow.DeepCopyObject().(T)
	o.SetUID("")
	o.SetOwnerReferences(owners)
	written, err := t.Client(p.Namespace).Create(p.Ctx, o, metav1.CreateOptions{})
	if err == nil && t.shadowRule.CopyStatus != nil {
		t.shadowRule.CopyStatus(shadow, written)
		written, err = t.Client(p.Namespace).UpdateStatus(p.Ctx, written, metav1.UpdateOptions{})
	}
	if err := t.settle(p, written, err); err != nil {
		return "", err
	}
	return written.GetUID(), nil
}
