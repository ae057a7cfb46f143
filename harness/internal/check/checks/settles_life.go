package checks

import (
	"encoding/base64"
	"fmt"
	"regexp"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/util/cert"

	"github.com/reconform/reconform/harness/internal/base/fieldpath"
	"github.com/reconform/reconform/harness/internal/base/limits"
	"github.com/reconform/reconform/harness/internal/check/execute"
	"github.com/reconform/reconform/harness/internal/check/history"
	"github.com/reconform/reconform/harness/internal/observe/snapshot"
	"github.com/reconform/reconform/harness/internal/observe/trace"
)

// This file is the part of settles that leaves an instance alone for 30 days.

func planLife(in Input) []Planned {
	if !in.ClockMoves {
		return nil
	}
	return []Planned{{History: in.creation().With(history.WaitFor(limits.Time.Life)), Aspect: "life", Rank: 2}}
}

func isLife(s history.Step) bool {
	return s.Verb == history.Wait && s.Duration.Duration > limits.Time.Horizon
}

func judgeLife(r execute.Record) Verdict {
	problems := lateHarm(r)
	if lived := r.Now().Wall.Sub(r.Before().Now().Wall); problems == nil && lived < r.Last().Duration.Duration {
		return notJudged("days cannot pass, because the operator is never idle")
	}
	return judged(problems...)
}

// lateHarm judges what has become of each child in the last step.
func lateHarm(r execute.Record) (problems []Problem) {
	before := r.Before().Now()
	if r.Now().Instance() == nil || hasFinished(before) || hasFinished(r.Now()) {
		return nil
	}
	for _, child := range before.Children(history.Instance) {
		// A Lease is there to be renewed, and a Job to end.
		if !child.Is("leases.coordination.k8s.io") && !child.Is("jobs.batch") {
			problems = slices.Concat(problems, rewriting(r, child), lateLoss(r, child), expiry(r, child))
		}
	}
	return problems
}

const (
	// finestSchedule is a little less than the minute by which schedules go.
	finestSchedule = 50 * time.Second
	// repeats is how many intervals between changes make a period.
	repeats = 3
)

// rewriting finds a child that is changed more often than any schedule would, or whose Pods are restarted by a timer that nobody has asked for.
func rewriting(r execute.Record, child execute.Product) []Problem {
	now := r.Now()
	var changes, restarts []int
	for i := now.Start; i < len(now.Writes); i++ {
		w := now.Writes[i]
		if !w.BySubject() || !w.Changed || w.Verb == "delete" || w.Subresource == "status" || w.Unversioned() != child.Unversioned() {
			continue
		}
		changes = append(changes, i)
		isRestart := w.Created && execute.PodTemplate(child.Content) != nil ||
			slices.ContainsFunc(trace.Changes(now.Writes, i), func(c trace.Change) bool { return c.Path.Under("spec.template") })
		if isRestart && !followsRotation(now, w) {
			restarts = append(restarts, i)
		}
	}
	asked, kind := shortestInterval(now.Instance()), child.Content.GetKind()
	describe := func(indexes []int, period time.Duration, summary string) Problem {
		what := "it is deleted and made again"
		if changed := trace.Changes(now.Writes, indexes[1]); changed != nil {
			what = fmt.Sprint(snapshot.Setting(changed[0].Path), " changes")
		}
		detail := fmt.Sprintf("%s: %s about every %s, with no input", nameOf(child.Object), what, history.Span(period))
		return newProblem(kind+" rewritten", summary, detail).asLasting()
	}
	if period, found := periodOf(now.Writes, changes); found && period < finestSchedule && asked >= finestSchedule {
		return []Problem{describe(changes, period, "the operator rewrites its "+kind+" on a timer")}
	}
	if period, found := periodOf(now.Writes, restarts); found && asked > 2*period {
		p := describe(restarts, period, "the operator restarts the Pods of its "+kind+" on a timer")
		if period > limits.Time.Horizon {
			p = p.asAdvice()
		}
		return []Problem{p}
	}
	return nil
}

// periodOf returns the shortest time within which each of several changes in a row has followed the one before.
// Changes that come within a second belong to one piece of work.
func periodOf(writes []trace.Write, indexes []int) (period time.Duration, found bool) {
	var gaps, longest []time.Duration
	for i := 1; i < len(indexes); i++ {
		if gap := writes[indexes[i]].Time.Sub(writes[indexes[i-1]].Time); gap > time.Second {
			gaps = append(gaps, gap)
		}
	}
	// A rollout in a few steps ends. A timer is still at it later.
	const enough = 2 * repeats
	for i := 0; len(gaps) >= enough && i+repeats <= len(gaps); i++ {
		longest = append(longest, slices.Max(gaps[i:i+repeats]))
	}
	if longest == nil {
		return 0, false
	}
	return slices.Min(longest), true
}

