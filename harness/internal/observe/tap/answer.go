package tap

import (
	"bytes"
	"encoding/json"
	"net/http"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// protobufMagic opens every protobuf body of the Kubernetes API.
var protobufMagic = []byte("k8s\x00")

// Answer is the apiserver's answer to a write.
type Answer struct {
	Code int
	Body []byte
	// Meta and Revision are those of the object that was returned, if any.
	Meta     metav1.ObjectMeta
	Revision uint64
	// Changed is false for a refusal, and for a write that left the object as it was.
	Changed bool
	// Object is the whole object after a change, even if Body has only its scale or its metadata. It is nil if that is not known.
	Object []byte
	// Gone says that the write removed the object.
	Gone bool
	// Items are the objects that a deletecollection has matched.
	Items []metav1.ObjectMeta

	header http.Header
}

// OK reports whether the request was accepted. For a watch over WebSocket, that is a switch of protocols.
func (a *Answer) OK() bool { return a.Code/100 == 2 || a.Code == http.StatusSwitchingProtocols }

// Edited returns the Answer with another body.
func (a *Answer) Edited(edit func(body []byte) []byte) *Answer {
	edited := *a
	edited.Body, edited.header = edit(a.Body), a.header.Clone()
	edited.header.Del("Content-Length")
	edited.header.Del("Etag")
	return &edited
}

// Message is the text of a refusal.
func (a *Answer) Message() string {
	var status metav1.Status
	_ = Decode(a.Body, &status) // Without a Status there is no text.
	return status.Message
}

// interpret works out what an accepted write did. Revisions rise across a whole
// cluster, so a write changed something if it returned one that was not seen before it.
func (a *Answer) interpret(x *Exchange, before uint64) {
	if x.Verb == "deletecollection" {
		var list metav1.PartialObjectMetadataList
		_ = Decode(a.Body, &list) // What is no list has no items.
		for _, item := range list.Items {
			a.Items = append(a.Items, item.ObjectMeta)
		}
		a.Changed, a.Gone = a.Items != nil, a.Items != nil
		return
	}
	a.Meta = metadata(a.Body)
	a.Revision, _ = strconv.ParseUint(a.Meta.ResourceVersion, 10, 64) // Zero for a Status or a review.
	if status := (metav1.Status{}); x.Verb == "delete" && a.Meta.UID == "" && Decode(a.Body, &status) == nil && status.Details != nil {
		a.Meta.UID = status.Details.UID
	}
	a.Gone = x.Verb == "delete" && a.Meta.DeletionTimestamp == nil || isFinalized(a.Meta) || x.Is("namespaces") && isFinalizedNamespace(a.Body)
	a.Changed = a.Gone || a.Revision > before
}

// isFinalized reports whether an object is being deleted and nothing holds it any longer.
func isFinalized(m metav1.ObjectMeta) bool {
	return m.DeletionTimestamp != nil && len(m.Finalizers) == 0 && m.DeletionGracePeriodSeconds != nil && *m.DeletionGracePeriodSeconds == 0
}

// isFinalizedNamespace is isFinalized for a Namespace, which has finalizers in its spec too, and no grace period.
// The write that takes its last one away is answered with the old revision.
func isFinalizedNamespace(body []byte) bool {
	var ns corev1.Namespace
	// The phase also shows that the body has more than the metadata.
	return Decode(body, &ns) == nil && ns.Status.Phase == corev1.NamespaceTerminating && len(ns.Finalizers)+len(ns.Spec.Finalizers) == 0
}

// Object is a built-in type of the Kubernetes API.
type Object interface {
	Unmarshal(protobuf []byte) error
}

// Decode reads a JSON or protobuf body.
func Decode(body []byte, into Object) error {
	envelope, isProtobuf := bytes.CutPrefix(body, protobufMagic)
	if !isProtobuf {
		return json.Unmarshal(body, into)
	}
	var unknown runtime.Unknown
	if err := unknown.Unmarshal(envelope); err != nil {
		return err
	}
	return into.Unmarshal(unknown.Raw)
}

// metadata reads the metadata of any object. It is empty for any other body.
func metadata(body []byte) metav1.ObjectMeta {
	var object metav1.PartialObjectMetadata
	if Decode(body, &object) != nil || object.UID == "" && object.Name == "" && object.GenerateName == "" {
		return metav1.ObjectMeta{}
	}
	return object.ObjectMeta
}

// IsProtobuf reports whether a body is protobuf, as opposed to JSON.
func IsProtobuf(body []byte) bool { return bytes.HasPrefix(body, protobufMagic) }
