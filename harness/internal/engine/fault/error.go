package fault

import (
	"context"
	"fmt"
	"net/http"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"

	"github.com/reconform/reconform/harness/internal/observe/tap"
	"github.com/reconform/reconform/harness/internal/observe/trace"
)

var errorVariants = []string{"409", "429", "500", "drop"}

// writeError refuses a write, or carries it out and drops the answer.
type writeError struct{ *Base }

func planErrors(writes []trace.Write, namespace string) (points []Point) {
	for p, w := range subjectWrites(writes, namespace) {
		// Only a name that is taken, or a resourceVersion that is out of date, makes a conflict.
		canConflict := w.Conditional || w.Verb == "create" && w.Created && w.GenerateName == ""
		rank, class := p.Rank, p.Class
		for _, p.Variant = range errorVariants {
			// Most controllers try again after an error, and client-go does so for them after a 429.
			// The controller's logic then never learns of it, so what comes before and after makes no other class.
			p.Rank, p.Class = rank+1, class
			if p.Variant == "429" {
				p.Rank, p.Class = rank+late, action(w, namespace)
			}
			if p.Variant != "409" || canConflict {
				points = append(points, p)
			}
		}
	}
	return points
}

func (f *writeError) Intercept(x *tap.Exchange) bool {
	if !f.isTargetWrite(x) {
		return false
	}
	if f.isNext() {
		switch f.Variant {
		case "429":
			return f.refuse(x, http.StatusTooManyRequests, "Too many requests, please try again later.")
		case "500":
			return f.refuse(x, http.StatusInternalServerError, "Internal error occurred: etcdserver: request timed out")
		case "409":
			if x.IsConditional() {
				return f.outdate(x)
			}
		}
	}
	a := x.Fetch()
	f.NoteRecovery()
	switch {
	case !a.Changed || !f.Count():
	case f.Variant == "drop":
		f.Struck("The subject's %s was carried out, but the answer was lost.", x)
		x.Drop()
	case f.Variant == "409" && x.Verb == "create" && x.Subresource == "" && a.Meta.GenerateName == "":
		// The object has to exist for this answer to be true, as it does when a request is retried on its way.
		f.Struck("The subject's %s was carried out twice, so it was told that the object already exists (409).", x)
		x.Reply(x.Resend())
		return true
	}
	return false
}

func (f *writeError) refuse(x *tap.Exchange, code int, message string) (answered bool) {
	if !f.Count() {
		return false
	}
	f.Struck("The apiserver refused the subject's %s with %d, once.", x, code)
	f.AwaitRecovery()
	x.Refuse(code, message)
	return true
}

// outdate lets a rival write first, and leaves it to the apiserver to find the conflict. A controller may count on the rival's watch event.
func (f *writeError) outdate(x *tap.Exchange) (answered bool) {
	err := WriteAsRival(x.Context(), f.Sandbox.Host.Direct(x.Ref()), x.Ref())
	switch {
	case apierrors.IsNotFound(err), x.Context().Err() != nil: // The subject's write fails by itself.
	case err != nil:
		f.Sandbox.Fail(fmt.Errorf("the rival's write that goes with a conflict on %s failed: %w", x.Ref(), err))
	case f.Count():
		f.Struck("A rival wrote first, so the apiserver refused the subject's %s with 409, once.", x)
		f.AwaitRecovery()
	}
	return false
}

// WriteAsRival gives an object a new resourceVersion, and changes only its managedFields.
func WriteAsRival(ctx context.Context, client dynamic.ResourceInterface, ref tap.Ref) error {
	object, err := client.Get(ctx, ref.Name, metav1.GetOptions{})
	if err != nil {
		return err
	}
	entry := fmt.Sprintf(`{"manager": "rival-%s", "operation": "Update", "apiVersion": %q, "fieldsType": "FieldsV1",
		"fieldsV1": {"f:metadata": {"f:annotations": {"f:reconform.test/rival": {}}}}}`, object.GetResourceVersion(), ref.Resource.GroupVersion())
	patch := `[{"op": "add", "path": "/metadata/managedFields/-", "value": ` + entry + `}]`
	if len(object.GetManagedFields()) == 0 {
		patch = `[{"op": "add", "path": "/metadata/managedFields", "value": [` + entry + `]}]`
	}
	_, err = client.Patch(ctx, ref.Name, types.JSONPatchType, []byte(patch), metav1.PatchOptions{})
	return err
}
