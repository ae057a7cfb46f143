package checks

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/reconform/reconform/harness/internal/base/limits"
	"github.com/reconform/reconform/harness/internal/check/checks/difference"
	"github.com/reconform/reconform/harness/internal/check/checks/finding"
	"github.com/reconform/reconform/harness/internal/check/probe"
	"github.com/reconform/reconform/harness/internal/engine/fault"
	"github.com/reconform/reconform/harness/internal/engine/replay"
	"github.com/reconform/reconform/harness/internal/observe/snapshot"
	"github.com/reconform/reconform/harness/internal/observe/tap"
	"github.com/reconform/reconform/harness/internal/observe/trace"
	"github.com/reconform/reconform/reports"
)

// maxPoints bounds the faults of one kind that are tried on one input.
const maxPoints = 24

var faultsCheck = Check{
	Name: "faults", Aspects: []string{"crash", "stale", "error", "watch", deletion}, narrows: []string{"crash", "error"},
	Requirement: "Crashes, errors, missed events and stale caches change no outcome.",
	// An aspect is a kind of fault, and may go on with resources or with its one point, as in "error 500 services 2".
	// The faults of the aspect "deletion" strike while the instance is deleted.
	judge: func(p *probe.Probe, aspect string) []finding.Problem {
		name, only, _ := strings.Cut(aspect, " ")
		if name == deletion {
			return injureDeletion(p, only)
		}
		kind, known := replay.Catalog(fault.Kinds()).Find(name)
		if !p.Need(known, "there is no such kind of fault") {
			return nil
		}
		current := p.Current()
		fresh, life := p.Fresh(current), func() { p.Create(current) }
		// A missed event or an old view matters most if the name has been used before. The instance's
		// second write is then its deletion, and its third is the new creation.
		instance := snapshot.ResourceName(p.Instance, p.Sandbox.Namespace)
		points := map[string][]fault.Point{"watch": {{Target: instance, Nth: 2}}, "stale": {{Target: instance, Nth: 3}, {Target: instance, Nth: 2}}}[name]
		if points != nil {
			life = func() { p.Create(current); p.Settle(); p.Clear(); p.Create(current) }
		} else {
			p.Clear()
			mark := p.Sandbox.Trace.Len()
			life()
			p.Settle()
			points = kind.PlanWrites(p.Sandbox.Trace.Since(mark), p.Sandbox.Namespace)
		}
		// client-go hides a 429 from the operator.
		points = slices.DeleteFunc(points, func(at fault.Point) bool {
			return only != "" && only != pointName(at) && !slices.Contains(strings.Split(only, ","), path.Base(strings.ReplaceAll(at.Target, ",", "/"))) || at.Variant == "429"
		})
		for _, at := range points[:min(len(points), maxPoints)] {
			if problems := injure(p, kind, at, fresh, life); problems != nil {
				problems[0].Aspect = name + " " + pointName(at)
				return problems
			}
		}
		return nil
	},
}

func pointName(at fault.Point) string {
	return strings.TrimSpace(fmt.Sprint(at.Variant, " ", at.Target, " ", at.Nth))
}

func describe(injected fault.Fault) string {
	return strings.Replace(injected.Describe(), "subject", "operator", 1)
}

// lostStatus finds what the operator notes in the status only when it creates a child, and so never if it is cut off in between.
// Any other difference in a status may rightly tell of the fault.
func lostStatus(instance tap.Ref, fresh probe.Fresh, reached probe.Outcome) []finding.Problem {
	for _, d := range fresh.Differences(reached) {
		if d.Key == reached.State.KeyOf(instance, "") && d.Got == snapshot.Absent && strings.HasPrefix(d.Path, "status.") && !strings.HasPrefix(d.Path, "status.conditions") && !fresh[0].InTrouble() {
			return []finding.Problem{{Cause: difference.Field(d.Path), Summary: "a part of " + difference.Field(d.Path) + " is lost after the fault", Details: []string{comparison{"after the fault", fresh, reached}.words().Detail(d)}}}
		}
	}
	return nil
}

// injure lives the instance's life once more, with one fault.
func injure(p *probe.Probe, kind fault.Kind, at fault.Point, fresh probe.Fresh, life func()) []finding.Problem {
	p.Clear()
	injected := kind.Inject(p.Sandbox, at, max(p.Patience, limits.Time.Hold))
	var lost []trace.Write
	differences, reached := p.Compare(fresh, func() {
		defer p.Sandbox.Detach(injected)
		life()
		p.Settle()
		mark := p.Sandbox.Trace.Len()
		if p.Err() == nil {
			injected.Finish(p.Context())
		}
		p.Settle()
		lost = slices.DeleteFunc(p.Sandbox.Trace.Since(mark), func(w trace.Write) bool {
			return kind.Name != "stale" || !w.BySubject() || w.Verb != "delete" || !w.Changed
		})
	})
	if injected.Describe() == "" {
		return nil
	}
	problems := comparison{"after the fault", fresh, reached}.problems(differences)
	// An operator that overlooks one failed write mostly overlooks them all.
	if problems != nil && kind.Name == "error" && differences[0].Type == snapshot.Missing && differences[0].Key.Kind == at.Target {
		problems[0].Cause, problems[0].Also, problems[0].Summary = "not retried", nil, "a create that has failed once is not tried again"
	}
	if differences == nil && lostStatus(p.Instance, fresh, reached) != nil {
		problems = probe.Await(p, func() []finding.Problem { return lostStatus(p.Instance, fresh, p.Outcome()) })
	}
	if len(lost) > 0 {
		problems = []finding.Problem{{
			Cause: "stale deletion", Summary: "after a restart on an old view, the operator deletes the children of a new instance with the same name",
			Details: []string{"delete of " + lost[0].String()},
		}}
	}
	for i := range problems {
		// A fault is no excuse for any difference: the operator could have created the object rightly.
		problems[i].Level, problems[i].Details = reports.Bug, append([]string{describe(injected)}, problems[i].Details...)
	}
	return problems
}
