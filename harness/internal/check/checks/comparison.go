package checks

import (
	"cmp"
	"fmt"
	"slices"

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
	if c.Now().IsBlocked() {
		return nil, "the operator's dependency rejects what it is sent " + after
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
	comparison := noise.Twin
	if c.Has(history.Inject) {
		comparison |= noise.Replay
	}
	return noise.Context{Comparison: comparison, State: f.State, Inputs: c.Values(), Sample: c.Sample}
}

func whyUnusable(twins []execute.Record, twin history.History, baseline string) string {
	if len(twins) == 0 {
		return baseline + " could not be run"
	}
	for _, r := range twins {
		switch end := r.Now(); {
		case end.Refusal != nil:
			return fmt.Sprintf("%s was refused: %s", baseline, brief(end.Refusal))
		case end.Crashed() || end.StoppedWatching || end.State == nil || len(r.Steps) < len(twin.Steps):
			return "the operator fails on " + baseline
		case end.IsBlocked():
			return "the operator's dependency rejects what it is sent for " + baseline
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
	retries := f.Retries
	for _, u := range usual {
		retries = retries.Difference(u.Retries)
	}
	if retries.Len() > 0 {
		return "the operator keeps retrying, as after an error"
	}
	if readiness, _ := readinessOf(f); readiness == diagnose.NotReady && slices.ContainsFunc(usual, isReady) {
		return "the instance does not become ready"
	}
	hasOwn := func(f *execute.Frame) bool { return len(f.OwnChildren()) > 0 }
	if !f.HasMade() || !hasOwn(f) && slices.ContainsFunc(usual, hasOwn) {
		return "the operator makes nothing for it"
	}
	return ""
}

// excuseWhatTheTwinLacks is for a twin that has stopped short, as can be told from the frames of creations that have not.
// The fields of the objects that both sides have still count, unless the twin has left their text empty.
func (k *comparison) excuseWhatTheTwinLacks(usual ...*execute.Frame) {
	var reason string
	for _, twin := range k.twins {
		reason = cmp.Or(reason, stopsShort(twin.Now(), usual...))
	}
	before := len(k.differences)
	k.differences = slices.DeleteFunc(k.differences, func(d noise.Labelled) bool {
		// A member's children are made before the instance is, and stay as they were if the operator then fails.
		isShared := slices.ContainsFunc(k.twin().Products, func(p execute.Product) bool { return p.Key == d.Key && p.Shared })
		isUnfilled := d.Want == `""`
		return reason != "" && (d.Type == snapshot.Extra || d.Type == snapshot.Number || isShared || isUnfilled)
	})
	if len(k.differences) < before {
		k.stoppedShort = reason
	}
}
