package checks

import (
	"fmt"
	"slices"

	"github.com/reconform/reconform/harness/internal/base/article"
	"github.com/reconform/reconform/harness/internal/check/execute"
	"github.com/reconform/reconform/harness/internal/check/history"
	"github.com/reconform/reconform/harness/internal/engine/oracle"
	"github.com/reconform/reconform/harness/internal/observe/trace"
)

var upgradeCheck = Check{
	Name:        "upgrade",
	Requirement: "What the older release created ends as the newer would create it, and nothing is deleted on the way.",
	Unplanned:   "it needs --upgrade-from",
	Plan: func(in Input) []Planned {
		if !in.HasOlder {
			return nil
		}
		h := in.creation().Inserting(0, history.Step{Verb: history.Downgrade}).With(history.Step{Verb: history.Upgrade})
		return []Planned{{History: h, Aspect: "from-older", LastOnly: true}}
	},
	twins: func(h history.History) []history.History {
		if h.Last().Verb == history.Upgrade {
			return afresh(h)
		}
		return nil
	},
	judge: func(c *Case) Verdict {
		if c.Last().Verb != history.Upgrade {
			return Verdict{}
		}
		k, reason := c.compare(c.Afresh(), "after the upgrade", freshCreate)
		if k == nil {
			return notJudged(reason)
		}
		k.excuseWhatTheTwinLacks(c.Before().Now())
		problems := k.problems()
		if wedge, found := k.wedge(); found {
			problems = []Problem{wedge}
		} else if problems == nil {
			problems = k.lostReadiness()
		}
		return judged(append(problems, k.upgradeDamage()...)...)
	},
}

// upgradeDamage finds the deletion of a child that the newer release also makes, and any rollout.
func (k *comparison) upgradeDamage() (problems []Problem) {
	writes := k.Now().Writes
	for i := k.Now().Start; i < len(writes); i++ {
		w := writes[i]
		kind := k.twin().State.Kind(w.Resource.GroupResource().String())
		if !w.BySubject() || !w.Changed || kind == "" {
			continue
		}
		remade := slices.ContainsFunc(writes[i:], func(later trace.Write) bool { return later.Created && later.Ref == w.Ref })
		if w.Verb == "delete" && (remade || execute.IsClaim(w.Ref)) {
			problems = append(problems, newProblem(kind+" deleted", "the upgrade deletes "+article.A(kind), "delete of "+w.String()).asLasting())
		}
		for _, d := range oracle.UnaskedChanges(writes, i) {
			if d.Path.Under("spec.template") {
				detail := fmt.Sprintf("%s, %s: %s, then %s", w.Ref, d.Path, brief(d.Want), brief(d.Got))
				problems = append(problems, newProblem(kind+" rollout", "the upgrade restarts the Pods of "+article.A(kind), detail).asAdvice().asLasting())
			}
		}
	}
	return problems
}
