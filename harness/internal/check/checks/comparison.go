package checks

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/reconform/reconform/harness/internal/base/fieldpath"
	"github.com/reconform/reconform/harness/internal/check/execute"
	"github.com/reconform/reconform/harness/internal/check/history"
	"github.com/reconform/reconform/harness/internal/engine/noise"
	"github.com/reconform/reconform/harness/internal/observe/diagnose"
	"github.com/reconform/reconform/harness/internal/observe/snapshot"
	"github.com/reconform/reconform/harness/internal/sandbox"
)

// comparison is between the children after a case's last step and those after a twin.
type comparison struct {
	*Case
	twins []execute.Record
	// after names the step, as in "after the update", and baseline the twin, as in "a fresh create".
	after, baseline string
	differences     []noise.Labelled
	// stoppedShort, if set, says why the twin has not made all that it would have. What it lacks is then no difference.
	stoppedShort string
}

const freshCreate = "a fresh create"

func afresh(h history.History) []history.History { return []history.History{h.Afresh()} }

// compare returns nil, and the reason, if there is nothing to compare with.
func (c *Case) compare(twin history.History, after, baseline string) (_ *comparison, reason string) {
	twins := c.Twin(twin)
	if reason := whyUnusable(twins, twin, baseline); reason != "" {
		return nil, reason
	}
	k := &comparison{Case: c, twins: twins, after: after, baseline: baseline}
	now := c.Now()
	found := slices.DeleteFunc(statesOf(twins).Differences(now.State), func(d snapshot.Difference) bool {
		return d.Key == now.InstanceKey() || d.Key == k.twin().InstanceKey()
	})
	k.differences = c.noise(now).Weigh(found)
	return k, ""
}

func (c *Case) noise(f *execute.Frame) noise.Context {
	return noise.Context{Comparison: noise.Twin, State: f.State, Inputs: c.Values(), Sample: c.Sample}
}

func whyUnusable(twins []execute.Record, twin history.History, baseline string) string {
	if len(twins) == 0 {
		return baseline + " could not be run"
	}
	for _, r := range twins {
		switch end := r.Now(); {
		case end.Refusal != nil:
			return fmt.Sprintf("%s was refused: %.200s", baseline, end.Refusal)
		case end.Crashed() || end.StoppedWatching || end.State == nil || len(r.Steps) < len(twin.Steps):
			return "the operator fails on " + baseline
		case end.Activity == sandbox.Looping:
			return "the operator does not settle after " + baseline
		}
	}
	return ""
}

func statesOf(records []execute.Record) (states snapshot.Baseline) {
	for _, r := range records {
		states = append(states, r.Now().State)
	}
	return states
}

func (k *comparison) twin() *execute.Frame { return k.twins[0].Now() }

// stopsShort says why a creation has not made all that it would have, or is empty. usual are the frames of creations that have.
func stopsShort(f *execute.Frame, usual ...*execute.Frame) string {
	isNew := func(c diagnose.Complaint) bool {
		return !slices.ContainsFunc(usual, func(u *execute.Frame) bool { return slices.Contains(u.Complaints, c) })
	}
	if i := slices.IndexFunc(rejections(f), isNew); i >= 0 {
		return "Kubernetes rejects one of the operator's " + rejections(f)[i].Kind
	}
	if said := statements(f, usual...); len(said) > 0 {
		return "the operator reports " + said[0].Sort()
	}
	if len(f.Children(history.Instance)) == 0 {
		return "the operator makes nothing for it"
	}
	return ""
}

// excuseWhatTheTwinLacks is for a twin that has stopped short. The fields of the objects that both sides have still count.
func (k *comparison) excuseWhatTheTwinLacks(reason string) {
	before := len(k.differences)
	k.differences = slices.DeleteFunc(k.differences, func(d noise.Labelled) bool {
		return reason != "" && (d.Type == snapshot.Extra || d.Type == snapshot.Number)
	})
	if len(k.differences) < before {
		k.stoppedShort = reason
	}
}

func (k *comparison) kindOf(resource string) string {
	return cmp.Or(k.Now().State.Kind(resource), k.twin().State.Kind(resource), resource)
}

