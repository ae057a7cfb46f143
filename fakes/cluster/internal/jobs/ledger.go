package jobs

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"

	"github.com/reconform/reconform/fakes/cluster/internal/control"
	"github.com/reconform/reconform/fakes/cluster/internal/pods"
)

// A ledger remembers what became of a Job's Pods, since they count even after
// they have been deleted. Kubernetes holds each with a finalizer for that,
// which would cost two more writes for each.
type ledger struct {
	active map[types.UID]*corev1.Pod
	closed sets.Set[types.UID]

	succeeded, failed int32
	done              sets.Set[int] // the completed indexes of an Indexed Job
	failures          map[int]int32 // by index
	lastFailure       time.Time
	// reason and message are set once the Job is bound to fail.
	reason, message string
}

// ledgerOf returns a Job's ledger, brought up to date.
func (f *fake) ledgerOf(p *control.Pass, job *batchv1.Job) *ledger {
	l := f.ledgers.Get(job)
	if l == nil {
		l = &ledger{closed: sets.New[types.UID](), done: sets.New[int](), failures: map[int]int32{}}
		f.ledgers.Set(job, l)
	}
	vanished := l.active
	l.active = map[types.UID]*corev1.Pod{}
	for _, pod := range f.pods.ControlledBy(job) {
		delete(vanished, pod.UID)
		switch {
		case l.closed.Has(pod.UID):
		case pods.Finished(pod) || pod.DeletionTimestamp != nil:
			l.enter(job, pod, p.Now().Time)
		default:
			l.active[pod.UID] = pod
		}
	}
	for _, pod := range vanished {
		l.enter(job, pod, p.Now().Time)
	}
	return l
}

// enter counts a Pod that has ended. One that was deleted before its end has failed.
func (l *ledger) enter(job *batchv1.Job, pod *corev1.Pod, now time.Time) {
	l.closed.Insert(pod.UID)
	index := indexOf(pod)
	switch {
	case pod.Status.Phase != corev1.PodSucceeded:
		l.lastFailure = now
		if l.counts(job, pod) {
			l.failed++
			l.failures[index]++
		}
	case !indexed(job):
		l.succeeded++
	case index >= 0 && index < int(*job.Spec.Completions):
		l.succeeded = int32(l.done.Insert(index).Len())
	}
}

// counts applies the rules for exit codes of the Job's podFailurePolicy, and reports whether the failure counts.
func (l *ledger) counts(job *batchv1.Job, pod *corev1.Pod) bool {
	for i, rule := range ptr.Deref(job.Spec.PodFailurePolicy, batchv1.PodFailurePolicy{}).Rules {
		for _, container := range pod.Status.ContainerStatuses {
			codes, exit := rule.OnExitCodes, container.State.Terminated
			if codes == nil || exit == nil || exit.ExitCode == 0 || ptr.Deref(codes.ContainerName, container.Name) != container.Name ||
				slices.Contains(codes.Values, exit.ExitCode) != (codes.Operator == batchv1.PodFailurePolicyOnExitCodesOpIn) {
				continue
			}
			switch rule.Action {
			case batchv1.PodFailurePolicyActionFailJob:
				l.fail(batchv1.JobReasonPodFailurePolicy, fmt.Sprintf("Container %s for pod %s/%s failed with exit code %d matching FailJob rule at index %d",
					container.Name, pod.Namespace, pod.Name, exit.ExitCode, i))
			case batchv1.PodFailurePolicyActionFailIndex:
				l.failures[indexOf(pod)] = ptr.Deref(job.Spec.BackoffLimitPerIndex, 0)
			}
			return rule.Action != batchv1.PodFailurePolicyActionIgnore
		}
	}
	return true
}

// fail records why the Job fails. The first reason stays.
func (l *ledger) fail(reason, message string) {
	if l.reason == "" {
		l.reason, l.message = reason, message
	}
}

// excuse forgets a Pod that the Job no longer needs, so that its deletion is no failure.
func (l *ledger) excuse(pod *corev1.Pod) {
	l.closed.Insert(pod.UID)
	delete(l.active, pod.UID)
}

func (l *ledger) running() []*corev1.Pod {
	return slices.SortedFunc(maps.Values(l.active), func(a, b *corev1.Pod) int { return strings.Compare(a.Name, b.Name) })
}

// givenUp returns the indexes that are past backoffLimitPerIndex.
func (l *ledger) givenUp(job *batchv1.Job) sets.Set[int] {
	indexes := sets.New[int]()
	for index, n := range l.failures {
		if limit := job.Spec.BackoffLimitPerIndex; limit != nil && n > *limit {
			indexes.Insert(index)
		}
	}
	return indexes
}

func indexed(job *batchv1.Job) bool {
	return ptr.Deref(job.Spec.CompletionMode, "") == batchv1.IndexedCompletion
}

func indexOf(pod *corev1.Pod) int {
	if i, err := strconv.Atoi(pod.Annotations[batchv1.JobCompletionIndexAnnotation]); err == nil {
		return i
	}
	return -1
}

// formatIndexes writes sorted indexes as status.completedIndexes has them: "0,1,3-5".
func formatIndexes(indexes []int) string {
	var parts []string
	for len(indexes) > 0 {
		run := 1
		for run < len(indexes) && indexes[run] == indexes[0]+run {
			run++
		}
		if run >= 3 {
			parts = append(parts, fmt.Sprintf("%d-%d", indexes[0], indexes[run-1]))
		} else {
			parts, run = append(parts, strconv.Itoa(indexes[0])), 1
		}
		indexes = indexes[run:]
	}
	return strings.Join(parts, ",")
}
