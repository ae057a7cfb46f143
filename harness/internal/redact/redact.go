// Package redact keeps secret values out of text that is shown or stored.
package redact

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/reconform/reconform/reports"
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

// A Redactor is safe for concurrent use, and its size is bounded.
type Redactor struct {
	mu    sync.RWMutex
	known filter
}

// New returns a Redactor that knows no secret.
func New() *Redactor { return &Redactor{known: newFilter()} }

// Add makes the values known: plain, quoted, URL-escaped, in base64 and line by
// line. A value under four bytes, or one such as "true", is known only in
// base64, since hiding it would shred a report and give the value away.
func (r *Redactor) Add(secrets ...string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, secret := range secrets {
		for _, form := range encoded(secret) {
			r.learn(form, len(secret) < shortest)
		}
		trimmed := strings.TrimSpace(secret)
		r.addText(trimmed)
		if strings.Contains(trimmed, "\n") {
			for line := range strings.Lines(trimmed) {
				r.addLine(strings.TrimSpace(line))
			}
		}
	}
}

func (r *Redactor) addText(s string) {
	if len(s) < shortest {
		return
	}
	for _, form := range embedded(s) {
		r.learn(form, false)
	}
	r.addLine(s)
}

var commonplace = []string{"true", "false", "null", "none"}

func (r *Redactor) addLine(s string) {
	if len(s) < shortest || slices.ContainsFunc(commonplace, func(c string) bool { return strings.EqualFold(c, s) }) {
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
		if end == at {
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

// Scenario redacts what a run found out. Names, descriptions and requirements
// stay: they are the suite's own words, and reports are joined by them.
func (r *Redactor) Scenario(s *reports.Scenario) {
	s.Reason = r.String(s.Reason)
	r.Failure(s.Failure)
}

// Finding redacts the fault's description and its outcome.
func (r *Redactor) Finding(f *reports.Finding) {
	f.Fault = r.String(f.Fault)
	r.Failure(&f.Failure)
}

// Failure redacts the message, the log and the timeline. f may be nil.
func (r *Redactor) Failure(f *reports.Failure) {
	if f == nil {
		return
	}
	f.Message = r.String(f.Message)
	// The lists may still be shared with whoever recorded them.
	f.Log, f.Timeline = slices.Clone(f.Log), slices.Clone(f.Timeline)
	for i, line := range f.Log {
		f.Log[i] = r.String(line)
	}
	for i, m := range f.Timeline {
		f.Timeline[i].Text = r.String(m.Text)
	}
}
