package runner

import "k8s.io/apimachinery/pkg/util/sets"

// slowSeconds is the time from which a job is slow. Most of that time is waiting, which costs nothing while others work.
const slowSeconds = 5

// startingOrder returns the indexes of the jobs, with the slow ones first. One at a time, they keep the user's order.
func (o Options) startingOrder(jobs []Job) []int {
	slow := sets.New[[2]string]()
	if o.Earlier != nil && o.Parallel > 1 {
		for _, s := range o.Earlier.Scenarios {
			if s.Seconds >= slowSeconds {
				slow.Insert([2]string{s.Profile, s.Name})
			}
		}
	}
	var first, others []int
	for i, job := range jobs {
		if slow.Has([2]string{job.Profile, job.Name}) {
			first = append(first, i)
		} else {
			others = append(others, i)
		}
	}
	return append(first, others...)
}
