package checks

import (
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/reconform/reconform/harness/internal/base/article"
	"github.com/reconform/reconform/harness/internal/base/fieldpath"
	"github.com/reconform/reconform/harness/internal/check/execute"
	"github.com/reconform/reconform/harness/internal/check/history"
	"github.com/reconform/reconform/harness/internal/check/inputs"
	"github.com/reconform/reconform/harness/internal/check/placement"
	"github.com/reconform/reconform/harness/internal/observe/diagnose"
	"github.com/reconform/reconform/harness/internal/observe/snapshot"
)

var stallCheck = Check{
	Name:        "stall",
	Requirement: "An accepted input does not end in endless errors or requeues, with nothing said in the status or an Event.",
	Passive:     true, FixedByRefusal: true, NeedsSurvey: true,
	Plan: func(in Input) (plan []Planned) {
		if in.Novel != nil {
			return nil
		}
		for _, member := range in.creation().Members() {
			if !isNamed(in.creation(), member) {
				h := createdLast(in.creation(), member).With(history.WaitFor(requeueTime))
				plan = append(plan, Planned{History: h, Aspect: "alone", LastOnly: true})
			}
		}
		return plan
	},
	judge: func(c *Case) Verdict {
		now := c.Now()
		if !c.IsUndisturbed() || now.Refusal != nil || now.Crashed() || now.Instance() == nil {
			return Verdict{}
		}
		switch {
		case c.Last().Verb == history.Wait && c.Before().Last().Verb == history.Create && c.Before().Last().Target.IsMember():
			return judged(silentWait(c.Record)...)
		// A failure that only an update brings is that of the update.
		case c.Birth() != len(c.Steps)-1 || isIncomplete(c.Record):
			return Verdict{}
		case hasSpoken(now):
			return judged()
		case len(rejections(now)) > 0:
			return judged(c.excuseInternal(silentRejections(c))...)
		}
		return judged(c.excuseInternal(silentErrors(c))...)
	},
}

// requeueTime outlasts the back-off of an instance that has been waiting for a moment.
const requeueTime = 5 * time.Second

func hasSpoken(f *execute.Frame) bool {
	if f.Instance() == nil {
		return len(statements(f)) > 0
	}
	status, _ := f.Instance().Object["status"].(map[string]any)
	// The text "False" has been set on purpose, where a boolean may be the zero value.
	return len(statements(f)) > 0 || status["ready"] == string(metav1.ConditionFalse) || strings.Contains(fmt.Sprint(status), "is invalid")
}

// quotedValue finds the value that the apiserver objects to.
var quotedValue = regexp.MustCompile(`(?:Invalid value|Unsupported value|Not found|Duplicate value): "?([^":]*)`)

// silentRejections leaves a value that the operator has only passed on to the advice of the status check.
func silentRejections(in *Case) (problems []Problem) {
	now, given := in.Now(), givenTexts(in.History)
	name := now.Instance().GetName()
	for _, c := range rejections(now) {
		field, value := rejectedField.FindStringSubmatch(c.Message()), quotedValue.FindStringSubmatch(c.Message())
		// A child of another name is a member's, whose own kind answers for it.
		isMembers := slices.ContainsFunc(in.Members(), func(m history.Name) bool {
			return strings.Contains(c.Name, in.Objects[m].GetName()) && !strings.Contains(c.Name, name)
		})
		if c.Code != http.StatusUnprocessableEntity || field == nil || isMembers || isMadeUpAt(in.History, in.Field) {
			continue
		}
		resource, _, _ := strings.Cut(c.Kind, ".")
		cause, why := resource+" "+snapshot.Setting(fieldpath.Path(field[1])), "the input"
		switch {
		case len(name) > validation.DNS1123LabelMaxLength:
			continue // Few operators could do better than to refuse such a name.
		case len(name) == validation.DNS1123LabelMaxLength && strings.Contains(c.Message(), "must be no more than"):
			cause, why = "long name", "a long name"
		case value != nil && value[1] != "" && given.Has(value[1]), inputs.HasMadeUp(c.Message()), isGivenInPart(in.History, field[1]):
			continue
		}
		summary := fmt.Sprintf("%s is accepted, Kubernetes keeps rejecting one of the %s, and nothing says so", why, resource)
		p := newProblem(cause, summary, quotation(c))
		p.Explains, p.Symptom = []string{silentRejectionCause}, unreported(now, "is invalid")
		if isStray(c, now) {
			p.Summary = fmt.Sprintf("Kubernetes rejects one of the %s, which has no name, and the operator goes on without it", resource)
			p = p.asAdvice()
		}
		problems = append(problems, p)
	}
	return problems
}

// isStray reports whether a rejected object is one that the operator never meant to make.
// It has no name, the instance has another of its kind, and the operator does not keep failing.
func isStray(c diagnose.Complaint, f *execute.Frame) bool {
	isAlike := func(p execute.Product) bool { return p.Is(c.Kind) }
	return strings.Contains(c.Message(), `"" is invalid`) && slices.ContainsFunc(f.OwnChildren(), isAlike) && len(f.Failures) == 0
}

