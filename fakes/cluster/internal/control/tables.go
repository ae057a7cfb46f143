package control

import (
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
)

// These are the tables that several fakes share.

func (s *Store) Namespaces() *Table[*corev1.Namespace] {
	return TableOf(s, &corev1.Namespace{}, Resource{Name: "namespaces", ClusterScoped: true})
}

func (s *Store) Nodes() *Table[*corev1.Node] {
	return TableOf(s, &corev1.Node{}, Resource{Name: "nodes", ClusterScoped: true})
}

func (s *Store) Volumes() *Table[*corev1.PersistentVolume] {
	return TableOf(s, &corev1.PersistentVolume{}, Resource{Name: "persistentvolumes", ClusterScoped: true})
}

func (s *Store) StorageClasses() *Table[*storagev1.StorageClass] {
	return TableOf(s, &storagev1.StorageClass{}, Resource{Name: "storageclasses", ClusterScoped: true})
}

func (s *Store) Pods() *Table[*corev1.Pod] {
	return TableOf(s, &corev1.Pod{}, Resource{Name: "pods"})
}

func (s *Store) Claims() *Table[*corev1.PersistentVolumeClaim] {
	return TableOf(s, &corev1.PersistentVolumeClaim{}, Resource{Name: "persistentvolumeclaims"})
}

func (s *Store) Services() *Table[*corev1.Service] {
	return TableOf(s, &corev1.Service{}, Resource{Name: "services"})
}

func (s *Store) Deployments() *Table[*appsv1.Deployment] {
	return TableOf(s, &appsv1.Deployment{}, Resource{Name: "deployments"})
}

func (s *Store) ReplicaSets() *Table[*appsv1.ReplicaSet] {
	return TableOf(s, &appsv1.ReplicaSet{}, Resource{Name: "replicasets"})
}

func (s *Store) StatefulSets() *Table[*appsv1.StatefulSet] {
	return TableOf(s, &appsv1.StatefulSet{}, Resource{Name: "statefulsets"})
}

func (s *Store) DaemonSets() *Table[*appsv1.DaemonSet] {
	return TableOf(s, &appsv1.DaemonSet{}, Resource{Name: "daemonsets"})
}

func (s *Store) Jobs() *Table[*batchv1.Job] {
	return TableOf(s, &batchv1.Job{}, Resource{Name: "jobs"})
}

func (s *Store) CronJobs() *Table[*batchv1.CronJob] {
	return TableOf(s, &batchv1.CronJob{}, Resource{Name: "cronjobs"})
}
