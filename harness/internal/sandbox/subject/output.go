package subject

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/reconform/reconform/harness/internal/base/proc"
	"github.com/reconform/reconform/harness/internal/observe/diagnose"
)

const (
	// reportLines is about as long as a report of the race detector, or the stack of a panic.
	reportLines = 60
	// maxPanics bounds the panics that are remembered. The oldest go first.
	maxPanics = 100
	// maxTimes bounds the lines whose times are remembered.
	maxTimes = 200
)

// Panic is a panic that a subject has logged, whether or not it recovered.
type Panic struct {
	Time time.Time
	// Lines are the line that reported it, and those that followed.
	Lines []string
	// exception is set if it is not Go's.
	exception *diagnose.Panic
}

// Diagnose returns its message and its stack.
func (p Panic) Diagnose() *diagnose.Panic {
	if p.exception != nil {
		return p.exception
	}
	return diagnose.FindPanic(p.Lines)
}

// output is a subject's log, and what was found in it.
type output struct {
	log proc.Log

	mu     sync.Mutex
	panics []Panic
	races  raceLog
	// lines counts all that it has logged.
	lines atomic.Uint64
	// times has the times of the latest of them.
	times []time.Time
	// fatal is the start of the report with which Go's runtime ends a process.
	fatal []string
	// report is what may be an exception, if the latest line is part of one. It began at reportTime.
	report     *diagnose.Report
	reportTime time.Time
	// pattern is Options.PanicPattern.
	pattern *regexp.Regexp
}

func (o *output) read(line string, now time.Time) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.lines.Add(1)
	o.times = append(o.times[max(0, len(o.times)+1-maxTimes):], now)
	o.readException(line, now)
	o.readPanic(line, now)
	o.races.read(line, now)
}

func (o *output) readPanic(line string, now time.Time) {
	// Older versions of controller-runtime announce a panic in one line, and then panic again for the stack.
	announced := diagnose.IsFatal(line) && o.growing() != nil && len(o.growing().Lines) == 1
	if o.fatal != nil && len(o.fatal) < reportLines || o.fatal == nil && diagnose.IsFatal(line) {
		o.fatal = append(o.fatal, line)
	}
	if diagnose.IsPanic(line) && !announced {
		o.add(Panic{Time: now})
	}
	if last := o.growing(); last != nil {
		last.Lines = append(last.Lines, line)
	}
}

// growing returns the latest panic if it is Go's and has room for another line.
func (o *output) growing() *Panic {
	if last := len(o.panics) - 1; last >= 0 && o.panics[last].exception == nil && len(o.panics[last].Lines) < reportLines {
		return &o.panics[last]
	}
	return nil
}

func (o *output) add(p Panic) { o.panics = append(o.panics[max(0, len(o.panics)+1-maxPanics):], p) }

func (o *output) readException(line string, now time.Time) {
	isOfGo := diagnose.IsPanic(line)
	if o.report != nil && !isOfGo && o.report.Take(line) {
		return
	}
	o.endReport((*diagnose.Report).Panic)
	if !isOfGo {
		o.report, o.reportTime = diagnose.BeginReport(line, o.pattern), now
	}
}

// reported returns the panic that judge finds in the current report, if there is one.
func (o *output) reported(judge func(*diagnose.Report) *diagnose.Panic) (Panic, bool) {
	if o.report == nil {
		return Panic{}, false
	}
	p := Panic{Time: o.reportTime, Lines: o.report.Lines, exception: judge(o.report)}
	return p, p.exception != nil
}

func (o *output) endReport(judge func(*diagnose.Report) *diagnose.Panic) *diagnose.Panic {
	p, found := o.reported(judge)
	if found {
		o.add(p)
	}
	o.report = nil
	return p.exception
}

// takeFatal returns the panic that has ended the process, or nil. failed says that it has ended by itself, with an error.
func (o *output) takeFatal(failed bool) *diagnose.Panic {
	o.mu.Lock()
	defer o.mu.Unlock()
	fatal := diagnose.FindPanic(o.fatal)
	o.fatal = nil
	if fatal == nil && failed {
		return o.endReport((*diagnose.Report).Fatal)
	}
	o.endReport((*diagnose.Report).Panic)
	return fatal
}

// exitError leads with the panic, if there was one, as the log's last lines are only the bottom of its stack.
func exitError(name string, state *os.ProcessState, fatal *diagnose.Panic) *Error {
	exit := fmt.Sprintf("%s exited unexpectedly: %s", name, state)
	if fatal == nil {
		return &Error{Message: exit, Cause: exit}
	}
	return &Error{Message: fatal.String() + "\n" + exit, Cause: fatal.Cause()}
}

// Log returns up to n of the process's last lines.
func (p *Process) Log(n int) []string { return p.output.log.Last(n) }

// LogSince returns those of its last lines that it has logged after a time.
func (p *Process) LogSince(since time.Time) []string {
	p.output.mu.Lock()
	defer p.output.mu.Unlock()
	first, _ := slices.BinarySearchFunc(p.output.times, since, time.Time.Compare)
	return p.Log(len(p.output.times) - first)
}

// ClearLog forgets the lines so far.
func (p *Process) ClearLog() { p.output.log.Clear() }

// Panics returns those that it has logged since a given time.
func (p *Process) Panics(since time.Time) []Panic {
	p.output.mu.Lock()
	defer p.output.mu.Unlock()
	all := slices.Clone(p.output.panics)
	if latest, found := p.output.reported((*diagnose.Report).Panic); found {
		all = append(all, latest)
	}
	return slices.DeleteFunc(all, func(found Panic) bool { return found.Time.Before(since) })
}

// Lines counts the lines that it has ever logged.
func (p *Process) Lines() uint64 { return p.output.lines.Load() }