var (
	cronFields = regexp.MustCompile(`^(\S+=\S+ )?([-\d*/,?]+ ){2,3}(\S+ ){2}\S+$|^@(hourly|daily|midnight|weekly|monthly)$`)
	timeOfDay  = regexp.MustCompile(`^[-\d*/,]{1,7}:[-\d*/,]{1,7}$`)
	interval   = regexp.MustCompile(`^(?:@every )?(\d.*[hms])$`)
	perSecond  = regexp.MustCompile(`(?i)(interval|period|refresh|rotat|ttl).*seconds$`)
)

// shortestInterval is the shortest time that an instance's spec names as an interval or a schedule, or else the length of its life.
func shortestInterval(instance *unstructured.Unstructured) time.Duration {
	shortest := limits.Time.Life
	fieldpath.Leaves(instance.Object["spec"], nil, func(at fieldpath.Path, value any) {
		text, _ := value.(string)
		seconds, isNumber := value.(int64)
		switch match := interval.FindStringSubmatch(text); {
		case notAnInterval.MatchString(at.String()):
		case cronFields.MatchString(text), timeOfDay.MatchString(text):
			shortest = min(shortest, time.Minute)
		case isNumber && seconds > 0 && perSecond.MatchString(at.Last()):
			shortest = min(shortest, time.Duration(seconds)*time.Second)
		case match != nil:
			if d, err := time.ParseDuration(match[1]); err == nil && d > 0 {
				shortest = min(shortest, d)
			}
		}
	})
	return shortest
}

// notAnInterval matches the settings of a workload that look like one, such as 500m of a processor.
var notAnInterval = regexp.MustCompile(`(?i)cpu|probe|timeout|grace|scrape|monitor`)

// followsRotation reports whether anyone has given a Secret a new certificate in the minute before a write.
func followsRotation(f *execute.Frame, restart trace.Write) bool {
	return slices.ContainsFunc(f.StepWrites(), func(w trace.Write) bool {
		since := restart.Time.Sub(w.Time)
		return w.Is("secrets") && w.Changed && since >= 0 && since < time.Minute && !expiryOf(w.Object()).IsZero()
	})
}

// lateLoss finds a child that the operator has deleted and not replaced. Within the first hour, that may be the end of a bootstrap.
func lateLoss(r execute.Record, child execute.Product) []Problem {
	now := r.Now()
	count := func(f *execute.Frame) int {
		return len(slices.DeleteFunc(f.Children(history.Instance), func(p execute.Product) bool { return p.Resource != child.Resource }))
	}
	i := slices.IndexFunc(now.StepWrites(), func(w trace.Write) bool { return w.BySubject() && w.Verb == "delete" && w.Ref == child.Ref })
	if i < 0 || count(now) >= count(r.Before().Now()) {
		return nil
	}
	age, kind := now.StepWrites()[i].Time.Sub(now.Began), child.Content.GetKind()
	if age <= limits.Time.Horizon || shortestInterval(now.Instance()) < limits.Time.Life {
		return nil
	}
	detail := fmt.Sprintf("%s was deleted after %s, with no input, and is still missing", nameOf(child.Object), history.Span(age))
	return []Problem{newProblem(kind+" lost", "the operator deletes its "+kind+" as time passes", detail).asLasting()}
}

// expiry finds a certificate that the operator has issued, and has not renewed in time.
func expiry(r execute.Record, child execute.Product) []Problem {
	now := r.Now()
	i := slices.IndexFunc(now.Products, func(p execute.Product) bool { return p.Ref == child.Ref })
	if i < 0 || !child.Is("secrets") || !expiryOf(child.Content).After(r.Before().Now().Wall) {
		return nil
	}
	end := expiryOf(now.Products[i].Content)
	// One that it has copied from an input is not the operator's to renew.
	isInput := func(name history.Name) bool { return expiryOf(r.Objects[name]).Equal(end) }
	if end.IsZero() || end.After(now.Wall.Add(-limits.Time.Horizon)) || slices.ContainsFunc(r.Companions(), isInput) {
		return nil
	}
	detail := fmt.Sprintf("the certificate in %s has been expired for %s", nameOf(child.Object), history.Span(now.Wall.Sub(end)))
	return []Problem{newProblem("certificate expires", "a certificate that the operator has issued is not renewed", detail).asOmission()}
}

// expiryOf returns when the last of the certificates under a Secret's key expires, for the key whose turn is first. It is zero if there is none.
func expiryOf(secret *unstructured.Unstructured) (first time.Time) {
	if secret == nil {
		return first
	}
	data, _, _ := unstructured.NestedStringMap(secret.Object, "data")
	for _, encoded := range data {
		text, _ := base64.StdEncoding.DecodeString(encoded) // What is no base64 is no certificate.
		certificates, _ := cert.ParseCertsPEM(text)
		var last time.Time
		for _, c := range certificates {
			last = slices.MaxFunc([]time.Time{last, c.NotAfter}, time.Time.Compare)
		}
		if !last.IsZero() && (first.IsZero() || last.Before(first)) {
			first = last
		}
	}
	return first
}
