package kuttl

import (
	"regexp"
	"strconv"
	"strings"
)

const (
	maxLogLines   = 30
	maxAfterLines = 200
	maxErrors     = 50
	maxErrorBytes = 16 << 10
)

var (
	// entry is the first line of a message of package testing; further lines are indented twice as far.
	entry = regexp.MustCompile(`^ {4}(\S+\.go):\d+: (.*)$`)
	// logged is a message of kuttl's logger: the time, the case and step, and the text.
	logged = regexp.MustCompile(`^\d\d:\d\d:\d\d \| .*? \| (.*)$`)
)

// transcript reads kuttl's log as it is written. The verdict itself comes from the exit status, or from doneLine.
type transcript struct {
	result
	options *childOptions
	// resume lets the waiting child go on, and reports whether it may.
	resume func() bool
	// onPause is given each line by which the child reports a pause.
	onPause func(line string)
	// done is closed when a child that goes on to another case has ended this one without a failure.
	done chan struct{}
	// inError says that the last entry was an error.
	inError, setUp, cleaning, race bool
}

func (t *transcript) read(line string) {
	select {
	case <-t.done:
		return // The result has been taken.
	default:
	}
	if line == checkPauseLine || line == deletionPauseLine {
		t.onPause(line)
		return
	}
	if line == doneLine {
		close(t.done)
		return
	}
	t.options.onLine(line)
	if quoted, ok := strings.CutPrefix(line, stepLine); ok {
		step, _ := strconv.Unquote(quoted) // The child has quoted it.
		t.beginStep(step)
	} else if line == cleanupLine {
		t.options.onCleanup(t.result)
		if t.cleaning = t.failed; t.resume() && !t.failed {
			t.step = ""
		}
	}
	if line == "WARNING: DATA RACE" {
		t.race = true
	}
	if more, ok := strings.CutPrefix(line, "        "); ok {
		if last := len(t.errors) - 1; t.inError && len(t.errors[last]) < maxErrorBytes {
			t.errors[last] += "\n" + more
		}
		return
	}
	t.inError = false
	m := entry.FindStringSubmatch(line)
	if m == nil {
		return
	}
	file, text := m[1], m[2]
	if l := logged.FindStringSubmatch(text); l != nil {
		t.readLogged(l[1])
	} else if step, ok := strings.CutPrefix(text, "failed in step "); ok {
		t.step, t.failed = step, true
	} else if t.cleaning {
		t.addAfterwards("in the cleanup: " + text)
	} else if (file != "harness.go" || strings.HasPrefix(text, "fatal error")) && len(t.errors) < maxErrors {
		t.errors, t.inError = append(t.errors, text), true
	}
}

func (t *transcript) beginStep(step string) {
	if !t.setUp {
		t.setUp = true
		if !t.options.onSetUp() {
			return
		}
	}
	t.step, t.log, t.runs = step, nil, nil
	t.options.onStep(step)
	t.resume()
}

func (t *transcript) addAfterwards(text string) {
	// kuttl says this of every case whose events are suppressed.
	if text != "skipping kubernetes event logging" {
		t.afterwards = append(t.afterwards[max(0, len(t.afterwards)+1-maxAfterLines):], text)
	}
}

func (t *transcript) readLogged(text string) {
	if t.failed {
		return
	}
	if strings.HasPrefix(text, "starting test step ") || text == "test step completed "+t.step {
		return
	}
	if text == "test step failed "+t.step {
		t.checked = true
	} else if t.checked {
		t.addAfterwards(text)
	} else {
		t.readCommand(text)
		t.log = append(t.log[max(0, len(t.log)+1-maxLogLines):], text)
	}
}
