package kcp

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"reflect"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// identityHash has the form of kcp's, which is the hash of a secret key.
func identityHash(export *unstructured.Unstructured) string {
	sum := sha256.Sum256([]byte(export.GetName()))
	return hex.EncodeToString(sum[:])
}

func (s *standIn) sliceStatus(slice *unstructured.Unstructured) map[string]any {
	endpoints := []any{}
	if name, _, _ := unstructured.NestedString(slice.Object, "spec", "export", "name"); s.get(exports, name) != nil {
		endpoints = append(endpoints, map[string]any{"url": s.url})
	}
	return map[string]any{"endpoints": endpoints}
}

// bindingStatus is Ready once the export exists, and BindingUpToDate while all of its schemas are served.
func (s *standIn) bindingStatus(binding *unstructured.Unstructured, outcomes map[string]error) map[string]any {
	name, _, _ := unstructured.NestedString(binding.Object, "spec", "reference", "export", "name")
	export := s.get(exports, name)
	if export == nil {
		return map[string]any{"phase": "Binding", "conditions": []any{condition("Ready", "there is no APIExport "+name)}}
	}
	bound := []any{}
	var causes []string
	for _, listed := range listedSchemas(export) {
		// The caches move on while a reconcile runs, so check that this very schema was served.
		cause, tried := outcomes[listed]
		if !tried || cause != nil {
			causes = append(causes, fmt.Sprintf("%s: %v", listed, cmp.Or(cause, errPending)))
			continue
		}
		resource := schema.ParseGroupResource(crdName(listed))
		bound = append(bound, map[string]any{
			"group":    resource.Group,
			"resource": resource.Resource,
			"schema":   map[string]any{"name": listed, "identityHash": identityHash(export)},
		})
	}
	return map[string]any{
		"phase":          "Bound",
		"boundResources": bound,
		"conditions":     []any{condition("Ready", ""), condition("BindingUpToDate", strings.Join(causes, "; "))},
	}
}

// condition is true unless there is a cause.
func condition(conditionType, cause string) map[string]any {
	if cause == "" {
		return map[string]any{"type": conditionType, "status": "True"}
	}
	return map[string]any{"type": conditionType, "status": "False", "message": cause}
}

func (s *standIn) setStatus(ctx context.Context, gvr schema.GroupVersionResource, obj *unstructured.Unstructured, status map[string]any) error {
	if reflect.DeepEqual(obj.Object["status"], status) {
		return nil
	}
	obj = obj.DeepCopy()
	obj.Object["status"] = status
	if _, err := s.client.Resource(gvr).UpdateStatus(ctx, obj, metav1.UpdateOptions{}); !apierrors.IsNotFound(err) {
		return err
	}
	return nil
}
