package explore

import (
	"context"
	"maps"
	"slices"

	"github.com/reconform/reconform/harness/internal/base/fieldpath"
	"github.com/reconform/reconform/harness/internal/base/manifest"
	"github.com/reconform/reconform/harness/internal/check/history"
	"github.com/reconform/reconform/harness/internal/check/inputs"
	"github.com/reconform/reconform/harness/internal/project/samples"
)

// This file shrinks the least input of each difference. There is one try for each, as every further round would restart both sides.

// narrowed returns the input with only its varied field and what the schema requires. It returns nil if that is no smaller.
func (in *input) narrowed() *input {
	instance := in.Objects[history.Instance].DeepCopy()
	generator := in.kind.generator(samples.Sample{Object: manifest.Object{Unstructured: instance}})
	spec, hasSpec := instance.Object["spec"].(inputs.Content)
	if generator == nil || !hasSpec {
		return nil
	}
	required, _ := generator.Least()["spec"].(inputs.Content)
	maps.DeleteFunc(spec, func(key string, _ any) bool {
		_, isRequired := required[key]
		return !isRequired && !fieldpath.Path(in.field).Under(fieldpath.Of("spec", key)) && !in.Patches([]string{"spec", key})
	})
	smaller := &input{History: in.WithObject(history.Instance, instance), kind: in.kind, field: in.field, isNarrowed: true}
	if smaller.size() >= in.size() {
		return nil
	}
	return smaller
}

// narrowOnHead runs the narrowed inputs as often as a difference needs, so that the head need not be started again for them.
func (d *differ) narrowOnHead(ctx context.Context) (narrowed []*input) {
	for _, in := range d.wanting(baseSide) {
		smaller := in.narrowed()
		if smaller != nil && !slices.ContainsFunc(narrowed, func(other *input) bool { return other.Digest() == smaller.Digest() }) {
			narrowed = append(narrowed, smaller)
		}
	}
	sideBySide(d.explorer, narrowed, func(in *input) {
		for range steadyRuns {
			if !d.runOnce(ctx, in, headSide) || in.runs[headSide][0].IsRefused() {
				return
			}
		}
	})
	return slices.DeleteFunc(narrowed, func(in *input) bool { return len(in.runs[headSide]) < steadyRuns })
}

// narrowOnBase lets the narrowed inputs stand beside the others.
func (d *differ) narrowOnBase(ctx context.Context, narrowed []*input) {
	sideBySide(d.explorer, narrowed, func(in *input) {
		if d.runOnce(ctx, in, baseSide) {
			in.compare()
		}
	})
	d.inputs = append(d.inputs, narrowed...)
}
