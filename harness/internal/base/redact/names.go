package redact

import (
	"hash/maphash"
	"regexp"
	"strings"
	"unicode"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// A Secret often holds a value that is no secret, such as the name of the product
// that it is for. Hiding that in every path, kind and name would shred a report.

// maxNames bounds each set. What does not fit is not kept, so the cost is a needless Mark.
const maxNames = 1 << 18

// An exactSet, unlike a filter, never holds what was not added.
type exactSet map[uint64]struct{}

var setSeed = maphash.MakeSeed()

func (s exactSet) add(text string) {
	if len(s) < maxNames {
		s[maphash.String(setSeed, text)] = struct{}{}
	}
}

func (s exactSet) has(text string) bool {
	_, ok := s[maphash.String(setSeed, text)]
	return ok
}

// Keep makes known the names of objects and namespaces, and the paths of files and fields.
// They stay as they are, even where a secret is part of one.
func (r *Redactor) Keep(names ...string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, name := range names {
		for word := range strings.FieldsFuncSeq(name, partsWords) {
			r.names.add(word)
		}
	}
}

// KeepPathsIn is Keep for those words of a command line or a stack that are paths.
func (r *Redactor) KeepPathsIn(text string) {
	for word := range strings.FieldsSeq(text) {
		// An option's value or a URL may well hold a secret.
		if strings.Contains(word, "/") && !strings.Contains(word, "=") && !strings.Contains(word, "://") {
			r.Keep(word)
		}
	}
}

// KeepKinds is Keep for kinds, and for resources written as "deployments.apps". A name may follow one.
func (r *Redactor) KeepKinds(kinds ...string) {
	r.Keep(kinds...)
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, kind := range kinds {
		r.kinds.add(kind)
		resource, _, _ := strings.Cut(kind, ".")
		r.kinds.add(resource)
	}
}

// isKind also knows "Secret" by its resource, which is all that a request names.
func (r *Redactor) isKind(word string) bool {
	plural, _ := meta.UnsafeGuessKindToResource(schema.GroupVersionKind{Kind: word})
	return r.kinds.has(word) || word != strings.ToLower(word) && r.kinds.has(plural.Resource)
}

func partsWords(c rune) bool {
	return !unicode.IsLetter(c) && !unicode.IsDigit(c) && c != '-' && c != '_'
}

// reach is how far around a match its name is looked for. A name has at most 253 bytes.
const reach = 256

var (
	wordBefore = regexp.MustCompile(`[\pL\pN_-]*$`)
	wordAfter  = regexp.MustCompile(`^[\pL\pN_-]*`)
	kindBefore = regexp.MustCompile(`([\w.-]+) "?$`)
	// nameBefore is how logs, kubectl and our own messages introduce a name.
	nameBefore = regexp.MustCompile(`(?:\b(?:name|(?:secret|configMap|service|serviceAccount|claim)Name|namespace|` +
		`controller|controllerGroup|controllerKind|kind)\\?"?[:=] ?\\?"?|\bfound: (?:\S+, )*|\.(?:containers|initContainers|volumes|ports)\[)$`)
)

// isName reports whether s[at:end] is, or is part of, a kept name. A match that is
// all of a name could as well be the secret itself, so what stands around it decides.
func (r *Redactor) isName(s string, at, end int) bool {
	// A piece of a long value may begin with the space before a name.
	at = end - len(strings.TrimLeft(s[at:end], " "))
	before, match, after := s[max(0, at-reach):at], s[at:end], s[end:min(len(s), end+reach)]
	head, tail := wordBefore.FindString(before), wordAfter.FindString(after)
	words := strings.FieldsFunc(head+match+tail, partsWords)
	for _, word := range words {
		if !r.names.has(word) {
			return false
		}
	}
	if len(words) == 0 || head+tail != "" {
		return len(words) > 0
	}
	for _, joint := range []string{".", "/"} {
		if rest, ok := strings.CutSuffix(before, joint); ok && r.names.has(wordBefore.FindString(rest)) {
			return true
		}
		if rest, ok := strings.CutPrefix(after, joint); ok && r.names.has(wordAfter.FindString(rest)) {
			return true
		}
	}
	if rest, ok := strings.CutPrefix(after, " "); ok && r.kinds.has(match) && r.names.has(wordAfter.FindString(rest)) {
		return true
	}
	kind := kindBefore.FindStringSubmatch(before)
	return kind != nil && r.isKind(kind[1]) || nameBefore.MatchString(before)
}
