package subject

import (
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/reconform/reconform/harness/internal/diagnose"
	"github.com/reconform/reconform/harness/internal/proc"
)

const (
	// reportLines is about as long as a report of the race detector, or the stack of a panic.
	reportLines = 60
	// maxPanics bounds the panics that are remembered. The oldest go first.
	maxPanics = 100
)

// Panic is a panic that a subject has logged, whether or not it recovered.
type Panic struct {
	Time time.Time
	// Lines are the line that reported it, and those that followed.
	Lines []string
}

// output is a subject's log, and what was found in it.
type output struct {
	log proc.Log

	mu     sync.Mutex
	panics []Panic
	race   []string
}

func (o *output) read(line string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if diagnose.IsPanic(line) {
		o.panics = append(o.panics[max(0, len(o.panics)+1-maxPanics):], Panic{Time: time.Now()})
	}
	if last := len(o.panics) - 1; last >= 0 && len(o.panics[last].Lines) < reportLines {
		o.panics[last].Lines = append(o.panics[last].Lines, line)
	}
	if o.race != nil && len(o.race) < reportLines || o.race == nil && line == "WARNING: DATA RACE" {
		o.race = append(o.race, line)
	}
}

func (o *output) takeRace() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	report := strings.Join(o.race, "\n")
	o.race = nil
	return report
}

// Log returns up to n of the process's last lines.
func (p *Process) Log(n int) []string { return p.output.log.Last(n) }

// ClearLog forgets the lines so far.
func (p *Process) ClearLog() { p.output.log.Clear() }

// Panics returns those that it has logged since a given time.
func (p *Process) Panics(since time.Time) []Panic {
	p.output.mu.Lock()
	defer p.output.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(p.output.panics), func(found Panic) bool { return found.Time.Before(since) })
}
