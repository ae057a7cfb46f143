package trace

import (
	"cmp"
	"fmt"
	"net/http"
	"path"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	eventsv1 "k8s.io/api/events/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer/protobuf"
	"k8s.io/apimachinery/pkg/types"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"

	"github.com/reconform/reconform/harness/internal/observe/tap"
)

// Write is one write that reached an apiserver.
type Write struct {
	tap.Ref
	// Time, by the sandbox's clock, and Step are set by the Trace.
	Time time.Time
	Step string
	// Actor is a subject's name, "kuttl", "harness" or a bystander's name.
	Actor             string
	Role              tap.Role
	Verb, Subresource string
	// Conditional says that a subject's request named the resourceVersion that it expected.
	Conditional bool
	// Watched says that a subject was watching the resource at the time.
	Watched bool

	Code int
	// Refusal is the apiserver's text, if it refused.
	Refusal string
	// Changed, Created and Gone say what the write did to the object.
	Changed, Created, Gone bool
	// Revision is the object's resourceVersion afterwards. It is zero if the apiserver did not say.
	Revision uint64
	// UID is empty if the apiserver did not say, as in a refusal.
	UID types.UID
	// GenerateName is set if the apiserver chose the name.
	GenerateName string
	Owners       []metav1.OwnerReference
	// Finalizers says that the object has some now.
	Finalizers bool

	// body is the object after a change, as the apiserver encoded it. It is decoded only if someone asks.
	body []byte
	// items are the objects that a deletecollection has matched.
	items []metav1.ObjectMeta
}

// NewWrite describes a write that has been answered.
func NewWrite(x *tap.Exchange, a *tap.Answer) Write {
	w := Write{
		Ref: x.Ref(), Actor: x.Sender.Name, Role: x.Sender.Role, Verb: x.Verb, Subresource: x.Subresource,
		Code: a.Code, Changed: a.Changed, Created: a.Changed && a.Code == http.StatusCreated && x.Subresource == "", Gone: a.Gone,
		Revision: a.Revision, GenerateName: a.Meta.GenerateName, Owners: a.Meta.OwnerReferences, Finalizers: len(a.Meta.Finalizers) > 0,
		UID: a.Meta.UID, body: a.Object, items: a.Items,
	}
	w.Name = cmp.Or(a.Meta.Name, w.Name)
	if !a.OK() {
		w.Refusal = a.Message()
	}
	w.Conditional = a.Changed && w.BySubject() && x.IsConditional()
	return w
}

// BySubject reports whether the controller under test sent the write.
func (w Write) BySubject() bool { return w.Role == tap.Subject }

// IsWork reports whether the subject has changed an object with it. An Event only tells of work.
func (w Write) IsWork() bool { return w.BySubject() && w.Changed && !w.IsEvent() }

// Event returns the Event that the write created. Of one in events.k8s.io, it has the metadata and what is said about which object.
func (w Write) Event() (event corev1.Event, ok bool) {
	if !w.IsEvent() || w.body == nil {
		return event, false
	}
	if w.Resource.Group == corev1.GroupName {
		err := tap.Decode(w.body, &event)
		return event, err == nil
	}
	var e eventsv1.Event
	err := tap.Decode(w.body, &e)
	return corev1.Event{ObjectMeta: e.ObjectMeta, InvolvedObject: e.Regarding, Type: e.Type, Reason: e.Reason, Message: e.Note}, err == nil
}

// builtIn decodes protobuf. It is private, as the global scheme would race with a test that registers its types.
var builtIn = sync.OnceValue(func() runtime.Decoder {
	scheme := runtime.NewScheme()
	utilruntime.Must(clientgoscheme.AddToScheme(scheme))
	return protobuf.NewSerializer(scheme, scheme)
})

// Object returns the object as the write left it. It is nil if nothing changed, if the object is gone, or if it has not been kept.
func (w Write) Object() *unstructured.Unstructured {
	object := &unstructured.Unstructured{}
	if !tap.IsProtobuf(w.body) {
		if object.UnmarshalJSON(w.body) != nil {
			return nil
		}
		return object
	}
	typed, kind, err := builtIn().Decode(w.body, nil, nil)
	if err == nil {
		object.Object, err = runtime.DefaultUnstructuredConverter.ToUnstructured(typed)
	}
	if err != nil {
		return nil
	}
	object.SetGroupVersionKind(*kind)
	return object
}

// Describe reads as "update/status caches.example.com shop/demo (no change)", or gives an Event's text.
func (w Write) Describe() string {
	if event, ok := w.Event(); ok {
		return "Event: " + describeEvent(event)
	}
	text := path.Join(w.Verb, w.Subresource) + " " + w.String()
	switch {
	case w.Code/100 != 2:
		return fmt.Sprintf("%s: %d %s", text, w.Code, w.Refusal)
	case !w.Changed:
		return text + " (no change)"
	}
	return text
}

func describeEvent(e corev1.Event) string {
	return fmt.Sprintf("%s %s on %s %s: %s", e.Type, e.Reason, e.InvolvedObject.Kind, e.InvolvedObject.Name, e.Message)
}
