package kubelet

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/reconform/reconform/harness/internal/base/proc"
	"github.com/reconform/reconform/harness/internal/observe/diagnose"
)

// keptLines is how much of a container's log can be read.
const keptLines = 2000

// containerLog is the output of one start of a container.
type containerLog struct {
	proc.Log

	mu sync.Mutex
	// lines are the last of count.
	lines []logLine
	count int
	// grown is closed at the next line. It is nil after the last.
	grown chan struct{}
	// shapes has the sorts of line that have been logged.
	shapes sets.Set[string]
}

type logLine struct {
	time time.Time
	text string
}

func newContainerLog() *containerLog {
	l := &containerLog{grown: make(chan struct{}), shapes: sets.New[string]()}
	l.OnLine = l.add
	return l
}

func (l *containerLog) add(text string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.lines = append(l.lines[max(0, len(l.lines)+1-keptLines):], logLine{time.Now(), text})
	l.count++
	if l.shapes.Len() < keptLines {
		l.shapes.Insert(diagnose.LineShape(text))
	}
	close(l.grown)
	l.grown = make(chan struct{})
}

func (l *containerLog) countShapes() int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.shapes.Len()
}

// end is called after the last write.
func (l *containerLog) end() {
	l.Flush()
	l.mu.Lock()
	defer l.mu.Unlock()
	close(l.grown)
	l.grown = nil
}

var failureLine = regexp.MustCompile(`(?i)\b(error|fatal|panic|fail|invalid|unknown|unrecognized|not found|denied|bad )`)

// cause is the line that best explains an exit.
func (l *containerLog) cause() string {
	last := ""
	for _, line := range slices.Backward(l.Last(keptLines)) {
		if line = strings.TrimSpace(line); failureLine.MatchString(line) {
			return line
		}
		last = cmp.Or(last, line)
	}
	return cmp.Or(last, "it printed nothing")
}

// logRequest is what a reader of a log asks for. A negative tail stands for all lines.
type logRequest struct {
	tail               int
	since              time.Time
	follow, timestamps bool
}

// copyTo writes the log. It calls flush whenever it waits for more.
func (l *containerLog) copyTo(ctx context.Context, w io.Writer, flush func(), r logRequest) {
	for sent := 0; ; r.tail = -1 {
		l.mu.Lock()
		lines, grown := l.lines[len(l.lines)-min(l.count-sent, len(l.lines)):], l.grown
		sent = l.count
		l.mu.Unlock()
		if r.tail >= 0 {
			lines = lines[max(0, len(lines)-r.tail):]
		}
		for _, line := range lines {
			if r.timestamps {
				line.text = line.time.UTC().Format(time.RFC3339Nano) + " " + line.text
			}
			if !line.time.Before(r.since) {
				fmt.Fprintln(w, line.text)
			}
		}
		if flush(); !r.follow || grown == nil || !await(ctx, grown) {
			return
		}
	}
}
