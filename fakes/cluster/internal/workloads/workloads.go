// Package workloads fakes the controllers of Deployments, ReplicaSets,
// StatefulSets and DaemonSets.
package workloads

import (
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/version"

	"github.com/reconform/reconform/fakes/cluster/internal/control"
	"github.com/reconform/reconform/fakes/cluster/internal/pods"
)

var (
	deploymentKind  = appsv1.SchemeGroupVersion.WithKind("Deployment")
	replicaSetKind  = appsv1.SchemeGroupVersion.WithKind("ReplicaSet")
	statefulSetKind = appsv1.SchemeGroupVersion.WithKind("StatefulSet")
	daemonSetKind   = appsv1.SchemeGroupVersion.WithKind("DaemonSet")
)

type fake struct {
	kubernetes *version.Version
	demand     *control.Demand

	deployments  *control.Table[*appsv1.Deployment]
	replicaSets  *control.Table[*appsv1.ReplicaSet]
	statefulSets *control.Table[*appsv1.StatefulSet]
	daemonSets   *control.Table[*appsv1.DaemonSet]
	revisions    *control.Table[*appsv1.ControllerRevision]
	pods         *control.Table[*corev1.Pod]
	claims       *control.Table[*corev1.PersistentVolumeClaim]
	nodes        *control.Table[*corev1.Node]

	refusals *control.Memo[*appsv1.ReplicaSet, error] // why the last Pod was not created
	matches  *control.Memo[*appsv1.ReplicaSet, match]
}

// Add puts the controllers into a loop.
func Add(s *control.Store, loop *control.Loop) {
	f := &fake{
		demand:      s.Demand,
		deployments: s.Deployments(), replicaSets: s.ReplicaSets(), statefulSets: s.StatefulSets(), daemonSets: s.DaemonSets(),
		revisions: control.TableOf(s, &appsv1.ControllerRevision{}, control.Resource{Name: "controllerrevisions"}),
		pods:      s.Pods(), claims: s.Claims(), nodes: s.Nodes(), refusals: control.NewMemo[error](s.ReplicaSets()),
		matches: control.NewMemo[match](s.ReplicaSets()),
	}
	s.Found(func(p *control.Pass) error {
		server, err := s.API.Discovery.ServerVersionWithContext(p.Ctx)
		if err == nil {
			f.kubernetes, err = version.ParseGeneric(server.GitVersion)
		}
		return err
	})
	control.Follow(loop, f.revisions)
	control.Follow(loop, f.pods)
	control.Follow(loop, f.claims)
	f.nodes.OnChange(func(_, _ *corev1.Node) { loop.Wake(f.daemonSets.Namespaces()...) })

	if f.demand != nil {
		f.keepShadows(loop)
	}
	control.Act(loop, f.deployments, f.rollOutDeployment)
	control.Act(loop, f.replicaSets, f.scaleReplicaSet)
	control.Act(loop, f.statefulSets, f.rollOutStatefulSet)
	control.Act(loop, f.daemonSets, f.rollOutDaemonSet)
	control.Report(loop, f.replicaSets, f.reportReplicaSet)
	control.Report(loop, f.deployments, f.reportDeployment)
	control.Report(loop, f.statefulSets, f.reportStatefulSet)
	control.Report(loop, f.daemonSets, f.reportDaemonSet)
}

// livePods returns a workload's Pods that are neither finished nor being deleted.
func (f *fake) livePods(owner metav1.Object) []*corev1.Pod {
	return slices.DeleteFunc(f.pods.ChildrenOf(owner), pods.Finished)
}

// since reports whether the apiserver is of Kubernetes 1.minor or later.
func (f *fake) since(minor uint) bool { return f.kubernetes.AtLeast(version.MajorMinor(1, minor)) }

// suffixed joins a name and a hash within the length of an object's name.
func suffixed(name, hash string) string {
	const maxName = 253
	return name[:min(len(name), maxName-len(hash)-1)] + "-" + hash
}
