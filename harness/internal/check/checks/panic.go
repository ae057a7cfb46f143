package checks

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/reconform/reconform/harness/internal/check/history"
	"github.com/reconform/reconform/harness/internal/engine/finding"
	"github.com/reconform/reconform/harness/internal/engine/oracle"
	"github.com/reconform/reconform/harness/internal/observe/diagnose"
	"github.com/reconform/reconform/harness/internal/observe/trace"
	"github.com/reconform/reconform/harness/internal/sandbox/subject"
)

var panicCheck = Check{
	Name: "panic",
	Requirement: "No accepted input makes the operator exit, panic or stop watching, at creation, update or deletion. " +
		"A recovered panic counts, in a webhook too.",
	Passive: true, OfOperator: true, FixedByRefusal: true, AnyCause: true,
	Plan: planAbsentAPIs, NeedsSurvey: true,
	judge: func(c *Case) Verdict {
		now := c.Now()
		panics := now.Panics
		// On a busy machine, the exit that a panic brings may be seen only in the next step.
		if before := c.Before().Now(); len(panics) == 0 && now.Exit != nil && !before.Recovered {
			panics = before.Panics
		}
		var problems []Problem
		for _, found := range (oracle.Panic{}).Judge(oracle.Observation{Panics: panics}) {
			p := Problem{Problem: found}
			p.Symptom, p.Source = signsOf(panics, found)
			p.Summary = "the operator panics"
			if function, _, _ := strings.Cut(p.Cause, " "); p.Place != "" {
				p.Summary += fmt.Sprintf(" in %s (%s)", function, p.Place)
			}
			if now.Exit != nil {
				p.Summary += ", and exits"
			}
			// The second line names the operator's own code, and the rest is the stack.
			p.Details = []string{strings.TrimPrefix(found.Summary, "the subject panicked: ")}
			if p.Place != "" {
				p.Details = append(p.Details, strings.TrimSpace(found.Details[0]))
			}
			problems = append(problems, p.asCertain())
		}
		switch group := c.Trouble().AbsentGroup(); {
		case problems == nil && now.Exit != nil && group != "":
			// Its makers may demand that API, although nothing that they ship uses it.
			p := newProblem("needs "+group, "the operator exits where the API group "+group+" is absent",
				append([]string{"neither its manifests nor this instance use that group"}, now.Log[max(0, len(now.Log)-2):]...)...)
			problems = []Problem{p.asAdvice().asCertain()}
		case problems == nil && now.Exit != nil:
			instance := c.Frames[c.Birth()].Target
			p := newProblem("exit "+diagnose.ExitIdentity(now.Log, instance.Name, instance.Namespace), "the operator exits")
			p.Details = append([]string{now.Exit.Message}, now.Log[max(0, len(now.Log)-finding.MaxDetails):]...)
			problems = []Problem{p.asCertain()}
		case problems == nil && now.StoppedWatching:
			kind := c.Objects[history.Instance].GetKind()
			problems = []Problem{newProblem(kind+" unreadable", "the operator stops watching this kind",
				append([]string{"its informer has given up, as it does on an object that it cannot decode, so no " + kind + " is reconciled"},
					now.Log[max(0, len(now.Log)-1):]...)...)}
		}
		return Verdict{Judged: now.Refusal == nil, Problems: c.excuseInternal(problems)}
	},
}

// signsOf returns how a script can see one of the panics, and its whole path and line. Either may be unknown.
func signsOf(panics []subject.Panic, wanted finding.Problem) (symptom Symptom, source string) {
	for _, logged := range panics {
		p := logged.Diagnose()
		if cause, place := p.Identity(); cause != wanted.Cause || place != wanted.Place {
			continue
		}
		if p.Grep() != "" {
			symptom = Symptom{Expect: NotLogged, Text: p.Grep()}
		}
		own, _ := p.Own()
		return symptom, own.Place
	}
	return symptom, ""
}

// cacheSync outlasts the two minutes for which controller-runtime waits for a kind that it is to watch.
const cacheSync = 3 * time.Minute

func planAbsentAPIs(in Input) (plan []Planned) {
	for _, group := range in.OptionalGroups {
		isUsed := slices.ContainsFunc(in.created().Writes, func(w trace.Write) bool { return w.Resource.Group == group })
		if in.ClockMoves && in.Novel == nil && !isUsed && in.IsNew("a cluster without "+group) {
			h := in.creation().With(impair(history.AbsentAPI(group)), restartIt, history.WaitFor(cacheSync))
			plan = append(plan, Planned{History: h, Aspect: "without " + group, Rank: 2})
		}
	}
	return plan
}
