package storage

import (
	"cmp"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/component-helpers/storage/ephemeral"
	"k8s.io/component-helpers/storage/volume"
	"k8s.io/utils/ptr"

	"github.com/reconform/reconform/fakes/cluster/internal/control"
)

// A Binder gives each claim a volume: one that is available, or else a new one.
type Binder struct{ *driver }

// AddBinder puts the binder and the driver into a loop.
func AddBinder(s *control.Store, loop *control.Loop) *Binder {
	b := &Binder{newDriver(s, loop)}
	b.volumes.OnChange(func(before, after *corev1.PersistentVolume) {
		if ref := cmp.Or(after, before).Spec.ClaimRef; ref != nil {
			loop.Wake(ref.Namespace)
		} else {
			loop.Wake(b.claims.Namespaces()...)
		}
	})
	b.claims.OnChange(func(_, after *corev1.PersistentVolumeClaim) {
		if after == nil {
			loop.Wake("")
		}
	})
	control.Act(loop, b.claims, b.syncClaim)
	control.Act(loop, b.volumes, b.syncVolume)
	return b
}

func (b *Binder) syncClaim(p *control.Pass, claim *corev1.PersistentVolumeClaim) error {
	next := claim.DeepCopy()
	switch class := defaultOf(b.classes.In("")); {
	case claim.DeletionTimestamp != nil:
		return nil
	case claim.Status.Phase == corev1.ClaimBound && claim.Annotations[volume.AnnBindCompleted] != "" && b.volumes.Get("", claim.Spec.VolumeName) == nil:
		next.Status = corev1.PersistentVolumeClaimStatus{Phase: corev1.ClaimLost}
		return b.claims.UpdateStatus(p, claim, next)
	case claim.Status.Phase == corev1.ClaimBound:
		return nil
	case class != nil && claim.Spec.VolumeName == "" && !volume.PersistentVolumeClaimHasClass(claim) && b.match(claim, nil) == nil:
		next.Spec.StorageClassName = &class.Name // the claim is older than the default class
		return b.claims.Update(p, claim, next)
	}
	_, err := b.bind(p, claim, nil)
	return err
}

// delayed reports whether a claim gets its volume only when a Pod needs it.
func (b *Binder) delayed(claim *corev1.PersistentVolumeClaim) bool {
	class := b.classOf(claim)
	return class != nil && ptr.Deref(class.VolumeBindingMode, "") == storagev1.VolumeBindingWaitForFirstConsumer
}

// match returns the existing volume for a claim, or nil. The node is nil until a Pod needs the claim.
func (b *Binder) match(claim *corev1.PersistentVolumeClaim, node *corev1.Node) *corev1.PersistentVolume {
	named := claim.Spec.VolumeName != ""
	candidates := slices.DeleteFunc(b.volumes.In(""), func(pv *corev1.PersistentVolume) bool {
		return named && pv.Name != claim.Spec.VolumeName || !volume.CheckAccessModes(claim, pv)
	})
	// A Pod fits whatever its selectors, and so does a volume.
	anywhere := make([]*corev1.PersistentVolume, len(candidates))
	for i, pv := range candidates {
		anywhere[i] = new(*pv)
		anywhere[i].Spec.NodeAffinity = nil
	}
	best, _ := volume.FindMatchingVolume(claim, anywhere, node, nil, !named && b.delayed(claim), true) // a selector that is in error picks nothing
	if best == nil {
		return nil
	}
	return candidates[slices.Index(anywhere, best)]
}

// bind reports whether it has found or made a volume for a claim.
func (b *Binder) bind(p *control.Pass, claim *corev1.PersistentVolumeClaim, node *corev1.Node) (bool, error) {
	next := claim.DeepCopy()
	annotate := func(key, value string) { metav1.SetMetaDataAnnotation(&next.ObjectMeta, key, value) }
	pv, class := b.match(claim, node), b.classOf(claim)
	if pv == nil {
		if claim.Spec.VolumeName != "" || !provisions(class) || b.delayed(claim) && node == nil && !volume.IsDelayBindingProvisioning(claim) {
			return false, nil
		}
		if err := b.provision(p, claim, class); err != nil {
			return false, err
		}
		if pv = b.volumes.Get("", volumeName(claim)); pv == nil {
			return false, control.ErrOutdated
		}
	}
	if pv.Name == volumeName(claim) && class != nil {
		annotate(volume.AnnStorageProvisioner, class.Provisioner)
		annotate(volume.AnnBetaStorageProvisioner, class.Provisioner)
		if node != nil && b.delayed(claim) {
			annotate(volume.AnnSelectedNode, node.Name)
		}
	}
	if err := b.reserve(p, pv, claim); err != nil {
		return false, err
	}

	if claim.Spec.VolumeName == "" {
		next.Spec.VolumeName = pv.Name
		annotate(volume.AnnBoundByController, "yes")
	}
	annotate(volume.AnnBindCompleted, "yes")
	if err := b.claims.Update(p, claim, next); err != nil {
		return false, err
	}
	if claim = b.claims.Get(p.Namespace, claim.Name); claim == nil {
		return false, control.ErrOutdated
	}
	next = claim.DeepCopy()
	next.Status.Phase, next.Status.AccessModes, next.Status.Capacity = corev1.ClaimBound, pv.Spec.AccessModes, pv.Spec.Capacity
	return true, b.claims.UpdateStatus(p, claim, next)
}

