package diagnose

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

const (
	tracebackStart = "Traceback (most recent call last):"
	groupStart     = "  + Exception Group " + tracebackStart
	causeStart     = "Caused by: "
	rustStart      = " panicked at "
)

// A language is what is known of the stacks of one that is not Go.
type language struct {
	// mistakes are the types of exception that its runtime raises where Go's would panic.
	mistakes []string
	// libraries match the frames that are not the controller's own. If one matches them all, the next is tried.
	libraries []*regexp.Regexp
}

var (
	python = &language{
		mistakes: strings.Fields(`AssertionError AttributeError IndexError KeyError NameError RecursionError TypeError
			UnboundLocalError ZeroDivisionError`),
		libraries: []*regexp.Regexp{
			regexp.MustCompile(`\(<|/python3[\d.]*/|-packages/`),
			// A controller that pip has installed lies among its dependencies.
			regexp.MustCompile(`\(<|/python3[\d.]*/[\w/]+\.py|-packages/(kopf|kubernetes\w*|urllib3|aiohttp)/`),
		},
	}
	java = &language{
		mistakes: strings.Fields(`ArithmeticException ArrayIndexOutOfBoundsException AssertionError ClassCastException
			ConcurrentModificationException IndexOutOfBoundsException NoSuchElementException NullPointerException
			StackOverflowError StringIndexOutOfBoundsException`),
		libraries: []*regexp.Regexp{regexp.MustCompile(`\((javax?|jdk|sun|jakarta|kotlin|scala|okhttp3|com/(sun|fasterxml|google/common)|` +
			`io/(fabric8|javaoperatorsdk|kubernetes|quarkus|vertx|netty)|org/(springframework|apache/commons|jboss))/`)},
	}
	node = &language{
		mistakes:  []string{"RangeError", "ReferenceError", "TypeError"},
		libraries: []*regexp.Regexp{regexp.MustCompile(`\(node:|\(internal/|/node_modules/`)},
	}
	rust = &language{libraries: []*regexp.Regexp{regexp.MustCompile(`/rustc/|/rustlib/|\(library/|cargo/(registry|git)/`)}}
	// unknown is that of a line which only the user's pattern matches.
	unknown = &language{}
)

// readException returns the exception whose stack is in a report, or nil.
func readException(lines []string) *Panic {
	text := strings.Join(lines, "\n")
	if strings.HasPrefix(text, "{") && gjson.Valid(text) {
		text = strings.Join(stringsIn(gjson.Parse(text)), "\n")
	}
	for _, read := range []func(string) *Panic{readPython, readRust, readJava, readNode} {
		if p := read(text); p != nil {
			return p
		}
	}
	return nil
}

func stringsIn(value gjson.Result) (all []string) {
	if value.Type == gjson.String {
		return []string{value.Str}
	}
	if value.Type == gjson.JSON {
		for _, member := range value.ForEach {
			all = append(all, stringsIn(member)...)
		}
	}
	return all
}

// exception makes a Panic of a message that begins with the exception's type.
func (l *language) exception(message string, frames []Frame) *Panic {
	qualified, _, _ := strings.Cut(message, ":")
	qualified, _, _ = strings.Cut(qualified, " ")
	name := qualified[strings.LastIndex(qualified, ".")+1:]
	return &Panic{Message: message, Frames: frames, language: l, exception: name, isMistake: slices.Contains(l.mistakes, name)}
}

// frameAt names a function that has no name after its file.
func frameAt(function, place string) Frame {
	file, _, _ := strings.Cut(path.Base(place), ".")
	return Frame{cmp.Or(function, file), place}
}

var (
	// groupMargin sets off the tracebacks in a group of exceptions.
	groupMargin = regexp.MustCompile(`(?m)^ +\| `)
	pythonFrame = regexp.MustCompile(`(?m)^  File "(.+)", line (\d+), in (\S+)`)
	unindented  = regexp.MustCompile(`(?m)^\S.*`)
)

func readPython(text string) *Panic {
	start := strings.LastIndex(text, tracebackStart)
	if start < 0 {
		return nil
	}
	text = groupMargin.ReplaceAllString(text[start+len(tracebackStart):], "")
	end := unindented.FindStringIndex(text)
	if end == nil {
		return nil
	}
	var frames []Frame
	for _, m := range slices.Backward(pythonFrame.FindAllStringSubmatch(text[:end[0]], -1)) {
		frames = append(frames, Frame{m[3], m[1] + ":" + m[2]})
	}
	return python.exception(text[end[0]:end[1]], frames)
}

