package jobs

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/robfig/cron/v3"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/reconform/reconform/fakes/cluster/internal/control"
)

// runCronJob starts a Job if one is due, records the Jobs in the status, and deletes old ones.
func (f *fake) runCronJob(p *control.Pass, cronJob *batchv1.CronJob) error {
	next := cronJob.DeepCopy()
	status := &next.Status
	ended := map[batchv1.JobConditionType][]*batchv1.Job{}
	for _, job := range f.jobs.ChildrenOf(cronJob) {
		if end := ending(job); end != nil {
			ended[end.Type] = append(ended[end.Type], job)
		}
		if done := job.Status.CompletionTime; done != nil && (status.LastSuccessfulTime == nil || status.LastSuccessfulTime.Before(done)) {
			status.LastSuccessfulTime = done
		}
	}
	status.Active = slices.DeleteFunc(status.Active, func(ref corev1.ObjectReference) bool {
		job := f.jobs.Get(p.Namespace, ref.Name)
		return job == nil || job.UID != ref.UID || ending(job) != nil
	})
	if err := f.startDueJob(p, next); err != nil {
		return err
	}
	if err := f.cronJobs.UpdateStatus(p, cronJob, next); err != nil {
		return err
	}
	if err := f.keepNewest(p, ended[batchv1.JobComplete], cronJob.Spec.SuccessfulJobsHistoryLimit); err != nil {
		return err
	}
	return f.keepNewest(p, ended[batchv1.JobFailed], cronJob.Spec.FailedJobsHistoryLimit)
}

func (f *fake) keepNewest(p *control.Pass, jobs []*batchv1.Job, limit *int32) error {
	if limit == nil {
		return nil
	}
	started := func(job *batchv1.Job) time.Time { return cmp.Or(job.Status.StartTime, &job.CreationTimestamp).Time }
	slices.SortStableFunc(jobs, func(a, b *batchv1.Job) int { return started(a).Compare(started(b)) })
	return f.jobs.Delete(p, jobs[:max(len(jobs)-int(*limit), 0)]...)
}

// startDueJob creates the Job for the latest time that the schedule has passed, and notes it in cronJob's status.
func (f *fake) startDueJob(p *control.Pass, cronJob *batchv1.CronJob) error {
	if cronJob.DeletionTimestamp != nil || ptr.Deref(cronJob.Spec.Suspend, false) {
		return nil
	}
	zone, err := time.LoadLocation(ptr.Deref(cronJob.Spec.TimeZone, "UTC"))
	if err != nil {
		return err
	}
	schedule, err := cron.ParseStandard(cronJob.Spec.Schedule)
	if err != nil {
		return err
	}
	status := &cronJob.Status
	since := cmp.Or(status.LastScheduleTime, &cronJob.CreationTimestamp).Time
	if deadline := cronJob.Spec.StartingDeadlineSeconds; deadline != nil && p.Now().Sub(since) > seconds(*deadline) {
		since = p.Now().Add(-seconds(*deadline))
	}
	var due time.Time
	// Next returns the zero time for a date that never comes.
	for t := schedule.Next(since.In(zone)); !t.IsZero() && p.Reached(t); t = schedule.Next(t) {
		due = t
	}
	if due.IsZero() || cronJob.Spec.ConcurrencyPolicy == batchv1.ForbidConcurrent && len(status.Active) > 0 {
		return nil
	}

	name := fmt.Sprintf("%s-%d", cronJob.Name, due.Unix()/60)
	if slices.ContainsFunc(status.Active, func(ref corev1.ObjectReference) bool { return ref.Name == name }) {
		return nil
	}
	if cronJob.Spec.ConcurrencyPolicy == batchv1.ReplaceConcurrent {
		for _, ref := range status.Active {
			if job := f.jobs.Get(p.Namespace, ref.Name); job != nil {
				if err := f.jobs.Delete(p, job); err != nil {
					return err
				}
			}
		}
		status.Active = nil
	}
	// The Job exists already if the last write of the status failed.
	if template := cronJob.Spec.JobTemplate; f.jobs.Get(p.Namespace, name) == nil {
		if err := f.jobs.Create(p, &batchv1.Job{
			ObjectMeta: metav1.ObjectMeta{
				Name: name, Labels: template.Labels, OwnerReferences: control.OwnedBy(cronJob, cronJobKind),
				Annotations: control.With(template.Annotations, batchv1.CronJobScheduledTimestampAnnotation, due.Format(time.RFC3339)),
			},
			Spec: template.Spec,
		}); err != nil {
			return err
		}
	}
	if job := f.jobs.Get(p.Namespace, name); job != nil && metav1.IsControlledBy(job, cronJob) {
		status.LastScheduleTime = &metav1.Time{Time: due}
		status.Active = append(status.Active, corev1.ObjectReference{
			APIVersion: "batch/v1", Kind: "Job", Namespace: job.Namespace, Name: name, UID: job.UID, ResourceVersion: job.ResourceVersion,
		})
	}
	return nil
}
