package sandbox

import (
	"context"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/reconform/reconform/harness/internal/base/limits"
	"github.com/reconform/reconform/harness/internal/observe/trace"
)

// pollInterval is for the waits that no event ends.
const pollInterval = 10 * time.Millisecond

// A Provider leases sandboxes.
type Provider interface {
	// Lease returns a sandbox, and a function that closes it and gives its place back.
	Lease(context.Context, Options) (s *Sandbox, release func(), err error)
}

// Shared leases sandboxes on a host that all cases share, as they would a cluster. Whatever the driver does not clean up stays.
type Shared struct{ Host *Host }

// Lease opens a sandbox.
func (p Shared) Lease(_ context.Context, o Options) (*Sandbox, func(), error) {
	s, err := p.Host.Open(o)
	return s, s.Close, err
}

// Namespaces leases namespaces of one host, and clears each away afterwards. That is quicker than a driver's cleanup, and cannot hang on a finalizer.
type Namespaces struct{ Host *Host }

// Lease opens a sandbox.
func (p Namespaces) Lease(ctx context.Context, o Options) (*Sandbox, func(), error) {
	s, err := p.Host.Open(o)
	return s, func() {
		s.Close()
		ctx, cancel := context.WithTimeout(ctx, limits.Time.Tidy)
		defer cancel()
		// An apiserver whose etcd has died lets requests hang.
		defer context.AfterFunc(p.Host.Context(), cancel)()
		s.tidy(ctx)
		for _, c := range p.Host.allClusters() {
			// What stays goes with the control plane.
			_ = c.Direct.Resource(corev1.SchemeGroupVersion.WithResource("namespaces")).Delete(ctx, s.Namespace, metav1.DeleteOptions{})
		}
	}, err
}

// tidy is called after Stop. It deletes what the scenario created outside its
// namespace, and takes off the finalizers that no subject is left to take off.
// It does what it can: whatever stays goes with the control plane.
func (s *Sandbox) tidy(ctx context.Context) {
	workspaces := s.ownWorkspaces()
	for _, e := range slices.Backward(s.Trace.Inventory.Entries()) {
		inside := e.Namespace == s.Namespace
		if e.Is("namespaces") && e.Name == s.Namespace || workspaces[e.Cluster] != nil {
			continue
		}
		if inside || e.Created {
			s.Host.RemoveFinalizers(ctx, e)
		}
		if !inside && e.Created && e.Creator.IsScenario() {
			_ = s.Host.Direct(e.Ref).Delete(ctx, e.Name, metav1.DeleteOptions{})
		}
	}
}

// RemoveFinalizers takes an object's finalizers off, if it has any and still exists.
func (h *Host) RemoveFinalizers(ctx context.Context, e trace.Entry) {
	// A CRD's finalizer is the apiserver's, which removes its objects.
	if e.Finalizers && !e.Is("customresourcedefinitions.apiextensions.k8s.io") {
		_, _ = h.Direct(e.Ref).Patch(ctx, e.Name, types.MergePatchType, []byte(`{"metadata":{"finalizers":null}}`), metav1.PatchOptions{})
	}
}
