package fault

import (
	"iter"
	"path"
	"strings"

	"github.com/reconform/reconform/harness/internal/snapshot"
	"github.com/reconform/reconform/harness/internal/tap"
	"github.com/reconform/reconform/harness/internal/trace"
)

// writeTarget names the like writes of one subject.
func writeTarget(subject string, ref tap.Ref, subresource, namespace string) string {
	return strings.ReplaceAll(subject, ":", "_") + "," + path.Join(snapshot.ResourceName(ref, namespace), subresource)
}

// isTargetWrite reports whether a request is a subject's write to the point's target.
func (b *Base) isTargetWrite(x *tap.Exchange) bool {
	return x.Sender.Role == tap.Subject && x.IsWrite() && !x.IsHeartbeat() && !x.IsDryRun() &&
		writeTarget(x.Sender.Name, x.Ref(), x.Subresource, b.Sandbox.Namespace) == b.Target
}

// isAboutTarget reports whether a request is about the point's target resource.
func (b *Base) isAboutTarget(x *tap.Exchange) bool {
	return x.IsResourceRequest && snapshot.ResourceName(x.Ref(), b.Sandbox.Namespace) == b.Target
}

// subjectWrites yields each write of a subject that changed something, with its point. Events are best effort, and are left alone.
func subjectWrites(writes []trace.Write, namespace string) iter.Seq2[Point, trace.Write] {
	return func(yield func(Point, trace.Write) bool) {
		counts := map[string]int{}
		for _, w := range writes {
			if w.BySubject() && w.Changed && !w.IsEvent() {
				target := writeTarget(w.Actor, w.Ref, w.Subresource, namespace)
				if counts[target]++; !yield(Point{Target: target, Nth: counts[target]}, w) {
					return
				}
			}
		}
	}
}

// planMissedChanges gives a point for each step's first change to each resource that a subject is watching.
func planMissedChanges(writes []trace.Write, namespace string) (points []Point) {
	counts, planned := map[string]int{}, map[[2]string]bool{}
	for _, w := range writes {
		if !w.Role.IsScenario() || w.Step == trace.Cleanup {
			continue
		}
		target := snapshot.ResourceName(w.Ref, namespace)
		counts[target]++
		if key := [2]string{w.Step, target}; w.Changed && w.Watched && !planned[key] {
			planned[key] = true
			points = append(points, Point{Target: target, Nth: counts[target]})
		}
	}
	return points
}
