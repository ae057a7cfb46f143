package trial

import (
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/reconform/reconform/harness/internal/base/limits"
	"github.com/reconform/reconform/harness/internal/check/checks"
	"github.com/reconform/reconform/harness/internal/check/execute"
	"github.com/reconform/reconform/harness/internal/check/history"
)

// neededTwins lists those that have to be run before the history. With a Memory, the history's own beginning may serve as one.
func (t *Trial) neededTwins() (needed []history.History) {
	have := sets.New[history.Digest]()
	for n := 1; n <= len(t.History.Steps); n++ {
		h := t.History.First(n)
		if t.Memory != nil {
			have.Insert(h.Digest())
		}
		if t.LastOnly && n < len(t.History.Steps) {
			continue
		}
		for _, twin := range twinsOf(h, t.Checks) {
			digest := twin.Digest()
			if have.Has(digest) {
				continue
			}
			have.Insert(digest)
			t.twins[digest] = t.Memory.recall(digest)
			if t.twins[digest] == nil {
				needed = append(needed, twin)
			}
		}
	}
	return needed
}

func twinsOf(h history.History, all []checks.Check) (twins []history.History) {
	for _, check := range all {
		twins = append(twins, check.Twins(h)...)
	}
	return twins
}

// twinRecords answers a check that asks for a twin while it judges a record.
func (t *Trial) twinRecords(twin history.History, judged execute.Record) []execute.Record {
	digest := twin.Digest()
	if records := t.twins[digest]; records != nil {
		return records
	}
	if n := len(twin.Steps); n < len(judged.Steps) && judged.History.First(n).Digest() == digest {
		return append([]execute.Record{judged.First(n)}, t.Memory.recall(digest)...)
	}
	if !slices.ContainsFunc(t.wanted, func(h history.History) bool { return h.Digest() == digest }) {
		t.wanted = append(t.wanted, twin)
	}
	return nil
}

// runTwin adds runs of a twin. A second run is left to mature, so that what the operator only does later shows as a difference
// between the two. Like a random value, that is then not held against the history, which may have had more time or less.
func (t *Trial) runTwin(ctx context.Context, twin history.History, copies int) error {
	for earlier := range copies {
		steps, err := t.run(ctx, twin, passive(t.Checks))
		for _, step := range steps {
			t.note(step)
		}
		if err != nil {
			return err
		}
		record := t.executor.Record()
		if earlier > 0 && !twin.IsScheduled() {
			if record, err = t.executor.Matured(ctx); err != nil {
				return err
			}
		}
		t.twins[twin.Digest()] = append(slices.Clip(t.twins[twin.Digest()]), record)
		if err := t.clear(ctx); err != nil {
			return err
		}
	}
	return nil
}

// reconsider runs the twins that a check has asked for, and further ones for the problems that call for that, and judges the steps again.
func (t *Trial) reconsider(ctx context.Context, steps []*judgement) error {
	t.executor.Quiet = max(t.executor.Quiet, limits.Time.ThrottledQuiet)
	renewed := sets.New[history.Digest]()
	for _, j := range steps {
		for _, twin := range j.doubtedTwins() {
			digest := twin.Digest()
			if renewed.Has(digest) {
				continue
			}
			renewed.Insert(digest)
			// What was remembered may come from another control plane, or from a look that came too early.
			if t.Memory != nil {
				delete(t.twins, digest)
			}
			if err := t.runTwin(ctx, twin, 2); err != nil {
				return err
			}
			t.Memory.remember(twin, t.twins[digest])
		}
	}
	wanted := t.wanted
	t.wanted = nil
	for _, twin := range wanted {
		if err := t.runTwin(ctx, twin, 1); err != nil {
			return err
		}
	}
	for _, j := range steps {
		if len(wanted) > 0 || len(renewed) > 0 {
			t.judge(j, j.record)
		}
	}
	return nil
}

// doubtedTwins returns the first twin of each check whose problems call for fresh ones.
func (j *judgement) doubtedTwins() (twins []history.History) {
	for i, verdict := range j.verdicts {
		if slices.ContainsFunc(verdict.Problems, func(p checks.Problem) bool { return j.scrutiny[keyOf(p)].FreshTwins && p.Waits == "" }) {
			own := j.checks[i].Twins(j.record.History)
			twins = append(twins, own[:min(1, len(own))]...)
		}
	}
	return twins
}
