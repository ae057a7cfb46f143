package apiclient

import (
	"context"
	"encoding/json"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/dynamic"
)

// To converts an object to its Go type.
func To[T any](object *unstructured.Unstructured) (*T, error) {
	// The JSON decoder's errors name the field, and those of apimachinery's converter do not.
	typed := new(T)
	text, err := object.MarshalJSON()
	if err == nil {
		err = json.Unmarshal(text, typed)
	}
	if err != nil {
		return nil, fmt.Errorf("%s %s: %w", object.GetKind(), object.GetName(), err)
	}
	return typed, nil
}

// From converts a pointer to a Go type, which must carry its apiVersion and kind.
func From(typed runtime.Object) (*unstructured.Unstructured, error) {
	content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(typed)
	return &unstructured.Unstructured{Object: content}, err
}

// Get reads one object as its Go type.
func Get[T any](ctx context.Context, objects dynamic.ResourceInterface, name string) (*T, error) {
	object, err := objects.Get(ctx, name, metav1.GetOptions{})
	if err != nil {
		return nil, err
	}
	return To[T](object)
}

// List reads the objects that match a label selector, which may be empty, as their Go type.
func List[T any](ctx context.Context, objects dynamic.ResourceInterface, selector string) ([]*T, error) {
	list, err := objects.List(ctx, metav1.ListOptions{LabelSelector: selector})
	if err != nil {
		return nil, err
	}
	all := make([]*T, len(list.Items))
	for i := range list.Items {
		if all[i], err = To[T](&list.Items[i]); err != nil {
			return nil, err
		}
	}
	return all, nil
}
