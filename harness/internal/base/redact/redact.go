package redact

import (
	"io"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Mark stands where a secret stood.
const Mark = "[redacted]"

const (
	// shortest is the shortest pattern. Anything less is part of every text.
	shortest = 4
	// distinctive is the length from which a value is redacted inside a word too.
	distinctive = 6
	// longest is the longest pattern. A longer text is kept as overlapping
	// pieces, so it is also found when it is cut short or wrapped.
	longest = 24
	// Texts up to closely bytes get a piece every stride bytes; longer ones
	// get pieces that just touch, which spares the filter.
	closely = 8 << 10
	stride  = 4
)

// A Redactor serves a whole run, since a controller may log one scenario's secret
// during another. It is safe for concurrent use, and its size is bounded.
type Redactor struct {
	mu    sync.RWMutex
	known filter
	// added spares the work for a Secret that is written again and again.
	added        exactSet
	names, kinds exactSet
}

// New returns a Redactor that knows no secret.
func New() *Redactor {
	r := &Redactor{known: newFilter(), added: exactSet{}, names: exactSet{}, kinds: exactSet{}}
	r.Keep("svc.cluster.local") // These end the name of a Service, which an operand's configuration may well hold.
	return r
}

// Add makes the values known: plain, quoted, URL-escaped, in base64 and line by
// line. A value under four bytes, or one such as "true", is known only in
// base64, since hiding it would shred a report and give the value away.
func (r *Redactor) Add(secrets ...string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, secret := range secrets {
		if r.added.has(secret) {
			continue
		}
		r.added.add(secret)
		for _, form := range encoded(secret) {
			r.learn(form, len(secret) < shortest)
		}
		trimmed := strings.TrimSpace(secret)
		r.addText(trimmed)
		if strings.Contains(trimmed, "\n") {
			for line := range strings.Lines(trimmed) {
				if line = strings.TrimSpace(line); !bareKey.MatchString(line) {
					r.addLine(line)
				}
			}
		}
	}
}

// Exempt names values that the harness has made up, and that may come to stand in a Secret. One that is known already stays hidden.
func (r *Redactor) Exempt(values ...string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, value := range values {
		r.added.add(value)
	}
}

// bareKey matches a line of YAML that has no value, such as "spec:".
var bareKey = regexp.MustCompile(`^(- )?[A-Za-z_]+:$`)

func (r *Redactor) addText(s string) {
	if len(s) < shortest {
		return
	}
	for _, form := range embedded(s) {
		r.learn(form, false)
	}
	r.addLine(s)
}

func isCommonplace(s string) bool {
	return slices.Contains([]string{"true", "false", "null", "none"}, strings.ToLower(s))
}

func (r *Redactor) addLine(s string) {
	if len(s) < shortest || isCommonplace(s) {
		return
	}
	for _, form := range spellings(s) {
		r.learn(form, len(form) < distinctive)
	}
}

func (r *Redactor) learn(form string, asWord bool) {
	if len(form) < shortest {
		return
	}
	as, step := anywhere, stride
	if asWord {
		as = wholeWord
	}
	if len(form) > closely {
		step = longest
	}
	last := max(0, len(form)-longest)
	for at := 0; at < last+step; at += step {
		piece := form[min(at, last):min(at+longest, len(form))]
		if strings.TrimSpace(piece) != "" {
			r.known.add(as, piece)
			r.known.add(opening, piece[:shortest])
		}
	}
}

// String replaces each secret in s with Mark.
func (r *Redactor) String(s string) string {
	r.mu.RLock()
	defer r.mu.RUnlock()
	var b strings.Builder
	done := -1 // where the latest secret ends
	for at := 0; at+shortest <= len(s); at++ {
		end := r.match(s, at)
		// A match that overlaps the one before is more of the same secret, whatever it looks like.
		if end == at || at >= done && (r.isName(s, at, end) || isInMark(s, at, end)) {
			continue
		}
		if at > done {
			b.WriteString(s[max(done, 0):at])
			b.WriteString(Mark)
		}
		done = max(done, end)
	}
	if done < 0 {
		return s
	}
	return b.String() + s[done:]
}

// Lines returns a writer that redacts what it passes on to w. Each write must be of whole lines.
func (r *Redactor) Lines(w io.Writer) io.Writer { return lineWriter{r, w} }

type lineWriter struct {
	redactor *Redactor
	next     io.Writer
}

func (w lineWriter) Write(lines []byte) (int, error) {
	_, err := io.WriteString(w.next, w.redactor.String(string(lines)))
	return len(lines), err
}

// isInMark lets a text be redacted twice, though a secret be part of the word "redacted".
func isInMark(s string, at, end int) bool {
	return end-at <= len(Mark) && strings.Contains(s[max(0, end-len(Mark)):min(len(s), at+len(Mark))], Mark)
}

// match returns the end of the longest pattern that starts at at, or else at.
func (r *Redactor) match(s string, at int) int {
	if !r.known.has(opening, s[at:at+shortest]) {
		return at
	}
	for end := min(at+longest, len(s)); end >= at+shortest; end-- {
		if r.known.has(anywhere, s[at:end]) || r.known.has(wholeWord, s[at:end]) && standsAlone(s, at, end) {
			return end
		}
	}
	return at
}

var (
	// An escape such as \n, \u003d or %3D parts words, though it ends in a letter.
	wordGap    = regexp.MustCompile(`(^|[^[:alnum:]]|\\[a-z]|\\u[[:xdigit:]]{4}|%[[:xdigit:]]{2})$`)
	wordGoesOn = regexp.MustCompile(`^[[:alnum:]]`)
)

func standsAlone(s string, at, end int) bool {
	return wordGap.MatchString(s[max(0, at-6):at]) && !wordGoesOn.MatchString(s[end:])
}
