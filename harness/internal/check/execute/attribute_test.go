package execute

import (
	"errors"
	"maps"
	"net/http"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/reconform/reconform/harness/internal/check/history"
	"github.com/reconform/reconform/harness/internal/observe/snapshot"
	"github.com/reconform/reconform/harness/internal/observe/tap"
	"github.com/reconform/reconform/harness/internal/observe/trace"
)

func TestProductsAreAttributedByOwnerAndThenByStep(t *testing.T) {
	object := func(name string, owners ...types.UID) snapshot.Object {
		content := &unstructured.Unstructured{}
		content.SetUID(types.UID(name))
		for _, owner := range owners {
			content.SetOwnerReferences(append(content.GetOwnerReferences(), metav1.OwnerReference{UID: owner}))
		}
		return snapshot.Object{Entry: trace.Entry{Ref: tap.Ref{Name: name}, Created: true}, Content: content}
	}
	steps := []struct {
		target history.Name
		makes  []snapshot.Object
	}{
		{"Namespace other", []snapshot.Object{object("bundle")}},
		{history.Instance, []snapshot.Object{object("role"), object("set", "first")}},
		{history.Neighbour, []snapshot.Object{object("other-role"), object("claim", "set"), object("loop", "loop")}},
	}
	var r Record
	now := &Frame{Named: map[history.Name]snapshot.Object{history.Instance: object("first"), history.Neighbour: object("second")}}
	for _, step := range steps {
		r.Steps = append(r.Steps, history.Step{Verb: history.Create, Target: step.target})
		r.Frames = append(r.Frames, &Frame{Start: len(now.Writes)})
		for _, o := range step.makes {
			now.Writes = append(now.Writes, trace.Write{Ref: o.Ref, Created: true})
			now.Products = append(now.Products, Product{Object: o})
		}
	}
	now.Start = r.Now().Start
	r.Frames[len(r.Frames)-1] = now
	attribute(r)

	got := map[string]history.Name{}
	for _, p := range now.Products {
		got[p.Name] = p.Of
	}
	want := map[string]history.Name{
		"bundle": "", "role": history.Instance, "set": history.Instance, "claim": history.Instance,
		"other-role": history.Neighbour, "loop": history.Neighbour,
	}
	if !maps.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

func TestOnlyAnAnswerAboutTheInputIsARefusal(t *testing.T) {
	denied := &apierrors.StatusError{ErrStatus: metav1.Status{Code: http.StatusNotAcceptable, Message: `webhook "a" denied the request: no`}}
	for err, want := range map[error]bool{
		apierrors.NewInvalid(schema.GroupKind{}, "a", nil): true,
		apierrors.NewBadRequest("strict decoding error"):   true,
		denied: true,
		apierrors.NewInternalError(errors.New(`webhook "a" denied the request: plans "v1" not found`)): true,
		apierrors.NewInternalError(errors.New(`failed calling webhook "a": EOF`)):                      false,
		apierrors.NewInternalError(errors.New(`webhook "a" denied the request: panic: no map`)):        false,
		apierrors.NewServiceUnavailable("etcd is down"):                                                false,
	} {
		if isRefusal(err) != want {
			t.Errorf("%v: want %t", err, want)
		}
	}
}
