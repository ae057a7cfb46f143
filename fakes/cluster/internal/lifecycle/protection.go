package lifecycle

import (
	"context"
	"slices"

	"github.com/reconform/reconform/fakes/cluster/internal/control"
)

// isProtection reports whether only kube-controller-manager would remove a finalizer.
func isProtection(finalizer string) bool {
	switch finalizer {
	case "kubernetes.io/pvc-protection", "kubernetes.io/pv-protection", "kubernetes.io/vac-protection",
		"batch.kubernetes.io/job-tracking", "networking.k8s.io/service-cidr-finalizer",
		"resource.kubernetes.io/delete-protection", "scheduling.k8s.io/podgroup-protection":
		return true
	}
	return false
}

// ReleaseProtection removes such finalizers from whatever is being deleted,
// except those that another fake looks after.
func (f *Fakes) ReleaseProtection(except ...string) {
	releases := func(finalizer string) bool { return isProtection(finalizer) && !slices.Contains(except, finalizer) }
	held := func(o object) bool { return o.deleting() && slices.ContainsFunc(o.Finalizers, releases) }
	queue := control.NewQueue(f.store.Group, "removing a protection finalizer", func(ctx context.Context, key objectKey) error {
		if o, found := key.get(); found && held(o) {
			return o.removeFinalizers(ctx, releases)
		}
		return nil
	})
	f.catalog.onObject = append(f.catalog.onObject, func(o object, exists bool) {
		if exists && held(o) {
			queue.Add(o.key())
		}
	})
	f.queues = append(f.queues, queue)
}