func (k *comparison) causeOf(d snapshot.Difference) string {
	what := map[snapshot.Type]string{snapshot.Missing: "missing", snapshot.Extra: "stays", snapshot.Number: "number"}[d.Type]
	return k.kindOf(d.Key.Kind) + " " + cmp.Or(what, snapshot.Setting(d.Path))
}

func (k *comparison) summaryOf(d snapshot.Difference) string {
	switch kind := k.kindOf(d.Key.Kind); {
	case d.Type == snapshot.Missing:
		return fmt.Sprintf("a %s is missing %s", kind, k.after)
	case d.Type != snapshot.Field:
		return fmt.Sprintf("a %s is left %s, which %s does not have", kind, k.after, k.baseline)
	case d.Want == snapshot.Absent:
		return fmt.Sprintf("something stays in %s of the %s %s", snapshot.Setting(d.Path), kind, k.after)
	default:
		return fmt.Sprintf("%s of the %s is not brought up to date %s", snapshot.Setting(d.Path), kind, k.after)
	}
}

// maxValue cuts a long value, such as a whole file in a ConfigMap.
const maxValue = 200

func (k *comparison) detailOf(d snapshot.Difference) string {
	d.Got, d.Want = excerpts(d.Got, d.Want)
	return d.Describe(strings.TrimSuffix(k.kindOf(d.Key.Kind)+" "+path.Base("/"+d.Key.Name), " /"), k.baseline)
}

// excerpts cuts two values down to where they begin to differ.
func excerpts(a, b string) (_, _ string) {
	same := 0
	for same < min(len(a), len(b)) && a[same] == b[same] {
		same++
	}
	cut := func(value string) string {
		if same > maxValue/2 {
			value = "…" + strings.ToValidUTF8(value[same-maxValue/4:], "")
		}
		return fmt.Sprintf("%.*s", maxValue, value)
	}
	return cut(a), cut(b)
}

// problems makes one of each cause.
func (k *comparison) problems() (all []Problem) {
	for _, d := range k.differences {
		p := newProblem(k.causeOf(d.Difference), k.summaryOf(d.Difference), k.detailOf(d.Difference)).asOmission()
		if d.Weight == noise.Advice {
			p = p.asAdvice()
		}
		all = append(all, p)
	}
	return joined(all)
}

// asOne makes a single problem of all the differences, for when they are known to have one cause. It is led by the gravest.
func (k *comparison) asOne() Problem {
	all := k.problems()
	one := all[0]
	for _, p := range all[1:] {
		one.Explains = append(one.Explains, p.Cause)
		one.Details = firstFew(slices.Concat(one.Details, p.Details[:1]))
	}
	return one
}

// rejectedField finds the field in the apiserver's answer to an invalid object.
var rejectedField = regexp.MustCompile(`is invalid: \[?([a-zA-Z][^\s:]*):`)

// wedge finds that Kubernetes keeps rejecting a write that the twin has not needed. The differences then all follow from that.
func (k *comparison) wedge() (_ Problem, found bool) {
	stuck := slices.DeleteFunc(rejections(k.Now()), func(c diagnose.Complaint) bool {
		return slices.ContainsFunc(rejections(k.twin()), func(other diagnose.Complaint) bool { return other.Kind == c.Kind })
	})
	if len(stuck) == 0 || len(k.differences) == 0 {
		return Problem{}, false
	}
	first := slices.MinFunc(stuck, func(a, b diagnose.Complaint) int { return strings.Compare(a.Kind, b.Kind) })
	kind := k.kindOf(first.Kind)
	cause := kind + " rejected"
	if m := rejectedField.FindStringSubmatch(first.Message()); m != nil {
		cause += " " + snapshot.Setting(fieldpath.Path(m[1]))
	}
	one := k.asOne()
	p := newProblem(cause, fmt.Sprintf("the instance is wedged %s: Kubernetes keeps rejecting the operator's write of a %s", k.after, kind))
	p.Details = append([]string{fmt.Sprintf("%.400s", first)}, one.Details...)
	p.Explains = append(one.Explains, one.Cause)
	return p, true
}
