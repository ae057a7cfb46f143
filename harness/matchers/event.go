package matchers

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"

	"github.com/onsi/gomega/types"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// HaveEvent matches a list or slice of Events, of core/v1 or events.k8s.io/v1,
// that holds one with the given reason.
func HaveEvent(reason string) EventMatcher { return EventMatcher{reason: reason} }

// An EventMatcher is the Gomega matcher that [HaveEvent] returns.
type EventMatcher struct {
	reason, eventType string
	about             *unstructured.Unstructured
	message           types.GomegaMatcher
	err               error
}

// For also requires the Event to be about an object: one of that kind, namespace
// and name and, if both have one, that UID.
func (m EventMatcher) For(object metav1.Object) EventMatcher {
	var ok bool
	if m.about, ok = asObject(object); !ok || m.about.GetName() == "" {
		m.err = errors.New("HaveEvent: For needs a Kubernetes object with a name")
	}
	return m
}

// WithType also requires the type "Normal" or "Warning".
func (m EventMatcher) WithType(eventType string) EventMatcher {
	if m.eventType = eventType; eventType != corev1.EventTypeNormal && eventType != corev1.EventTypeWarning {
		m.err = fmt.Errorf(`HaveEvent: the type is %q, and must be "Normal" or "Warning"`, eventType)
	}
	return m
}

// WithMessage also requires a message (a note, in events.k8s.io) that satisfies
// a matcher, such as ContainSubstring.
func (m EventMatcher) WithMessage(message types.GomegaMatcher) EventMatcher {
	m.message = message
	return m
}

// Match implements [types.GomegaMatcher].
func (m EventMatcher) Match(actual any) (bool, error) { return match(m.survey(actual)) }

// FailureMessage implements [types.GomegaMatcher].
func (m EventMatcher) FailureMessage(actual any) string { return failure(m.survey(actual)) }

// NegatedFailureMessage implements [types.GomegaMatcher].
func (m EventMatcher) NegatedFailureMessage(actual any) string {
	return negatedFailure(m.survey(actual))
}

func (m EventMatcher) survey(actual any) (survey, error) {
	if m.err != nil {
		return survey{}, m.err
	}
	events, ok := eventsIn(actual)
	if !ok {
		return survey{}, fmt.Errorf("HaveEvent needs a list or slice of Events, and got %s", typeOf(actual))
	}
	s := survey{subject: "the Events", wanted: fmt.Sprintf("one with the reason %q", m.reason)}
	if m.eventType != "" {
		s.wanted += " of type " + m.eventType
	}
	if m.about != nil {
		s.wanted += " for " + describe(m.about.GetKind(), m.about.GetNamespace(), m.about.GetName())
	}
	if m.message != nil {
		s.wanted += " and a matching message"
	}

	for _, event := range events {
		about := func(field string) string {
			return cmp.Or(text(event, "involvedObject", field), text(event, "regarding", field))
		}
		eventType, reason, message := text(event, "type"), text(event, "reason"), cmp.Or(text(event, "message"), text(event, "note"))
		object := describe(about("kind"), about("namespace"), about("name"))
		c := candidate{
			line:    fmt.Sprintf("%s %s for %s: %q", eventType, reason, object, message),
			matches: reason == m.reason && (m.eventType == "" || eventType == m.eventType),
		}
		if m.about != nil {
			switch uid := string(m.about.GetUID()); {
			case object != describe(cmp.Or(m.about.GetKind(), about("kind")), m.about.GetNamespace(), m.about.GetName()):
				c.matches = false
			case uid != "" && about("uid") != "" && about("uid") != uid:
				c.line, c.matches = c.line+" (for another object of that name)", false
			}
		}
		c, err := matchMessage(c, m.message, message)
		if err != nil {
			return survey{}, err
		}
		s.candidates = append(s.candidates, c)
	}
	return s, nil
}

// eventsIn returns the content of each Event in a list or slice.
func eventsIn(actual any) (events []map[string]any, ok bool) {
	if isNil(actual) {
		return nil, false
	}
	items := reflect.ValueOf(actual)
	if items.Kind() != reflect.Slice {
		list, ok := asObject(actual)
		if !ok || list.GetKind() != "EventList" && list.GetKind() != "List" {
			return nil, false
		}
		content, _ := list.Object["items"].([]any)
		objects := make([]unstructured.Unstructured, len(content))
		for i, item := range content {
			objects[i].Object, _ = item.(map[string]any)
		}
		items = reflect.ValueOf(objects)
	} else if !holdsEvents(items.Type().Elem()) {
		return nil, false
	}
	for i := range items.Len() {
		event, ok := asObject(items.Index(i).Interface())
		// The items of a typed list have no kind of their own.
		if !ok || cmp.Or(event.GetKind(), "Event") != "Event" {
			return nil, false
		}
		events = append(events, event.Object)
	}
	return events, true
}

// holdsEvents reports whether a slice of this type may hold Events, so that an
// empty slice of something else is refused too.
func holdsEvents(element reflect.Type) bool {
	if element.Kind() == reflect.Pointer {
		element = element.Elem()
	}
	return element.Kind() == reflect.Interface || element.Name() == "Event" || element == reflect.TypeFor[unstructured.Unstructured]()
}
