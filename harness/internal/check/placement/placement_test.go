package placement

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/yaml"

	"github.com/reconform/reconform/harness/internal/base/manifest"
	"github.com/reconform/reconform/harness/internal/check/inputs"
	"github.com/reconform/reconform/harness/internal/project/samples"
	"github.com/reconform/reconform/harness/internal/sandbox/subject"
)

// clusterScoped is a Discovery that serves every kind, and these without a namespace.
type clusterScoped []string

func (c clusterScoped) Locate(_ context.Context, kind schema.GroupVersionKind, in string) (schema.GroupVersionResource, string, error) {
	resource, _ := meta.UnsafeGuessKindToResource(kind)
	if slices.Contains(c, kind.Kind) {
		in = ""
	}
	return resource, in, nil
}

func object(t *testing.T, text string) manifest.Object {
	var content inputs.Content
	if err := yaml.Unmarshal([]byte(text), &content); err != nil {
		t.Fatal(err)
	}
	return manifest.Object{Unstructured: &unstructured.Unstructured{Object: content}}
}

func TestCompanions(t *testing.T) {
	const secret = `{apiVersion: v1, kind: Secret, metadata: {name: s, namespace: demo}, data: {admin: eA==}}`
	for name, c := range map[string]struct {
		scope           apiextensionsv1.ResourceScope
		sample, variant string
		file            []string
		want            string
	}{
		"a variant names another key of the sample's Secret": {
			sample: `{secretRef: {name: s}}`, variant: `{secretRef: {name: s, key: other}}`, file: []string{secret},
			want: "Secret /s [admin other]",
		},
		"a variant names another Secret in its place": {
			sample: `{secretRef: {name: s}}`, variant: `{secretRef: {name: t}}`, file: []string{secret},
			want: "Secret /s [admin]; generated Secret /t [admin password username]",
		},
		"a variant replaces a list": {
			sample: `{users: [{secretName: s}]}`, variant: `{users: [{secretName: t}]}`,
			want: "generated Secret /s [password username]; generated Secret /t [password username]",
		},
		"the reference has the sample's namespace": {
			sample: `{secretRef: {name: s, namespace: demo}}`, file: []string{secret},
			want: "Namespace /demo []; Secret /s [admin]; Secret demo/s [admin]",
		},
		"a variant names another namespace": {
			sample: `{secretName: s}`, variant: `{secretName: s, secretNamespace: far}`, file: []string{secret},
			want: "Namespace /far []; Secret /s [admin]; Secret far/s [admin]",
		},
		"a reference with a namespace has no file": {
			sample: `{secretRef: {name: s, namespace: far}}`,
			want:   "generated Namespace /far []; generated Secret far/s [password username]",
		},
		"the reference is to a kind that is not Kubernetes' own": {
			sample: `{issuerRef: {name: i, namespace: far}}`, file: []string{`{apiVersion: a.test/v1, kind: Issuer, metadata: {name: i}}`},
			want: "Namespace /far []; Issuer /i []; Issuer far/i []",
		},
		"a kind's name does not tell its scope": {
			scope: apiextensionsv1.ClusterScoped, sample: `{}`,
			file: []string{
				`{apiVersion: a.test/v1, kind: ClusterClass, metadata: {name: c}}`,
				`{apiVersion: a.test/v1, kind: Region, metadata: {name: r, namespace: stray}}`,
			},
			want: "ClusterClass home/c []; Region /r []",
		},
	} {
		t.Run(name, func(t *testing.T) {
			instance := func(spec string) manifest.Object {
				return object(t, `{apiVersion: a.test/v1, kind: Cache, metadata: {name: c, namespace: demo}, spec: `+spec+`}`)
			}
			sample := samples.Sample{Object: instance(c.sample)}
			for _, text := range c.file {
				sample.Companions = append(sample.Companions, object(t, text))
			}
			crd := &apiextensionsv1.CustomResourceDefinition{Spec: apiextensionsv1.CustomResourceDefinitionSpec{Scope: c.scope}}
			p, _ := Learn(t.Context(), clusterScoped{"Namespace", "Region"}, crd, &subject.Process{}, "home", []samples.Sample{sample})
			var got []string
			for _, o := range p.Companions(sample, instance(c.variant).Object) {
				text := fmt.Sprintf("%s %s/%s %s", o.GetKind(), o.GetNamespace(), o.GetName(), slices.Sorted(slices.Values(keysOf(o))))
				if IsGenerated(o) {
					text = "generated " + text
				}
				got = append(got, text)
			}
			if strings.Join(got, "; ") != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}
