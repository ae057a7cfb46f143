package checks

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/reconform/reconform/harness/internal/check/execute"
	"github.com/reconform/reconform/harness/internal/check/history"
	"github.com/reconform/reconform/harness/internal/observe/diagnose"
	"github.com/reconform/reconform/harness/internal/observe/trace"
)

var readinessCheck = Check{
	Name:        "readiness",
	Requirement: "The instance is not ready while none of its Pods is, and is ready again once they are.",
	AwaitsTimer: true,
	Unplanned:   "no instance has Pods and says that it is ready",
	Plan: func(in Input) []Planned {
		isNovel := in.Novel == nil || slices.ContainsFunc(in.Novel, func(p execute.Product) bool { return countPods(p).wanted > 0 })
		if !isNovel || !isReady(in.created()) || podsOf(in.created()).wanted == 0 {
			return nil
		}
		return []Planned{
			{History: in.creation().Inserting(in.Birth(), impair(history.UnreadyPods)).With(healIt), Aspect: "unready"},
			{History: in.creation().With(impair(history.CrashingPods), healIt), Aspect: "crash"},
		}
	},
	Follow: func(in Input) []Planned {
		if in.Update.Steps == nil || !isReady(in.created()) || !rollsOut(in.Record) || !in.IsNew("a stuck rollout") {
			return nil
		}
		return []Planned{{History: inStuckRollout(in.Update).With(healIt), Aspect: "rollout"}}
	},
	twins: func(h history.History) []history.History {
		if h.Last().Verb == history.Heal {
			return afresh(h)
		}
		return nil
	},
	judge: func(c *Case) Verdict {
		now := c.Now()
		pods := podsOf(now)
		readiness, quote := readinessOf(now)
		switch trouble := c.Trouble(); {
		case now.Refusal != nil || pods.wanted == 0:
			return Verdict{}
		case c.Last().Verb == history.Heal:
			k, reason := c.compare(c.Afresh(), "once its Pods are", freshCreate)
			if k == nil || !isReady(k.twin()) {
				return notJudged(reason)
			}
			return judged(k.lostReadiness()...)
		case trouble == "" || readiness == diagnose.Unstated:
			return Verdict{}
		case pods.ready == 0 && readiness == diagnose.Ready:
			return judged(readyWithoutPods(c.Record, quote))
		case pods.ready == 0:
			return judged()
		case c.Last().Verb == history.Patch && pods.isRolling && strings.HasPrefix(quote, "condition Ready=True"):
			// Kubernetes' own Available stays true in a rollout, and some mean the same by Ready.
			return judged(newProblem("rollout", "it says that it is ready while its rollout is stuck",
				"its new Pods are not ready, and it has the "+brief(quote)).asAdvice())
		}
		return Verdict{}
	},
}

var verdictOnWhole = regexp.MustCompile(`(?i)^(condition (Ready|Available)=|ready: )`)

func readyWithoutPods(r execute.Record, quote string) Problem {
	p := newProblem("ready from the start", "it says that it is ready before any of its Pods is",
		fmt.Sprintf("none of its %d Pods is ready, and its status has %s", podsOf(r.Now()).wanted, brief(quote)))
	if r.Last().Verb == history.Impair {
		p.Cause, p.Summary = "stays ready", "it still says that it is ready when none of its Pods is"
	}
	// A phase such as Deployed need not speak of the Pods, and a condition for one part, such as ConfigReady, has a meaning of its own.
	if !verdictOnWhole.MatchString(quote) {
		return p.asAdvice()
	}
	return p.asOmission()
}

func isReady(f *execute.Frame) bool {
	readiness, _ := readinessOf(f)
	return readiness == diagnose.Ready
}

// lostReadiness finds that the instance is not ready, although each of its twins is, and so are its Pods.
func (k *comparison) lostReadiness() []Problem {
	isTwinUnready := slices.ContainsFunc(k.twins, func(r execute.Record) bool { return !isReady(r.Now()) })
	problems := becameUnready(k.Now(), !isTwinUnready, k.after)
	for i := range problems {
		problems[i].Symptom.Expect, problems[i].Symptom.Twin = AsInTwin, k.twins[0]
	}
	return problems
}

func becameUnready(f *execute.Frame, shouldBeReady bool, after string) []Problem {
	readiness, quote := readinessOf(f)
	if pods := podsOf(f); !shouldBeReady || readiness != diagnose.NotReady || pods.ready < pods.wanted {
		return nil
	}
	const field = `{.status.conditions[?(@.type=="Ready")].status}{.status.conditions[?(@.type=="Available")].status}{.status.phase}`
	p := newProblem("not ready", "it does not end ready "+after, "its status has "+quotation(quote))
	return []Problem{p.asOmission().seenAs(Symptom{Expect: AsBefore, Object: f.Named[history.Instance].Ref, Field: field})}
}

type podCount struct {
	wanted, ready int64
	isRolling     bool
}

// podsOf counts the Pods of the instance's own workloads. A Job's are never ready.
func podsOf(f *execute.Frame) (all podCount) {
	for _, child := range f.OwnChildren() {
		one := countPods(child)
		all = podCount{all.wanted + one.wanted, all.ready + one.ready, all.isRolling || one.isRolling}
	}
	return all
}

func countPods(p execute.Product) podCount {
	number := func(path ...string) int64 {
		n, _, _ := unstructured.NestedInt64(p.Content.Object, path...)
		return n
	}
	switch {
	case p.Is("deployments.apps"), p.Is("statefulsets.apps"), p.Is("replicasets.apps"):
		ready := number("status", "readyReplicas")
		return podCount{number("spec", "replicas"), ready, ready < number("status", "replicas")}
	case p.Is("daemonsets.apps"):
		wanted, ready := number("status", "desiredNumberScheduled"), number("status", "numberReady")
		return podCount{wanted, ready, ready < wanted}
	case p.Is("pods") && !diagnose.SaysFinished(p.Content):
		if readiness, _ := diagnose.ReadinessOf(p.Content); readiness == diagnose.Ready {
			return podCount{wanted: 1, ready: 1}
		}
		return podCount{wanted: 1, isRolling: true}
	}
	return podCount{}
}

// rollsOut reports whether any update in a record has changed a Pod template.
func rollsOut(r execute.Record) bool {
	for i, step := range r.Steps {
		f := r.Frames[i]
		for n := f.Start; n < len(f.Writes) && step.Is(history.Patch, history.Instance); n++ {
			isTemplate := func(c trace.Change) bool { return c.Path.Under("spec.template") }
			if w := f.Writes[n]; w.IsWork() && w.Resource.Group == "apps" && slices.ContainsFunc(trace.Changes(f.Writes, n), isTemplate) {
				return true
			}
		}
	}
	return false
}

// inStuckRollout keeps the Pods that a history's last step brings from becoming ready.
func inStuckRollout(update history.History) history.History {
	return update.Inserting(len(update.Steps)-1, impair(history.UnreadyNewPods))
}
