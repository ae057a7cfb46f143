package workloads

import (
	"cmp"
	"slices"
	"strconv"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/reconform/reconform/fakes/cluster/internal/control"
	"github.com/reconform/reconform/fakes/cluster/internal/pods"
)

const generationLabel = "pod-template-generation"

// templateGeneration is 0 for an adopted Pod without the label.
func templateGeneration(pod *corev1.Pod) int {
	generation, _ := strconv.Atoi(pod.Labels[generationLabel])
	return generation
}

// upToDate accepts either of two labels, as Kubernetes does, although an adopted Pod may have the second by chance.
func upToDate(set *appsv1.DaemonSet) func(*corev1.Pod) bool {
	hash := control.Hash(set.Spec.Template)
	return func(pod *corev1.Pod) bool {
		return pod.Labels[revisionLabel] == hash || pod.Labels[generationLabel] == set.Annotations[appsv1.DeprecatedTemplateGeneration]
	}
}

// A post is a Node from the view of one DaemonSet.
type post struct {
	node string
	// A wanted post gets a Pod. One that is only allowed keeps the Pod that it has.
	wanted, allowed bool
	pods            []*corev1.Pod // oldest first
}

// postsOf returns a post for each Node, and one for each missing Node that has
// Pods. A cluster without Nodes has one nameless post.
func (f *fake) postsOf(set *appsv1.DaemonSet) []post {
	var posts []post
	model := daemonPod(set)
	for _, node := range f.nodes.In("") {
		posts = append(posts, post{
			node:   node.Name,
			wanted: pods.Fits(model, node, corev1.TaintEffectNoSchedule, corev1.TaintEffectNoExecute), allowed: pods.Fits(model, node, corev1.TaintEffectNoExecute),
		})
	}
	if len(posts) == 0 {
		posts = []post{{node: pods.NodeOf(model), wanted: true, allowed: true}}
	}
	members := f.pods.ChildrenOf(set)
	slices.SortStableFunc(members, func(a, b *corev1.Pod) int {
		// A time has whole seconds, and a rollout here takes less than one.
		return cmp.Or(a.CreationTimestamp.Compare(b.CreationTimestamp.Time), cmp.Compare(templateGeneration(a), templateGeneration(b)))
	})
	for _, pod := range members {
		i := slices.IndexFunc(posts, func(at post) bool { return at.node == pods.NodeOf(pod) })
		if i < 0 {
			i, posts = len(posts), append(posts, post{node: pods.NodeOf(pod)})
		}
		posts[i].pods = append(posts[i].pods, pod)
	}
	return posts
}

// daemonPod returns a DaemonSet's Pod, for no Node yet. It tolerates the troubles that a Node can report.
func daemonPod(set *appsv1.DaemonSet) *corev1.Pod {
	pod := pods.New(set, daemonSetKind, &set.Spec.Template)
	tolerate := func(effect corev1.TaintEffect, keys ...string) {
		for _, key := range keys {
			toleration := corev1.Toleration{Key: key, Operator: corev1.TolerationOpExists, Effect: effect}
			pod.Spec.Tolerations = append(slices.DeleteFunc(pod.Spec.Tolerations, func(t corev1.Toleration) bool { return t.MatchToleration(&toleration) }), toleration)
		}
	}
	tolerate(corev1.TaintEffectNoExecute, corev1.TaintNodeNotReady, corev1.TaintNodeUnreachable)
	tolerate(corev1.TaintEffectNoSchedule, corev1.TaintNodeDiskPressure, corev1.TaintNodeMemoryPressure, corev1.TaintNodePIDPressure, corev1.TaintNodeUnschedulable)
	if pod.Spec.HostNetwork {
		tolerate(corev1.TaintEffectNoSchedule, corev1.TaintNodeNetworkUnavailable)
	}
	return pod
}

func (f *fake) createDaemon(p *control.Pass, set *appsv1.DaemonSet, node string) error {
	pod := daemonPod(set)
	pod.Labels = control.With(pod.Labels, revisionLabel, control.Hash(set.Spec.Template))
	pod.Labels[generationLabel] = set.Annotations[appsv1.DeprecatedTemplateGeneration]
	if node != "" {
		pods.Pin(pod, node)
	}
	return pods.Create(p, f.daemonSets, set, f.pods, pod)
}

