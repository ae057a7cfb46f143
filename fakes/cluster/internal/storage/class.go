package storage

import (
	"cmp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/reconform/reconform/fakes/cluster/internal/control"
)

const (
	// className is that of kind's class, which suites that were written for kind may spell out.
	className   = "standard"
	provisioner = "reconform.test/volumes"

	defaultAnnotation = "storageclass.kubernetes.io/is-default-class"
	// yieldedAnnotation tells a class that has stepped back from one that a test has demoted.
	yieldedAnnotation = "reconform.test/yielded"
)

func isDefault(class *storagev1.StorageClass) bool {
	return class.Annotations[defaultAnnotation] == "true" || class.Annotations["storageclass.beta.kubernetes.io/is-default-class"] == "true"
}

// defaultOf returns the default class, which is the newest of those that claim to be, or nil.
func defaultOf(classes []*storagev1.StorageClass) *storagev1.StorageClass {
	classes = slices.DeleteFunc(classes, func(class *storagev1.StorageClass) bool { return !isDefault(class) })
	slices.SortFunc(classes, func(a, b *storagev1.StorageClass) int {
		return cmp.Or(b.CreationTimestamp.Compare(a.CreationTimestamp.Time), strings.Compare(a.Name, b.Name))
	})
	return cmp.Or(classes...)
}

// ProvideClass creates a StorageClass, which is the default whenever no other is.
func ProvideClass(s *control.Store) {
	classes := s.StorageClasses()
	ranked := func(class *storagev1.StorageClass) *storagev1.StorageClass {
		class = class.DeepCopy()
		rival := slices.ContainsFunc(classes.In(""), func(other *storagev1.StorageClass) bool { return other.Name != className && isDefault(other) })
		if rival && isDefault(class) {
			class.Annotations[defaultAnnotation], class.Annotations[yieldedAnnotation] = "false", "true"
		} else if !rival && class.Annotations[yieldedAnnotation] != "" {
			class.Annotations[defaultAnnotation] = "true"
			delete(class.Annotations, yieldedAnnotation)
		}
		return class
	}
	s.Found(func(p *control.Pass) error {
		if classes.Get("", className) != nil {
			return nil
		}
		return classes.Create(p, ranked(&storagev1.StorageClass{
			ObjectMeta:  metav1.ObjectMeta{Name: className, Annotations: map[string]string{defaultAnnotation: "true"}},
			Provisioner: provisioner, AllowVolumeExpansion: new(true),
			ReclaimPolicy: new(corev1.PersistentVolumeReclaimDelete), VolumeBindingMode: new(storagev1.VolumeBindingWaitForFirstConsumer),
		}))
	})
	control.Act(control.NewLoop(s, "choosing the default StorageClass"), classes, func(p *control.Pass, class *storagev1.StorageClass) error {
		if class.Name != className || class.Provisioner != provisioner {
			return nil
		}
		return classes.Update(p, class, ranked(class))
	})
}
