package jobs

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"

	"github.com/reconform/reconform/fakes/cluster/internal/control"
	"github.com/reconform/reconform/fakes/cluster/internal/pods"
)

// Kubernetes waits ten seconds before the first retry, and doubles that. Here
// the default backoffLimit is used up at once, and only a higher one is paced.
const (
	quickRetries = 6
	retryPause   = time.Second
)

// leftAlone reports whether a Job has ended, or is another controller's.
func leftAlone(job *batchv1.Job) bool {
	return ptr.Deref(job.Spec.ManagedBy, batchv1.JobControllerName) != batchv1.JobControllerName || ending(job) != nil
}

func suspended(job *batchv1.Job) bool { return ptr.Deref(job.Spec.Suspend, false) }

func (f *fake) runJob(p *control.Pass, job *batchv1.Job) error {
	if job.DeletionTimestamp != nil || leftAlone(job) {
		return nil
	}
	l := f.ledgerOf(p, job)
	active := l.running()
	if judge(p, job, l); l.reason != "" {
		return f.pods.Delete(p, active...)
	}
	taken := l.givenUp(job)
	want := int(ptr.Deref(job.Spec.Parallelism, 1))
	switch {
	case suspended(job):
		want = 0
	case job.Spec.Completions != nil:
		want = min(want, max(int(*job.Spec.Completions-l.succeeded)-taken.Len(), 0))
	case l.succeeded > 0: // a work queue: the Pods that still run may finish
		return nil
	}
	if want < len(active) {
		pods.SortByWorth(active)
		for _, pod := range active[want:] {
			l.excuse(pod)
		}
		return f.pods.Delete(p, active[want:]...)
	}
	failures := l.closed.Len() - int(l.succeeded)
	if l.succeeded == 0 && failures > quickRetries*want && !p.Elapsed(l.lastFailure, retryPause) {
		return nil
	}

	taken = taken.Union(l.done)
	for _, pod := range active {
		taken.Insert(indexOf(pod))
	}
	for index, missing := 0, want-len(active); missing > 0; index++ {
		pod := pods.New(job, jobKind, &job.Spec.Template)
		if indexed(job) {
			if taken.Has(index) {
				continue
			}
			assignIndex(job, pod, index, l.failures[index])
		}
		if err := pods.Create(p, f.jobs, job, f.pods, pod); err != nil {
			return err
		}
		missing--
	}
	return nil
}

// judge notes in the ledger if the Job has run out of retries or of time.
func judge(p *control.Pass, job *batchv1.Job, l *ledger) {
	var restarts int32
	for _, pod := range l.active {
		for _, container := range pod.Status.ContainerStatuses {
			restarts += container.RestartCount
		}
	}
	limit, givenUp := ptr.Deref(job.Spec.BackoffLimit, quickRetries), int32(l.givenUp(job).Len())
	switch deadline := job.Spec.ActiveDeadlineSeconds; {
	case l.failed > limit || restarts >= max(limit, 1):
		l.fail(batchv1.JobReasonBackoffLimitExceeded, "Job has reached the specified backoff limit")
	case job.Spec.MaxFailedIndexes != nil && givenUp > *job.Spec.MaxFailedIndexes:
		l.fail(batchv1.JobReasonMaxFailedIndexesExceeded, "Job has exceeded the specified maximal number of failed indexes")
	case givenUp > 0 && givenUp+l.succeeded >= *job.Spec.Completions:
		l.fail(batchv1.JobReasonFailedIndexes, "Job has failed indexes")
	case deadline != nil && job.Status.StartTime != nil && !suspended(job) && !resuming(job) && p.Reached(job.Status.StartTime.Add(seconds(*deadline))):
		l.fail(batchv1.JobReasonDeadlineExceeded, "Job was active longer than specified deadline")
	}
}

// seconds stops at a century, far below where a Duration would overflow.
func seconds(n int64) time.Duration { return time.Duration(min(n, 100*365*24*3600)) * time.Second }

// resuming reports whether a Job's status still calls it suspended.
func resuming(job *batchv1.Job) bool {
	return !suspended(job) && slices.ContainsFunc(job.Status.Conditions, func(c batchv1.JobCondition) bool {
		return c.Type == batchv1.JobSuspended && c.Status == corev1.ConditionTrue
	})
}

