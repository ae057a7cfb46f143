// Package workloads fakes the workload controllers, the kubelet and the
// endpoint controllers of a one-node cluster on which every container starts at
// once. It writes a workload's status and children, and nothing else of it.
package workloads

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"sync/atomic"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/reconform/reconform/fakes/cluster/internal/control"
)

type fake struct {
	terminating func(namespace string) bool

	deployments  *table[*appsv1.Deployment]
	replicaSets  *table[*appsv1.ReplicaSet]
	statefulSets *table[*appsv1.StatefulSet]
	daemonSets   *table[*appsv1.DaemonSet]
	revisions    *table[*appsv1.ControllerRevision]
	jobs         *table[*batchv1.Job]
	pods         *table[*corev1.Pod]
	claims       *table[*corev1.PersistentVolumeClaim]
	services     *table[*corev1.Service]
	slices       *table[*discoveryv1.EndpointSlice]
	endpoints    *table[*endpoints]

	addresses atomic.Uint32 // how many Pod addresses have been given out

	mu     sync.Mutex
	played map[string]map[types.UID]podScript // by namespace and Pod
}

// Start runs the fake in group, and returns once it is watching.
func Start(group *control.Group, api *control.API, terminating func(namespace string) bool) error {
	f := &fake{terminating: terminating, played: map[string]map[types.UID]podScript{}}
	w := &wiring{api: api, queue: control.NewQueue(group, "running workloads", f.sync)}
	f.deployments = wire(w, "deployments", &appsv1.Deployment{})
	f.replicaSets = wire(w, "replicasets", &appsv1.ReplicaSet{})
	f.statefulSets = wire(w, "statefulsets", &appsv1.StatefulSet{})
	f.daemonSets = wire(w, "daemonsets", &appsv1.DaemonSet{})
	f.revisions = wire(w, "controllerrevisions", &appsv1.ControllerRevision{})
	f.jobs = wire(w, "jobs", &batchv1.Job{})
	f.pods = wire(w, "pods", &corev1.Pod{})
	f.claims = wire(w, "persistentvolumeclaims", &corev1.PersistentVolumeClaim{})
	f.services = wire(w, "services", &corev1.Service{})
	f.slices = wire(w, "endpointslices", &discoveryv1.EndpointSlice{})
	f.endpoints = wire(w, "endpoints", &endpoints{})
	if err := group.Watch(w.mirrors...); err != nil {
		return err
	}
	w.queue.Start(group)
	return nil
}

type wiring struct {
	api     *control.API
	queue   *control.Queue[string]
	mirrors []control.Watcher
}

// wire returns a table whose every change brings its namespace up for a pass.
func wire[T object](w *wiring, name string, example T) *table[T] {
	client := func(namespace string) control.Client[T] { return control.ClientFor(w.api, example, name, namespace) }
	mirror := control.NewMirror(name, client(""), func(before, after T) { w.queue.Add(cmp.Or(after, before).GetNamespace()) })
	w.mirrors = append(w.mirrors, mirror)
	return &table[T]{Mirror: mirror, name: name, client: client}
}

// A pass brings one namespace up to date. It sees its own writes, so a whole
// rollout fits into one, and each status is written once, at the end.
type pass struct {
	*fake
	ctx       context.Context
	namespace string

	wrote   bool
	errs    []error
	refused map[types.UID]error // why a workload's Pod was not created
}

func (f *fake) sync(ctx context.Context, namespace string) error {
	p := &pass{fake: f, ctx: ctx, namespace: namespace, refused: map[types.UID]error{}}
	if f.terminating(namespace) {
		each(p, p.pods, p.stopPod)
		p.forgetPods()
		return errors.Join(p.errs...)
	}
	// A longer rollout goes on in the next pass, which its writes have asked for.
	const maxRounds = 32
	for range maxRounds {
		p.wrote, p.errs = false, nil
		clear(p.refused)
		each(p, p.deployments, p.rollOutDeployment)
		each(p, p.replicaSets, p.scaleReplicaSet)
		each(p, p.statefulSets, p.rollOutStatefulSet)
		each(p, p.daemonSets, p.rollOutDaemonSet)
		each(p, p.jobs, p.runJob)
		each(p, p.pods, p.runPod)
		if !p.wrote {
			break
		}
	}
	p.forgetPods()
	// Endpoints come first, so that they are there for whoever sees a workload ready.
	each(p, p.services, p.publishService)
	each(p, p.endpoints, p.withdrawEndpoints)
	each(p, p.replicaSets, p.reportReplicaSet)
	each(p, p.deployments, p.reportDeployment)
	each(p, p.statefulSets, p.reportStatefulSet)
	each(p, p.daemonSets, p.reportDaemonSet)
	each(p, p.jobs, p.reportJob)
	return errors.Join(p.errs...)
}
