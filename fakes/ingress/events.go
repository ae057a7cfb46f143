package ingress

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reconform/reconform/fakes/ingress/internal/source"
)

const (
	reasonTranslationFailed = "KongConfigurationTranslationFailed"
	reasonApplyFailed       = "KongConfigurationApplyFailed"
	reasonSucceeded         = "KongConfigurationSucceeded"
	reasonFallbackSucceeded = "FallbackKongConfigurationSucceeded"

	eventComponent = "kong-client"
	// eventRefresh is well within the hour after which the apiserver forgets an Event.
	eventRefresh = 10 * time.Minute
)

type event struct {
	object                     source.Ref
	eventType, reason, message string
}

// recorder writes Events itself. client-go's recorder drops them when a write is refused
// or an object has had 25, and here an Event is the only word that an owner gets.
type recorder struct {
	writer   client.Writer
	reader   client.Reader
	recorded map[event]time.Time
}

// record is given all the Events that hold now, and writes those that are new or due for a refresh.
func (r *recorder) record(ctx context.Context, events []event) error {
	var errs []error
	current := map[event]time.Time{}
	for _, e := range events {
		at := cmp.Or(current[e], r.recorded[e])
		if time.Since(at) > eventRefresh {
			if err := r.write(ctx, e); err != nil {
				errs = append(errs, fmt.Errorf("recording an Event on %s %s: %w", e.object.Kind, e.object.Name, err))
				continue
			}
			at = time.Now()
		}
		current[e] = at
	}
	r.recorded = current
	return errors.Join(errs...)
}

// write creates the Event, or counts one more occurrence of it.
func (r *recorder) write(ctx context.Context, e event) error {
	now := metav1.Now()
	apiVersion, kind := e.object.ToAPIVersionAndKind()
	obj := &corev1.Event{
		ObjectMeta:     metav1.ObjectMeta{Namespace: cmp.Or(e.object.Namespace, metav1.NamespaceDefault), Name: e.name()},
		InvolvedObject: corev1.ObjectReference{APIVersion: apiVersion, Kind: kind, Namespace: e.object.Namespace, Name: e.object.Name, UID: e.object.UID},
		Type:           e.eventType, Reason: e.reason, Message: e.message,
		Source: corev1.EventSource{Component: eventComponent}, ReportingController: eventComponent,
		FirstTimestamp: now, LastTimestamp: now, Count: 1,
	}
	if err := r.writer.Create(ctx, obj); !apierrors.IsAlreadyExists(err) {
		return err
	}
	if err := r.reader.Get(ctx, client.ObjectKeyFromObject(obj), obj); err != nil {
		return err
	}
	obj.Count++
	obj.LastTimestamp = now
	return r.writer.Update(ctx, obj)
}

// name follows from the content, so a restarted controller finds its Events again and makes no second set.
func (e event) name() string {
	const maxPrefix = 200 // of the 253 characters that a name may have
	prefix := strings.TrimRight(e.object.Name[:min(len(e.object.Name), maxPrefix)], ".-")
	digest := sha256.Sum256(fmt.Appendf(nil, "%s\n%s\n%s", e.object.UID, e.reason, e.message))
	return fmt.Sprintf("%s.%x", prefix, digest[:8])
}
