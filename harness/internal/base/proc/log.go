package proc

import (
	"bytes"
	"sync"
)

const (
	maxLines     = 200
	maxLineBytes = 16 << 10
)

// Log keeps the last lines of a process's output, in bounded memory.
type Log struct {
	// OnLine, if set, is called with each line.
	OnLine func(string)

	mu      sync.Mutex
	partial []byte
	lines   [maxLines]string
	count   int
}

// Write splits p into lines. The excess of a very long line is dropped.
func (l *Log) Write(p []byte) (int, error) {
	for chunk := range bytes.Lines(p) {
		text, complete := bytes.CutSuffix(chunk, []byte("\n"))
		l.mu.Lock()
		l.partial = append(l.partial, text[:min(len(text), maxLineBytes-len(l.partial))]...)
		l.mu.Unlock()
		if complete {
			l.endLine()
		}
	}
	return len(p), nil
}

func (l *Log) endLine() {
	l.mu.Lock()
	line := string(bytes.TrimSuffix(l.partial, []byte("\r")))
	l.partial = l.partial[:0]
	l.lines[l.count%maxLines] = line
	l.count++
	l.mu.Unlock()
	if l.OnLine != nil {
		l.OnLine(line)
	}
}

// Flush ends a last line that has no newline.
func (l *Log) Flush() {
	l.mu.Lock()
	open := len(l.partial) > 0
	l.mu.Unlock()
	if open {
		l.endLine()
	}
}

// Clear forgets the lines so far.
func (l *Log) Clear() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.count = 0
}

// Last returns up to n of the last lines, oldest first.
func (l *Log) Last(n int) []string {
	l.mu.Lock()
	defer l.mu.Unlock()
	var last []string
	for i := l.count - min(n, l.count, maxLines); i < l.count; i++ {
		last = append(last, l.lines[i%maxLines])
	}
	return last
}