func assignIndex(job *batchv1.Job, pod *corev1.Pod, index int, failures int32) {
	const key, variable = batchv1.JobCompletionIndexAnnotation, "JOB_COMPLETION_INDEX"
	value := strconv.Itoa(index)
	pod.GenerateName += value + "-"
	pod.Spec.Hostname = job.Name + "-" + value
	pod.Annotations, pod.Labels = control.With(pod.Annotations, key, value), control.With(pod.Labels, key, value)
	if job.Spec.BackoffLimitPerIndex != nil {
		pod.Annotations[batchv1.JobIndexFailureCountAnnotation] = strconv.Itoa(int(failures))
	}
	for _, containers := range [][]corev1.Container{pod.Spec.InitContainers, pod.Spec.Containers} {
		for i, c := range containers {
			if !slices.ContainsFunc(c.Env, func(v corev1.EnvVar) bool { return v.Name == variable }) {
				containers[i].Env = append(c.Env, corev1.EnvVar{
					Name: variable, ValueFrom: &corev1.EnvVarSource{FieldRef: &corev1.ObjectFieldSelector{FieldPath: "metadata.labels['" + key + "']"}},
				})
			}
		}
	}
}

func (f *fake) reportJob(p *control.Pass, job *batchv1.Job) error {
	if leftAlone(job) || job.DeletionTimestamp != nil {
		return nil
	}
	l := f.ledgerOf(p, job)
	now := p.Now()
	next := job.DeepCopy()
	status := &next.Status
	status.Active = int32(len(l.active))
	status.Ready, status.Terminating = new(control.Count(l.running(), pods.Ready)), new(int32)
	status.UncountedTerminatedPods = &batchv1.UncountedTerminatedPods{}
	// The apiserver lets neither count fall, as it would if the fakes were started anew.
	status.Failed = max(status.Failed, l.failed)
	if l.succeeded >= status.Succeeded {
		status.Succeeded, status.CompletedIndexes = l.succeeded, formatIndexes(sets.List(l.done))
	}
	if job.Spec.BackoffLimitPerIndex != nil {
		status.FailedIndexes = new(formatIndexes(sets.List(l.givenUp(job))))
	}
	set := func(kind batchv1.JobConditionType, holds bool, reason, message string) {
		c := batchv1.JobCondition{Type: kind, Status: control.ConditionStatus(holds), Reason: reason, Message: message, LastProbeTime: now, LastTransitionTime: now}
		switch i := slices.IndexFunc(status.Conditions, func(c batchv1.JobCondition) bool { return c.Type == kind }); {
		case i < 0 && holds:
			status.Conditions = append(status.Conditions, c)
		case i >= 0 && status.Conditions[i].Status != c.Status:
			status.Conditions[i] = c
		}
	}

	if suspended(job) {
		set(batchv1.JobSuspended, true, "JobSuspended", "Job suspended")
		return f.jobs.UpdateStatus(p, job, next)
	}
	if resuming(job) {
		set(batchv1.JobSuspended, false, "JobResumed", "Job resumed")
		status.StartTime = &now
	}
	status.StartTime = cmp.Or(status.StartTime, &now)
	switch {
	case status.Active > 0:
	case l.reason != "":
		set(batchv1.JobFailureTarget, true, l.reason, l.message)
		set(batchv1.JobFailed, true, l.reason, l.message)
	case l.succeeded >= ptr.Deref(job.Spec.Completions, 1):
		status.CompletionTime = &now
		for _, kind := range []batchv1.JobConditionType{batchv1.JobSuccessCriteriaMet, batchv1.JobComplete} {
			set(kind, true, batchv1.JobReasonCompletionsReached, "Reached expected number of succeeded pods")
		}
	}
	return f.jobs.UpdateStatus(p, job, next)
}

// expireJob deletes a Job whose ttlSecondsAfterFinished have passed.
func (f *fake) expireJob(p *control.Pass, job *batchv1.Job) error {
	end, ttl := ending(job), job.Spec.TTLSecondsAfterFinished
	if end == nil || ttl == nil || job.DeletionTimestamp != nil || !p.Reached(end.LastTransitionTime.Add(seconds(int64(*ttl)))) {
		return nil
	}
	return f.jobs.DeleteWith(p, metav1.DeletePropagationForeground, job)
}
