package probe

import (
	"slices"
	"time"

	"github.com/reconform/reconform/harness/internal/base/limits"
	"github.com/reconform/reconform/harness/internal/engine/oracle"
	"github.com/reconform/reconform/harness/internal/observe/trace"
)

// glance is how long a probe waits for quiet before it looks at what keeps the operator busy.
const glance = 700 * time.Millisecond

// Settle waits until the operator is quiet, and reports whether it is. It gives up early on one that is in a loop, or is busy but changes nothing.
func (p *Probe) Settle() (quiet bool) {
	s := p.Sandbox
	s.AwaitReady(p.ctx)
	from, idleGlances := s.Trace.Len(), 0
	for deadline := time.Now().Add(limits.Time.SettleLimit); p.Err() == nil && time.Now().Before(deadline); {
		mark := s.Trace.Len()
		if s.Gate.Settle(p.ctx, p.Quiet, p.Quiet+glance) {
			return true
		}
		if slices.ContainsFunc(s.Trace.Since(mark), func(w trace.Write) bool { return w.Changed && !w.IsEvent() }) {
			idleGlances = 0
		} else if s.Trace.Len() > mark || !p.Operator().Busy() { // One that computes in silence, as for a key, is still at work.
			idleGlances++
		}
		if idleGlances == 3 || oracle.MostRewritten(s.Trace.Since(from)).Count >= oracle.LoopRewrites {
			break
		}
	}
	return false
}

// Await returns what look finds once the operator is quiet. As long as that is anything, and patience lasts, it looks again whenever something has happened.
func Await[T any](p *Probe, look func() []T) []T {
	p.Settle()
	expired := time.After(p.Patience)
	for {
		progress := p.Sandbox.Gate.Progress()
		found := look()
		if len(found) == 0 || p.Err() != nil {
			return nil
		}
		select {
		case <-expired:
			return found
		default:
		}
		select {
		case <-progress:
			p.Settle()
		case <-expired:
			return found
		case <-p.ctx.Done():
		}
	}
}

// AwaitChildren gives the operator a while to make n children. On a busy machine it may look quiet before it has begun.
func (p *Probe) AwaitChildren(n int) {
	for expired := time.After(limits.Time.SurveyQuiet); p.Err() == nil; {
		progress := p.Sandbox.Gate.Progress()
		if len(slices.DeleteFunc(p.Sandbox.Trace.Inventory.Entries(), func(e trace.Entry) bool { return !isChild(e) })) >= n {
			return
		}
		select {
		case <-progress:
		case <-expired:
			return
		case <-p.ctx.Done():
		}
	}
}

// Observe lets the operator go on for a time, and returns the writes of that time.
func (p *Probe) Observe(d time.Duration) []trace.Write {
	mark := p.Sandbox.Trace.Len()
	select {
	case <-time.After(d):
	case <-p.ctx.Done():
	}
	return p.Sandbox.Trace.Since(mark)
}
