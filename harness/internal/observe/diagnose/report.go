package diagnose

import (
	"regexp"
	"slices"
	"strings"
)

// maxReportLines has room for a chain of long stacks.
const maxReportLines = 400

// A Report is the lines in which a program that is not written in Go may be telling of an exception.
// Whether that counts as a panic is known only at their end, where Python names the type and Java the cause.
type Report struct {
	Lines []string
	// pattern is the user's sign of a panic. It may be nil.
	pattern *regexp.Regexp
	// inTraceback says that Python has yet to name the exception, and awaitsTraceback that it has announced one.
	inTraceback, awaitsTraceback bool
}

var (
	// threadDied begins the report of an exception that has ended a thread or a task, in Python or Java.
	threadDied = regexp.MustCompile(`^Exception in thread |Task exception was never retrieved`)
	// chained joins two tracebacks of Python. Only the last exception was not handled.
	chained = regexp.MustCompile(`^(During handling of the above exception|The above exception was the direct cause)`)
	// clues are in every line that begins a report. They spare most lines the regular expressions.
	clues = []string{"Error: ", "Error [", "xception", "java.", tracebackStart, rustStart, " properties of "}
)

// BeginReport returns nil unless a line may begin a report. pattern, which may be nil, matches further lines that tell of a panic.
func BeginReport(line string, pattern *regexp.Regexp) *Report {
	r := &Report{pattern: pattern}
	if !r.isStart(line) {
		return nil
	}
	r.add(line)
	return r
}

func (r *Report) isStart(line string) bool {
	if r.pattern != nil && r.pattern.MatchString(line) {
		return true
	}
	if !slices.ContainsFunc(clues, func(clue string) bool { return strings.Contains(line, clue) }) {
		return false
	}
	return strings.Contains(line, tracebackStart) || strings.Contains(line, rustStart) ||
		threadDied.MatchString(line) || heading.MatchString(line) || undefinedValue.MatchString(line)
}

// Take adds the log's next line, and reports false if that is no part of the report.
func (r *Report) Take(line string) bool {
	if len(r.Lines) == maxReportLines || !r.continuesWith(line) {
		return false
	}
	r.add(line)
	return true
}

func (r *Report) continuesWith(line string) bool {
	switch last := r.Lines[len(r.Lines)-1]; {
	case strings.HasPrefix(last, "{"):
		return false // An entry in JSON is whole.
	case strings.HasPrefix(line, tracebackStart), strings.HasPrefix(line, groupStart):
		return r.awaitsTraceback
	case r.inTraceback, isIndented(line), strings.HasPrefix(line, causeStart), strings.Contains(last, rustStart):
		return true
	}
	// A message may have several lines.
	return !r.isStart(line) && !entryStart.MatchString(line)
}

func (r *Report) add(line string) {
	r.Lines = append(r.Lines, line)
	switch {
	case strings.HasSuffix(line, tracebackStart):
		r.inTraceback, r.awaitsTraceback = strings.HasPrefix(line, tracebackStart), false
	case chained.MatchString(line), threadDied.MatchString(line):
		r.awaitsTraceback = true
	case line != "" && !isIndented(line):
		r.inTraceback = false
	}
}

func isIndented(line string) bool {
	return strings.HasPrefix(line, " ") || strings.HasPrefix(line, "\t")
}

// Panic returns nil unless the report tells of what a panic is in Go: an exception that has ended a thread, or that comes from
// a mistake in the code. Frameworks also log the stack of each failed request, which Go would return as an error.
func (r *Report) Panic() *Panic {
	p := readException(r.Lines)
	if p != nil && (p.isMistake || threadDied.MatchString(r.Lines[0])) {
		return p
	}
	if r.pattern == nil {
		return nil
	}
	at := slices.IndexFunc(r.Lines, r.pattern.MatchString)
	if at < 0 {
		return nil
	}
	if p == nil {
		p = readMatch(r.Lines[at], r.pattern)
	}
	return p
}

// Fatal is Panic for the last words of a process that has failed. Any exception counts then.
func (r *Report) Fatal() *Panic {
	if p := r.Panic(); p != nil {
		return p
	}
	return readException(r.Lines)
}

// readMatch takes the message from where the user's pattern matches, and the place from its group of that name.
func readMatch(line string, pattern *regexp.Regexp) *Panic {
	p := &Panic{Message: strings.TrimSpace(line[pattern.FindStringIndex(line)[0]:]), language: unknown}
	if group := pattern.SubexpIndex("place"); group >= 0 {
		if place := pattern.FindStringSubmatch(line)[group]; place != "" {
			p.Frames = []Frame{frameAt("", place)}
		}
	}
	return p
}
