package finding

import "sync"

// Ledger keeps the standing of each cause, so that one is confirmed once however many runs show it.
// Its zero value is empty, and it is safe for concurrent use.
type Ledger[Cause comparable] struct {
	mu        sync.Mutex
	standings map[Cause]Standing
	// failures counts the confirmations that have not confirmed a cause.
	failures map[Cause]int
}

// Claim reports whether the caller is to confirm a cause, because it is neither confirmed nor being confirmed. If so, Settle must follow.
// No number of failed confirmations bars a cause: another input may show a true bug there.
func (l *Ledger[Cause]) Claim(cause Cause) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if standing := l.standings[cause]; standing == Suspected || standing == Confirmed {
		return false
	}
	l.set(cause, Suspected)
	return true
}

// Settle records what a confirmation has come to. A cause that has been confirmed stays so.
func (l *Ledger[Cause]) Settle(cause Cause, standing Standing) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.standings[cause] == Confirmed {
		return
	}
	l.set(cause, standing)
	if standing != Confirmed {
		l.failures[cause]++
	}
}

func (l *Ledger[Cause]) set(cause Cause, standing Standing) {
	if l.standings == nil {
		l.standings, l.failures = map[Cause]Standing{}, map[Cause]int{}
	}
	l.standings[cause] = standing
}

// Standing returns a cause's standing, and how many confirmations have failed to confirm it.
func (l *Ledger[Cause]) Standing(cause Cause) (_ Standing, failures int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.standings[cause], l.failures[cause]
}

// Count is the number of causes that have a standing.
func (l *Ledger[Cause]) Count(standing Standing) (n int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, have := range l.standings {
		if have == standing {
			n++
		}
	}
	return n
}
