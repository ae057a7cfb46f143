package matchers

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/reconform/reconform/harness"
)

var resourceSyntax = regexp.MustCompile(`^[a-z][a-z0-9.-]*(/[a-z]+)?$`)

// HaveWritten matches the result of [harness.Env.Writes] if it holds a write to
// a resource, whether or not the apiserver accepted it.
//
// The resource is the plural, as in an RBAC rule: "widgets" does not cover
// "widgets/status". It may have its group, as in "deployments.apps/scale".
func HaveWritten(resource string) WriteMatcher {
	m := WriteMatcher{resource: resource}
	if !resourceSyntax.MatchString(resource) {
		m.err = fmt.Errorf(`HaveWritten: %q is not a resource, such as "secrets" or "deployments.apps/status"`, resource)
	}
	return m
}

// A WriteMatcher is the Gomega matcher that [HaveWritten] returns.
type WriteMatcher struct {
	resource, verb, namespace, name string
	changed                         bool
	err                             error
}

// WithVerb also requires the verb create, update, patch, delete or
// deletecollection. A server-side apply is a patch.
func (m WriteMatcher) WithVerb(verb string) WriteMatcher {
	verbs := []string{"create", "update", "patch", "delete", "deletecollection"}
	if m.verb = verb; !slices.Contains(verbs, verb) {
		m.err = fmt.Errorf("HaveWritten: the verb is %q, and must be one of %s", verb, strings.Join(verbs, ", "))
	}
	return m
}

// InNamespace also requires the object's namespace.
func (m WriteMatcher) InNamespace(namespace string) WriteMatcher {
	m.namespace = namespace
	return m
}

// WithName also requires the object's name.
func (m WriteMatcher) WithName(name string) WriteMatcher {
	m.name = name
	return m
}

// WithChange also requires that the write was accepted and changed the object.
func (m WriteMatcher) WithChange() WriteMatcher {
	m.changed = true
	return m
}

// Match implements Gomega's matcher interface.
func (m WriteMatcher) Match(actual any) (bool, error) { return match(m.survey(actual)) }

// FailureMessage implements Gomega's matcher interface.
func (m WriteMatcher) FailureMessage(actual any) string { return failure(m.survey(actual)) }

// NegatedFailureMessage implements Gomega's matcher interface.
func (m WriteMatcher) NegatedFailureMessage(actual any) string {
	return negatedFailure(m.survey(actual))
}

func (m WriteMatcher) survey(actual any) (survey, error) {
	if m.err != nil {
		return survey{}, m.err
	}
	writes, ok := actual.([]harness.Write)
	if !ok {
		return survey{}, fmt.Errorf("HaveWritten needs the result of Env.Writes, and got %s", typeOf(actual))
	}
	s := survey{subject: "the controller", wanted: "written " + m.resource}
	for _, detail := range [][2]string{{" named ", m.name}, {" in ", m.namespace}, {" by ", m.verb}} {
		if detail[1] != "" {
			s.wanted += detail[0] + detail[1]
		}
	}
	if m.changed {
		s.wanted += " with a change"
	}

	accepts := func(want, got string) bool { return want == "" || want == got }
	for _, w := range writes {
		short := path.Join(w.Resource, w.Subresource)
		full := path.Join(strings.TrimSuffix(w.Resource+"."+w.Group, "."), w.Subresource)
		c := candidate{
			line: fmt.Sprintf("%s %s: %d", w.Verb, describe(full, w.Namespace, w.Name), w.Code),
			matches: (m.resource == short || m.resource == full) && (w.Changed || !m.changed) &&
				accepts(m.verb, w.Verb) && accepts(m.namespace, w.Namespace) && accepts(m.name, w.Name),
		}
		if !w.Changed {
			c.line += ", no change"
		}
		// A singular would match nothing, and so make every NotTo pass.
		if given, _, _ := strings.Cut(m.resource, "/"); isPluralOf(w.Resource, strings.TrimSuffix(given, "."+w.Group)) {
			return survey{}, fmt.Errorf("HaveWritten: %q is not a resource; did you mean %q?", m.resource, w.Resource)
		}
		s.candidates = append(s.candidates, c)
	}
	return s, nil
}

func isPluralOf(plural, word string) bool {
	return plural == word+"s" || plural == word+"es" || plural == strings.TrimSuffix(word, "y")+"ies"
}
