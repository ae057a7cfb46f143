package lifecycle

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/metadata"

	"github.com/reconform/reconform/fakes/cluster/internal/control"
)

// A kind is one resource of the apiserver.
type kind struct {
	client     metadata.Interface
	resource   schema.GroupResource
	namespaced bool
	version    atomic.Pointer[string] // a CRD may stop serving the one in use
	retired    atomic.Bool            // its CRD is gone, or serves no version

	// mirror is nil for a kind that is not watched.
	mirror *control.Mirror[*metav1.PartialObjectMetadata]
	// collected says that the garbage collector looks after the kind. Any other is watched only once watch is called.
	collected bool
	watch     func()
	stop      context.CancelFunc
}

func (k *kind) in(namespace string) metadata.ResourceInterface {
	return k.client.Resource(k.resource.WithVersion(*k.version.Load())).Namespace(namespace)
}

func (k *kind) List(ctx context.Context, o metav1.ListOptions) (*metav1.PartialObjectMetadataList, error) {
	return k.in("").List(ctx, o)
}

func (k *kind) Watch(ctx context.Context, o metav1.ListOptions) (watch.Interface, error) {
	return k.in("").Watch(ctx, o)
}

// mirrored reports whether the kind's mirror can stand in for a list.
func (k *kind) mirrored() bool { return k.mirror != nil && k.mirror.Current() }

// listLive asks the apiserver for the objects of some kinds, all at once. The
// empty namespace stands for all. It returns what it could get, even with an error.
func listLive(ctx context.Context, kinds []*kind, namespace string) ([]object, error) {
	found := make([][]object, len(kinds))
	errs := make([]error, len(kinds))
	var lists sync.WaitGroup
	for i, k := range kinds {
		lists.Go(func() {
			list, err := k.in(namespace).List(ctx, metav1.ListOptions{})
			if err != nil {
				errs[i] = ignoreNotFound(err) // its CRD has just gone
				return
			}
			for j := range list.Items {
				found[i] = append(found[i], object{&list.Items[j], k})
			}
		})
	}
	lists.Wait()
	return slices.Concat(found...), errors.Join(errs...)
}
