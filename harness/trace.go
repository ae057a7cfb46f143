package harness

// Write is one write by the controller that reached the apiserver.
type Write struct {
	// Verb is create, update, patch, delete or deletecollection. A server-side apply is a patch.
	Verb                         string
	Group, Resource, Subresource string
	Namespace, Name              string
	// Code is the status code of the answer.
	Code int
	// Changed is false for a refusal, and for a write that left the object as it was.
	Changed bool
}

// Writes returns the controller's writes so far, in order. Leader locks and
// repetitions of an Event are left out, and so is whatever follows the first 20,000.
func (e *Env) Writes() []Write {
	var writes []Write
	for _, w := range e.sandbox.Trace.Writes() {
		if w.BySubject() {
			writes = append(writes, Write{
				Verb: w.Verb, Group: w.Resource.Group, Resource: w.Resource.Resource, Subresource: w.Subresource,
				Namespace: w.Namespace, Name: w.Name, Code: w.Code, Changed: w.Changed,
			})
		}
	}
	return writes
}
