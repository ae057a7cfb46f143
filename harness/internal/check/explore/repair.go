package explore

import (
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/reconform/reconform/harness/internal/base/limits"
	"github.com/reconform/reconform/harness/internal/check/history"
	"github.com/reconform/reconform/harness/internal/check/inputs"
	"github.com/reconform/reconform/harness/internal/check/probe"
	"github.com/reconform/reconform/harness/internal/project/samples"
)

// maxStandIns bounds the variants that are created in the search for one to start from.
const maxStandIns = 24

// repair plans the nearest relation of a refused variant that is accepted, unless another repair has led to the same object.
func (e *explorer) repair(ctx context.Context, k *kind, sample samples.Sample, v inputs.Variant) {
	repairs := k.generator(sample).Repairs(v)
	if repairs == nil {
		return
	}
	e.attempt(ctx, k.name(), history.Sift(func(accepts func(*unstructured.Unstructured) bool) {
		i := slices.IndexFunc(repairs, func(r inputs.Variant) bool { return accepts(k.placement.Instance(r.To)) })
		if i >= 0 && e.ledger.isNew(k, "input "+inputs.Show(repairs[i].To)) {
			e.schedule(k, []planned{e.planVariant(k, sample, repairs[i])})
		}
	}))
}

// findStandIn looks for a variant of a sample that makes the operator create something, where no sample does.
// It returns nil if there is none, and otherwise the field that it has set too.
func (e *explorer) findStandIn(ctx context.Context, k *kind, sample samples.Sample) (_ *samples.Sample, _ *history.Run, field string) {
	var referring, others []inputs.Variant
	e.attempt(ctx, k.name(), history.Sift(func(accepts func(*unstructured.Unstructured) bool) {
		variants, known := k.generator(sample).Variants(sample.Object.Object, nil), len(inputs.References(sample.Object.Object))
		slices.SortStableFunc(variants, func(a, b inputs.Variant) int { return a.Rank - b.Rank })
		for _, v := range variants[:min(len(variants), 4*maxStandIns)] {
			if !v.Meaningful {
				continue
			}
			candidates := []inputs.Variant{v}
			if !accepts(k.placement.Instance(v.To)) {
				candidates = slices.DeleteFunc(k.generator(sample).Repairs(v), func(r inputs.Variant) bool { return !accepts(k.placement.Instance(r.To)) })
			}
			// What an idle operator lacks is most often something to work on, such as a Secret.
			if len(candidates) > 0 && len(inputs.References(candidates[0].To)) > known {
				referring = append(referring, candidates...)
			} else {
				others = append(others, candidates[:min(1, len(candidates))]...)
			}
		}
	}))
	candidates := append(referring, others...)
	for _, v := range candidates[:min(len(candidates), maxStandIns)] {
		run := e.newRun(k, k.creation(sample, v.To))
		run.Pace, run.Hasty = probe.Pace{Quiet: 2 * limits.Time.ExploreQuiet}, true
		if e.attempt(ctx, k.name(), run) && merit(run) >= soundMerit {
			sample.Unstructured = &unstructured.Unstructured{Object: v.To}
			return &sample, run, v.Path.String()
		}
	}
	return nil, nil, ""
}
