package applyset

import (
	"context"
	"errors"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/klog/v2"

	"github.com/reconform/reconform/fakes/applyset/internal/source"
)

const propagationAnnotation = "configsync.gke.io/deletion-propagation-policy"

// removal is a way to end a membership.
type removal string

const (
	abandon removal = "abandon"
	prune           = removal(metav1.DeletePropagationBackground)
	destroy         = removal(metav1.DeletePropagationForeground)
)

// remove ends the membership of an object in the inventory, and says whether
// the object may linger on its way out. Only the inventory leads here, never
// the label, which a stranger may have copied and a member may have lost.
func (p *pass) remove(ctx context.Context, key source.Key, how removal) (lingers bool, err error) {
	mapping, err := p.mapper.RESTMapping(key.GroupKind())
	if meta.IsNoMatchError(err) {
		return false, nil // It went with its CRD.
	}
	if err != nil {
		return false, err
	}
	at := ref{mapping.Resource, key.Namespace, key.Name}
	live, err := p.get(ctx, at)
	if err != nil || live == nil || !p.mayRemove(live) {
		return false, err
	}
	log := klog.FromContext(ctx).WithValues("object", key.String())
	if how == abandon || live.GetAnnotations()[deletionAnnotation] == "detach" {
		log.Info("Abandoning")
		stripped := live.DeepCopy()
		p.strip(stripped)
		_, err := p.patch(ctx, at, live, stripped)
		return false, err
	}
	if how == destroy {
		p.watch(p.memberWatch(at.resource))
	}
	if live.GetDeletionTimestamp() != nil {
		return true, nil
	}
	log.Info("Deleting")
	return true, p.delete(ctx, at, live, metav1.DeletionPropagation(how))
}

// finalize lets go of every member, and then of the sync, which is being deleted.
func (p *pass) finalize(ctx context.Context) error {
	how := abandon
	if p.parent.GetAnnotations()[propagationAnnotation] == "Foreground" {
		how = destroy
	}
	var errs []error
	for _, key := range sorted(p.recorded) {
		lingers, err := p.remove(ctx, key, how)
		errs = append(errs, err)
		if lingers {
			p.lookAgain(lastRetry)
		}
	}
	if err := errors.Join(errs...); err != nil || p.again > 0 {
		return err
	}
	if p.record != nil {
		if err := p.delete(ctx, p.inventoryRef(), p.record, metav1.DeletePropagationBackground); err != nil {
			return err
		}
	}
	return p.releaseParent(ctx)
}
