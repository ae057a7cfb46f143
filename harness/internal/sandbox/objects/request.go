package objects

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"

	"github.com/reconform/reconform/harness/internal/base/api/v1alpha1"
	"github.com/reconform/reconform/harness/internal/base/apiclient"
)

var httpMethods = map[string]string{
	"create": http.MethodPost, "update": http.MethodPut, "apply": http.MethodPatch, "patch": http.MethodPatch, "delete": http.MethodDelete,
}

// requestSender sends requests on behalf of one Write.
type requestSender struct {
	Client *apiclient.Client
	// Namespace is that of objects that name none, and the value of $(NAMESPACE).
	Namespace string
}

// send returns the apiserver's answer, which may be a refusal.
func (s requestSender) send(ctx context.Context, request v1alpha1.Request) (v1alpha1.Answer, error) {
	r, err := s.prepare(ctx, request)
	if err != nil {
		return v1alpha1.Answer{}, err
	}
	var code int
	err = r.Do(ctx).StatusCode(&code).Error()
	if refusal, ok := errors.AsType[*apierrors.StatusError](err); ok {
		status := refusal.Status()
		return v1alpha1.Answer{Code: status.Code, Reason: string(status.Reason), Message: status.Message}, nil
	}
	return v1alpha1.Answer{Code: int32(code)}, err
}

func (s requestSender) expand(text []byte) []byte {
	return bytes.ReplaceAll(text, []byte("$(NAMESPACE)"), []byte(s.Namespace))
}

func (s requestSender) prepare(ctx context.Context, request v1alpha1.Request) (*rest.Request, error) {
	object := &unstructured.Unstructured{}
	if err := object.UnmarshalJSON(s.expand(request.Object.Raw)); err != nil {
		return nil, err
	}
	r, err := s.Client.Request(ctx, httpMethods[request.Verb], object, s.Namespace)
	if err != nil {
		return nil, err
	}
	if request.Subresource != "" {
		r = r.SubResource(request.Subresource)
	}
	if request.Verb == "delete" {
		if request.Propagation != "" {
			r = r.Param("propagationPolicy", request.Propagation)
		}
		return r, nil
	}
	if request.Owner != nil {
		if err := s.own(ctx, object, *request.Owner); err != nil {
			return nil, err
		}
	}
	if request.FieldManager != "" || request.Verb == "apply" {
		r = r.Param("fieldManager", cmp.Or(request.FieldManager, apiclient.FieldManager))
	}
	// A field that the apiserver drops in silence would make the request test nothing.
	if request.MayBeRefused {
		r = r.Param("fieldValidation", metav1.FieldValidationStrict)
	}
	if request.Force {
		r = r.Param("force", "true")
	}

	contentType := types.PatchType("application/json")
	body, err := object.MarshalJSON()
	switch {
	case request.Verb == "apply":
		contentType = types.ApplyPatchType
	case request.Verb == "patch" && request.JSONPatch != nil:
		contentType = types.JSONPatchType
		body, err = json.Marshal(request.JSONPatch)
	case request.Verb == "patch" && request.PatchType == "strategic":
		contentType = types.StrategicMergePatchType
	case request.Verb == "patch":
		contentType = types.MergePatchType
	}
	return r.SetHeader("Content-Type", string(contentType)).Body(s.expand(body)), err
}

func (s requestSender) own(ctx context.Context, object *unstructured.Unstructured, owner v1alpha1.Owner) error {
	kind := schema.FromAPIVersionAndKind(owner.APIVersion, owner.Kind)
	resource, namespace, err := s.Client.Locate(ctx, kind, object.GetNamespace())
	if err != nil {
		return fmt.Errorf("owner: %w", err)
	}
	live, err := s.Client.Resource(resource).Namespace(namespace).Get(ctx, string(s.expand([]byte(owner.Name))), metav1.GetOptions{})
	if err != nil {
		return fmt.Errorf("owner: %w", err)
	}
	object.SetOwnerReferences(append(object.GetOwnerReferences(), *metav1.NewControllerRef(live, kind)))
	return nil
}
