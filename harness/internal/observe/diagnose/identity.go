package diagnose

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
)

var (
	// closures is what Go appends to a function's name for the function literals in it.
	closures = regexp.MustCompile(`(\.(func|gowrap|deferwrap)?\d+|-range\d+)+$`)
	// typeArguments are "[...]" in a panic, and spelled out by the race detector.
	typeArguments = regexp.MustCompile(`\[.*\]`)
	// runtimeErrors are the panics that Go itself raises.
	runtimeErrors = regexp.MustCompile(
		`nil pointer|nil map|index out of range|slice bounds|interface conversion|divide by zero|concurrent map|closed channel|stack overflow`)
	words = regexp.MustCompile(`[A-Za-z_]+`)
)

// Identity names a panic by its function and its sort, as in "CacheReconciler.Reconcile nil pointer". An edit that moves it to another
// line keeps that name. place is its file and line, which tell it from another of that name.
func (p *Panic) Identity() (name, place string) {
	sort := cmp.Or(p.exception, runtimeErrors.FindString(p.Message))
	if sort == "" {
		// What follows a message's first words is often the value that caused it.
		sort = strings.Join(words.FindAllString(strings.TrimPrefix(p.Message, "panic: "), 2), " ")
	}
	own, found := p.Own()
	if !found {
		return sort, ""
	}
	function := own.Function
	if p.language == nil {
		function = own.name()
	}
	return strings.TrimSpace(function + " " + sort), path.Base(own.Place)
}

// name reads as "CacheReconciler.Reconcile". It has neither the package, nor the closures, nor the type arguments.
func (f Frame) name() string {
	function := closures.ReplaceAllString(path.Base(typeArguments.ReplaceAllString(f.Function, "")), "")
	_, function, _ = strings.Cut(function, ".")
	return strings.NewReplacer("(", "", ")", "", "*", "").Replace(function)
}

var (
	// entryStart matches a line with which a logger begins an entry: a time, a level or a JSON object.
	entryStart = regexp.MustCompile(`^(\{|\[?\d|[IWEF]\d{4} |time=|ts=|level=|\[?(TRACE|DEBUG|INFO|WARN|ERROR|FATAL))`)
	// variable matches what changes from run to run or with an edit: IDs, folders and numbers.
	variable = regexp.MustCompile(`\b[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}\b|0x[0-9a-f]+|[^\s"'(]*/|\d+`)
)

// maxLastWords bounds the lines of a stack trace that identify an exit.
const maxLastWords = 20

// ExitIdentity names the place at which a program in any language has exited, by a digest of its last words: the stack trace that follows
// its last log entry, or else that entry. The given names of objects are left out, as are folders and line numbers.
func ExitIdentity(log []string, names ...string) string {
	log = slices.DeleteFunc(slices.Clone(log), func(line string) bool { return strings.TrimSpace(line) == "" })
	start := len(log)
	for start > max(0, len(log)-maxLastWords) && !entryStart.MatchString(log[start-1]) {
		start--
	}
	// A stack trace is indented, and begins a line before that. Without one, only the last line is surely about the exit.
	if i := slices.IndexFunc(log[start:], func(line string) bool { return line[0] == ' ' || line[0] == '\t' }); i >= 0 {
		start += max(0, i-1)
	} else {
		start = max(0, len(log)-1)
	}
	text := strings.Join(log[start:], "\n")
	for _, name := range names {
		if name != "" {
			text = regexp.MustCompile(`\b`+regexp.QuoteMeta(name)+`\b`).ReplaceAllString(text, "")
		}
	}
	text = LineShape(text)
	return fmt.Sprintf("%.3x", sha256.Sum256([]byte(text)))
}

// LineShape is the same for the lines that one statement of a program logs about one object.
func LineShape(line string) string {
	return strings.Join(words.FindAllString(variable.ReplaceAllString(line, ""), -1), " ")
}

// errorLevel matches how the usual loggers mark a line as an error.
var errorLevel = regexp.MustCompile(`^E\d{4} |\bERROR\b|(?i:"?(level|severity)"?[=:] ?"?error)|Reconciler error`)

// TellsOfError reports whether a line is logged as an error.
func TellsOfError(line string) bool { return errorLevel.MatchString(line) }

// IsOfServer knows what Go's HTTP server logs about its clients, such as an apiserver that has yet to learn a webhook's certificate.
func IsOfServer(line string) bool { return strings.Contains(line, " http: TLS handshake error") }
