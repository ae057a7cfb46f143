package explore

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/reconform/reconform/harness/internal/base/limits"
	"github.com/reconform/reconform/harness/internal/check/explore/queue"
	"github.com/reconform/reconform/harness/internal/check/history"
	"github.com/reconform/reconform/harness/internal/check/inputs"
	"github.com/reconform/reconform/harness/internal/check/placement"
	"github.com/reconform/reconform/harness/internal/check/probe"
	"github.com/reconform/reconform/harness/internal/observe/trace"
	"github.com/reconform/reconform/reports"
)

// maxSurveyed is how many of a kind's samples are tried in the search for one to start from.
const maxSurveyed = 4

// survey finds a sample that makes the operator work, learns its pace and its noise from that, and plans the kind's histories.
func (e *explorer) survey(ctx context.Context, k *kind) {
	var watched bool
	k.placement, watched = placement.Learn(ctx, e.runner.Env.Main().Direct, k.crd, e.runner.Env.Shared()[0], e.Project.Deployment.Namespace, k.samples)
	if !watched && len(k.samples) == 1 {
		k.note = "the operator does not watch it, and it has no sample"
		return
	}
	var best *history.Run
	var tried []*history.Run
	for i, sample := range k.samples {
		if i >= maxSurveyed && i < len(k.samples)-1 {
			continue
		}
		run := e.newRun(k, k.creation(sample, sample.Object.Object))
		run.Pace = probe.Pace{Quiet: limits.Time.SurveyQuiet, Patience: limits.Time.SurveyQuiet}
		// The first sample shows how long the operator keeps trying.
		if run.Hasty = i > 0; !e.attempt(ctx, k.name(), run) {
			continue
		}
		if tried = append(tried, run); best == nil || cmp.Or(merit(run)-merit(best), len(run.Created.Kinds)-len(best.Created.Kinds)) > 0 {
			best, k.base = run, &k.samples[i]
		}
		// If two samples bring complaints, the others probably will too.
		// A sample with an empty spec is mostly the scaffold's, and a later one may ask for more.
		if spec, _ := sample.Object.Object["spec"].(inputs.Content); merit(run) == bestMerit && len(spec) > 0 || merit(best) == soundMerit && len(tried) > 1 {
			break
		}
	}
	k.quiet.Store(int64(limits.Time.ExploreQuiet))
	for _, run := range tried {
		e.review(k, planned{}, run)
	}
	if best == nil || best.Created.Children > 0 || !watched {
		e.begin(ctx, k, best)
		return
	}
	k.note = "the budget ran out before an input was found that makes the operator create anything"
	// The search is long and often in vain, so the kinds that work already get their best histories first.
	e.queue.Push(queue.Task{Group: k.name(), Rank: standInRank, Run: func(ctx context.Context) {
		k.note = ""
		if standIn, run, field := e.findStandIn(ctx, k, *k.base); standIn != nil {
			best, k.base = run, standIn
			k.note = "no sample makes the operator create anything, so the histories start from one with " + field + " set"
		}
		e.begin(ctx, k, best)
	}})
}

// begin plans a kind's histories, given the run of its base. That is nil if there is none.
func (e *explorer) begin(ctx context.Context, k *kind, best *history.Run) {
	if k.isActive = best != nil && merit(best) > 0; !k.isActive {
		k.note, k.log = whyIdle(best, k), e.runner.Env.Shared()[0].Log(logLines)
		if best != nil && best.Refusal == nil {
			e.schedule(k, e.share(k.planIdle()))
		}
		return
	}
	k.quiet.Store(int64(quietFor(best.Writes)))
	k.baseRun.Store(best)
	again := e.newRun(k, best.History)
	if k.memory.Learn(best.Memory); e.attempt(ctx, k.name(), again) {
		k.memory.Learn(again.Memory)
		// A pause that only one of the two has was the machine's.
		k.quiet.Store(int64(min(quietFor(best.Writes), quietFor(again.Writes))))
	}
	if len(best.Created.Complaints) > 0 {
		k.note = "the operator may stop short of its work, as for the sample it reports: " + best.Created.Complaints[0].String()
	}
	e.ledger.newResources(k, best)
	e.schedule(k, e.share(e.plan(k)))
}

const (
	// soundMerit is that of an input for which the operator makes something, and neither panics nor loops.
	soundMerit = 3
	bestMerit  = 4
	logLines   = 30
)

// merit says how well an input serves as the base of histories. It is negative if it was refused, and zero if the operator ignored it.
func merit(run *history.Run) int {
	switch {
	case run.Refusal != nil:
		return -1
	case !slices.ContainsFunc(run.Writes, func(w trace.Write) bool { return w.BySubject() && w.Changed }):
		return 0
	case run.Created.Children == 0:
		return 1
	case slices.ContainsFunc(run.Suspicions, func(s history.Suspicion) bool {
		return s.Check == "panic" || s.Check == "settles" && s.Level == reports.Bug
	}):
		return 2
	case len(run.Created.Complaints) > 0:
		return soundMerit
	}
	return bestMerit
}

func whyIdle(best *history.Run, k *kind) string {
	switch {
	case best == nil:
		return "no sample could be tried"
	case best.Refusal != nil:
		return fmt.Sprintf("every sample was refused, such as %s: %v", k.base.File, best.Refusal)
	case len(best.Suspicions) > 0:
		return "on its samples, " + best.Suspicions[0].Summary
	}
	return fmt.Sprintf("the operator wrote nothing within %s of the creation of %s", limits.Time.SurveyQuiet, k.base.File)
}

// quietFor is a period longer than any pause that the operator took before it created something.
func quietFor(writes []trace.Write) time.Duration {
	quiet := limits.Time.ExploreQuiet
	for i, w := range writes {
		if i > 0 && w.BySubject() && w.Created && !w.IsEvent() {
			quiet = max(quiet, w.Time.Sub(writes[i-1].Time)*5/4)
		}
	}
	return min(quiet, limits.Time.SurveyQuiet).Round(10 * time.Millisecond)
}

// newResources notes what the operator made when the instance was created, and returns the resources of which it made something new.
func (l *ledger) newResources(k *kind, run *history.Run) (resources []schema.GroupResource) {
	for _, w := range run.Writes {
		if w.BySubject() && w.Created && !w.IsEvent() && run.Created.State != nil {
			key := run.Created.State.KeyOf(w.Ref, w.GenerateName)
			// Names that differ only in a number, as those of replicas do, are nothing new. Nor is another name of the instance.
			name := strings.TrimRight(key.Name, "0123456789")
			asIs, relative := l.isNew(k, key.Kind+" "+name), l.isNew(k, key.Kind+" after "+strings.Replace(name, run.Instance().GetName(), "", 1))
			if asIs && relative && !slices.Contains(resources, w.Resource.GroupResource()) {
				resources = append(resources, w.Resource.GroupResource())
			}
		}
	}
	return resources
}
