package objects

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/reconform/reconform/harness/internal/base/api/v1alpha1"
	"github.com/reconform/reconform/harness/internal/sandbox"
)

// clock carries out a Clock object. An advance may take longer than kuttl gives a write,
// so it goes on in the background, and the driver's next request waits for it.
type clock struct {
	set  *Set
	name string
	// advanced is the sum of the advances that have begun.
	advanced time.Duration
	stop     context.CancelFunc
	// done is closed when the latest advance has ended.
	done atomic.Pointer[chan struct{}]
}

func newClock(s *Set, name string) (Handler[v1alpha1.ClockSpec, v1alpha1.ClockStatus], error) {
	return &clock{set: s, name: name, stop: func() {}}, nil
}

func (c *clock) Apply(ctx context.Context, spec v1alpha1.ClockSpec) error {
	if spec.Advance == "" && c.advanced > 0 {
		return nil // This is the spec that an earlier advance has left.
	}
	// Without the field, the same manifest is a change again, which even `kubectl apply` sends.
	const removal = `{"spec": {"advance": null}}`
	_, err := c.set.client(key{"clocks", c.name}).Patch(ctx, c.name, types.MergePatchType, []byte(removal), metav1.PatchOptions{})
	if err != nil {
		return err
	}
	length, err := spec.Length()
	if err != nil {
		return err
	}
	if err := c.set.ensureAlone(ctx); err != nil {
		return err
	}
	if err := c.set.CanAdvance(ctx, length); err != nil {
		return err
	}
	c.Remove()
	done := make(chan struct{})
	ctx, c.stop = context.WithCancel(ctx)
	c.advanced += length
	c.done.Store(&done)
	go func() {
		defer close(done)
		if err := c.set.Advance(ctx, length); err != nil && ctx.Err() == nil {
			c.set.Fail(fmt.Errorf("the Clock %s could not advance by %s: %w", c.name, spec.Advance, err))
		}
	}()
	return nil
}

// stockNamespace begins the name of the namespace that stock kuttl makes for a case.
const stockNamespace = "kuttl-"

// ensureAlone refuses an advance that other cases would feel. That can happen only under a driver that reconform does not schedule.
func (s *Set) ensureAlone(ctx context.Context) error {
	var others []string
	for _, other := range s.Host.Sandboxes() {
		if other.Scope != sandbox.WholeHost {
			others = append(others, other.Namespace)
		}
	}
	if s.IsOnDemand() {
		// A case that has no harness object has no sandbox either.
		namespaces := s.Host.Main().Direct.Resource(corev1.SchemeGroupVersion.WithResource("namespaces"))
		all, err := namespaces.List(ctx, metav1.ListOptions{FieldSelector: "status.phase=Active"})
		if err != nil {
			return err
		}
		for _, namespace := range all.Items {
			if strings.HasPrefix(namespace.GetName(), stockNamespace) {
				others = append(others, namespace.GetName())
			}
		}
	}
	if i := slices.IndexFunc(others, func(name string) bool { return name != s.Namespace }); i >= 0 {
		return fmt.Errorf("time would also pass for the case in the namespace %s; "+
			"run a case with a Clock alone, as kuttl does with --parallel 1", others[i])
	}
	return nil
}

// zeroUnits matches the end of a time.Duration's text that people leave out.
var zeroUnits = regexp.MustCompile(`(h)0m0s$|(m)0s$`)

func (c *clock) Status(ctx context.Context) (v1alpha1.ClockStatus, error) {
	c.await(ctx)
	return v1alpha1.ClockStatus{Advanced: zeroUnits.ReplaceAllString(c.advanced.String(), "$1$2")}, context.Cause(ctx)
}

func (c *clock) await(ctx context.Context) {
	if done := c.done.Load(); done != nil {
		select {
		case <-*done:
		case <-ctx.Done():
		}
	}
}

func (c *clock) Remove() {
	c.stop()
	c.await(context.Background())
}

// AwaitClocks returns when no Clock is advancing.
func (s *Set) AwaitClocks(ctx context.Context) {
	for _, c := range Handlers[*clock](s) {
		c.await(ctx)
	}
}
