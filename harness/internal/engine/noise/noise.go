// Package noise has the one table of differences that may be no fault of the subject's.
//
// A rule labels a difference, and never deletes it. A label lowers that one difference, and none of the others beside it.
// Each rule has two tests: the false alarm that it prevents, and a true bug that it must not hide.
package noise

import (
	"cmp"
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/reconform/reconform/harness/internal/observe/snapshot"
)

// Comparison is a set of the situations in which states are compared.
type Comparison int

const (
	// Replay is between a run with a fault and the clean runs.
	Replay Comparison = 1 << iota
	// Recorded is a Replay of recorded writes, which come without the test's own checks.
	Recorded
	// Unseen is a Replay in which the subject never saw one of the states.
	Unseen
	// Twin is between the children of two histories that should end alike.
	Twin
	// Rewrite is between two revisions of an object that the subject has changed unasked.
	Rewrite
	// RoundTrip is between an object and what is left of it after conversion to another version and back.
	RoundTrip
	// Release is between what two versions of the subject make of one input.
	Release
)

// Weight is how much a difference counts. The graver come first.
type Weight int

const (
	// Counts is the weight of a difference that has no label.
	Counts Weight = iota
	// Advice is for a difference that is real, and that the subject may have no way to avoid.
	Advice
	// Ignored is for a difference that says nothing about the subject.
	Ignored
)

// Context is what the rules may know of a comparison beside the difference itself.
type Context struct {
	Comparison Comparison
	// State is the one that differs from its baseline. It is needed only for Twin and Release.
	State *snapshot.State
	// Inputs has the values that the test's objects have had, as text.
	Inputs sets.Set[string]
	// Sample has the states of several creations of one object. A value that varies among them is drawn at random.
	Sample snapshot.Baseline
}

// Labelled is a difference with the rule that applies to it.
type Labelled struct {
	snapshot.Difference
	// Rule is empty if none applies.
	Rule   string
	Weight Weight
}

type rule struct {
	name    string
	in      Comparison
	weight  Weight
	applies func(snapshot.Difference, Context) bool
}

// Label gives a difference the first rule that applies to it.
func (c Context) Label(d snapshot.Difference) Labelled {
	for _, r := range rules {
		if r.in&c.Comparison != 0 && r.applies(d, c) {
			return Labelled{Difference: d, Rule: r.name, Weight: r.weight}
		}
	}
	return Labelled{Difference: d}
}

// Weigh labels differences, and returns those that are not ignored, with those that count first.
func (c Context) Weigh(differences []snapshot.Difference) (found []Labelled) {
	for _, d := range differences {
		if labelled := c.Label(d); labelled.Weight != Ignored {
			found = append(found, labelled)
		}
	}
	slices.SortStableFunc(found, func(a, b Labelled) int { return cmp.Compare(a.Weight, b.Weight) })
	return found
}
