package deploy

import (
	"encoding/json"
	"fmt"
	"net/http"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/reconform/reconform/harness/internal/observe/tap"
	"github.com/reconform/reconform/harness/internal/project"
	"github.com/reconform/reconform/harness/internal/sandbox/env"
)

// serveStatuses plays the other operators that the hints name: it gives each child of their kinds its status, once the operator has created it.
func serveStatuses(e *env.Env, hints []project.ChildStatus) error {
	if len(hints) == 0 {
		return nil
	}
	client, err := e.Main().Direct.As(e.Bystander("hints").Config())
	if err != nil {
		return err
	}
	patches := map[schema.GroupResource][]byte{}
	for _, hint := range hints {
		resource, _, err := client.Locate(e.Context(), schema.FromAPIVersionAndKind(hint.APIVersion, hint.Kind), "")
		if err == nil {
			patches[resource.GroupResource()], err = json.Marshal(map[string]any{"status": hint.Status})
		}
		if err != nil {
			return fmt.Errorf("hints.statuses: %w", err)
		}
	}
	e.Main().Tap.Subscribe(func(x *tap.Exchange) {
		patch := patches[x.GroupResource()]
		if patch == nil || x.Sender.Role != tap.Subject {
			return
		}
		x.Observe(tap.Observer{Answered: func(a *tap.Answer) {
			if !a.Changed || a.Code != http.StatusCreated {
				return
			}
			objects := client.Resource(x.Ref().Resource).Namespace(x.Namespace)
			// A kind with no status subresource takes it with the object. One that is gone needs none.
			if _, err := objects.Patch(e.Context(), a.Meta.Name, types.MergePatchType, patch, metav1.PatchOptions{}, "status"); apierrors.IsNotFound(err) {
				_, _ = objects.Patch(e.Context(), a.Meta.Name, types.MergePatchType, patch, metav1.PatchOptions{})
			}
		}})
	})
	return nil
}
