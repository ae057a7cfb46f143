package checks

import (
	"cmp"
	"slices"
	"strings"

	"k8s.io/client-go/kubernetes/scheme"

	"github.com/reconform/reconform/harness/internal/check/execute"
	"github.com/reconform/reconform/harness/internal/check/history"
	"github.com/reconform/reconform/harness/internal/observe/diagnose"
	"github.com/reconform/reconform/harness/internal/observe/trace"
	"github.com/reconform/reconform/reports"
)

var updateCheck = Check{
	Name:           "update",
	Requirement:    "Updating to a spec gives the same objects as creating it, and so does going back.",
	JudgesVariants: true, FixedByRefusal: true,
	Follow: planPodLoss,
	twins: func(h history.History) []history.History {
		switch {
		case isInRollout(h):
			return afresh(h)
		case h.Trouble() != "":
			return nil
		}
		return bothEnds(h)
	},
	judge: func(c *Case) Verdict {
		switch {
		case isInRollout(c.History):
			return judgeRollout(c)
		case !c.Last().Is(history.Patch, history.Instance) || c.Trouble() != "":
			return Verdict{}
		case c.Now().Refusal != nil:
			return unreached("the update was refused: " + brief(c.Now().Refusal))
		case hasFinished(c.Before().Now()) || hasFinished(c.Now()):
			verdict := inapplicable(hasFinishedReason)
			verdict.Effect = reports.NotReached
			return verdict
		}
		k, reason := c.compare(c.Afresh(), "after the update", freshCreate)
		if k == nil {
			return unreached(reason)
		}
		return judgeUpdate(k)
	},
}

// bothEnds creates the instance afresh as it is after an update, and as it was before.
func bothEnds(h history.History) []history.History {
	if !h.Last().Is(history.Patch, history.Instance) {
		return nil
	}
	return []history.History{h.Afresh(), h.First(len(h.Steps) - 1).Afresh()}
}

func unreached(reason string) Verdict { return Verdict{Reason: reason, Effect: reports.NotReached} }

func judgeUpdate(k *comparison) Verdict {
	earlier := k.Before().Afresh()
	var usual []*execute.Frame
	for _, r := range k.Twin(earlier) {
		usual = append(usual, r.Now())
	}
	k.excuseWhatTheTwinLacks(usual...)

	if len(k.differences) == 0 {
		effect, reason := effectOf(k.Case)
		if k.stoppedShort != "" || effect == reports.NotReached {
			return unreached(cmp.Or(k.stoppedShort, reason))
		}
		verdict := Verdict{Judged: effect == reports.Judged, Effect: effect, Reason: "no update has changed anything"}
		for _, p := range k.lostReadiness() {
			p.Witness = earlier.With(k.Last())
			// A status that tells of a failure may be refusing the update.
			if diagnose.TellsOfFailure(p.Details[0]) {
				p = p.asAdvice()
			}
			verdict.Problems = append(verdict.Problems, p)
		}
		// An update that has changed no child may have been refused for all that shows.
		if verdict.Judged && slices.ContainsFunc(k.Now().StepWrites(), k.changesChild) {
			for _, said := range statements(k.Now(), k.twin()) {
				verdict.Routine = append(verdict.Routine, said.Sort())
			}
		}
		return verdict
	}
	problems := updateProblems(k, usual)
	for i := range problems {
		problems[i].Witness = earlier.With(k.Last())
		if isOfMetadata(k.History) && problems[i].omission {
			// Many operators mean to pass on labels and annotations only once, or never look at an update that leaves the spec alone.
			problems[i] = problems[i].ofMetadata()
		}
		if k.Caveat != "" {
			problems[i].Level, problems[i].Waits = reports.Advice, ""
			problems[i].Details = append(problems[i].Details, "the field's description says: "+k.Caveat)
		}
	}
	return Verdict{Problems: joined(problems), Effect: reports.Judged}
}

// isOfMetadata reports whether a patch leaves the spec of a custom resource alone. Kubernetes' own kinds are steered by their annotations.
func isOfMetadata(h history.History) bool {
	isCustom := !scheme.Scheme.IsGroupRegistered(h.Objects[history.Instance].GroupVersionKind().Group)
	return isCustom && len(h.Last().Patch) == 1 && h.Last().Patch["metadata"] != nil
}

func (p Problem) ofMetadata() Problem {
	p.Waits = ""
	return p.renamed("own metadata", "a change of its labels or annotations does not reach its children as a creation's do").asAdvice()
}

func (k *comparison) changesChild(w trace.Write) bool {
	return w.IsWork() && w.Unversioned() != k.Now().Target.Unversioned()
}

// updateProblems tells a wedged instance, a refused update and a waiting operator from an update that is simply not carried out.
func updateProblems(k *comparison, usual []*execute.Frame) []Problem {
	if wedge, found := k.wedge(); found {
		return []Problem{wedge}
	}
	refusals := slices.DeleteFunc(statements(k.Now(), usual...), func(c diagnose.Complaint) bool { return k.Routine.Has(c.Sort()) })
	// To say that an operand is not ready is not to refuse the update that has broken it.
	isHeldUp := (len(k.Now().Reaches) > 0 || k.Now().OperandFailure != "") && WaitsFor(k.Record, false) != ""
	if len(refusals) > 0 && !isHeldUp {
		p := k.asOne().asAdvice()
		p.Details = slices.Concat(p.Details, []string{"the operator reported:"}, quoted(refusals))
		for _, refusal := range refusals {
			p.Excuses = append(p.Excuses, refusal.Sort())
		}
		return []Problem{p}
	}
	switch isIgnored := !slices.ContainsFunc(k.Now().StepWrites(), k.changesChild); {
	case isIgnored && isSingleRun(k.Before().Now()), k.keepsItsRun():
		return []Problem{k.asIgnored("single run", "an update does not reach the Jobs or Pods that it has already started")}
	case k.isOverruled():
		return []Problem{k.asIgnored("overruled", "a value counts in an update, and the operator replaces it in a fresh create")}
	case isIgnored && isDowngrade(k.Last(), k.differences):
		return []Problem{k.asIgnored("downgrade", "an update to an older version is ignored, and nothing says so")}
	}
	problems := k.problems()
	if operand := operandIn(k.Now()); operand != "" && WaitsFor(k.Record, k.Polls) == "" {
		for i, p := range problems {
			if p.Level != reports.Advice && !k.carriesOutReverse(p.Cause) {
				problems[i].Waits = reachedFor(operand)
			}
		}
	}
	return problems
}

// asIgnored makes one piece of advice of all that follows from an update which the operator may mean to ignore.
func (k *comparison) asIgnored(cause, summary string) Problem {
	return k.asOne().renamed(cause, summary).asAdvice()
}

// carriesOutReverse is the experiment for an operator that calls the instance ready, and yet keeps trying to reach its operand.
// If it brings that kind of child up to date for the reverse update, the operand does not hold it up.
func (k *comparison) carriesOutReverse(cause string) bool {
	earlier := k.Before().Afresh()
	records := k.Twin(k.Afresh().Updating(history.Instance, earlier.Objects[history.Instance]))
	if len(records) == 0 || records[0].Now().State == nil || records[0].Now().Refusal != nil {
		return false
	}
	reverse := *k.Case
	reverse.Record = records[0]
	back, _ := reverse.compare(earlier, "", "")
	kind, _, _ := strings.Cut(cause, " ")
	return back != nil && !slices.ContainsFunc(back.problems(), func(p Problem) bool { return strings.HasPrefix(p.Cause, kind+" ") })
}
