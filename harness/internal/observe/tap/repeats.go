package tap

import (
	"hash/maphash"
	"net/http"
	"slices"
	"strings"
	"sync"
)

// repeats spares the apiserver the writes that are known to do nothing. Many operators apply each child, or delete one that
// is not there, in every reconcile. Until the object changes, the same request can only get the same answer.
// Its zero value does nothing.
type repeats struct {
	mu sync.Mutex
	// isServing says that answers are given. Once objects is set, writes are followed either way.
	isServing bool
	objects   map[Ref]*futileWrites
	// epoch counts the changes that may alter the answer to any request.
	epoch uint64
}

// futileWrites are those to one object.
type futileWrites struct {
	answers map[uint64]*Answer
	// underWay counts the writes to it that have not been answered, and sent all so far.
	underWay, sent int
}

// maxFutile bounds the objects whose writes are remembered, and the answers for each.
const maxFutile = 2000

// AnswerRepeats says whether the tap answers a subject's write itself, if that has done nothing before and its object has not changed since.
// An admission webhook then sees it only once.
func (t *Tap) AnswerRepeats(on bool) {
	r := &t.repeats
	r.mu.Lock()
	defer r.mu.Unlock()
	r.isServing = on
	if on && r.objects == nil {
		r.objects = map[Ref]*futileWrites{}
	}
}

// NoteUnseenWrite is called before and after a write that does not pass the tap.
func (t *Tap) NoteUnseenWrite() {
	t.repeats.mu.Lock()
	defer t.repeats.mu.Unlock()
	t.repeats.forget()
}

// forget is called under the lock.
func (r *repeats) forget() {
	r.epoch++
	for ref, object := range r.objects {
		object.answers = nil
		if object.underWay == 0 {
			delete(r.objects, ref)
		}
	}
}

// answer returns the answer that a write is known to get, or else that of send.
func (r *repeats) answer(x *Exchange, send func() *Answer) *Answer {
	r.mu.Lock()
	if r.objects == nil || x.Ref().IsEvent() || x.IsHeartbeat() {
		r.mu.Unlock()
		return send()
	}
	if len(r.objects) > maxFutile {
		r.forget()
	}
	ref, digest := x.Ref().Unversioned(), x.fullDigest()
	if r.objects[ref] == nil {
		r.objects[ref] = &futileWrites{}
	}
	object := r.objects[ref]
	isAlone := object.underWay == 0
	if known := object.answers[digest]; known != nil && isAlone && r.isServing {
		r.mu.Unlock()
		return known
	}
	object.underWay++
	object.sent++
	sent, epoch := object.sent, r.epoch
	r.mu.Unlock()

	a := send()

	r.mu.Lock()
	defer r.mu.Unlock()
	object.underWay--
	switch {
	case x.isFutile(a):
		if object.answers == nil {
			object.answers = map[uint64]*Answer{}
		}
		if isAlone && object.sent == sent && r.epoch == epoch && x.mayBeRepeated() && len(object.answers) < maxFutile {
			object.answers[digest] = a
		}
	case a.OK() && x.bearsOnOthers():
		r.forget()
	default:
		object.answers = nil
	}
	return a
}

func (x *Exchange) fullDigest() uint64 {
	headers := []string{x.authorization, x.Header("Accept"), x.Header("Content-Type"), x.Header("Impersonate-User")}
	return x.Digest() ^ maphash.String(digestSeed, strings.Join(headers, "\n"))
}

// isFutile reports whether an answer shows that the write has left its object as it was.
func (x *Exchange) isFutile(a *Answer) bool {
	switch x.Verb {
	case "update", "patch":
		return a.OK() && !a.Changed && a.Revision != 0
	case "delete":
		return a.Code == http.StatusNotFound
	}
	return x.Verb == "create" && a.Code == http.StatusConflict
}

// mayBeRepeated leaves out the kinds that are not built in, as an operator's own webhooks may have more to say of those each time.
func (x *Exchange) mayBeRepeated() bool {
	isBuiltIn := !strings.Contains(x.APIGroup, ".") || strings.HasSuffix(x.APIGroup, ".k8s.io")
	return isBuiltIn && x.Sender.Role == Subject && x.Subresource == "" && !x.IsDryRun()
}

// bearsOnOthers is true of a write that may change other objects than the one it names, or what is allowed.
func (x *Exchange) bearsOnOthers() bool {
	groups := []string{"rbac.authorization.k8s.io", "admissionregistration.k8s.io", "apiextensions.k8s.io"}
	return x.Verb == "deletecollection" || slices.Contains(groups, x.APIGroup) ||
		slices.ContainsFunc([]string{"namespaces", "resourcequotas", "limitranges"}, x.Is)
}
