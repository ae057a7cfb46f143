package node

import (
	"runtime"
	"slices"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/reconform/reconform/fakes/cluster/internal/control"
	"github.com/reconform/reconform/fakes/cluster/internal/pods"
)

const (
	// name is that of kind's Node, which suites that were written for kind may spell out.
	name    = "kind-control-plane"
	address = "198.19.0.1"
)

func builtIn() *corev1.Node {
	return &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: name, Labels: map[string]string{
		corev1.LabelHostname: name, "node-role.kubernetes.io/control-plane": "",
		corev1.LabelOSStable: "linux", "beta.kubernetes.io/os": "linux",
		corev1.LabelArchStable: runtime.GOARCH, "beta.kubernetes.io/arch": runtime.GOARCH,
	}}}
}

// Register creates the built-in Node, and reports as ready each Node that has not been given a status.
func Register(s *control.Store) *control.Loop {
	nodes := s.Nodes()
	s.Found(func(p *control.Pass) error {
		if nodes.Get("", name) != nil {
			return nil
		}
		node := builtIn()
		server, err := s.API.Discovery.ServerVersionWithContext(p.Ctx)
		if err != nil {
			return err
		}
		node.Status.NodeInfo = corev1.NodeSystemInfo{KubeletVersion: server.GitVersion, OperatingSystem: "linux", Architecture: runtime.GOARCH}
		return nodes.Create(p, withStatus(node, p.Now()))
	})
	loop := control.NewLoop(s, "running Nodes")
	control.Act(loop, nodes, func(p *control.Pass, node *corev1.Node) error {
		return nodes.UpdateStatus(p, node, withStatus(node, p.Now()))
	})
	return loop
}

func readiness(node *corev1.Node) corev1.ConditionStatus {
	for _, c := range node.Status.Conditions {
		if c.Type == corev1.NodeReady {
			return c.Status
		}
	}
	return ""
}

// withStatus fills in what a kubelet would report, and keeps what a test has written.
func withStatus(node *corev1.Node, now metav1.Time) *corev1.Node {
	if readiness(node) != "" {
		return node
	}
	node = node.DeepCopy()
	status := &node.Status
	if len(status.Capacity) == 0 { // so much that the real scheduler finds room for anything
		status.Capacity = corev1.ResourceList{
			corev1.ResourceCPU: resource.MustParse("10k"), corev1.ResourceMemory: resource.MustParse("64Ti"),
			corev1.ResourceEphemeralStorage: resource.MustParse("64Ti"), corev1.ResourcePods: resource.MustParse("100k"),
		}
		status.Allocatable = status.Capacity
	}
	if len(status.Addresses) == 0 {
		status.Addresses = []corev1.NodeAddress{{Type: corev1.NodeInternalIP, Address: address}, {Type: corev1.NodeHostName, Address: node.Name}}
	}
	for _, c := range []corev1.NodeCondition{
		{Type: corev1.NodeMemoryPressure, Status: corev1.ConditionFalse, Reason: "KubeletHasSufficientMemory"},
		{Type: corev1.NodeDiskPressure, Status: corev1.ConditionFalse, Reason: "KubeletHasNoDiskPressure"},
		{Type: corev1.NodePIDPressure, Status: corev1.ConditionFalse, Reason: "KubeletHasSufficientPID"},
		{Type: corev1.NodeReady, Status: corev1.ConditionTrue, Reason: "KubeletReady"},
	} {
		if !slices.ContainsFunc(status.Conditions, func(given corev1.NodeCondition) bool { return given.Type == c.Type }) {
			c.LastHeartbeatTime, c.LastTransitionTime = now, now
			status.Conditions = append(status.Conditions, c)
		}
	}
	return node
}

// Manage does kube-controller-manager's part: it taints the Nodes that are
// cordoned or not ready, and deletes the Pods of a Node that has been deleted.
func Manage(s *control.Store, nodeLoop, podLoop *control.Loop) {
	nodes, all := s.Nodes(), s.Pods()
	control.Act(nodeLoop, nodes, func(p *control.Pass, node *corev1.Node) error {
		next := node.DeepCopy()
		taint := func(key string, applies bool) {
			matches := func(t corev1.Taint) bool { return t.Key == key && t.Effect == corev1.TaintEffectNoSchedule }
			if !applies {
				next.Spec.Taints = slices.DeleteFunc(next.Spec.Taints, matches)
			} else if !slices.ContainsFunc(next.Spec.Taints, matches) {
				next.Spec.Taints = append(next.Spec.Taints, corev1.Taint{Key: key, Effect: corev1.TaintEffectNoSchedule, TimeAdded: new(p.Now())})
			}
		}
		taint(corev1.TaintNodeNotReady, readiness(node) == corev1.ConditionFalse)
		taint(corev1.TaintNodeUnreachable, readiness(node) == corev1.ConditionUnknown)
		taint(corev1.TaintNodeUnschedulable, node.Spec.Unschedulable)
		return nodes.Update(p, node, next)
	})

	// A Pod may name a Node that never existed, and runs. Only one that has lost its Node goes.
	stranded := control.NewMemo[bool](all)
	nodes.OnChange(func(before, after *corev1.Node) {
		if after != nil {
			return
		}
		for _, pod := range all.All() {
			if pods.NodeOf(pod) == before.Name {
				stranded.Set(pod, true)
				podLoop.Wake(pod.Namespace)
			}
		}
	})
	control.Act(podLoop, all, func(p *control.Pass, pod *corev1.Pod) error {
		if !stranded.Get(pod) || pod.DeletionTimestamp != nil {
			return nil
		}
		return all.Delete(p, pod)
	})
}

// Beat renews each Node's Lease, without which kube-controller-manager takes the Node for dead.
func Beat(s *control.Store, loop *control.Loop) {
	const interval = 10 * time.Second
	leases := control.ClientFor(s.API, &coordinationv1.Lease{}, "leases", corev1.NamespaceNodeLease)
	last := control.NewMemo[time.Time](s.Nodes())
	control.Report(loop, s.Nodes(), func(p *control.Pass, node *corev1.Node) error {
		if !p.Elapsed(last.Get(node), interval) {
			return nil
		}
		now := metav1.MicroTime(p.Now())
		spec := coordinationv1.LeaseSpec{HolderIdentity: &node.Name, LeaseDurationSeconds: new(int32(40)), RenewTime: &now}
		lease, err := leases.Get(p.Ctx, node.Name, metav1.GetOptions{})
		if apierrors.IsNotFound(err) {
			owner := metav1.OwnerReference{APIVersion: "v1", Kind: "Node", Name: node.Name, UID: node.UID}
			lease = &coordinationv1.Lease{ObjectMeta: metav1.ObjectMeta{Name: node.Name, OwnerReferences: []metav1.OwnerReference{owner}}, Spec: spec}
			_, err = leases.Create(p.Ctx, lease, metav1.CreateOptions{})
		} else if err == nil {
			lease.Spec = spec
			_, err = leases.Update(p.Ctx, lease, metav1.UpdateOptions{})
		}
		if err == nil {
			last.Set(node, p.Now().Time)
			p.AgainAfter(interval)
		}
		return err
	})
}
