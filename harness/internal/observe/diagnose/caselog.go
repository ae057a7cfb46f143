package diagnose

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// caseLines is how many lines a CaseLog keeps.
const caseLines = 200

// A CaseLog picks one case's lines from the logs of subjects that serve many. It reads
// the lines as they come, since other cases soon push them out of the log's end.
// It is safe for concurrent use.
type CaseLog struct {
	namespace  string
	namespaces *regexp.Regexp

	mu    sync.Mutex
	names []string
	// logs has one for each subject, by name.
	logs map[string]pickedLines
}

type pickedLines struct {
	lines []string
	// kept says that the latest entry was the case's, and so is a line that continues it.
	kept bool
}

// NewCaseLog is for the case in a namespace. namespaces matches those of all cases.
func NewCaseLog(namespace string, namespaces *regexp.Regexp) *CaseLog {
	return &CaseLog{namespace: namespace, namespaces: namespaces, logs: map[string]pickedLines{}}
}

// shortestName keeps a name such as "a" from matching every sentence.
const shortestName = 4

// AddName makes known an object of the case, which a line may name without its namespace.
func (c *CaseLog) AddName(name string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(name) >= shortestName && !slices.Contains(c.names, name) {
		c.names = append(c.names, name)
	}
}

// Line takes a subject's next line. alone says that no other case is running.
func (c *CaseLog) Line(subject, line string, alone bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	log := c.logs[subject]
	switch named := func(name string) bool { return containsName(line, name) }; {
	case named(c.namespace):
		log.kept = true
	case c.namespaces.MatchString(line):
		log.kept = false
	case !continuesEntry(line):
		log.kept = alone || slices.ContainsFunc(c.names, named)
	}
	if log.kept {
		log.lines = append(log.lines[max(0, len(log.lines)+1-caseLines):], line)
	}
	c.logs[subject] = log
}

// Last returns up to n of a subject's last lines about the case.
func (c *CaseLog) Last(subject string, n int) []string {
	c.mu.Lock()
	defer c.mu.Unlock()
	lines := c.logs[subject].lines
	return slices.Clone(lines[max(0, len(lines)-n):])
}

// continuesEntry knows the indented lines of an entry, and the function names in a stack, which have no space.
func continuesEntry(line string) bool {
	return strings.HasPrefix(line, "\t") || strings.HasPrefix(line, " ") || !strings.ContainsAny(line, " \t\"")
}

// containsName does not find "shop" in "shop-2" or "workshop".
func containsName(text, name string) bool {
	for from := 0; ; {
		i := strings.Index(text[from:], name)
		if i < 0 {
			return false
		}
		if at := from + i; !isNameByte(text, at-1) && !isNameByte(text, at+len(name)) {
			return true
		}
		from += i + 1
	}
}

func isNameByte(text string, i int) bool {
	return i >= 0 && i < len(text) && (text[i] == '-' || 'a' <= text[i] && text[i] <= 'z' || '0' <= text[i] && text[i] <= '9')
}
