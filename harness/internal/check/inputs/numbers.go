package inputs

import (
	"math"
	"slices"

	"k8s.io/utils/ptr"

	"github.com/reconform/reconform/harness/internal/base/fieldpath"
)

// maxCount keeps a bound from asking for thousands of Pods.
const maxCount = 20

// numbers lists values within a schema's bounds. If the field has a value, the first is above it and the second below it,
// where the bounds leave room, so that a rule which allows only one direction still lets an update through.
func numbers(s *Schema, at fieldpath.Path, inEffect any) []any {
	lowest, highest := ptr.Deref(s.Minimum, math.Inf(-1)), ptr.Deref(s.Maximum, math.Inf(1))
	step := 1.0
	if s.MultipleOf != nil {
		step = *s.MultipleOf
	} else if s.Type == "number" && highest > lowest {
		step = min(step, (highest-lowest)/4)
	}
	if s.MultipleOf != nil || s.Type != "number" {
		lowest, highest = math.Ceil(round(lowest/step))*step, math.Floor(round(highest/step))*step
	}
	if s.ExclusiveMinimum && round(lowest) == ptr.Deref(s.Minimum, 0) {
		lowest += step
	}
	if s.ExclusiveMaximum && round(highest) == ptr.Deref(s.Maximum, 0) {
		highest -= step
	}
	candidates := []float64{2 * step, 3 * step, 0, lowest}
	if isPort.MatchString(at.Last()) {
		candidates = []float64{8443, 30443, lowest, highest}
	} else if highest <= maxCount {
		candidates = append(candidates, highest)
	}
	if len(allowed(s, asValues(candidates))) < 2 {
		candidates = append(candidates, lowest+step, highest-step, highest)
	}
	if present, isNumber := asFloat(inEffect); isNumber {
		candidates = append(neighbours(s, present, step, candidates), candidates...)
	}
	return allowed(s, asValues(candidates))
}

// neighbours returns a number above the present one and one below it. Ordinary candidates come before the next step.
func neighbours(s *Schema, present, step float64, candidates []float64) (near []float64) {
	// Most fields that do not say so have no use for a negative number either.
	mayBeNegative := present < 0 || s.Minimum != nil
	for _, direction := range []float64{1, -1} {
		choices := []float64{candidates[0], candidates[1], present + direction*step}
		i := slices.IndexFunc(choices, func(n float64) bool {
			return (n-present)*direction > 0 && (n >= 0 || mayBeNegative) && len(allowed(s, asValues([]float64{n}))) > 0
		})
		if i >= 0 {
			near = append(near, choices[i])
		}
	}
	return near
}

// round takes off the error of binary fractions, as in 3 * 0.1.
func round(n float64) float64 {
	if n == math.Trunc(n) {
		return n
	}
	return math.Round(n*1e9) / 1e9
}

func asFloat(value any) (n float64, isNumber bool) {
	if whole, ok := value.(int64); ok {
		return float64(whole), true
	}
	n, isNumber = value.(float64)
	return n, isNumber
}

// asValues gives numbers the types that they have when read from JSON. It leaves out those that JSON cannot hold exactly.
func asValues(numbers []float64) (values []any) {
	for _, n := range numbers {
		switch n = round(n); {
		case math.IsNaN(n) || math.Abs(n) > 1<<53:
		case n == math.Trunc(n):
			values = append(values, int64(n))
		default:
			values = append(values, n)
		}
	}
	return values
}