// reserve binds a volume to a claim. A claim of another namespace that wants it too meets a conflict.
func (b *Binder) reserve(p *control.Pass, pv *corev1.PersistentVolume, claim *corev1.PersistentVolumeClaim) error {
	next := pv.DeepCopy()
	if pv.Spec.ClaimRef == nil {
		metav1.SetMetaDataAnnotation(&next.ObjectMeta, volume.AnnBoundByController, "yes")
	}
	if pv.Spec.ClaimRef == nil || pv.Spec.ClaimRef.UID != claim.UID {
		next.Spec.ClaimRef = referenceTo(claim)
	}
	if err := b.volumes.Update(p, pv, next); err != nil {
		return err
	}
	if pv = b.volumes.Get("", pv.Name); pv == nil {
		return control.ErrOutdated
	}
	return b.setPhase(p, pv, corev1.VolumeBound)
}

func (b *Binder) setPhase(p *control.Pass, pv *corev1.PersistentVolume, phase corev1.PersistentVolumePhase) error {
	next := pv.DeepCopy()
	next.Status.Phase = phase
	return b.volumes.UpdateStatus(p, pv, next)
}

// syncVolume offers a volume that is free, and reclaims one whose claim has gone.
func (b *Binder) syncVolume(p *control.Pass, pv *corev1.PersistentVolume) error {
	ref := pv.Spec.ClaimRef
	if ref == nil || ref.UID == "" {
		return b.setPhase(p, pv, corev1.VolumeAvailable)
	}
	if claim := b.claims.Get(ref.Namespace, ref.Name); claim != nil && claim.UID == ref.UID || pv.Status.Phase == corev1.VolumeReleased && !disposable(pv) {
		return nil
	}
	if exists, err := b.claims.Exists(p.Ctx, ref.Namespace, ref.Name, ref.UID); exists || err != nil {
		return err
	}
	if disposable(pv) && pv.DeletionTimestamp == nil {
		return b.volumes.Delete(p, pv)
	}
	return b.setPhase(p, pv, corev1.VolumeReleased)
}

// Mount binds the claims of a Pod that is about to run on a Node, and says what is missing, if anything.
func (b *Binder) Mount(p *control.Pass, pod *corev1.Pod, node *corev1.Node) (obstacle string, err error) {
	for _, v := range pod.Spec.Volumes {
		if v.Ephemeral != nil && b.claims.Get(p.Namespace, ephemeral.VolumeClaimName(pod, &v)) == nil {
			template := v.Ephemeral.VolumeClaimTemplate
			if err := b.claims.Create(p, &corev1.PersistentVolumeClaim{Spec: template.Spec, ObjectMeta: metav1.ObjectMeta{
				Name: ephemeral.VolumeClaimName(pod, &v), Labels: template.Labels, Annotations: template.Annotations,
				OwnerReferences: control.OwnedBy(pod, corev1.SchemeGroupVersion.WithKind("Pod")),
			}}); err != nil {
				return "", err
			}
		}
	}
	var unbound []*corev1.PersistentVolumeClaim
	for _, name := range claimsOf(pod) {
		switch claim := b.claims.Get(p.Namespace, name); {
		case claim == nil:
			return fmt.Sprintf("persistentvolumeclaim %q not found", name), nil
		case claim.DeletionTimestamp != nil:
			return fmt.Sprintf("persistentvolumeclaim %q is being deleted", name), nil
		case claim.Status.Phase != corev1.ClaimBound:
			unbound = append(unbound, claim)
		}
	}
	for _, claim := range unbound {
		if bound, err := b.bind(p, claim, node); !bound || err != nil {
			return "pod has unbound PersistentVolumeClaims", err
		}
	}
	return "", nil
}

// claimsOf returns the names of the claims that a Pod uses.
func claimsOf(pod *corev1.Pod) (names []string) {
	for _, v := range pod.Spec.Volumes {
		if v.PersistentVolumeClaim != nil {
			names = append(names, v.PersistentVolumeClaim.ClaimName)
		} else if v.Ephemeral != nil {
			names = append(names, ephemeral.VolumeClaimName(pod, &v))
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}
