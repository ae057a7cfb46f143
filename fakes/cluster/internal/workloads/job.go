package workloads

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
)

// jobProgress is what a Job's Pods have come to.
type jobProgress struct {
	active            []*corev1.Pod
	succeeded, failed int32
	done              []int // the completed indexes of an Indexed Job, in order
	complete          bool
}

func (p *pass) progressOf(job *batchv1.Job) jobProgress {
	var progress jobProgress
	for _, pod := range childrenOf(p.pods, job) {
		switch pod.Status.Phase {
		case corev1.PodSucceeded:
			progress.succeeded++
			if i := indexOf(pod); indexed(job) && i >= 0 && i < int(*job.Spec.Completions) {
				progress.done = append(progress.done, i)
			}
		case corev1.PodFailed:
			progress.failed++
		default:
			progress.active = append(progress.active, pod)
		}
	}
	if indexed(job) {
		slices.Sort(progress.done)
		progress.done = slices.Compact(progress.done)
		progress.succeeded = int32(len(progress.done))
	}
	progress.complete = progress.succeeded >= ptr.Deref(job.Spec.Completions, 1)
	return progress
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

// leftAlone reports whether a Job has ended, or is another controller's.
func leftAlone(job *batchv1.Job) bool {
	return ptr.Deref(job.Spec.ManagedBy, batchv1.JobControllerName) != batchv1.JobControllerName ||
		slices.ContainsFunc(job.Status.Conditions, func(c batchv1.JobCondition) bool {
			return (c.Type == batchv1.JobComplete || c.Type == batchv1.JobFailed) && c.Status == corev1.ConditionTrue
		})
}

// runJob gives up at the first failed Pod, since a retry would meet the same fate.
func (p *pass) runJob(job *batchv1.Job) error {
	if job.DeletionTimestamp != nil || leftAlone(job) {
		return nil
	}
	progress := p.progressOf(job)
	want := ptr.Deref(job.Spec.Parallelism, 1)
	switch {
	case progress.failed > 0 || ptr.Deref(job.Spec.Suspend, false):
		want = 0
	case job.Spec.Completions != nil:
		want = min(want, max(*job.Spec.Completions-progress.succeeded, 0))
	case progress.complete: // a work queue: the Pods that still run may finish
		return nil
	}

	taken := slices.Clone(progress.done)
	for _, pod := range progress.active {
		taken = append(taken, indexOf(pod))
	}
	index := 0
	for range int(want) - len(progress.active) {
		pod := newPod(job, batchv1.SchemeGroupVersion.WithKind("Job"), &job.Spec.Template)
		if indexed(job) {
			for slices.Contains(taken, index) {
				index++
			}
			pod.GenerateName += strconv.Itoa(index) + "-"
			pod.Annotations = with(pod.Annotations, batchv1.JobCompletionIndexAnnotation, strconv.Itoa(index))
			pod.Labels = with(pod.Labels, batchv1.JobCompletionIndexAnnotation, strconv.Itoa(index))
			index++
		}
		if err := p.createPod(pod); err != nil {
			return err
		}
	}
	return p.pods.delete(p, progress.active[min(int(want), len(progress.active)):]...)
}

func (p *pass) reportJob(job *batchv1.Job) error {
	if leftAlone(job) {
		return nil
	}
	progress := p.progressOf(job)
	now := metav1.Now()
	next := job.DeepCopy()
	status := &next.Status
	status.Active = int32(len(progress.active))
	status.Ready, status.Terminating = new(count(progress.active, ready)), new(int32)
	status.UncountedTerminatedPods = &batchv1.UncountedTerminatedPods{}
	// The apiserver lets neither count fall, as it would when a Pod is deleted.
	status.Failed = max(status.Failed, progress.failed)
	if progress.succeeded >= status.Succeeded {
		status.Succeeded, status.CompletedIndexes = progress.succeeded, formatIndexes(progress.done)
	}
	set := func(kind batchv1.JobConditionType, holds bool, reason, message string) {
		c := batchv1.JobCondition{Type: kind, Status: conditionStatus(holds), Reason: reason, Message: message, LastProbeTime: now, LastTransitionTime: now}
		switch i := slices.IndexFunc(status.Conditions, func(c batchv1.JobCondition) bool { return c.Type == kind }); {
		case i < 0 && holds:
			status.Conditions = append(status.Conditions, c)
		case i >= 0 && status.Conditions[i].Status != c.Status:
			status.Conditions[i] = c
		}
	}

	if ptr.Deref(job.Spec.Suspend, false) {
		set(batchv1.JobSuspended, true, "JobSuspended", "Job suspended")
		return p.jobs.updateStatus(p, job, next)
	}
	set(batchv1.JobSuspended, false, "JobResumed", "Job resumed")
	status.StartTime = cmp.Or(status.StartTime, &now)
	switch {
	case status.Active > 0:
	case progress.failed > 0:
		for _, kind := range []batchv1.JobConditionType{batchv1.JobFailureTarget, batchv1.JobFailed} {
			set(kind, true, batchv1.JobReasonBackoffLimitExceeded, "Job has reached the specified backoff limit")
		}
	case progress.complete:
		status.CompletionTime = &now
		for _, kind := range []batchv1.JobConditionType{batchv1.JobSuccessCriteriaMet, batchv1.JobComplete} {
			set(kind, true, batchv1.JobReasonCompletionsReached, "Reached expected number of succeeded pods")
		}
	}
	return p.jobs.updateStatus(p, job, next)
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
