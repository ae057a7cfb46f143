// Package mirror keeps a destination object in step with its origin. It sends
// only what changed at the origin, so edits made at the destination last.
package mirror

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/json"

	"github.com/reconform/reconform/fakes/syncagent/internal/api"
	"github.com/reconform/reconform/fakes/syncagent/internal/kube"
)

// Memory holds the contents that a destination may last have been sent: one,
// or more while a write is unconfirmed. It is saved before each write, so that
// a crash loses no change, even if the origin changes back in the meantime.
type Memory struct {
	Sent []Content `json:"sent,omitempty"`
	// Creating says that a create is unconfirmed, so that an object which is found there may be someone else's.
	Creating bool `json:"creating,omitempty"`
}

// Job is one object to bring up to date.
type Job struct {
	Want Content

	Cluster *kube.Cluster
	Type    kube.Type
	Ref     kube.Ref
	// Live is the destination object, or nil if there is none.
	Live *unstructured.Unstructured
	// Labels and Annotations are put on the destination, and put back if they are lost.
	Labels, Annotations map[string]string

	Memory *Memory
	// Save stores Memory durably.
	Save func(context.Context) error
}

// Sync creates or updates the destination, and returns it. One that is being deleted is left alone.
func Sync(ctx context.Context, job Job) (obj *unstructured.Unstructured, err error) {
	switch {
	case job.Live == nil:
		obj, err = job.create(ctx)
	case job.Live.GetDeletionTimestamp() != nil:
		obj = job.Live
	default:
		if obj, err = job.update(ctx); err == nil {
			obj, err = job.mark(ctx, obj)
		}
	}
	if err != nil {
		return nil, fmt.Errorf("writing %s: %w", job.Ref, err)
	}
	return obj, nil
}

func (j Job) remember(ctx context.Context, sent ...Content) error {
	*j.Memory = Memory{Sent: sent}
	return j.Save(ctx)
}

func (j Job) create(ctx context.Context) (*unstructured.Unstructured, error) {
	obj := &unstructured.Unstructured{}
	if err := json.Unmarshal(j.Want, &obj.Object); err != nil {
		return nil, err
	}
	obj.SetGroupVersionKind(j.Ref.Resource.GroupVersion().WithKind(j.Type.Kind))
	obj.SetNamespace(j.Ref.Namespace)
	obj.SetName(j.Ref.Name)
	obj.SetLabels(labels.Merge(obj.GetLabels(), j.Labels))
	obj.SetAnnotations(labels.Merge(obj.GetAnnotations(), j.Annotations))

	if err := ensureNamespace(ctx, j.Cluster, j.Ref.Namespace); err != nil {
		return nil, err
	}
	*j.Memory = Memory{Sent: []Content{j.Want}, Creating: true}
	if err := j.Save(ctx); err != nil {
		return nil, err
	}
	created, err := j.Cluster.For(j.Ref).Create(ctx, obj, metav1.CreateOptions{})
	if apierrors.IsAlreadyExists(err) {
		// Someone was quicker, and their object was sent nothing.
		return nil, errors.Join(err, j.remember(ctx))
	} else if err != nil {
		return nil, err
	}
	return created, j.remember(ctx, j.Want)
}

func (j Job) update(ctx context.Context) (*unstructured.Unstructured, error) {
	sent := j.Memory.Sent
	if len(sent) == 0 || j.Memory.Creating {
		// An object that was never synced gets all of the content, and keeps its labels and annotations.
		bare := j.Live.DeepCopy()
		delete(bare.Object, "metadata")
		found, err := ContentOf(bare, j.Type.HasStatus)
		if err != nil {
			return nil, err
		}
		sent = append(slices.Clone(sent), found)
	}
	patch, err := changes(sent, j.Want)
	if err != nil {
		return nil, err
	}
	obj := j.Live
	if string(patch) != "{}" {
		unconfirmed := sent
		if !slices.ContainsFunc(sent, func(c Content) bool { return bytes.Equal(c, j.Want) }) {
			unconfirmed = append(slices.Clone(sent), j.Want)
		}
		if err := j.remember(ctx, unconfirmed...); err != nil {
			return nil, err
		}
		if obj, err = j.Cluster.Patch(ctx, j.Ref, patch); apierrors.IsInvalid(err) {
			// This content surely did not arrive. Forgetting it keeps refused edits from piling up.
			return nil, errors.Join(err, j.remember(ctx, sent...))
		} else if err != nil {
			return nil, err
		}
	}
	return obj, j.remember(ctx, j.Want)
}

func (j Job) mark(ctx context.Context, obj *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	return Mark(ctx, j.Cluster, j.Ref, obj, metav1.ObjectMeta{Labels: j.Labels, Annotations: j.Annotations})
}

// Mark gives obj the labels and annotations of marks, unless it has them.
func Mark(ctx context.Context, cluster *kube.Cluster, ref kube.Ref, obj *unstructured.Unstructured, marks metav1.ObjectMeta) (*unstructured.Unstructured, error) {
	has := func(have, want map[string]string) bool { return maps.Equal(have, labels.Merge(have, want)) }
	if has(obj.GetLabels(), marks.Labels) && has(obj.GetAnnotations(), marks.Annotations) {
		return obj, nil
	}
	return cluster.Patch(ctx, ref, metav1.PartialObjectMetadata{ObjectMeta: marks})
}

// Status gives to, which ref names, the status of from.
func Status(ctx context.Context, cluster *kube.Cluster, ref kube.Ref, to, from *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	if equality.Semantic.DeepEqual(to.Object["status"], from.Object["status"]) {
		return to, nil
	}
	to = to.DeepCopy()
	to.Object["status"] = from.Object["status"]
	updated, err := cluster.For(ref).UpdateStatus(ctx, to, metav1.UpdateOptions{})
	if err != nil {
		return nil, fmt.Errorf("writing the status of %s: %w", ref, err)
	}
	return updated, nil
}

func ensureNamespace(ctx context.Context, cluster *kube.Cluster, name string) error {
	if name == "" {
		return nil
	}
	ref := kube.Ref{Resource: api.Namespaces, Name: name}
	if obj, err := cluster.Get(ctx, ref); obj != nil || err != nil {
		return err
	}
	obj := &unstructured.Unstructured{}
	obj.SetGroupVersionKind(api.Namespaces.GroupVersion().WithKind("Namespace"))
	obj.SetName(name)
	// kcp hides a namespace from a provider until it has applied the claim to it.
	if _, err := cluster.For(ref).Create(ctx, obj, metav1.CreateOptions{}); !apierrors.IsAlreadyExists(err) {
		return err
	}
	return nil
}
