package explore

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/reconform/reconform/harness/internal/check/checks"
	"github.com/reconform/reconform/harness/internal/check/trial"
	"github.com/reconform/reconform/reports"
)

// notes is what an exploration has to say beside its findings. Its zero value is empty, and it is safe for concurrent use.
type notes struct {
	mu sync.Mutex
	// errors and limits have no text twice. failures counts each error.
	errors, limits []string
	failures       int
	checks         map[string]*checkNotes
	// obstacle is the first reason that the operator's clock could not be moved.
	obstacle error
}

func (n *notes) addObstacle(err error) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.obstacle = cmp.Or(n.obstacle, err)
}

// realTime says why waits take real time, or is nil.
func (n *notes) realTime() error {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.obstacle
}

type checkNotes struct {
	planned bool
	// judged counts histories, and inapplicable says why the check did not apply to one.
	judged       int
	inapplicable string
	// missed counts the histories that it could not judge, by the reason.
	missed map[string]int
}

// maxErrors bounds the errors that a report quotes.
const maxErrors = 20

func (n *notes) addError(text string) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.failures++
	if !slices.Contains(n.errors, text) && len(n.errors) < maxErrors {
		n.errors = append(n.errors, text)
	}
}

func (n *notes) addLimit(text string) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.limits = append(n.limits, text)
}

// of is called under the lock.
func (n *notes) of(check string) *checkNotes {
	if n.checks == nil {
		n.checks = map[string]*checkNotes{}
	}
	if n.checks[check] == nil {
		n.checks[check] = &checkNotes{missed: map[string]int{}}
	}
	return n.checks[check]
}

func (n *notes) addPlanned(check string) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.of(check).planned = true
}

// addVerdicts counts a history for each check that could have failed in it.
func (n *notes) addVerdicts(all map[string][]checks.Verdict) {
	n.mu.Lock()
	defer n.mu.Unlock()
	for name, verdicts := range all {
		own := n.of(name)
		i := slices.IndexFunc(verdicts, func(v checks.Verdict) bool { return v.Reason != "" })
		switch {
		case slices.ContainsFunc(verdicts, func(v checks.Verdict) bool { return v.Judged }):
			own.judged++
		case i >= 0 && verdicts[i].Inapplicable:
			own.inapplicable = verdicts[i].Reason
		case i >= 0 && verdicts[i].Effect == "":
			// A verdict about a field shows in that field's coverage.
			reason, _, _ := strings.Cut(verdicts[i].Reason, ":")
			own.missed[reason]++
		}
	}
}

// strength orders the sorts of evidence.
var strength = map[reports.Evidence]int{reports.NotReached: 1, reports.NoEffect: 2, reports.Judged: 3}

// addEvidence notes what a trial has shown of the kind, and of the field that it has varied, if any.
func (k *kind) addEvidence(field string, result trial.Result) {
	k.mu.Lock()
	defer k.mu.Unlock()
	for _, verdicts := range result.Verdicts {
		for _, v := range verdicts {
			k.held.Insert(v.Held...)
			k.routine.Insert(v.Routine...)
		}
	}
	if field == "" || result.Record.Birth() < 0 {
		return
	}
	if k.fields[field] == nil {
		k.fields[field] = &reports.FieldCoverage{Path: field}
	}
	f := k.fields[field]
	f.Tried = f.Tried || result.Record.Frames[result.Record.Birth()].Refusal == nil
	if evidence, reason := k.evidenceIn(result); strength[evidence] > strength[f.Evidence] {
		f.Evidence, f.Reason = evidence, reason
	}
}

