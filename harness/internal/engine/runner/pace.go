package runner

import (
	"cmp"
	"math"
	"runtime"
	"sync"
	"time"
)

const (
	// waitingAfter is the silence in kuttl's log after which a case is taken to be waiting, and to need no core.
	waitingAfter = 500 * time.Millisecond
	// maxTurn ends the turn of a case that keeps logging.
	maxTurn = 2 * time.Second
)

// SideBySide is how many runs keep this machine's cores at work. It is more than there are cores, since a run spends much of its time waiting.
func SideBySide() int { return 2 + 2*runtime.GOMAXPROCS(0) }

// A turn is a case's claim on a core. The next case starts when one ends.
type turn struct {
	end     func()
	silence *time.Timer
}

// cores holds a value for each turn.
type cores chan struct{}

// newCores takes zero for no limit.
func newCores(n int) cores { return make(cores, cmp.Or(n, math.MaxInt32)) }

// take waits for a free core.
func (c cores) take() *turn {
	c <- struct{}{}
	t := &turn{end: sync.OnceFunc(func() { <-c })}
	t.silence = time.AfterFunc(waitingAfter, t.end)
	time.AfterFunc(maxTurn, t.end)
	return t
}

// working notes a line of kuttl's log.
func (t *turn) working() { t.silence.Reset(waitingAfter) }
