package checks

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/reconform/reconform/harness/internal/base/manifest"
	"github.com/reconform/reconform/harness/internal/check/execute"
	"github.com/reconform/reconform/harness/internal/check/history"
	"github.com/reconform/reconform/harness/internal/observe/diagnose"
	"github.com/reconform/reconform/harness/internal/observe/snapshot"
	"github.com/reconform/reconform/harness/internal/observe/tap"
	"github.com/reconform/reconform/harness/internal/observe/trace"
	"github.com/reconform/reconform/harness/internal/sandbox/subject"
)

// These tests give the judgements what they would read. `make defects-check verdicts-check` runs the checks on a real operator.

func parse(t *testing.T, text string) *unstructured.Unstructured {
	t.Helper()
	objects, err := manifest.Parse("test", []byte("{apiVersion: v1, "+text+"}"))
	if err != nil {
		t.Fatal(err)
	}
	return objects[0].Unstructured
}

func cache(t *testing.T, spec string) *unstructured.Unstructured {
	return parse(t, "kind: Cache, metadata: {name: demo}, spec: {"+spec+"}")
}

func objectOf(content *unstructured.Unstructured) snapshot.Object {
	resource := schema.GroupVersionResource{Resource: strings.ToLower(content.GetKind()) + "s"}
	resource.Group = map[string]string{"Deployment": "apps", "Job": "batch"}[content.GetKind()]
	content.SetGroupVersionKind(schema.GroupVersionKind{Group: resource.Group, Version: "v1", Kind: content.GetKind()})
	ref := tap.Ref{Resource: resource, Name: content.GetName()}
	return snapshot.Object{Entry: trace.Entry{Ref: ref, Created: true, Creator: tap.Subject, Tested: true}, Content: content}
}

// seen describes a frame. Its children read as "Service a, spec: {}".
type seen struct {
	status   string
	children []string
	// warning is the reason of a Warning Event, and rejected the resource of a write that Kubernetes has refused.
	warning, rejected string
	reaches, retries  string
	recovered         bool
	returned, gone    bool
	fault             string
	finalizer         string
}

func (s seen) frame(t *testing.T) *execute.Frame {
	instance := objectOf(parse(t, "kind: Cache, metadata: {name: demo, generation: 2}, status: {"+s.status+"}"))
	f := &execute.Frame{Target: instance.Ref, Returned: s.returned, Fault: s.fault, Named: map[history.Name]snapshot.Object{}}
	if s.finalizer != "" {
		instance.Content.SetFinalizers([]string{s.finalizer})
	}
	var objects []snapshot.Object
	var complaints diagnose.Complaints
	if !s.gone {
		f.Named[history.Instance], objects = instance, []snapshot.Object{instance}
		complaints.Object(instance.Content)
	}
	for _, text := range s.children {
		head, fields, _ := strings.Cut(text, ", ")
		kind, name, _ := strings.Cut(head, " ")
		child := objectOf(parse(t, fmt.Sprintf("kind: %s, metadata: {name: %s}, %s", kind, name, fields)))
		key := snapshot.Key{Kind: child.Resource.GroupResource().String(), Name: name}
		objects, f.Products = append(objects, child), append(f.Products, execute.Product{Object: child, Key: key, Of: history.Instance})
	}
	if s.warning != "" {
		complaints.Event(&corev1.Event{Type: corev1.EventTypeWarning, Reason: s.warning})
	}
	if s.rejected != "" {
		complaints.Answer("update", s.rejected, "a", http.StatusUnprocessableEntity, `"a" is invalid: spec.selector: field is immutable`)
	}
	if s.retries != "" {
		f.Retries = sets.New(s.retries)
	}
	if s.recovered {
		f.Panics, f.Recovered = []subject.Panic{{}}, true
	}
	if s.reaches != "" {
		f.Reaches = []string{s.reaches}
	}
	f.State, f.Complaints = snapshot.New("rc-x", objects), complaints.Ranked()
	return f
}

// recordOf gives each step of a history a frame. The first that is described also stands for the steps before it.
func recordOf(t *testing.T, h history.History, frames ...seen) execute.Record {
	r := execute.Record{History: h}
	for i := range h.Steps {
		r.Frames = append(r.Frames, frames[max(0, i-len(h.Steps)+len(frames))].frame(t))
	}
	return r
}

func caseOf(r execute.Record, twins ...execute.Record) *Case {
	return &Case{Record: r, Twin: func(h history.History) []execute.Record {
		return slices.DeleteFunc(slices.Clone(twins), func(twin execute.Record) bool { return twin.Digest() != h.Digest() })
	}}
}

// outcome reads as "bug: Service stays; advice: Role stays", or as "held" or "not judged".
func outcome(v Verdict) string {
	var all []string
	for _, p := range v.Problems {
		all = append(all, fmt.Sprintf("%s: %s", p.Level, p.Cause))
	}
	return cmp.Or(strings.Join(all, "; "), map[bool]string{true: "held", false: "not judged"}[v.Judged])
}

func expect(t *testing.T, name string, v Verdict, want string) {
	t.Helper()
	if got := outcome(v); got != want {
		t.Errorf("%s: got %q (%s), want %q", name, got, v.Reason, want)
	}
}
