package checks

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/reconform/reconform/harness/internal/engine/oracle"
	"github.com/reconform/reconform/harness/internal/observe/tap"
	"github.com/reconform/reconform/harness/internal/sandbox"
)

// loopRate is the number of writes a second that no timer explains.
const loopRate = 3

var settlesCheck = Check{
	Name:        "settles",
	Requirement: "The operator stops changing things once the inputs stop, and does no harm in the 30 days that follow.",
	Passive:     true, FixedByRefusal: true,
	Plan: planLife, NeedsSurvey: true,
	judge: func(c *Case) Verdict {
		now := c.Now()
		if isLife(c.Last()) && now.Activity != sandbox.Looping && !now.Crashed() {
			return judgeLife(c.Record)
		}
		if now.Watched == 0 || now.Crashed() {
			return Verdict{Judged: now.Refusal == nil && !now.Crashed()}
		}
		enough, during := int(loopRate*now.Watched.Seconds()), fmt.Sprintf("in %s with no input", now.Watched)
		if loops := oracle.Loop(now.Writes, now.WatchedFrom, enough, during); loops != nil {
			loop := loops[0]
			resource, _, _ := strings.Cut(loop.Cause, " ")
			detail := strings.Replace(loop.Summary, "the subject", "it", 1)
			p := newProblem(loop.Cause, "the operator never stops changing one of the "+resource, detail)
			for _, w := range now.Writes[now.WatchedFrom:] {
				if w.IsWork() && strings.HasPrefix(resource+".", w.Resource.Resource+".") {
					p.Symptom = Symptom{Expect: Steady, Object: refOfWrite(w), Field: "{.metadata.resourceVersion}"}
				}
			}
			return judged(p.asCertain())
		}
		futile := map[tap.Ref]int{}
		for _, w := range now.Writes[now.WatchedFrom:] {
			if !w.BySubject() || w.Changed || w.IsEvent() {
				continue
			}
			futile[w.Ref]++
			if futile[w.Ref] >= enough {
				return judged(newProblem(
					w.Resource.Resource+" futile", fmt.Sprintf("the operator never stops writing to one of the %s in vain", w.Resource.Resource),
					fmt.Sprintf("%s of %s was sent %d times or more %s: %s", w.Verb, w.Ref, enough, during, cmp.Or(w.Refusal, "it changes nothing")),
				).asAdvice().asLasting())
			}
		}
		return judged()
	},
}
