package diagnose

import "github.com/reconform/reconform/harness/internal/observe/trace"

// ComplaintsIn collects the subject's complaints from a trace's writes.
func ComplaintsIn(writes []trace.Write) *Complaints {
	c := &Complaints{}
	for _, w := range writes {
		if !w.BySubject() {
			continue
		}
		c.Answer(w.Verb, w.Resource.GroupResource().String(), w.Name, w.Code, w.Refusal)
		if event, ok := w.Event(); ok {
			c.Event(&event)
		} else if object := w.Object(); object != nil {
			c.Object(object)
		}
	}
	return c
}
