package explore

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/reconform/reconform/harness/internal/base/fieldpath"
	"github.com/reconform/reconform/harness/internal/base/limits"
	"github.com/reconform/reconform/harness/internal/check/checks"
	"github.com/reconform/reconform/harness/internal/check/execute"
	"github.com/reconform/reconform/harness/internal/check/history"
	"github.com/reconform/reconform/harness/internal/engine/finding"
	"github.com/reconform/reconform/harness/internal/observe/trace"
	"github.com/reconform/reconform/harness/internal/sandbox"
	"github.com/reconform/reconform/reports"
)

// fitness says how well an input serves as the base of histories. The higher is the better.
type fitness int

const (
	refused fitness = iota
	// ignored inputs get a finalizer at most, or a status that says why the operator does not go on.
	ignored
	// childless inputs make the operator change something, and create nothing.
	childless
	// fatal inputs make it create something, and then panic or loop.
	fatal
	// troubled inputs make it create something, and then report an error or wait.
	troubled
	working
)

func fitnessOf(r execute.Record) fitness {
	now := r.Now()
	switch {
	case now.Refusal != nil:
		return refused
	case now.IsBlocked():
		return ignored
	case !now.HasMade() && hasWorked(r):
		return childless
	case !now.HasMade():
		return ignored
	case now.Crashed() || now.Activity == sandbox.Looping:
		return fatal
	case checks.Trouble(now) != "" || checks.WaitsFor(r, true) != "" || now.Retries.Len() > 0:
		return troubled
	}
	return working
}

// hasWorked reports whether the operator has changed another object, or has written a status that does not say that it is stuck.
func hasWorked(r execute.Record) bool {
	now := r.Now()
	if slices.ContainsFunc(now.StepWrites(), func(w trace.Write) bool {
		return w.IsWork() && w.Unversioned() != now.Target.Unversioned()
	}) {
		return true
	}
	if now.Instance() == nil || checks.Trouble(now) != "" || checks.WaitsFor(r, true) != "" {
		return false
	}
	return slices.ContainsFunc(now.StepWrites(), func(w trace.Write) bool { return w.BySubject() && w.Changed && w.Subresource == "status" })
}

// kindsMade counts the resources of which an input has made the operator create something.
func kindsMade(r execute.Record) int {
	resources := sets.New[string]()
	for _, child := range r.Now().Children(history.Instance) {
		resources.Insert(child.Key.Kind)
	}
	for _, entity := range r.Now().Entities {
		resources.Insert(entity.Kind)
	}
	return resources.Len()
}

func whyIdle(k *kind) string {
	now := k.baseRun.Now()
	switch {
	case k.base == nil:
		return "no sample could be tried"
	case now.Refusal != nil:
		return fmt.Sprintf("every sample was refused, such as %s: %v", k.base.File, now.Refusal)
	case now.IsBlocked():
		return "the operator's dependency rejects what it is sent for " + k.base.File
	case now.Crashed():
		return "the operator panics or exits on its samples"
	}
	if trouble := checks.Trouble(now); trouble != "" {
		return fmt.Sprintf("the operator makes nothing for %s, and reports %s", k.base.File, trouble)
	}
	if len(now.Failures) > 0 {
		return fmt.Sprintf("the operator makes nothing for %s, and keeps logging: %s", k.base.File, reports.Clip(checks.ErrorIn(now.Failures[0]), 300))
	}
	if slices.ContainsFunc(now.StepWrites(), func(w trace.Write) bool { return w.BySubject() && w.Changed }) {
		return "the operator writes no more than a finalizer or a status for " + k.base.File
	}
	return fmt.Sprintf("the operator wrote nothing within %s of the creation of %s", limits.Time.SurveyQuiet, k.base.File)
}

// whatIdleAwaits is the best guess at what an operator that makes nothing is waiting for. It may be empty.
func whatIdleAwaits(r execute.Record) string {
	now := r.Now()
	var missing []string
	for _, ref := range now.Misses {
		if ref.Unversioned() != now.Target.Unversioned() {
			missing = append(missing, ref.String())
		}
	}
	if missing != nil {
		return strings.Join(missing[:min(len(missing), finding.MaxDetails)], ", ") + ", which it asks for in vain"
	}
	if waits := checks.WaitsFor(r, true); waits != "" || now.Instance() == nil {
		return waits
	}
	// A read from an informer's cache cannot be seen, but the fields that name another object can.
	var names []string
	fieldpath.Leaves(r.Objects[history.Instance].Object["spec"], nil, func(at fieldpath.Path, value any) {
		if strings.HasSuffix(at.Last(), "Name") || strings.Contains(at.String(), "Ref.name") {
			names = append(names, fmt.Sprintf("%v (spec.%s)", value, at))
		}
	})
	if names == nil {
		return ""
	}
	slices.Sort(names)
	return "perhaps an object that the sample names, " + strings.Join(names[:min(len(names), finding.MaxDetails)], ", ")
}
