package fault

import (
	"path"
	"slices"

	"github.com/reconform/reconform/harness/internal/snapshot"
	"github.com/reconform/reconform/harness/internal/trace"
)

// Moment is what a clean run shows about a Point. It is no part of a replay's ID.
type Moment struct {
	// Class is the same for the like moments of all scenarios, as in "create secrets, after create widgets and before update/status widgets".
	Class string
	Rank  Rank
	// Unchecked, if set, is a step whose checks the driver has to leave out, because the subject is never to see what that step wrote.
	Unchecked string
	// Step is set for a fault that is over once the subject has come back to its write, and names the step that it strikes in.
	Step string
	// Inputs is how many changes the scenario makes before a replay can end. It stands for the time that the replay takes.
	Inputs int
}

// Rank says how likely a fault is to find something. The lowest is the likeliest.
type Rank int

const (
	// replacement is a deletion that a creation follows. A controller that loses its place in between has lost the object too.
	replacement Rank = iota
	// removal is any other deletion, a change of finalizers, or a state that the next input overwrites.
	removal
	// prerequisite is a write that a write to another object follows, and may depend on.
	prerequisite
	ordinary
	// late is a moment in the driver's cleanup, after which no state is compared.
	late
)

// action names a write without its object, as in "update/status widgets".
func action(w trace.Write, namespace string) string {
	verb := "update"
	if w.Created {
		verb = "create"
	} else if isDeletion(w) {
		verb = "delete"
	}
	return path.Join(verb, w.Subresource) + " " + snapshot.ResourceName(w.Ref, namespace)
}

func isDeletion(w trace.Write) bool { return w.Verb == "delete" || w.Verb == "deletecollection" }

func isInput(w trace.Write) bool { return w.Changed && w.Role.IsScenario() }

func isResponse(w trace.Write) bool { return w.Changed && w.BySubject() && !w.IsEvent() }

// responses returns the subject's changes that follow the write at index i, up to the scenario's next one.
func responses(writes []trace.Write, i int) (found []trace.Write) {
	for _, w := range writes[i+1:] {
		if isInput(w) {
			break
		} else if isResponse(w) {
			found = append(found, w)
		}
	}
	return found
}

// inputsThrough counts the scenario's changes up to the end of a step. The empty name stands for the last one.
func inputsThrough(writes []trace.Write, step string) (n int) {
	reached := false
	for _, w := range writes {
		if reached && w.Step != step {
			break
		}
		if reached = step != "" && w.Step == step; isInput(w) {
			n++
		}
	}
	return n
}

// recreates matches the creation of the object that a write has deleted.
func recreates(deletion trace.Write) func(trace.Write) bool {
	return func(w trace.Write) bool {
		return isDeletion(deletion) && w.Created && w.Unversioned() == deletion.Unversioned()
	}
}

// responseMoment describes a write of the subject by the input before it and by the subject's writes after it.
// hadFinalizers is about its object, before the write.
func responseMoment(w, input trace.Write, next []trace.Write, hadFinalizers bool, namespace string) Moment {
	m := Moment{Class: action(w, namespace), Rank: ordinary, Step: w.Step}
	if w.Step == trace.Cleanup {
		return Moment{Class: m.Class + ", in the cleanup", Rank: late}
	}
	if input.Changed {
		m.Class += ", after " + action(input, namespace)
	}
	if len(next) > 0 {
		m.Class += ", before " + action(next[0], namespace)
	}
	switch {
	case isDeletion(w) && slices.ContainsFunc(next, recreates(w)):
		m.Rank = replacement
	case isDeletion(w), w.Subresource == "" && w.Finalizers != hadFinalizers:
		m.Rank = removal
	case len(next) > 0 && next[0].Unversioned() != w.Unversioned() && w.Subresource == "":
		m.Rank = prerequisite
	}
	return m
}

// inputMoment describes the scenario's write at index i, by what the subject and the scenario do next.
func inputMoment(writes []trace.Write, i int, namespace string) Moment {
	w, answer := writes[i], responses(writes, i)
	m := Moment{Class: action(w, namespace), Rank: ordinary}
	if len(answer) > 0 {
		m.Class, m.Rank = m.Class+", answered by "+action(answer[0], namespace), prerequisite
	}
	if slices.ContainsFunc(answer, isDeletion) || isDeletion(w) {
		m.Rank = removal
	}
	if next := slices.IndexFunc(writes[i+1:], func(later trace.Write) bool {
		return isInput(later) && later.Step != trace.Cleanup && later.Unversioned() == w.Unversioned()
	}); next >= 0 {
		later := writes[i+1+next]
		m.Class += ", before " + action(later, namespace)
		if recreates(w)(later) {
			m.Rank = replacement
		} else if !w.Created {
			m.Rank = removal
		}
	}
	return m
}
