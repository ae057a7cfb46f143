package explore

import (
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/reconform/reconform/harness/internal/base/limits"
	"github.com/reconform/reconform/harness/internal/check/inputs"
	"github.com/reconform/reconform/harness/internal/check/trial"
	"github.com/reconform/reconform/harness/internal/project/samples"
)

// maxSubstitutes bounds the variants that are created in the search for one to start from.
const maxSubstitutes = 24

// repair plans the nearest relation of a refused variant that is accepted, unless another repair has led to the same object.
func (e *explorer) repair(ctx context.Context, k *kind, v variant) {
	repairs := k.generator(v.sample).Repairs(v.Variant)
	if repairs == nil {
		return
	}
	e.dryRun(ctx, func(accepts func(*unstructured.Unstructured) bool) {
		i := slices.IndexFunc(repairs, func(r inputs.Variant) bool { return accepts(k.instance(r.To)) })
		if i >= 0 && k.isNew("input "+inputs.Show(repairs[i].To)) {
			e.schedule(k, []planned{e.planVariant(k, variant{Variant: repairs[i], sample: v.sample, isSlim: k.slim != nil})})
		}
	})
}

func (e *explorer) dryRun(ctx context.Context, use func(accepts func(*unstructured.Unstructured) bool)) {
	if err := e.cluster.dryRun(ctx, use); err != nil && ctx.Err() == nil {
		e.notes.addError(err.Error())
	}
}

// findSubstitute looks for a variant of a sample that makes the operator create something, where no sample does.
// It returns nil if there is none, and otherwise the field that it has set too.
func (e *explorer) findSubstitute(ctx context.Context, k *kind, sample samples.Sample) (_ *samples.Sample, _ *trial.Trial, field string) {
	candidates := e.acceptedVariants(ctx, k, sample)
	for _, v := range candidates[:min(len(candidates), maxSubstitutes)] {
		t := k.quickTrial(k.creation(sample, v.To), max(k.quietPeriod(), 2*limits.Time.ExploreQuiet))
		t.Checks = e.chosen(isPassive)
		if e.try(ctx, k.name(), t) == nil && fitnessOf(t.Record) >= troubled {
			sample.Unstructured = &unstructured.Unstructured{Object: v.To}
			return &sample, t, v.Path.String()
		}
	}
	return nil, nil, ""
}

// acceptedVariants returns the most promising ones that ask for something and are not refused.
func (e *explorer) acceptedVariants(ctx context.Context, k *kind, sample samples.Sample) []inputs.Variant {
	var referring, others []inputs.Variant
	variants, known := k.generator(sample).Variants(sample.Object.Object, nil), len(inputs.References(sample.Object.Object))
	slices.SortStableFunc(variants, func(a, b inputs.Variant) int { return a.Rank - b.Rank })
	e.dryRun(ctx, func(accepts func(*unstructured.Unstructured) bool) {
		for _, v := range variants[:min(len(variants), 4*maxSubstitutes)] {
			if !v.Meaningful {
				continue
			}
			candidates := []inputs.Variant{v}
			if !accepts(k.instance(v.To)) {
				candidates = slices.DeleteFunc(k.generator(sample).Repairs(v), func(r inputs.Variant) bool { return !accepts(k.instance(r.To)) })
			}
			// What an idle operator lacks is most often something to work on, such as a Secret.
			if len(candidates) > 0 && len(inputs.References(candidates[0].To)) > known {
				referring = append(referring, candidates...)
			} else {
				others = append(others, candidates[:min(1, len(candidates))]...)
			}
		}
	})
	return append(referring, others...)
}
