// Package jobs fakes the controllers of Jobs and CronJobs.
package jobs

import (
	"slices"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/reconform/reconform/fakes/cluster/internal/control"
)

var (
	jobKind     = batchv1.SchemeGroupVersion.WithKind("Job")
	cronJobKind = batchv1.SchemeGroupVersion.WithKind("CronJob")
)

type fake struct {
	jobs     *control.Table[*batchv1.Job]
	cronJobs *control.Table[*batchv1.CronJob]
	pods     *control.Table[*corev1.Pod]
	ledgers  *control.Memo[*batchv1.Job, *ledger]
}

// Add puts the controllers into a loop.
func Add(s *control.Store, loop *control.Loop) {
	f := &fake{jobs: s.Jobs(), cronJobs: s.CronJobs(), pods: s.Pods(), ledgers: control.NewMemo[*ledger](s.Jobs())}
	control.Follow(loop, f.pods)
	control.Act(loop, f.cronJobs, f.runCronJob)
	control.Act(loop, f.jobs, f.runJob)
	control.Act(loop, f.jobs, f.expireJob)
	control.Report(loop, f.jobs, f.reportJob)
}

// ending returns the condition Complete or Failed of a Job that has ended, or nil.
func ending(job *batchv1.Job) *batchv1.JobCondition {
	i := slices.IndexFunc(job.Status.Conditions, func(c batchv1.JobCondition) bool {
		return (c.Type == batchv1.JobComplete || c.Type == batchv1.JobFailed) && c.Status == corev1.ConditionTrue
	})
	if i < 0 {
		return nil
	}
	return &job.Status.Conditions[i]
}