// rollOutDaemonSet gives each post its Pod, and then takes one step of a rolling update.
func (f *fake) rollOutDaemonSet(p *control.Pass, set *appsv1.DaemonSet) error {
	if set.DeletionTimestamp != nil {
		return nil
	}
	if err := control.Adopt(p, f.daemonSets, set, daemonSetKind, set.Spec.Selector, f.revisions); err != nil {
		return err
	}
	if err := control.Adopt(p, f.daemonSets, set, daemonSetKind, set.Spec.Selector, f.pods); err != nil {
		return err
	}
	h := history{owner: set, kind: daemonSetKind, hashLabel: revisionLabel, limit: set.Spec.RevisionHistoryLimit}
	h.hash = control.Hash(set.Spec.Template)
	if err := f.recordRevision(p, h, set.Spec.Template); err != nil {
		return err
	}
	posts := f.postsOf(set)
	var surge, unavailable int
	rolling := set.Spec.UpdateStrategy.RollingUpdate
	rolls := rolling != nil && set.Spec.UpdateStrategy.Type == appsv1.RollingUpdateDaemonSetStrategyType
	if rolls { // the apiserver has validated both
		wanted := int(control.Count(posts, func(at post) bool { return at.wanted }))
		surge, _ = intstr.GetScaledValueFromIntOrPercent(rolling.MaxSurge, wanted, true)
		unavailable, _ = intstr.GetScaledValueFromIntOrPercent(rolling.MaxUnavailable, wanted, true)
	}

	updated := upToDate(set)
	for _, at := range posts {
		if doomed := at.needless(updated, surge > 0); len(doomed) > 0 {
			return f.pods.Delete(p, doomed...)
		}
		if len(at.pods) == 0 && at.wanted {
			return f.createDaemon(p, set, at.node)
		}
	}
	if !rolls {
		return nil
	}
	// Each post with an unready Pod uses up some of the budget. One whose old Pod is unready has nothing to lose.
	budget := max(surge, unavailable, 1) - int(control.Count(posts, func(at post) bool {
		return slices.ContainsFunc(at.pods, func(pod *corev1.Pod) bool {
			return !pods.Ready(pod) && (surge == 0 || updated(pod) && len(at.pods) > 1)
		})
	}))
	for _, at := range posts {
		switch {
		case len(at.pods) != 1 || updated(at.pods[0]) || pods.Ready(at.pods[0]) && budget <= 0:
		case surge > 0 && at.wanted:
			return f.createDaemon(p, set, at.node)
		default:
			return f.pods.Delete(p, at.pods[0])
		}
	}
	return nil
}

// needless returns the Pods that a post should not have. During a surge it may have an old and a new one.
func (at post) needless(updated func(*corev1.Pod) bool, surging bool) []*corev1.Pod {
	if !at.allowed {
		return at.pods
	}
	if i := slices.IndexFunc(at.pods, pods.Finished); i >= 0 {
		return at.pods[i : i+1]
	}
	fresh, old := slices.IndexFunc(at.pods, updated), slices.IndexFunc(at.pods, func(pod *corev1.Pod) bool { return !updated(pod) })
	switch {
	case len(at.pods) < 2:
		return nil
	case !surging || fresh < 0 || old < 0:
		return at.pods[1:]
	case pods.Ready(at.pods[fresh]) || !pods.Ready(at.pods[old]):
		return at.pods[old : old+1]
	}
	return nil
}

func (f *fake) reportDaemonSet(p *control.Pass, set *appsv1.DaemonSet) error {
	next := set.DeepCopy()
	next.Status = appsv1.DaemonSetStatus{ObservedGeneration: set.Generation, CollisionCount: set.Status.CollisionCount, Conditions: set.Status.Conditions}
	status := &next.Status
	for _, at := range f.postsOf(set) {
		oldest := at.pods[:min(len(at.pods), 1)]
		if !at.wanted {
			status.NumberMisscheduled += int32(len(oldest))
			continue
		}
		status.DesiredNumberScheduled++
		status.CurrentNumberScheduled += int32(len(oldest))
		status.UpdatedNumberScheduled += control.Count(oldest, upToDate(set))
		status.NumberReady += control.Count(oldest, pods.Ready)
	}
	status.NumberAvailable, status.NumberUnavailable = status.NumberReady, status.DesiredNumberScheduled-status.NumberReady
	return f.daemonSets.UpdateStatus(p, set, next)
}
