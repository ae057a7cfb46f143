package fault

import (
	"github.com/reconform/reconform/harness/internal/observe/tap"
	"github.com/reconform/reconform/harness/internal/observe/trace"
)

// crash forwards a write, withholds the answer, kills the subject and starts it again.
type crash struct{ *Base }

func planCrashes(writes []trace.Write, namespace string) (points []Point) {
	for p := range subjectWrites(writes, namespace) {
		p.Forgets = forgetsAll
		points = append(points, p)
	}
	return points
}

func (f *crash) Intercept(x *tap.Exchange) bool {
	if !f.isTargetWrite(x) || !x.Fetch().Changed || !f.Count() {
		return false
	}
	p := f.Sandbox.ProcessOf(x)
	if p == nil || !p.Running() {
		return false
	}
	// This is said first, as the subject may well exit at its next start.
	f.Struck("The subject was killed right after its %s, and started again.", x)
	p.Crash(f.Sandbox.Host.Context())
	x.Drop()
	return true
}
