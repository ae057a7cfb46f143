package kuttl

import (
	"fmt"
	"net/http"
	"runtime"
	"strings"
	"sync/atomic"
	"time"
)

// kuttl has no hook for its pauses, so the child finds them on its own stacks, and tells the parent with one of these lines.
const (
	// checkPauseLine is for the second between two checks of a step.
	checkPauseLine = "=== pausing between checks"
	// deletionPauseLine is for the time between two looks at an object that is being deleted.
	deletionPauseLine = "=== pausing for a deletion"
)

const (
	// checkPause is how long kuttl sleeps after a check that has failed.
	checkPause = time.Second
	// firstLook is the time from kuttl's latest request to a look at the stacks. Later looks come at doubling intervals, up to lastLook.
	firstLook, lastLook = 4 * time.Millisecond, 128 * time.Millisecond
)

// pauseWatcher reports each of kuttl's pauses once. It is a transport, since a pause mostly follows a request.
type pauseWatcher struct {
	inFlight atomic.Int32
	// stirred says that kuttl has done something since the latest look.
	stirred chan struct{}
}

func newPauseWatcher() *pauseWatcher { return &pauseWatcher{stirred: make(chan struct{}, 1)} }

func (w *pauseWatcher) stir() {
	select {
	case w.stirred <- struct{}{}:
	default:
	}
}

func (w *pauseWatcher) wrap(next http.RoundTripper) http.RoundTripper {
	return watchedTransport{next, w}
}

type watchedTransport struct {
	next    http.RoundTripper
	watcher *pauseWatcher
}

func (t watchedTransport) RoundTrip(r *http.Request) (*http.Response, error) {
	t.watcher.inFlight.Add(1)
	defer t.watcher.stir()
	defer t.watcher.inFlight.Add(-1)
	return t.next.RoundTrip(r)
}

// watch runs until done is closed.
func (w *pauseWatcher) watch(done <-chan struct{}) {
	interval, isReported := firstLook, false
	for {
		select {
		case <-done:
			return
		case <-w.stirred:
			interval, isReported = firstLook, false
			continue
		case <-time.After(interval):
		}
		if isReported {
			// A check that only runs commands sends no request. The pause is over by now, and kuttl gets a moment to wake.
			interval, isReported = firstLook, false
			continue
		}
		interval = min(2*interval, lastLook)
		if w.inFlight.Load() > 0 {
			interval = time.Hour // The answer ends the wait.
		} else if line := pauseLine(); line != "" {
			fmt.Println(line)
			interval, isReported = checkPause, true
		}
	}
}

// pauseLine names the pause that kuttl is in, or is empty. A spec of --fast-forward fails if a release of kuttl pauses in another way.
func pauseLine() string {
	records := make([]runtime.StackRecord, 2*runtime.NumGoroutine())
	n, _ := runtime.GoroutineProfile(records) // If there are too many, the next look has room for them.
	for _, record := range records[:min(n, len(records))] {
		switch top, caller := topFunctions(record.Stack()); {
		case top == "time.Sleep" && strings.HasSuffix(caller, "/step.(*Step).Run"):
			return checkPauseLine
		case strings.HasSuffix(top, "/wait.loopConditionUntilContext"):
			return deletionPauseLine
		}
	}
	return ""
}

// topFunctions returns the innermost function of a stack that is not the runtime's, and its caller.
func topFunctions(stack []uintptr) (top, caller string) {
	frames := runtime.CallersFrames(stack)
	for more := len(stack) > 0; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		if top != "" {
			return top, frame.Function
		}
		if !strings.HasPrefix(frame.Function, "runtime.") {
			top = frame.Function
		}
	}
	return top, ""
}
