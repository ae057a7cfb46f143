package node

import (
	"cmp"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/reconform/reconform/fakes/cluster/internal/control"
	"github.com/reconform/reconform/fakes/cluster/internal/pods"
)

// Mount gets a Pod's volumes ready for a Node, and says what the Pod must wait for, if anything.
type Mount func(p *control.Pass, pod *corev1.Pod, node *corev1.Node) (obstacle string, err error)

type scheduler struct {
	pods  *control.Table[*corev1.Pod]
	nodes *control.Table[*corev1.Node]
	mount Mount
	binds bool
}

// Schedule has the kubelet place its own Pods. Unless binds is set, only a Pod
// that is pinned to a Node gets a nodeName, and the others run without. With
// a nil mount, no Pod waits for its volumes.
func (k *Kubelet) Schedule(s *control.Store, loop *control.Loop, mount Mount, binds bool) {
	k.schedule = (&scheduler{pods: k.pods, nodes: s.Nodes(), mount: mount, binds: binds}).schedule
	s.Nodes().OnChange(func(_, _ *corev1.Node) { loop.Wake(k.pods.Namespaces()...) })
}

func (s *scheduler) schedule(p *control.Pass, pod *corev1.Pod, f fate) (runsWithoutNode bool, err error) {
	if f == fateUnschedulable {
		return false, s.reject(p, pod, pods.FateAnnotation+" is unschedulable")
	}
	node := s.nodes.Get("", pods.NodeOf(pod))
	if nodes := s.nodes.In(""); node == nil && s.binds && len(nodes) > 0 {
		if node = s.choose(pod, nodes); node == nil {
			return false, s.reject(p, pod, fmt.Sprintf("%d node(s) were unschedulable", len(nodes)))
		}
	}
	if s.mount != nil {
		if obstacle, err := s.mount(p, pod, cmp.Or(node, builtIn())); err != nil {
			return false, err
		} else if obstacle != "" {
			return false, s.reject(p, pod, obstacle)
		}
	}
	if node == nil {
		return true, nil
	}
	return false, s.bind(p, pod, node)
}

func (s *scheduler) bind(p *control.Pass, pod *corev1.Pod, node *corev1.Node) error {
	if control.IsShadow(pod) {
		next := pod.DeepCopy()
		next.Spec.NodeName = node.Name
		setCondition(next, p.Now(), corev1.PodScheduled, true, "")
		return s.pods.Update(p, pod, next)
	}
	binding := &corev1.Binding{ObjectMeta: metav1.ObjectMeta{Name: pod.Name, UID: pod.UID}, Target: corev1.ObjectReference{Kind: "Node", Name: node.Name}}
	err := s.pods.Client(p.Namespace).GetClient().Post().
		Namespace(p.Namespace).Resource("pods").Name(pod.Name).SubResource("binding").Body(binding).Do(p.Ctx).Error()
	if err != nil {
		return err
	}
	p.Wrote()
	return s.pods.Await(p.Ctx, pod, pods.Placed)
}

// choose prefers a Node that the Pod fits, and then the one with the fewest
// Pods of its namespace. A Pod that fits none runs all the same, since a test
// cannot be expected to model its cluster. Only a cordon keeps it out.
func (s *scheduler) choose(pod *corev1.Pod, nodes []*corev1.Node) *corev1.Node {
	nodes = slices.DeleteFunc(nodes, func(node *corev1.Node) bool { return node.Spec.Unschedulable })
	if len(nodes) < 2 {
		return cmp.Or(nodes...)
	}
	neighbours := s.pods.In(pod.Namespace)
	cost := func(node *corev1.Node) int {
		n := int(control.Count(neighbours, func(other *corev1.Pod) bool { return other.Spec.NodeName == node.Name }))
		if !pods.Fits(pod, node, corev1.TaintEffectNoSchedule, corev1.TaintEffectNoExecute) {
			n += len(neighbours) + 1
		}
		return n
	}
	return slices.MinFunc(nodes, func(a, b *corev1.Node) int { return cmp.Compare(cost(a), cost(b)) })
}

func (s *scheduler) reject(p *control.Pass, pod *corev1.Pod, why string) error {
	next := pod.DeepCopy()
	scheduled := setCondition(next, p.Now(), corev1.PodScheduled, false, corev1.PodReasonUnschedulable)
	scheduled.Message = fmt.Sprintf("0/%d nodes are available: %s.", len(s.nodes.In("")), why)
	return s.pods.UpdateStatus(p, pod, next)
}
