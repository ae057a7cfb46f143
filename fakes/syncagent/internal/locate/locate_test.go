package locate

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/yaml"

	"github.com/reconform/reconform/fakes/syncagent/internal/api"
	"github.com/reconform/reconform/fakes/syncagent/internal/kube"
	"github.com/reconform/reconform/fakes/syncagent/internal/problem"
)

var secrets = kube.Type{Resource: api.Secrets, Kind: "Secret", Namespaced: true}

func parse[T any](t *testing.T, text string) (v T) {
	t.Helper()
	if err := yaml.UnmarshalStrict([]byte(text), &v); err != nil {
		t.Fatal(err)
	}
	return v
}

func object(t *testing.T, text string) *unstructured.Unstructured {
	return &unstructured.Unstructured{Object: parse[map[string]any](t, text)}
}

func TestDefaultCopyName(t *testing.T) {
	for primary, want := range map[string]string{
		"{metadata: {namespace: default, name: my-crontab}}": "2747cabbb481a433679f-f9777ac9df6791c362ee",
		// The first half is SHA3-256 of nothing.
		"{metadata: {name: my-crontab}}": "a7ffc6f8bf1ed76651c1-f9777ac9df6791c362ee",
	} {
		got, err := Primary{ClusterName: "ws", Object: object(t, primary)}.CopyRef(api.Spec{}, secrets)
		if err != nil || got != secrets.Ref("ws", want) {
			t.Errorf("%s: got %v, %v; want ws/%s", primary, got, err, want)
		}
	}
}

func TestPairs(t *testing.T) {
	primary := Primary{
		ClusterName: "ws", ClusterPath: "root:team",
		Object: object(t, `{metadata: {namespace: up, name: p}, spec: {one: " a ", list: [b, "", a], uneven: [a, b], onlyHere: a, slash: a/b}}`),
		Copy:   object(t, `{metadata: {namespace: down, name: c}, spec: {one: x, list: [k, l, m], uneven: [x], slash: a/b}}`),
	}
	list := func(_ context.Context, gvr schema.GroupVersionResource, namespace, selector string) ([]unstructured.Unstructured, error) {
		query, err := labels.Parse(selector)
		all := map[string][]string{
			"namespaces/": {`{metadata: {name: up, labels: {shared: "yes"}}}`, `{metadata: {name: private}}`},
			"secrets/up":  {`{metadata: {name: s-1, labels: {of: p}}}`, `{metadata: {name: s-2, labels: {of: q}}}`},
		}
		var found []unstructured.Unstructured
		for _, text := range all[gvr.Resource+"/"+namespace] {
			if obj := object(t, text); query.Matches(labels.Set(obj.GetLabels())) {
				found = append(found, *obj)
			}
		}
		return found, err
	}
	const keep = `rewrite: {template: {template: "{{ .Value }}"}}`

	tests := []struct{ object, want, problem string }{
		{object: `reference: {path: spec.one}`, want: "up/a>down/x"},
		{object: `reference: {path: spec.list}`, want: "up/a>down/m up/b>down/k"},
		{object: `reference: {path: spec.one, regex: {pattern: "(.+)", replacement: "$1-tls"}}`, want: "up/a-tls>down/x-tls"},
		{object: `reference: {path: spec.one, regex: {replacement: fixed}}`, want: "up/fixed>down/fixed"},
		{object: `reference: {path: spec.missing}`},
		{object: `reference: {path: spec.onlyHere}`},
		{object: `reference: {path: spec.uneven}`, problem: "2 names on the origin side but 1"},
		{object: `reference: {path: spec.slash}`, problem: "cannot name a Secret"},
		{object: `reference: {path: spec.one, regex: {pattern: "("}}`, problem: "bad pattern"},
		{object: `template: {template: '{{ .Side }}-{{ .ClusterPath | replace ":" "." }}'}`, want: "up/kcp-root.team>down/service-root.team"},
		{object: `template: {template: "{{ .Object.status.secret }}-tls"}`},
		{object: `template: {template: '{{ sha3short "default" 4 }}'}`, want: "up/2747>down/2747"},
		{object: `template: {template: '{{ env "HOME" }}'}`, problem: `"env" not defined`},
		{object: `template: {template: "{{ .Typo }}"}`, problem: "Typo"},
		{object: `selector: {matchLabels: {of: "{{ .RemoteObject.metadata.name }}"}, rewrite: {regex: {pattern: ^s, replacement: t}}}`, want: "up/s-1>down/t-1"},
		{object: `selector: {matchLabels: {"{{ .LocalObject.spec.missing }}": p}, ` + keep + `}`},
		{object: `selector: {matchLabels: {of: "not a label"}, ` + keep + `}`, problem: "bad selector"},
		{object: `selector: {matchLabels: {of: p}, rewrite: {}}`, problem: "rewrite needs"},
		{object: `{template: {template: t}, namespace: {selector: {matchLabels: {shared: "yes"}, ` + keep + `}}}`, want: "up/t>up/t"},
		{object: `{template: {template: t}, reference: {path: spec.one}}`, want: "up/a>down/x"},
		{object: `{}`, problem: "one of reference, selector and template"},
	}
	for _, tt := range tests {
		t.Run(tt.object, func(t *testing.T) {
			entry := api.Entry{Origin: api.Kcp, Object: parse[api.Object](t, tt.object)}
			pairs, err := Pairs(t.Context(), Search{Primary: primary, Entry: entry, Origin: secrets, Destination: secrets, List: list})
			if tt.problem != "" {
				if !problem.Is(err) || !strings.Contains(err.Error(), tt.problem) {
					t.Fatalf("got %v, want a problem with %q", err, tt.problem)
				}
				return
			}
			var got []string
			for _, p := range pairs {
				got = append(got, fmt.Sprintf("%s/%s>%s/%s", p.Origin.Namespace, p.Origin.Name, p.Destination.Namespace, p.Destination.Name))
			}
			if err != nil || !slices.Equal(got, strings.Fields(tt.want)) {
				t.Errorf("got %v, %v; want %s", got, err, tt.want)
			}
		})
	}
}

func TestClusterScopedPrimaryNeedsNamespace(t *testing.T) {
	search := Search{
		Primary: Primary{Object: object(t, "{metadata: {name: p}}"), Copy: object(t, "{metadata: {namespace: down, name: c}}")},
		Entry:   api.Entry{Origin: api.Kcp, Object: parse[api.Object](t, "template: {template: t}")},
		Origin:  secrets, Destination: secrets,
	}
	if _, err := Pairs(t.Context(), search); !problem.Is(err) {
		t.Errorf("for a namespaced origin, got %v; want a problem", err)
	}
	search.Origin.Namespaced = false
	pairs, err := Pairs(t.Context(), search)
	if want := []Pair{{secrets.Ref("", "t"), secrets.Ref("down", "t")}}; err != nil || !slices.Equal(pairs, want) {
		t.Errorf("for a cluster-scoped origin, got %v, %v; want %v", pairs, err, want)
	}
}
