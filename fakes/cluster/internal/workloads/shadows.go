package workloads

import (
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/reconform/reconform/fakes/cluster/internal/control"
)

// keepShadows keeps the Pods, ReplicaSets and ControllerRevisions of workloads in memory, until they are asked for.
func (f *fake) keepShadows(loop *control.Loop) {
	shadows := control.NewShadows(loop)
	control.OwnsShadows(shadows, f.deployments)
	control.OwnsShadows(shadows, f.replicaSets)
	control.OwnsShadows(shadows, f.statefulSets)
	control.OwnsShadows(shadows, f.daemonSets)

	control.HasShadows(shadows, f.replicaSets, control.ShadowRule[*appsv1.ReplicaSet]{
		Hidden: func(namespace string, _ *appsv1.ReplicaSet) bool {
			return f.demand.Hides(control.ReplicaSets, namespace) && f.demand.Hides(control.Pods, namespace)
		},
	})
	control.HasShadows(shadows, f.revisions, control.ShadowRule[*appsv1.ControllerRevision]{
		Hidden: func(namespace string, _ *appsv1.ControllerRevision) bool {
			return f.demand.Hides(control.Revisions, namespace)
		},
	})
	control.HasShadows(shadows, f.pods, control.ShadowRule[*corev1.Pod]{
		// A finalizer would hold up a deletion, and a Job counts its Pods by their UIDs.
		Hidden: func(namespace string, pod *corev1.Pod) bool {
			ofWorkload := metav1.GetControllerOfNoCopy(pod).APIVersion == appsv1.SchemeGroupVersion.String()
			return f.demand.Hides(control.Pods, namespace) && ofWorkload && len(pod.Finalizers) == 0
		},
		Admit:      true,
		CopyStatus: func(from, to *corev1.Pod) { to.Status = from.Status },
	})
	for _, detail := range []control.Detail{control.Pods, control.ReplicaSets, control.Revisions} {
		f.demand.OnAsk(detail, shadows.CatchUp)
	}
}
