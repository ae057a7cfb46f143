package sandbox

import (
	"context"
	"fmt"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/fields"

	"github.com/reconform/reconform/harness/internal/base/api/v1alpha1"
	"github.com/reconform/reconform/harness/internal/observe/snapshot"
	"github.com/reconform/reconform/harness/internal/observe/tap"
	"github.com/reconform/reconform/harness/internal/observe/trace"
)

// Objects reads all that the sandbox holds, whoever wrote it. Of what was there before it was opened, that is only what has been changed since.
// Events and harness objects are left out.
func (s *Sandbox) Objects(ctx context.Context) ([]snapshot.Object, error) {
	return s.Read(ctx, s.Trace.Inventory.Entries())
}

// Read is Objects for some entries of the inventory.
func (s *Sandbox) Read(ctx context.Context, entries []trace.Entry) ([]snapshot.Object, error) {
	// A list for each resource and namespace costs less than a read of each object.
	lists := map[tap.Ref][]unstructured.Unstructured{}
	var objects []snapshot.Object
	for _, entry := range entries {
		if entry.Resource.Group == v1alpha1.Group || entry.Name == "" {
			continue
		}
		collection, options := entry.Ref, metav1.ListOptions{}
		if entry.Namespace == s.Namespace {
			collection.Name = ""
		} else {
			options.FieldSelector = fields.OneTermEqualSelector(metav1.ObjectNameField, entry.Name).String()
		}
		if _, listed := lists[collection]; !listed {
			list, err := s.Host.Direct(collection).List(ctx, options)
			if apierrors.IsNotFound(err) {
				continue // Its CRD is gone.
			} else if err != nil {
				return nil, fmt.Errorf("reading %s: %w", entry.Ref, err)
			}
			lists[collection] = list.Items
		}
		if i := slices.IndexFunc(lists[collection], func(o unstructured.Unstructured) bool { return o.GetName() == entry.Name }); i >= 0 {
			objects = append(objects, snapshot.Object{Entry: entry, Content: &lists[collection][i]})
		}
	}
	return objects, nil
}

// Recall is Read, but it takes an object from the answer to its latest write where it can. It misses what was written past the tap.
func (s *Sandbox) Recall(ctx context.Context, entries []trace.Entry) ([]snapshot.Object, error) {
	var objects []snapshot.Object
	for _, entry := range entries {
		if content := entry.Latest(); content != nil && entry.Resource.Group != v1alpha1.Group {
			objects = append(objects, snapshot.Object{Entry: entry, Content: content})
			continue
		}
		read, err := s.Read(ctx, []trace.Entry{entry})
		if err != nil {
			return nil, err
		}
		objects = append(objects, read...)
	}
	return objects, nil
}

// Snapshot describes the sandbox's objects, and what its parts hold.
func (s *Sandbox) Snapshot(ctx context.Context) (*snapshot.State, error) {
	objects, err := s.Objects(ctx)
	if err != nil {
		return nil, err
	}
	state := snapshot.New(s.Namespace, objects)
	if s.Trace.Dropped() == 0 {
		state.Count(s.Trace.Writes())
	}
	for _, source := range Parts[snapshot.Source](s) {
		if state, err = source.AddTo(state); err != nil {
			return nil, err
		}
	}
	return state, nil
}
