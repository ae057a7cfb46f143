// Package diagnose finds the cause of a failure in what a controller logged and reported.
package diagnose

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// Panic is a Go panic or fatal error, recovered or not, or its like in another language.
type Panic struct {
	// Message reads as "panic: assignment to entry in nil map".
	Message string
	// Frames is the stack from the function that panicked outwards. It is empty if none was logged.
	Frames []Frame

	// language is nil for Go.
	language *language
	// exception is the type that was thrown, and isMistake says that it counts even if it was caught.
	exception string
	isMistake bool
}

// Frame is one call of a stack.
type Frame struct {
	// Function is qualified by its package, and Place reads as "/src/main.go:12".
	Function, Place string
}

func (f Frame) String() string { return f.Function + " (" + f.Place + ")" }

// IsPanic knows the line with which Go's runtime, client-go, controller-runtime and net/http
// begin to report a panic. A regular expression would be too slow for a subject that floods its log.
func IsPanic(line string) bool {
	return IsFatal(line) || strings.Contains(line, "Observed a panic") || strings.Contains(line, ": panic serving ")
}

// Grep is an extended regular expression for the lines that tell of such a panic. It is empty if only the user's pattern knows them.
func (p *Panic) Grep() string {
	switch p.language {
	case nil:
		return "^panic: |^fatal error: |Observed a panic|: panic serving "
	case rust:
		return rustStart
	}
	return cmp.Or(regexp.QuoteMeta(undefinedValue.FindString(p.Message)), regexp.QuoteMeta(p.exception))
}

// IsFatal is IsPanic for those from which the process does not recover.
func IsFatal(line string) bool {
	return strings.HasPrefix(line, "panic: ") || strings.HasPrefix(line, "fatal error: ")
}

var (
	// loggedValue finds the panic's value in a structured line, as JSON or as key="value".
	loggedValue = regexp.MustCompile(`\bpanic"?[:=] ?"((?:[^"\\]|\\.)*)"`)
	// statedValue finds it in a sentence.
	statedValue = regexp.MustCompile(`(?:^panic|Observed a panic[^:"]*|panic serving \S+): "?((?:[^"\t\\]|\\.)*)`)
	// A frame is two lines: the function, with or without its arguments, and its place.
	frame = regexp.MustCompile(`(?m)^\s*(\S+?)(?:\([^()\n]*\))?\n\s+(\S[^\n]*\.(?:go|s):\d+)`)
	// A logger that writes one line for each entry escapes the stack's newlines and tabs.
	unescape = strings.NewReplacer(`\n`, "\n", `\t`, "\t", `\"`, `"`, `\\`, `\`)
	// The first stack is that of the goroutine that panicked.
	stackEnd = regexp.MustCompile(`(?m)^\s*created by |^\s*$\n^goroutine `)
)

// FindPanic returns the first Go panic in a log, or nil.
func FindPanic(lines []string) *Panic {
	at := slices.IndexFunc(lines, IsPanic)
	if at < 0 {
		return nil
	}
	p := &Panic{Message: message(lines[at])}
	text := unescape.Replace(strings.Join(lines[at:], "\n"))
	if first := frame.FindStringIndex(text); first != nil {
		text = strings.TrimSpace(text[first[0]:])
		if end := stackEnd.FindStringIndex(text); end != nil {
			text = text[:end[0]]
		}
	}
	for _, m := range frame.FindAllStringSubmatch(text, -1) {
		// What stands above the last call of panic is the code that recovered and logged it.
		if m[1] == "panic" || m[1] == "runtime.gopanic" {
			p.Frames = nil
		} else if p.Frames != nil || !strings.HasPrefix(m[1], "runtime.") {
			p.Frames = append(p.Frames, Frame{m[1], m[2]})
		}
	}
	return p
}

func message(line string) string {
	if value, ok := strings.CutPrefix(line, "panic: "); ok {
		value, _, _ = strings.Cut(value, " [recovered")
		return "panic: " + value
	}
	for _, pattern := range []*regexp.Regexp{loggedValue, statedValue} {
		if m := pattern.FindStringSubmatch(line); m != nil {
			return "panic: " + unescape.Replace(m[1])
		}
	}
	return line
}

// Own returns the first frame in the controller's own code, as opposed to Go's and its dependencies'.
func (p *Panic) Own() (Frame, bool) {
	if p.language != nil {
		return p.language.own(p.Frames)
	}
	// A controller that was built by "go install" lies among its dependencies, and is told from them only by name.
	for _, foreign := range []func(Frame) bool{Frame.isDependency, Frame.isKubernetes} {
		if i := slices.IndexFunc(p.Frames, func(f Frame) bool { return !f.isStandard() && !foreign(f) }); i >= 0 {
			return p.Frames[i], true
		}
	}
	return Frame{}, false
}

// standardRoots are the first elements of the standard library's import paths that controllers call into.
var standardRoots = strings.Fields(`archive bufio bytes cmp compress container context crypto database encoding errors fmt hash html
	internal io iter log maps math mime net os path reflect regexp runtime slices sort strconv strings sync syscall text time unicode vendor`)

func (f Frame) isStandard() bool {
	root, _, nested := strings.Cut(f.Function, "/")
	if !nested {
		root, _, _ = strings.Cut(root, ".")
	}
	return slices.Contains(standardRoots, root)
}

func (f Frame) isDependency() bool {
	return strings.Contains(f.Place, "@v") || strings.Contains(f.Place, "/vendor/")
}

func (f Frame) isKubernetes() bool {
	return strings.HasPrefix(f.Function, "k8s.io/") || strings.HasPrefix(f.Function, "sigs.k8s.io/controller-runtime")
}

// Cause is the same for every panic of one place, whatever index or address its message names.
func (p *Panic) Cause() string {
	if own, ok := p.Own(); ok {
		return "a panic in " + own.String()
	}
	return p.Message
}

// topFrames is how much of a stack is shown.
const topFrames = 5

// String gives the message, the first frame of the controller's own, and the top of the stack.
func (p *Panic) String() string {
	lines := []string{p.Message}
	if own, ok := p.Own(); ok {
		lines = append(lines, "  in its own code: "+own.String())
	}
	for _, f := range p.Frames[:min(len(p.Frames), topFrames)] {
		lines = append(lines, "  at "+f.String())
	}
	return strings.Join(lines, "\n")
}
