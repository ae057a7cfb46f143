package engine

import (
	"io"
	"regexp"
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

// transcript reads kuttl's log as it is written. The verdict itself comes from the exit status.
type transcript struct {
	Result
	options *Options
	resume  io.Closer
	// inError says that the last entry was an error.
	inError, failed, cleaning, race bool
}

func (t *transcript) read(line string) {
	if t.options.OnLine != nil {
		t.options.OnLine(line)
	}
	if line == awaitingCleanup {
		if t.options.OnFailed != nil {
			t.options.OnFailed(t.Result)
		}
		t.cleaning = true
		_ = t.resume.Close() // The child may have been killed.
	}
	if line == "WARNING: DATA RACE" {
		t.race = true
	}
	if more, ok := strings.CutPrefix(line, "        "); ok {
		if last := len(t.Errors) - 1; t.inError && len(t.Errors[last]) < maxErrorBytes {
			t.Errors[last] += "\n" + more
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
		t.Step, t.failed = step, true
	} else if t.cleaning {
		t.afterwards("in the cleanup: " + text)
	} else if (file != "harness.go" || strings.HasPrefix(text, "fatal error")) && len(t.Errors) < maxErrors {
		t.Errors, t.inError = append(t.Errors, text), true
	}
}

func (t *transcript) afterwards(text string) {
	// kuttl says this of every case whose events are suppressed.
	if text != "skipping kubernetes event logging" {
		t.Afterwards = append(t.Afterwards[max(0, len(t.Afterwards)+1-maxAfterLines):], text)
	}
}

func (t *transcript) readLogged(text string) {
	if t.failed {
		return
	}
	if step, ok := strings.CutPrefix(text, "starting test step "); ok {
		t.Step, t.Log = step, nil
		t.options.OnStep(step)
	} else if text == "test step completed "+t.Step {
		t.Step = ""
	} else if text == "test step failed "+t.Step {
		t.Checked = true
	} else if t.Checked {
		t.afterwards(text)
	} else {
		t.Log = append(t.Log[max(0, len(t.Log)+1-maxLogLines):], text)
	}
}