var (
	// Before Rust 1.73 the message came first, in quotes.
	rustHeading = regexp.MustCompile(`thread '.*' (?:\(\d+\) )?panicked at (?:'(.*)', )?(\S+:\d+):\d+(?::\n(.*))?`)
	rustFrame   = regexp.MustCompile(`(?m)^ +\d+: (.+)\n +at (?:\./)?(.+:\d+):\d+$`)
)

func readRust(text string) *Panic {
	if !strings.Contains(text, rustStart) {
		return nil
	}
	m := rustHeading.FindStringSubmatch(text)
	if m == nil {
		return nil
	}
	// The heading's place comes first, so that a panic has one name with and without RUST_BACKTRACE.
	p := &Panic{Message: "panic: " + m[1] + m[3], Frames: []Frame{frameAt("", m[2])}, language: rust, isMistake: true}
	for _, m := range rustFrame.FindAllStringSubmatch(text, -1) {
		p.Frames = append(p.Frames, Frame{m[1], m[2]})
	}
	return p
}

var (
	// heading is how Java and Node begin a stack. A logger may have put its own words before it.
	heading = regexp.MustCompile(`(?m)\b[\w.$]*(?:Error|Exception)(?: \[\w+\])?: |\b(?:\w+\.)+[\w$]+(?:Error|Exception)\b`)
	// A frame of Java may name a module or a class loader, and then has a package, a class, a method and a place.
	javaFrame = regexp.MustCompile(`(?m)^\s+at (?:\S*/)?((?:\w+\.)*)([\w$]+\.[\w$<>]+)\((\w+\.(?:java|kt|scala|groovy):\d+)\)`)
	nodeFrame = regexp.MustCompile(`(?m)^ +at (?:async )?(?:new )?(?:(\S+)(?: \[as \S+\])? \()?(?:file://)?([^()\n]+:\d+):\d+\)?`)
	// counter ends the names that Java gives to lambdas and to classes without one.
	counter = regexp.MustCompile(`\$\d+`)
	// undefinedValue is worded so only by Node, which makes it safe to know without a stack.
	undefinedValue = regexp.MustCompile(`Cannot (?:read|set) properties of (?:undefined|null)(?: \(\w+ '[^']*'\))?`)
	// networkFailure is a failed request, for which Node's fetch throws a TypeError.
	networkFailure = regexp.MustCompile(`^TypeError: (fetch failed|terminated)`)
)

// readJava goes by the last cause, as frameworks wrap what a reconciler throws.
func readJava(text string) *Panic {
	if !strings.Contains(text, "\tat ") {
		return nil
	}
	text = text[strings.LastIndex(text, "\n"+causeStart)+1:]
	message := java.headingAbove(text, javaFrame)
	if message == "" {
		return nil
	}
	var frames []Frame
	for _, m := range javaFrame.FindAllStringSubmatch(text, -1) {
		frames = append(frames, Frame{counter.ReplaceAllString(m[2], ""), strings.ReplaceAll(m[1], ".", "/") + m[3]})
	}
	return java.exception(message, frames)
}

func readNode(text string) *Panic {
	var frames []Frame
	var message string
	if strings.Contains(text, "    at ") {
		message = node.headingAbove(text, nodeFrame)
		for _, m := range nodeFrame.FindAllStringSubmatch(text, -1) {
			frames = append(frames, frameAt(m[1], m[2]))
		}
	}
	if message == "" && strings.Contains(text, " properties of ") && undefinedValue.MatchString(text) {
		message = "TypeError: " + undefinedValue.FindString(text)
	}
	if message == "" {
		return nil
	}
	p := node.exception(message, frames)
	p.isMistake = p.isMistake && !networkFailure.MatchString(message)
	return p
}

// headingAbove returns the type and message that stand above the first frame, or nothing.
// A logger's own words may look like a heading, so of several it prefers a mistake, and then the last.
func (l *language) headingAbove(text string, frame *regexp.Regexp) (message string) {
	first := frame.FindStringIndex(text)
	if first == nil {
		return ""
	}
	for _, at := range heading.FindAllStringIndex(text[:first[0]], -1) {
		message, _, _ = strings.Cut(text[at[0]:], "\n")
		if l.exception(message, nil).isMistake {
			break
		}
	}
	return message
}

// own is [Panic.Own] for a stack in this language.
func (l *language) own(frames []Frame) (Frame, bool) {
	if l.libraries == nil && frames != nil {
		return frames[0], true
	}
	for _, library := range l.libraries {
		if i := slices.IndexFunc(frames, func(f Frame) bool { return !library.MatchString(f.String()) }); i >= 0 {
			return frames[i], true
		}
	}
	return Frame{}, false
}
