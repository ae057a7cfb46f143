package subject

import (
	"slices"
	"strings"
	"time"

	"github.com/reconform/reconform/harness/internal/observe/diagnose"
)

const (
	// maxRaces bounds the races that are remembered. The oldest go first.
	maxRaces = 100
	// maxRaceLines has room for two deep stacks.
	maxRaceLines = 400
)

// Race is a data race that Go's detector has reported in a subject's log.
type Race struct {
	Time time.Time
	diagnose.Race
}

// raceLog collects the detector's reports from a log.
type raceLog struct {
	found []Race
	// open has the lines of a report that has not ended.
	open []string
	// first is the start of the first report of the present run.
	first string
}

func (l *raceLog) read(line string, now time.Time) {
	switch {
	case diagnose.BeginsRace(line):
		l.endReport(now)
		l.open = []string{line}
	case l.open == nil:
	case diagnose.EndsRace(line):
		l.endReport(now)
	case len(l.open) < maxRaceLines && diagnose.IsOfRace(line):
		l.open = append(l.open, line)
	}
}

// endReport dates a race by the end of its report. By an earlier time, a caller who asked in the report's midst would never see it.
func (l *raceLog) endReport(now time.Time) {
	if l.open == nil {
		return
	}
	l.found = append(l.found[max(0, len(l.found)+1-maxRaces):], Race{Time: now, Race: diagnose.ParseRace(l.open)})
	if l.first == "" {
		l.first = strings.Join(l.open[:min(len(l.open), reportLines)], "\n")
	}
	l.open = nil
}

// takeRace returns the first report of a run that has ended, if it had one.
func (o *output) takeRace(now time.Time) string {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.races.endReport(now)
	report := o.races.first
	o.races.first = ""
	return report
}

// Races returns those that have been reported at or after since, across all its starts.
// The detector reports a race only once in each start.
func (p *Process) Races(since time.Time) []Race {
	p.output.mu.Lock()
	defer p.output.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(p.output.races.found), func(found Race) bool { return found.Time.Before(since) })
}

// ForgiveRaces keeps races from failing the process when it ends, as CallerJudgesRaces does from the start.
func (p *Process) ForgiveRaces() { p.forgivesRaces.Store(true) }
