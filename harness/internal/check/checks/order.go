package checks

import (
	"encoding/base64"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/reconform/reconform/harness/internal/check/history"
	"github.com/reconform/reconform/harness/internal/observe/diagnose"
)

var orderCheck = Check{
	Name:        "order",
	Requirement: "What the object refers to may be created after it, or changed.",
	AwaitsTimer: true, OfParts: true,
	Unplanned: "no input refers to another object",
	Plan:      planOrder,
	Follow: func(in Input) []Planned {
		plan := planOrder(in)
		if plan == nil || !in.IsNew("refers by "+SettingOf(in.Field)) || !in.IsNew(fmt.Sprint("refers to ", in.creation().Companions())) {
			return nil
		}
		return plan
	},
	twins: func(h history.History) []history.History {
		if isLateCompanion(h) {
			return afresh(h)
		}
		return nil
	},
	judge: func(c *Case) Verdict {
		if !isLateCompanion(c.History) {
			return Verdict{}
		}
		if c.Now().Refusal != nil && c.Last().Target.IsMember() {
			return notJudged("a member was refused: " + brief(c.Now().Refusal))
		}
		if c.Now().Refusal != nil {
			return inapplicable("the operator makes what the object refers to by itself")
		}
		isChange := c.Last().Verb == history.Patch
		event := map[history.Verb]string{history.Create: "created later", history.Patch: "changed"}[c.Last().Verb]
		after := fmt.Sprintf("when its %s is %s", c.Objects[c.Last().Target].GetKind(), event)
		k, reason := c.compare(c.Afresh(), after, freshCreate)
		if k == nil {
			return notJudged(reason)
		}
		k.excuseWhatTheTwinLacks(c.Frames[c.Birth()])
		var status []Problem
		said := slices.DeleteFunc(statements(c.Now(), k.twin()), func(c diagnose.Complaint) bool { return c.Source == diagnose.WarningEvent })
		if !isChange && len(said) > 0 {
			status = []Problem{newProblem("status", "its status does not recover "+after, quoted(said)...).asOmission()}
		}
		switch {
		case len(k.differences) == 0:
			return judged(status...)
		case isChange:
			// An operator may mean to read a first password only once.
			return judged(k.asOne().asAdvice())
		}
		// Whatever is missing follows from the one reconcile that did not happen.
		return judged(k.asOne().explaining(status...))
	},
}

func isLateCompanion(h history.History) bool {
	step := h.Last()
	return !step.Target.IsInstance() && (step.Verb == history.Create || step.Verb == history.Patch)
}

func planOrder(in Input) (plan []Planned) {
	refs := in.namespacedCompanions()
	isLate := func(name history.Name) bool {
		// Kubernetes itself refuses a Pod whose ServiceAccount or class is missing, and takes its time to try again.
		ref, isNamespaced := refs[name]
		return isNamespaced && !ref.Is("serviceaccounts") && !name.IsMember()
	}
	late, changed := in.creation().Without(func(s history.Step) bool { return isLate(s.Target) }), in.creation()
	for _, name := range in.creation().Companions() {
		if !isLate(name) {
			continue
		}
		late = late.With(history.Step{Verb: history.Create, Target: name})
		if other := withOtherData(in.Objects[name]); other != nil {
			changed = changed.WithObject(name, other).Updating(name, in.Objects[name])
		}
	}
	if late.Last().Target != history.Instance {
		plan = append(plan, Planned{History: late, Aspect: "late", LastOnly: true})
	}
	// Each member is the instance in the histories of its own kind, so every object of a set gets to come last.
	for _, member := range in.creation().Members() {
		if in.Field == "" {
			plan = append(plan, Planned{History: createdLast(in.creation(), member), Aspect: "member", LastOnly: true, Rank: 3})
		}
	}
	if changed.Last().Target != history.Instance {
		plan = append(plan, Planned{History: changed, Aspect: "changed", LastOnly: true, Rank: 2})
	}
	return plan
}

// withOtherData returns a Secret or a ConfigMap in which each key has another value. It is nil for any other object.
func withOtherData(o *unstructured.Unstructured) *unstructured.Unstructured {
	if o.GetAPIVersion() != "v1" || o.Object["immutable"] == true {
		return nil
	}
	other := o.DeepCopy()
	for _, section := range []string{"data", "stringData"} {
		data, _ := other.Object[section].(map[string]any)
		for key, value := range data {
			text := fmt.Sprint(value)
			switch {
			case strings.HasPrefix(key, ".docker"): // The apiserver wants JSON there.
			case section == "data" && o.GetKind() == "Secret":
				plain, _ := base64.StdEncoding.DecodeString(text) // The apiserver has accepted it.
				data[key] = base64.StdEncoding.EncodeToString(append(plain, drifted...))
			default:
				data[key] = text + drifted
			}
		}
	}
	if reflect.DeepEqual(o, other) {
		return nil
	}
	return other
}
