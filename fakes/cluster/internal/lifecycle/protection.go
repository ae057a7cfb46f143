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

// releaseProtection removes such finalizers from whatever is being deleted.
// They guard storage and addresses that are in use, and here none is.
func (f *Fakes) releaseProtection() {
	held := func(o object) bool { return o.deleting() && slices.ContainsFunc(o.Finalizers, isProtection) }
	queue := control.NewQueue(f.group, "removing a protection finalizer", func(ctx context.Context, key objectKey) error {
		if o, found := key.get(); found && held(o) {
			return o.removeFinalizers(ctx, isProtection)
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
