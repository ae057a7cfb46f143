package explore

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/reconform/reconform/harness/internal/base/fieldpath"
	"github.com/reconform/reconform/harness/internal/base/limits"
	"github.com/reconform/reconform/harness/internal/check/contrast"
	"github.com/reconform/reconform/harness/internal/check/history"
	"github.com/reconform/reconform/harness/internal/check/trial"
	"github.com/reconform/reconform/reports"
)

// steadyRuns is how often each side must make the same of an input. Go walks a small map in its usual order seven times in eight,
// so one side's four runs in the other order are too rare to matter.
const steadyRuns = 4

// input is a history that both versions get.
type input struct {
	history.History
	kind  *kind
	field string
	// isNarrowed says that it is a smaller form of another, and no part of the plan.
	isNarrowed bool
	runs       [2][]contrast.Run
	// differences are those that the runs so far leave.
	differences []contrast.Difference
}

// runOnce adds a run on the side that the cluster has, and reports whether it could.
// A side's last run is on a restarted operator. It also waits for an hour after each write, since slow is not different.
func (d *differ) runOnce(ctx context.Context, in *input, s side) bool {
	k, h, earlier := in.kind, in.History, len(in.runs[s])
	quiet := k.quietPeriod()
	if earlier > 1 {
		quiet = max(quiet, limits.Time.ThrottledQuiet)
	}
	isLast := earlier == steadyRuns-1
	if isLast && d.notes.realTime() == nil {
		h.Linger.Duration = max(h.Linger.Duration, limits.Time.Horizon)
	} else if isLast {
		quiet = max(quiet, limits.Time.SurveyQuiet)
	}
	t, err := d.tryTwice(ctx, k.name()+" "+in.field, func() *trial.Trial {
		t := k.quickTrial(h, quiet)
		t.Restart = isLast
		return t
	})
	run := contrast.Of(t.Record, t.Used)
	if err != nil || run == nil {
		return false
	}
	in.runs[s] = append(in.runs[s], run)
	d.noteUsed(s, t.Used)
	return true
}

func (in *input) compare() {
	in.differences = contrast.Between(in.runs[baseSide], in.runs[headSide], in.History)
}

// size counts the values that an input has at its creation.
func (in *input) size() (values int) {
	for _, o := range in.Trimmed().Objects {
		fieldpath.Leaves(o.Object, nil, func(fieldpath.Path, any) { values++ })
	}
	// A long name is no small input.
	return values + len(in.Objects[history.Instance].GetName())/validation.DNS1123LabelMaxLength
}

// isUsedAnyway is true of a permission that the other side uses for some other input. Its roles need not change for that.
func (d *differ) isUsedAnyway(found contrast.Difference) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	change := found.Changes[0]
	return found.Impact == reports.Permissions && (d.used[baseSide].Has(change.New) || d.used[headSide].Has(change.Old))
}

// showing is a difference as one input shows it.
type showing struct {
	contrast.Difference
	input *input
}

// shown has the inputs that show each difference, the least first.
func (d *differ) shown() map[contrast.ID][]showing {
	all, sizes := map[contrast.ID][]showing{}, map[*input]int{}
	for _, in := range d.inputs {
		for _, found := range in.differences {
			if !d.isUsedAnyway(found) && !slices.ContainsFunc(all[found.ID], func(s showing) bool { return s.input == in }) {
				all[found.ID] = append(all[found.ID], showing{found, in})
			}
		}
		if in.differences != nil {
			sizes[in] = in.size()
		}
	}
	for _, list := range all {
		slices.SortStableFunc(list, func(a, b showing) int {
			return cmp.Or(a.Step-b.Step, sizes[a.input]-sizes[b.input], strings.Compare(a.input.field, b.input.field))
		})
	}
	return all
}
