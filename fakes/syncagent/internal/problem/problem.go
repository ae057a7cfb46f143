// Package problem tells the author of a PublishedResource why it cannot work.
package problem

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reconform/reconform/fakes/syncagent/internal/api"
	"github.com/reconform/reconform/fakes/syncagent/internal/kube"
)

// Event names are at most 253 characters, and end in a digest.
const maxNamePrefix = 200

type problem struct{ error }

func (p problem) Unwrap() error { return p.error }

// Errorf returns an error that only a person can mend.
func Errorf(format string, args ...any) error { return problem{fmt.Errorf(format, args...)} }

// Is tells a problem from a passing fault, such as a conflict or a lost connection.
func Is(err error) bool {
	return errors.As(err, &problem{}) || errors.Is(err, kube.ErrNotServed) || apierrors.IsInvalid(err) || apierrors.IsForbidden(err)
}

// Reporter records problems as Events on the service cluster. They stay out of
// kcp, whose users should not see the provider's templates and names.
type Reporter struct {
	Service *kube.Cluster
	Agent   string
}

// Report records err on pr if it is a problem, and returns it. The Event's name
// follows from its content, so retries and restarts add no second one.
func (r Reporter) Report(ctx context.Context, pr *api.PublishedResource, reason string, err error) error {
	if !Is(err) {
		return err
	}
	now := time.Now().UTC().Format(time.RFC3339)
	digest := api.Digest(string(pr.UID), strconv.FormatInt(pr.Generation, 10), err.Error())
	event := &unstructured.Unstructured{Object: map[string]any{
		"apiVersion": "v1",
		"kind":       "Event",
		"metadata":   map[string]any{"name": pr.Name[:min(len(pr.Name), maxNamePrefix)] + digest},
		"involvedObject": map[string]any{
			"apiVersion": api.PublishedResources.GroupVersion().String(),
			"kind":       "PublishedResource",
			"name":       pr.Name,
			"uid":        string(pr.UID),
		},
		"type":           "Warning",
		"reason":         reason,
		"message":        err.Error(),
		"source":         map[string]any{"component": r.Agent},
		"count":          int64(1),
		"firstTimestamp": now,
		"lastTimestamp":  now,
	}}
	_, failed := r.Service.Resource(api.Events).Namespace(metav1.NamespaceDefault).Create(ctx, event, metav1.CreateOptions{})
	return errors.Join(err, client.IgnoreAlreadyExists(failed))
}
