package publish

import (
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/reconform/reconform/fakes/syncagent/internal/api"
	"github.com/reconform/reconform/fakes/syncagent/internal/problem"
)

// crontabs stores v1, also serves v1beta1 and v2, and no longer serves v1alpha1.
func crontabs() *apiextensionsv1.CustomResourceDefinition {
	crd := &apiextensionsv1.CustomResourceDefinition{Spec: apiextensionsv1.CustomResourceDefinitionSpec{
		Group: "example.com", Scope: "Namespaced",
		Names: apiextensionsv1.CustomResourceDefinitionNames{Kind: "CronTab", Plural: "crontabs"},
	}}
	for _, name := range []string{"v1alpha1", "v1", "v2", "v1beta1"} {
		crd.Spec.Versions = append(crd.Spec.Versions, apiextensionsv1.CustomResourceDefinitionVersion{
			Name: name, Served: name != "v1alpha1", Storage: name == "v1",
			Schema: &apiextensionsv1.CustomResourceValidation{OpenAPIV3Schema: &apiextensionsv1.JSONSchemaProps{Type: "object"}},
		})
	}
	return crd
}

func TestProject(t *testing.T) {
	tests := map[string]struct {
		spec                  api.Spec
		service, kcp, problem string
	}{
		"as it is": {service: "v1", kcp: "example.com/v1/crontabs"},
		"without the storage version": {
			spec:    api.Spec{Resource: api.Source{Versions: []string{"v2", "v1beta1"}}},
			service: "v2", kcp: "example.com/v2/crontabs",
		},
		"a kind brings its plural": {
			spec:    api.Spec{Projection: api.Projection{Group: "acme.io", Kind: "Job", Versions: map[string]string{"v1": "v7"}}},
			service: "v1", kcp: "acme.io/v7/jobs",
		},
		"a plural of its own": {
			spec:    api.Spec{Resource: api.Source{Version: "v1beta1"}, Projection: api.Projection{Kind: "Policy", Plural: "policies"}},
			service: "v1beta1", kcp: "example.com/v1beta1/policies",
		},
		"unknown version":   {spec: api.Spec{Resource: api.Source{Versions: []string{"v1", "v9"}}}, problem: "no version v9"},
		"unserved version":  {spec: api.Spec{Resource: api.Source{Version: "v1alpha1"}}, problem: "serves none"},
		"both spellings":    {spec: api.Spec{Resource: api.Source{Version: "v1", Versions: []string{"v1"}}}, problem: "both version and versions"},
		"versions coincide": {spec: api.Spec{Projection: api.Projection{Versions: map[string]string{"v1": "v2"}}}, problem: "two versions the name v2"},
	}
	for name, tt := range tests {
		t.Run(name, func(t *testing.T) {
			got, err := project(crontabs(), tt.spec)
			if tt.problem != "" {
				if !problem.Is(err) || !strings.Contains(err.Error(), tt.problem) {
					t.Fatalf("got %v, want a problem with %q", err, tt.problem)
				}
				return
			}
			if err != nil {
				t.Fatal(err)
			}
			if kcp := got.Kcp.GroupVersion().String() + "/" + got.Kcp.Resource; kcp != tt.kcp || got.Service.Version != tt.service {
				t.Errorf("got %s from %s, want %s from %s", kcp, got.Service.Version, tt.kcp, tt.service)
			}
			stored := slices.DeleteFunc(got.spec.Versions, func(v schemaVersion) bool { return !v.Storage })
			if len(stored) != 1 || stored[0].Name != got.Kcp.Version {
				t.Errorf("stored versions are %v, want only %s", stored, got.Kcp.Version)
			}
		})
	}
}

func TestSchemaNameFollowsContent(t *testing.T) {
	name := func(agent, scope string, generation int64) string {
		crd := crontabs()
		crd.Generation = generation
		projected, err := project(crd, api.Spec{Projection: api.Projection{Scope: scope}})
		if err != nil {
			t.Fatal(err)
		}
		obj, err := newSchema(projected, agent)
		if err != nil {
			t.Fatal(err)
		}
		return obj.GetName()
	}
	first := name("a", "", 1)
	if !regexp.MustCompile(`^v[0-9a-f]{8}\.crontabs\.example\.com$`).MatchString(first) {
		t.Errorf("the name is %s", first)
	}
	if name("a", "", 2) != first {
		t.Error("the same content got another name")
	}
	if name("a", "Cluster", 1) == first || name("b", "", 1) == first {
		t.Error("another scope or agent got the same name")
	}
}

func TestMergeClaims(t *testing.T) {
	admins := Claim{Resource: "pods", ResourceSelector: []map[string]any{{"name": "web"}}}
	secrets := Claim{Resource: "secrets", All: true}
	ticket := func(hash string) Claim {
		return Claim{Group: "a.io", Resource: "tickets", All: true, IdentityHash: hash}
	}
	backups := Claim{Group: "example.com", Resource: "backups", All: true}

	got := mergeClaims(
		[]Claim{ticket("old"), backups, admins, {Resource: "secrets", ResourceSelector: admins.ResourceSelector}},
		[]Claim{secrets, ticket("new"), secrets, backups},
		sets.New(schema.GroupResource{Group: "example.com", Resource: "backups"}),
	)
	if want := []Claim{admins, secrets, ticket("new")}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestMergeSchemas(t *testing.T) {
	got := mergeSchemas([]string{"old.jobs.a.io", "mine.jobs.b.io", "malformed"}, []string{"new.jobs.a.io", "v1.cats.a.io"})
	if want := []string{"v1.cats.a.io", "new.jobs.a.io", "mine.jobs.b.io", "malformed"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
