package checks

import (
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/reconform/reconform/harness/internal/check/history"
)

var invariantCheck = Check{
	Name:        "invariant",
	Requirement: "The rules under invariants in reconform.yaml hold for every input.",
	Passive:     true, FixedByRefusal: true,
	Unplanned: "reconform.yaml has no invariants",
	judge: func(c *Case) Verdict {
		now := c.Now()
		instance := now.Instance()
		// The rules are about where the operator ends, which it need not have reached in the middle of a disturbance.
		isSettled := c.IsUndisturbed() || c.Last().Verb == history.Recover || c.Last().Verb == history.Heal
		isLive := instance != nil && instance.GetDeletionTimestamp() == nil
		if !isSettled || !isLive || isIncomplete(c.Record) || now.Crashed() || now.State == nil {
			return Verdict{}
		}
		var children []*unstructured.Unstructured
		for _, child := range now.Children(history.Instance) {
			children = append(children, child.Content)
		}
		var verdict Verdict
		for _, rule := range c.Invariants {
			if !strings.EqualFold(rule.Kind, instance.GetKind()) {
				continue
			}
			verdict.Judged = true
			stated := fmt.Sprintf("%s: %s", rule.Place, strings.TrimSpace(rule.Text))
			// A rule that cannot be evaluated has not held.
			if holds, err := rule.Holds(instance, children); err != nil {
				verdict.Problems = append(verdict.Problems, newProblem(rule.Name+" error", "the invariant "+rule.Name+" cannot be evaluated",
					stated, err.Error(), "has() tests for a field that may be absent").asOmission())
			} else if !holds {
				verdict.Problems = append(verdict.Problems, newProblem(rule.Name, "the invariant "+rule.Name+" does not hold", stated).asOmission())
			}
		}
		return verdict
	},
}
