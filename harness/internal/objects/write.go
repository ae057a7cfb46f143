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

	"github.com/reconform/reconform/harness/internal/api/v1alpha1"
	"github.com/reconform/reconform/harness/internal/apiclient"
)

var methods = map[string]string{
	"create": http.MethodPost, "update": http.MethodPut, "apply": http.MethodPatch, "patch": http.MethodPatch, "delete": http.MethodDelete,
}

// write carries out a Write object.
type write struct {
	set     *Set
	answers []v1alpha1.Answer
}

func newWrite(s *Set, _ string) (Handler[v1alpha1.WriteSpec, v1alpha1.WriteStatus], error) {
	return &write{set: s}, nil
}

func (w *write) Apply(ctx context.Context, spec v1alpha1.WriteSpec) error {
	client, err := w.set.Client(spec.Cluster)
	if err != nil {
		return err
	}
	w.answers = []v1alpha1.Answer{}
	for i, request := range spec.Requests {
		answer, err := w.send(ctx, client, request)
		if err != nil {
			return fmt.Errorf("requests[%d]: %w", i, err)
		}
		w.answers = append(w.answers, answer)
		if accepted := answer.Code/100 == 2; accepted && request.Refused {
			return fmt.Errorf("requests[%d] was meant to be refused, but was accepted", i)
		} else if !accepted && !request.Refused {
			return fmt.Errorf("requests[%d] was refused: %d %s", i, answer.Code, answer.Message)
		}
	}
	return nil
}

func (w *write) send(ctx context.Context, client *apiclient.Client, request v1alpha1.Request) (v1alpha1.Answer, error) {
	r, err := w.prepare(ctx, client, request)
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

func (w *write) expand(text []byte) []byte {
	return bytes.ReplaceAll(text, []byte("$(NAMESPACE)"), []byte(w.set.Namespace))
}

func (w *write) prepare(ctx context.Context, client *apiclient.Client, request v1alpha1.Request) (*rest.Request, error) {
	object := &unstructured.Unstructured{}
	if err := object.UnmarshalJSON(w.expand(request.Object.Raw)); err != nil {
		return nil, err
	}
	r, err := client.Request(ctx, methods[request.Verb], object, w.set.Namespace)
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
		if err := w.own(ctx, client, object, *request.Owner); err != nil {
			return nil, err
		}
	}
	if request.FieldManager != "" || request.Verb == "apply" {
		r = r.Param("fieldManager", cmp.Or(request.FieldManager, apiclient.FieldManager))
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
	return r.SetHeader("Content-Type", string(contentType)).Body(w.expand(body)), err
}

func (w *write) own(ctx context.Context, client *apiclient.Client, object *unstructured.Unstructured, owner v1alpha1.Owner) error {
	kind := schema.FromAPIVersionAndKind(owner.APIVersion, owner.Kind)
	resource, namespace, err := client.Locate(ctx, kind, object.GetNamespace())
	if err != nil {
		return fmt.Errorf("owner: %w", err)
	}
	live, err := client.Resource(resource).Namespace(namespace).Get(ctx, string(w.expand([]byte(owner.Name))), metav1.GetOptions{})
	if err != nil {
		return fmt.Errorf("owner: %w", err)
	}
	object.SetOwnerReferences(append(object.GetOwnerReferences(), *metav1.NewControllerRef(live, kind)))
	return nil
}

func (w *write) Status(context.Context) (v1alpha1.WriteStatus, error) {
	return v1alpha1.WriteStatus{Answers: w.answers}, nil
}

func (w *write) Remove() {}
