// Package storage fakes a storage driver, and the controllers that bind claims
// to volumes and protect both while they are in use.
package storage

import (
	"cmp"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/component-helpers/storage/volume"
	"k8s.io/utils/ptr"

	"github.com/reconform/reconform/fakes/cluster/internal/control"
)

// A driver stands in for the provisioner of every StorageClass.
type driver struct {
	claims  *control.Table[*corev1.PersistentVolumeClaim]
	volumes *control.Table[*corev1.PersistentVolume]
	classes *control.Table[*storagev1.StorageClass]
}

func newDriver(s *control.Store, loop *control.Loop) *driver {
	d := &driver{claims: s.Claims(), volumes: s.Volumes(), classes: s.StorageClasses()}
	d.classes.OnChange(func(_, _ *storagev1.StorageClass) { loop.Wake(d.claims.Namespaces()...) })
	control.Act(loop, d.claims, d.grow)
	return d
}

// AddDriver puts the driver alone into a loop, to do what the real controllers ask of it.
func AddDriver(s *control.Store, loop *control.Loop) {
	d := newDriver(s, loop)
	control.Act(loop, d.claims, func(p *control.Pass, claim *corev1.PersistentVolumeClaim) error {
		class := d.classOf(claim)
		if claim.Spec.VolumeName != "" || claim.DeletionTimestamp != nil || claim.Annotations[volume.AnnStorageProvisioner] == "" || !provisions(class) {
			return nil
		}
		return d.provision(p, claim, class)
	})
	control.Act(loop, d.volumes, func(p *control.Pass, pv *corev1.PersistentVolume) error {
		if pv.Status.Phase != corev1.VolumeReleased || !disposable(pv) || pv.DeletionTimestamp != nil {
			return nil
		}
		return d.volumes.Delete(p, pv)
	})
}

func (d *driver) classOf(claim *corev1.PersistentVolumeClaim) *storagev1.StorageClass {
	return d.classes.Get("", volume.GetPersistentVolumeClaimClass(claim))
}

func provisions(class *storagev1.StorageClass) bool {
	return class != nil && class.Provisioner != volume.NotSupportedProvisioner
}

// disposable reports whether the driver deletes a volume once its claim has gone.
func disposable(pv *corev1.PersistentVolume) bool {
	return pv.Annotations[volume.AnnDynamicallyProvisioned] != "" && pv.Spec.PersistentVolumeReclaimPolicy == corev1.PersistentVolumeReclaimDelete
}

func volumeName(claim *corev1.PersistentVolumeClaim) string { return "pvc-" + string(claim.UID) }

func referenceTo(claim *corev1.PersistentVolumeClaim) *corev1.ObjectReference {
	return &corev1.ObjectReference{
		APIVersion: "v1", Kind: "PersistentVolumeClaim", Namespace: claim.Namespace, Name: claim.Name, UID: claim.UID, ResourceVersion: claim.ResourceVersion,
	}
}

// provision creates a volume that is reserved for a claim.
func (d *driver) provision(p *control.Pass, claim *corev1.PersistentVolumeClaim, class *storagev1.StorageClass) error {
	name := volumeName(claim)
	if d.volumes.Get("", name) != nil {
		return nil
	}
	return d.volumes.Create(p, &corev1.PersistentVolume{
		ObjectMeta: metav1.ObjectMeta{Name: name, Annotations: map[string]string{volume.AnnDynamicallyProvisioned: class.Provisioner}},
		Spec: corev1.PersistentVolumeSpec{
			Capacity:    corev1.ResourceList{corev1.ResourceStorage: *claim.Spec.Resources.Requests.Storage()},
			AccessModes: claim.Spec.AccessModes, VolumeMode: claim.Spec.VolumeMode, ClaimRef: referenceTo(claim),
			VolumeAttributesClassName: claim.Spec.VolumeAttributesClassName,
			StorageClassName:          class.Name, MountOptions: class.MountOptions,
			PersistentVolumeReclaimPolicy: cmp.Or(ptr.Deref(class.ReclaimPolicy, ""), corev1.PersistentVolumeReclaimDelete),
			PersistentVolumeSource:        corev1.PersistentVolumeSource{CSI: &corev1.CSIPersistentVolumeSource{Driver: "volumes.reconform.test", VolumeHandle: name}},
		},
	})
}

// grow gives a bound claim what it asks for. The apiserver has checked that its class allows that.
func (d *driver) grow(p *control.Pass, claim *corev1.PersistentVolumeClaim) error {
	pv, want := d.volumes.Get("", claim.Spec.VolumeName), *claim.Spec.Resources.Requests.Storage()
	if pv == nil || claim.Status.Phase != corev1.ClaimBound || want.Cmp(*claim.Status.Capacity.Storage()) <= 0 {
		return nil
	}
	larger, next := pv.DeepCopy(), claim.DeepCopy()
	if want.Cmp(*pv.Spec.Capacity.Storage()) > 0 {
		larger.Spec.Capacity[corev1.ResourceStorage] = want
	}
	if err := d.volumes.Update(p, pv, larger); err != nil {
		return err
	}
	next.Status.Capacity = larger.Spec.Capacity
	return d.claims.UpdateStatus(p, claim, next)
}
