// Package checktest makes what the tests give to the checks' judgements.
package checktest

import (
	"cmp"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apiserver/pkg/endpoints/request"

	"github.com/reconform/reconform/harness/internal/base/manifest"
	"github.com/reconform/reconform/harness/internal/check/checks/finding"
	"github.com/reconform/reconform/harness/internal/observe/snapshot"
	"github.com/reconform/reconform/harness/internal/observe/tap"
	"github.com/reconform/reconform/harness/internal/observe/trace"
	"github.com/reconform/reconform/reports"
)

// Parse reads the fields of an object, in YAML's flow style.
func Parse(t *testing.T, text string) *unstructured.Unstructured {
	t.Helper()
	objects, err := manifest.Parse("test", []byte("{apiVersion: v1, "+text+"}"))
	if err != nil {
		t.Fatal(err)
	}
	return objects[0].Unstructured
}

// RefOf names an object.
func RefOf(resource, name string) tap.Ref {
	return tap.Ref{Resource: schema.GroupVersionResource{Resource: resource}, Name: name}
}

// Child is an object that the operator has created.
func Child(t *testing.T, text string) snapshot.Object {
	o := Parse(t, text)
	return snapshot.Object{Entry: trace.Entry{Ref: RefOf(strings.ToLower(o.GetKind())+"s", o.GetName()), Created: true, Tested: true}, Content: o}
}

// Wrote is the operator's write that leaves an object as given.
func Wrote(t *testing.T, verb, text string) trace.Write {
	o := Child(t, text)
	body, _ := o.Content.MarshalJSON()
	x := &tap.Exchange{Sender: &tap.Sender{Role: tap.Subject}, RequestInfo: &request.RequestInfo{Verb: "get", Resource: o.Resource.Resource, Name: o.Name}}
	w := trace.NewWrite(x, &tap.Answer{Code: http.StatusOK, Changed: true, Body: body})
	w.Verb, w.Created, w.Gone = verb, verb == "create", verb == "delete"
	return w
}

// Expect takes "level: cause", or nothing for no problem.
func Expect(t *testing.T, name string, problems []finding.Problem, want string) {
	t.Helper()
	var got []string
	for _, p := range problems {
		got = append(got, fmt.Sprintf("%s: %s", cmp.Or(p.Level, reports.Bug), p.Cause))
	}
	if strings.Join(got, "; ") != want {
		t.Errorf("%s: got %q, want %q", name, got, want)
	}
}
