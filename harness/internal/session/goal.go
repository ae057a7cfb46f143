package session

import (
	"context"
	"sync"
	"time"

	"github.com/reconform/reconform/harness/internal/tap"
)

// A Goal is the state that a step's asserts describe. It decides when kuttl looks, never what kuttl finds.
type Goal interface {
	// BeginsCheck reports whether a read is the first of a check. To hold a
	// later one would let asserts pass that were never true together.
	BeginsCheck(*tap.Exchange) bool
	Reached(context.Context) bool
}

// pursuit fits the gate to the current step's Goal.
type pursuit struct {
	gate *gate

	mu sync.Mutex
	// goal is nil once the step's first check has had its wait.
	goal Goal
	// asked has the digests of the subjects' requests since the last change. It is nil if all of them are activity.
	asked map[uint64]bool
}

func (p *pursuit) begin(goal Goal, checksAbsence bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.goal, p.asked = goal, nil
	if goal != nil && !checksAbsence {
		p.asked = map[uint64]bool{}
	}
}

// admit returns when a driver's read may go on. A step's first check also waits
// for the Goal, up to the second that kuttl would sleep if that check failed.
func (p *pursuit) admit(ctx context.Context, x *tap.Exchange) {
	deadline := time.Now().Add(maxHold)
	p.gate.pass(ctx)
	for goal := p.take(x); goal != nil && time.Now().Before(deadline); {
		moved := p.gate.next()
		if goal.Reached(ctx) {
			return
		}
		select {
		case <-moved:
			p.gate.pass(ctx)
		case <-time.After(time.Until(deadline)):
		case <-ctx.Done():
			return
		}
	}
}

func (p *pursuit) take(x *tap.Exchange) (goal Goal) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.goal != nil && p.goal.BeginsCheck(x) {
		goal, p.goal = p.goal, nil
	}
	return goal
}

// goesInCircles reports whether a subject has sent the same request since the last
// change, as one does that retries with a back-off. That is no activity.
func (p *pursuit) goesInCircles(digest func() uint64) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.asked == nil {
		return false
	}
	request := digest()
	repeated := p.asked[request]
	if len(p.asked) < maxSummary {
		p.asked[request] = true
	}
	return repeated
}

// noteChange makes every request new again. A change is activity, even if it came of a repeated request.
func (p *pursuit) noteChange() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.asked != nil {
		clear(p.asked)
		p.gate.expect(requestLimit)()
	}
}