func (k *kind) evidenceIn(result trial.Result) (best reports.Evidence, reason string) {
	if refusal := result.Record.Frames[result.Record.Birth()].Refusal; refusal != nil {
		return reports.NotReached, fmt.Sprintf("its values were refused: %.200s", refusal)
	}
	waiting := slices.IndexFunc(result.Sightings, func(s trial.Sighting) bool { return s.Waits != "" })
	switch {
	case slices.ContainsFunc(result.Sightings, func(s trial.Sighting) bool { return s.Level == reports.Bug }):
		return reports.Judged, ""
	case waiting >= 0 && k.baseRun.Now().HasOperands:
		return reports.NotReached, operatorWaits + " for " + result.Sightings[waiting].Waits
	case waiting >= 0:
		return reports.NotReached, operatorWaits
	case !k.isActive:
		return reports.NotReached, operatorIdles
	}
	anyJudged := false
	for _, name := range slices.Sorted(maps.Keys(result.Verdicts)) {
		for _, v := range result.Verdicts[name] {
			anyJudged = anyJudged || v.Judged
			if strength[v.Effect] > strength[best] {
				best, reason = v.Effect, v.Reason
			}
		}
	}
	switch {
	case best == reports.NotReached:
		return best, reason
	case best != "":
		return best, ""
	case anyJudged:
		// None of the selected checks asks what the field does.
		return reports.Judged, ""
	}
	return reports.NotReached, "no selected check judges a variant"
}

const (
	operatorWaits = "the operator waits"
	operatorIdles = "the operator makes nothing for this kind"
)

// coverage says of the kind and each of its fields what has been shown. The workers have ended.
func (k *kind) coverage(stopped string) reports.KindCoverage {
	c := reports.KindCoverage{Kind: k.name(), Group: k.crd.Spec.Group, Note: k.note}
	if k.isIgnored {
		return c
	}
	c.Planned, c.Ran, c.Evidence, c.Waits = k.planned, k.ran, reports.NotReached, k.waits()
	if k.isActive {
		trouble := checks.Trouble(k.baseRun.Now())
		c.Evidence, c.StopsShort = reports.Judged, trouble != "" || c.Waits != ""
		if trouble != "" {
			c.Note = strings.TrimPrefix(c.Note+"; the operator may stop short of its work, as for the sample it reports: "+trouble, "; ")
		}
	} else if k.base != nil && k.baseRun.Frames != nil && k.baseRun.Now().Refusal == nil {
		c.Waits = whatIdleAwaits(k.baseRun)
	}
	c.Note = cmp.Or(c.Note, map[bool]string{true: stopped}[k.base == nil])
	generator := k.generator(*cmp.Or(k.base, &k.samples[0]))
	unreachable, readsSpec := generator.Unreachable(), k.readsSpec()
	for _, path := range sets.List(sets.New(generator.Paths()...).Union(sets.KeySet(k.fields))) {
		f := reports.FieldCoverage{Path: path, Evidence: reports.NotReached}
		if own := k.fields[path]; own != nil {
			f = *own
		}
		// An object is judged by its fields.
		for other, inner := range k.fields {
			if isBelow(other, path) && strength[inner.Evidence] > strength[f.Evidence] {
				f.Evidence, f.Reason, f.Tried = inner.Evidence, "", true
			}
		}
		if f.Evidence == reports.NoEffect && !readsSpec {
			c.StopsShort = true
		}
		if f.Evidence == reports.NoEffect && !k.lacksEffect(checks.SettingOf(path)) && (c.StopsShort || checks.ReachesOperand(k.baseRun.Now())) {
			f.Evidence, f.Reason = reports.NotReached, "the operator may not get as far as this field"
		}
		if f.Evidence == reports.NotReached {
			idle := map[bool]string{false: operatorIdles}[k.isActive]
			f.Reason = cmp.Or(f.Reason, unreachable[path], idle, stopped, "no history of this run varies it")
		}
		c.Fields = append(c.Fields, f)
	}
	return c
}

func isBelow(path, ancestor string) bool {
	rest, found := strings.CutPrefix(path, ancestor)
	return found && rest != "" && (rest[0] == '.' || rest[0] == '[')
}
