package fault

import (
	"path"
	"slices"
	"strings"

	"github.com/reconform/reconform/harness/internal/observe/snapshot"
	"github.com/reconform/reconform/harness/internal/observe/trace"
)

// Moment is what a clean run shows about a Point. It is no part of a replay's ID.
type Moment struct {
	// Class is the same for the like moments of all scenarios, as in "create secrets, after create widgets and before update/status widgets".
	Class string
	Rank  Rank
	// Unchecked, if set, is a step whose checks the driver has to leave out, because the subject is never to see what that step wrote.
	Unchecked string
	// Step is set for a fault that is over once the subject has come back to what it undid, and names the step that it strikes in.
	Step string
	// Earlier is how many of the writes that a point counts come before that step.
	Earlier int
	// Index is the place of that step in its run.
	Index int
	// AtEnd is set for a fault that only watches the steps, and strikes when they are through.
	AtEnd bool
	// Forgets says how much the fault may make the subject forget.
	Forgets Forgetting
	// Changes is how many the scenario and the subject make before a replay can end. It stands for the time that the replay takes.
	Changes int
}

// Forgetting is what a subject loses from its memory. With it goes any harm that an earlier fault has left there.
type Forgetting int

const (
	// forgetsCache follows a new list, after which the subject looks at each object again.
	forgetsCache Forgetting = iota + 1
	forgetsAll
)

// Action is the write with which the class begins, as in "create secrets".
func (m Moment) Action() string {
	action, _, _ := strings.Cut(m.Class, ", ")
	return action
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

// responses returns the subject's changes that follow the write at index i, up to the scenario's next one.
func responses(writes []trace.Write, i int) (found []trace.Write) {
	for _, w := range writes[i+1:] {
		if isInput(w) {
			break
		} else if w.IsWork() {
			found = append(found, w)
		}
	}
	return found
}

// changesThrough counts the changes of the scenario and the subject up to the end of each step. The empty name stands for the last one.
func changesThrough(writes []trace.Write) map[string]int {
	counts, n := map[string]int{}, 0
	for _, w := range writes {
		if isInput(w) || w.IsWork() {
			n++
		}
		counts[w.Step], counts[""] = n, n
	}
	return counts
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
		return Moment{Class: m.Class + ", in the cleanup", Rank: late, Step: w.Step}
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
