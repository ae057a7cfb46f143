package fault

import (
	"iter"
	"path"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/reconform/reconform/harness/internal/observe/snapshot"
	"github.com/reconform/reconform/harness/internal/observe/tap"
	"github.com/reconform/reconform/harness/internal/observe/trace"
)

// writeTarget names the like writes of the subjects, as in "configmaps/status".
func writeTarget(ref tap.Ref, subresource, namespace string) string {
	return path.Join(snapshot.ResourceName(ref, namespace), subresource)
}

// shortName is the program of a command line, and any other name itself.
func shortName(subject string) string {
	subject = strings.ReplaceAll(subject, ":", "_") // A colon parts the fields of an ID.
	for word := range strings.FieldsSeq(subject) {
		if !strings.Contains(word, "=") {
			return path.Base(strings.Trim(word, `'"`))
		}
	}
	return subject
}

// isTargetWrite reports whether a request is a subject's write to the point's target.
// The target may name the subject before a comma.
func (b *Base) isTargetWrite(x *tap.Exchange) bool {
	if x.Sender.Role != tap.Subject || !x.IsWrite() || x.IsHeartbeat() || x.IsDryRun() {
		return false
	}
	target := writeTarget(x.Ref(), x.Subresource, b.Sandbox.Namespace)
	return b.Target == target || b.Target == shortName(x.Sender.Name)+","+target
}

// isAboutTarget reports whether a request is about the point's target resource.
func (b *Base) isAboutTarget(x *tap.Exchange) bool {
	return x.IsResourceRequest && snapshot.ResourceName(x.Ref(), b.Sandbox.Namespace) == b.Target
}

// subjectWrites yields each write of a subject that changed something, with its point. Events are best effort, and are left alone.
func subjectWrites(writes []trace.Write, namespace string) iter.Seq2[Point, trace.Write] {
	return func(yield func(Point, trace.Write) bool) {
		first := slices.IndexFunc(writes, trace.Write.IsWork)
		several := slices.ContainsFunc(writes, func(w trace.Write) bool { return w.IsWork() && w.Actor != writes[first].Actor })
		counts, countsInStep, finalizers := map[string]int{}, map[[2]string]int{}, map[tap.Ref]bool{}
		// input is the scenario's latest change, and next has the subject's changes that are still to come before the following one.
		input, next := trace.Write{}, responses(writes, -1)
		for i, w := range writes {
			if isInput(w) {
				input, next = w, responses(writes, i)
			} else if w.IsWork() {
				target := writeTarget(w.Ref, w.Subresource, namespace)
				if several {
					target = shortName(w.Actor) + "," + target
				}
				counts[target]++
				countsInStep[[2]string{w.Step, target}]++
				next = next[1:]
				p := Point{Target: target, Nth: counts[target], Moment: responseMoment(w, input, next, finalizers[w.Unversioned()], namespace)}
				p.Earlier, p.Remaining = p.Nth-countsInStep[[2]string{w.Step, target}], targetsOf(next, namespace)
				if !yield(p, w) {
					return
				}
			}
			if w.Changed && w.Subresource == "" {
				finalizers[w.Unversioned()] = w.Finalizers
			}
		}
	}
}

func targetsOf(writes []trace.Write, namespace string) string {
	targets := sets.New[string]()
	for _, w := range writes {
		targets.Insert(writeTarget(w.Ref, w.Subresource, namespace))
	}
	return strings.Join(sets.List(targets), " ")
}

// missableChanges yields each step's first change to each resource that a subject is watching, as its point and its index.
func missableChanges(writes []trace.Write, namespace string) iter.Seq2[Point, int] {
	return func(yield func(Point, int) bool) {
		counts, countsInStep, planned := map[string]int{}, map[[2]string]int{}, map[[2]string]bool{}
		for i, w := range writes {
			if !w.Role.IsScenario() || w.Step == trace.Cleanup {
				continue
			}
			target := snapshot.ResourceName(w.Ref, namespace)
			counts[target]++
			key := [2]string{w.Step, target}
			countsInStep[key]++
			if !w.Changed || !w.Watched || planned[key] {
				continue
			}
			planned[key] = true
			p := Point{Target: target, Nth: counts[target], Moment: inputMoment(writes, i, namespace)}
			p.Earlier = p.Nth - countsInStep[key]
			if !yield(p, i) {
				return
			}
		}
	}
}
