// Package defects shows that each deliberate bug of a reference controller is caught where it is meant to be.
//
// A defect swaps or wraps one part of the sound controller. It names the scenario and step that must catch it,
// or the kind of fault under which it must show, and only that scenario is run. A pass, a failure at another
// step, a harness error, or a finding that the sound controller gives too, is a miss.
package defects
