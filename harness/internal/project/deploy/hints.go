package deploy

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"

	"github.com/reconform/reconform/harness/internal/observe/tap"
	"github.com/reconform/reconform/harness/internal/project"
	"github.com/reconform/reconform/harness/internal/sandbox/env"
)

// serveStatuses plays the other operators that the hints name: it gives each child of their kinds its status,
// once the operator has created it.
func serveStatuses(e *env.Env, hints []project.ChildStatus) error {
	if len(hints) == 0 {
		return nil
	}
	client, err := e.Main().Direct.As(e.Bystander("hints").Config())
	if err != nil {
		return err
	}
	patches := map[schema.GroupResource][][]byte{}
	for _, hint := range hints {
		resource, _, err := client.Locate(e.Context(), schema.FromAPIVersionAndKind(hint.APIVersion, hint.Kind), "")
		if err != nil {
			return fmt.Errorf("hints.statuses: %w", err)
		}
		patch, _ := json.Marshal(map[string]any{"status": hint.Status}) // The project has checked that it can be.
		patches[resource.GroupResource()] = append(patches[resource.GroupResource()], patch)
	}
	e.Main().Tap.Subscribe(func(x *tap.Exchange) {
		if patches[x.GroupResource()] == nil || x.Sender.Role != tap.Subject {
			return
		}
		x.Observe(tap.Observer{Answered: func(a *tap.Answer) {
			if !a.Changed || a.Code != http.StatusCreated {
				return
			}
			for _, patch := range patches[x.GroupResource()] {
				err := setStatus(e.Context(), client.Resource(x.Ref().Resource).Namespace(x.Namespace), a.Meta.Name, patch)
				if isRefusal(err) {
					e.FailShared(fmt.Errorf("hints.statuses: the apiserver refuses the status for %s: %w", x.GroupResource(), err))
				}
			}
		}})
	})
	return nil
}

// isRefusal tells a status that is wrong from one that has come too late, as its object is gone.
func isRefusal(err error) bool { return apierrors.IsInvalid(err) || apierrors.IsBadRequest(err) }

// setStatus refuses fields that the kind does not have. A kind with no status subresource takes its status with the object.
func setStatus(ctx context.Context, objects dynamic.ResourceInterface, name string, patch []byte) error {
	strict := metav1.PatchOptions{FieldValidation: metav1.FieldValidationStrict}
	_, err := objects.Patch(ctx, name, types.MergePatchType, patch, strict, "status")
	if apierrors.IsNotFound(err) {
		_, err = objects.Patch(ctx, name, types.MergePatchType, patch, strict)
	}
	return err
}
