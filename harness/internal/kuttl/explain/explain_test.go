package explain

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reconform/reconform/harness/internal/base/manifest"
	"github.com/reconform/reconform/harness/internal/kuttl/steps"
	"github.com/reconform/reconform/reports"
)

const clusterState = `
{apiVersion: v1, kind: Service, metadata: {name: web, labels: {app.io/name: web}}, spec: {ports: [{port: 80}, {port: 443}]}}
---
{apiVersion: v1, kind: Event, metadata: {name: e1}, reason: Started, type: Normal}
---
{apiVersion: v1, kind: Event, metadata: {name: e2}, reason: Failed, type: Warning}
---
{apiVersion: v1, kind: Secret, metadata: {name: s, annotations: {copy: hunter2}}, type: Opaque, data: {k: hunter2}}
---
{apiVersion: v1, kind: Pod, metadata: {name: p, deletionTimestamp: "2020-01-01T00:00:00Z", finalizers: [a/b]}}
`

// cluster answers reads from a list of objects.
type cluster struct {
	client.Client
	objects []manifest.Object
}

func (c cluster) Get(_ context.Context, key client.ObjectKey, into client.Object, _ ...client.GetOption) error {
	u := into.(*unstructured.Unstructured)
	for _, o := range c.objects {
		if o.GetKind() == u.GetKind() && o.GetName() == key.Name {
			u.Object = o.Object
			return nil
		}
	}
	return apierrors.NewNotFound(schema.GroupResource{}, key.Name)
}

func (c cluster) List(_ context.Context, into client.ObjectList, options ...client.ListOption) error {
	list, selector := into.(*unstructured.UnstructuredList), new(client.ListOptions).ApplyOptions(options).LabelSelector
	for _, o := range c.objects {
		if o.GetKind() == list.GetKind() && (selector == nil || selector.Matches(labels.Set(o.GetLabels()))) {
			list.Items = append(list.Items, *o.Unstructured)
		}
	}
	return nil
}

func TestStep(t *testing.T) {
	const service = "apiVersion: v1\nkind: Service\nmetadata:\n  name: web\n"
	const refs = "apiVersion: kuttl.dev/v1beta1\nkind: TestAssert\nresourceRefs:\n- {apiVersion: v1, kind: Service, name: web, ref: web}\n- {apiVersion: v1, kind: Secret, name: s, ref: s}\n"
	for name, tc := range map[string]struct{ file, text, want string }{
		"match": {"assert", service, ""},
		"every mismatch": {"assert", service + "  labels: {app.io/name: db}\nspec:\n  ports:\n  - port: '80'\n  - port: 8443\n  type: NodePort", `
5: Service web: metadata.labels["app.io/name"]: expected "db", got "web"
8: Service web: spec.ports[0].port: expected the string "80", got the integer 80
9: Service web: spec.ports[1].port: expected 8443, got 443
10: Service web: spec.type: expected "NodePort", got no such field`},
		"length and order": {"assert", service + "spec:\n  ports:\n  - port: 443", `
6: Service web: spec.ports: expected 1 item, got 2 items: [{"port":80},{"port":443}]
7: Service web: spec.ports[0].port: expected 443, got 80; spec.ports[1] would match, but order counts`},
		"missing": {"assert", "{apiVersion: v1, kind: Service, metadata: {name: wbe}}", "1: Service wbe: expected it to exist, got none (found: web)"},
		"labels":  {"assert", "{apiVersion: v1, kind: Service, metadata: {labels: {a: b}}}", `1: Service: expected one with the labels {"a":"b"}, got none (found: web)`},
		"closest": {"assert", "apiVersion: v1\nkind: Event\ntype: Warning\nreason: Broken", `4: Event e2: reason: expected "Broken", got "Failed" (the closest of 2)`},
		"any one": {"assert", "apiVersion: v1\nkind: Event\ntype: Warning", ""},
		"errors":  {"errors", "{apiVersion: v1, kind: Event, type: Warning}\n---\n{apiVersion: v1, kind: Pod}", "1: Event e2: expected no such object, got one that matches\n3: Pod p: expected no such object, got one that matches (its deletion waits for the finalizers a/b)"},
		"secret": {"assert", "apiVersion: v1\nkind: Secret\nmetadata: {name: s, annotations: null}\ntype: tls\ndata: {k: hunter3}", `
3: Secret s: metadata.annotations: expected (hidden), got another value
4: Secret s: type: expected "tls", got "Opaque"
5: Secret s: data.k: expected (hidden), got another value`},
		"CEL": {"assert", refs + "assertAll:\n- celExpr: web.spec.ports[0].port == 80\n- celExpr: web.spec.ports[1].port == 80\n- celExpr: web.status.ready\n- celExpr: int(s.data['k']) == 1\nassertAny: [{celExpr: 'true'}, {celExpr: 'false'}]", `
8: web.spec.ports[1].port == 80: expected true, got false (web.spec.ports[1].port = 443)
9: web.status.ready: expected true, got the error: no such key: status (web.status = no such field)
10: an expression on a Secret: expected true, got an error or another value (s.data.k = (hidden))`},
		"assertAny":      {"assert", refs + "assertAny: [{celExpr: 'false'}]", "6: false: expected true of this or another entry of assertAny, got false"},
		"lost reference": {"assert", refs + "- {apiVersion: v1, kind: Job, name: j, ref: j}", "6: Job j: expected it to exist, got none"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			file, state := filepath.Join(dir, "00-"+tc.file+".yaml"), filepath.Join(dir, "state")
			for path, text := range map[string]string{file: tc.text, state: clusterState} {
				if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
					t.Fatal(err)
				}
			}
			objects, err := manifest.ReadFile(state)
			if err != nil {
				t.Fatal(err)
			}
			c, err := steps.Load(dir, steps.Options{})
			if err != nil {
				t.Fatal(err)
			}
			var got []string
			for _, m := range Step(t.Context(), c.Steps[0], "ns", func(string) (client.Client, error) { return cluster{objects: objects}, nil }) {
				got = append(got, strings.TrimPrefix(m.String(), file+":"))
			}
			if got := strings.Join(got, "\n"); got != strings.TrimSpace(tc.want) {
				t.Errorf("got\n%s\nwant\n%s", got, tc.want)
			}
		})
	}
}

func TestLongValuesAreKeptInFull(t *testing.T) {
	object := func(kind, last string) manifest.Object {
		return manifest.Object{Unstructured: &unstructured.Unstructured{Object: map[string]any{
			"apiVersion": "v1", "kind": kind, "metadata": map[string]any{"name": "c"},
			"data": map[string]any{"long": strings.Repeat("line\n", 100) + last, "short": last},
		}}}
	}
	c := cluster{objects: []manifest.Object{object("ConfigMap", "old"), object("Secret", "old")}}
	step := steps.Step{Assert: []manifest.Object{object("ConfigMap", "new"), object("Secret", "new")}}
	var full []reports.Value
	for _, m := range Step(t.Context(), step, "ns", func(string) (client.Client, error) { return c, nil }) {
		if m.Full != nil {
			full = append(full, *m.Full)
		}
	}
	lines := strings.Repeat("line\n", 100)
	if want := (reports.Value{Field: "ConfigMap c: data.long", Expected: lines + "new", Actual: lines + "old"}); len(full) != 1 || full[0] != want {
		t.Errorf("got %q", full)
	}
}