// isGivenInPart reports whether the instance has an object of the same name as one around a rejected field, such as a probe.
// The operator has then most likely copied it, with all that it lacks.
func isGivenInPart(h history.History, field string) (found bool) {
	keys := fieldpath.Path(field).Keys()
	keys = slices.DeleteFunc(keys, func(key string) bool { return key == "spec" || key == "metadata" })
	fieldpath.Objects(h.Content(history.Instance).Object["spec"], func(object map[string]any) {
		found = found || slices.ContainsFunc(keys, func(key string) bool { return object[key] != nil })
	})
	return found
}

// loggedError finds the error in a structured line.
var loggedError = regexp.MustCompile(`\berr(?:or)?"?[=:] ?"((?:[^"\\]|\\.)*)"`)

// ErrorIn returns the error of a log line, or the whole line if that is not structured.
func ErrorIn(line string) string {
	if m := loggedError.FindStringSubmatch(line); m != nil {
		return m[1]
	}
	return line
}

// lack matches an error about something that this cluster does not have.
var lack = regexp.MustCompile(`(?i)not found|no matches for kind|does not (have|exist)|could not find|no such`)

// plainStart matches the first words that any logger spells alike, and that hold no value.
var plainStart = regexp.MustCompile(`[A-Za-z]+( [A-Za-z]+){1,5}`)

// causeWords is how much of an error's text names it.
const causeWords = 6

func silentErrors(c *Case) []Problem {
	now := c.Now()
	// An operator that cannot reach its operand fails here, and would not in a cluster. A denial is the permissions check's.
	if len(now.Reaches) > 0 || now.OperandFailure != "" || len(now.Denied) > 0 || len(now.Panics) > 0 {
		return nil
	}
	for _, line := range now.Failures {
		if c.Failures.Has(diagnose.LineShape(line)) {
			continue
		}
		text := ErrorIn(line)
		name := now.Instance().GetName()
		words := slices.DeleteFunc(strings.Fields(diagnose.LineShape(strings.ReplaceAll(text, name, ""))), inputs.HasMadeUp)
		p := newProblem("error "+strings.Join(words[:min(len(words), causeWords)], " "),
			"the operator keeps failing, and neither the status nor an Event says so", "it keeps logging: "+quotation(text))
		p.Symptom = unreported(now, plainStart.FindString(text))
		// What the operator lacks is the user's to provide, unless it is named after the instance.
		isLacking := lack.MatchString(text) && !strings.Contains(text, name+"-")
		if isLacking || inputs.HasMadeUp(text) || namesMadeUpObject(c.History, text) || isMadeUpAt(c.History, c.Field) {
			p = p.asAdvice()
		}
		return []Problem{p}
	}
	return nil
}

// namesMadeUpObject reports whether an error is about a companion that was made up, and so may not be what the operator needs.
func namesMadeUpObject(h history.History, text string) bool {
	return slices.ContainsFunc(h.Companions(), func(name history.Name) bool {
		o := h.Objects[name]
		return placement.IsGenerated(o) && o.GetKind() != "Namespace" && strings.Contains(text, o.GetName())
	})
}

// isMadeUpAt reports whether a field of the instance is a made-up word, which the operator may rightly not understand.
func isMadeUpAt(h history.History, field string) (found bool) {
	fieldpath.Leaves(h.Content(history.Instance).Object, nil, func(at fieldpath.Path, value any) {
		found = found || field != "" && at.Under(fieldpath.Path(field)) && inputs.HasMadeUp(fmt.Sprint(value))
	})
	return found
}

// isNamed reports whether the instance names or selects a member, or another member that does.
func isNamed(h history.History, member history.Name) bool {
	reached := []history.Name{history.Instance}
	for i := 0; i < len(reached); i++ {
		texts := textsOf(h.Objects[reached[i]])
		for _, other := range h.Members() {
			isLinked := texts.Has(h.Objects[other].GetName())
			for _, value := range h.Objects[other].GetLabels() {
				isLinked = isLinked || texts.Has(value)
			}
			if isLinked && !slices.Contains(reached, other) {
				reached = append(reached, other)
			}
		}
	}
	return slices.Contains(reached, member)
}

// createdLast puts off the creation of a companion.
func createdLast(h history.History, name history.Name) history.History {
	return h.Without(func(s history.Step) bool { return s.Target == name }).With(history.Step{Verb: history.Create, Target: name})
}

// silentWait finds that the instance gets its children only with an object that it does not name, and says nothing until then.
// The requeues of such a wait cannot be seen, since the operator reads from its cache.
func silentWait(r execute.Record) []Problem {
	before, member := r.Frames[r.Birth()], r.Before().Last().Target
	isOwned := func(p execute.Product) bool { return p.Content.GetOwnerReferences() != nil }
	if before.Instance() == nil || len(before.Children(history.Instance)) > 0 ||
		!slices.ContainsFunc(r.Now().OwnChildren(), isOwned) || isNamed(r.History, member) || isIncomplete(r) {
		return nil
	}
	if status, _ := before.Instance().Object["status"].(map[string]any); len(status) > 0 || len(before.Complaints) > 0 {
		return nil
	}
	other := r.Objects[member]
	if textsOf(other).Has(before.Instance().GetName()) {
		return nil // The other one names the instance, which is thus a template for it.
	}
	kind := other.GetKind()
	summary := "it gets no children until there is " + article.A(kind) + ", which it does not name, and nothing says so"
	return []Problem{newProblem("waits for "+kind, summary,
		fmt.Sprintf("all that it names existed, and it had no status and no Event until %s %s was created", kind, other.GetName()),
	).asLasting()}
}
