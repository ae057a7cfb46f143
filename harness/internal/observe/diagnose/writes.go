package diagnose

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/reconform/reconform/harness/internal/observe/trace"
)

// ComplaintsIn collects the subject's complaints from a trace's writes.
func ComplaintsIn(writes []trace.Write) *Complaints {
	c := &Complaints{}
	for _, w := range writes {
		if !w.BySubject() {
			continue
		}
		c.Answer(w.Verb, w.Resource.GroupResource().String(), w.Name, w.Code, w.Refusal)
		if object := w.Object(); object != nil && w.IsEvent() {
			c.Event(eventOf(object))
		} else if object != nil {
			c.Object(object)
		}
	}
	return c
}

// eventOf reads an Event of either API group.
func eventOf(o *unstructured.Unstructured) *corev1.Event {
	field := func(path ...string) string {
		text, _, _ := unstructured.NestedString(o.Object, path...)
		return text
	}
	about, message := "involvedObject", "message"
	if o.GroupVersionKind().Group != "" {
		about, message = "regarding", "note"
	}
	return &corev1.Event{
		Type: field("type"), Reason: field("reason"), Message: field(message),
		InvolvedObject: corev1.ObjectReference{Kind: field(about, "kind"), Name: field(about, "name")},
	}
}
