package sandbox

import (
	"fmt"
	"slices"

	"github.com/reconform/reconform/harness/internal/sandbox/subject"
)

// Logged hands a line of a shared subject to each sandbox, which keeps it if it is its own.
func (l listener) Logged(line string) {
	if l.home != nil {
		return
	}
	open := l.host.Sandboxes()
	for _, s := range open {
		s.caseLog.Line(l.name, line, len(open) == 1)
	}
}

// Log returns the subjects' last lines, without what they said on being stopped by Stop.
func (s *Sandbox) Log(lines int) []string {
	return s.joinLogs(func(p *subject.Process) []string { return s.lastLines(p, lines) })
}

// CaseLog is Log, but of a shared subject it has only the lines about this sandbox. It reports whether there is one.
func (s *Sandbox) CaseLog(lines int) (log []string, shared bool) {
	all := s.Host.Shared()
	return s.joinLogs(func(p *subject.Process) []string {
		if slices.Contains(all, p) {
			return s.caseLog.Last(p.Name, lines)
		}
		return s.lastLines(p, lines)
	}), len(all) > 0
}

func (s *Sandbox) lastLines(p *subject.Process, n int) []string {
	s.mu.Lock()
	log, stopped := s.finalLogs[p]
	s.mu.Unlock()
	if !stopped {
		return p.Log(n)
	}
	return log[max(0, len(log)-n):]
}

func (s *Sandbox) joinLogs(logOf func(*subject.Process) []string) (all []string) {
	processes := s.Processes()
	for _, p := range processes {
		for _, line := range logOf(p) {
			if len(processes) > 1 {
				line = fmt.Sprintf("[%s] %s", p.Name, line)
			}
			all = append(all, line)
		}
	}
	return all
}
