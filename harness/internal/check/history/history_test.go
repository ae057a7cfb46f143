package history

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/reconform/reconform/harness/internal/base/apiclient"
	"github.com/reconform/reconform/harness/internal/base/manifest"
	"github.com/reconform/reconform/harness/internal/check/checks"
	"github.com/reconform/reconform/harness/internal/check/checks/finding"
	"github.com/reconform/reconform/harness/internal/check/probe"
	"github.com/reconform/reconform/harness/internal/kuttl/lint"
)

func cache(t *testing.T, spec string) *unstructured.Unstructured {
	objects, err := manifest.Parse("test", []byte("{apiVersion: example.com/v1, kind: Cache, metadata: {name: demo}, spec: "+spec+"}"))
	if err != nil {
		t.Fatal(err)
	}
	return objects[0].Unstructured
}

// longHistory goes to and fro, and ends with the removal of a key.
func longHistory(t *testing.T) History {
	fewer, full := cache(t, "{image: a, replicas: 2, labels: {b: b}}"), cache(t, "{image: a, replicas: 2, labels: {a: a, b: b}}")
	return History{
		Companions: []*unstructured.Unstructured{apiclient.Namespace("spare")},
		Steps:      []Step{{Verb: Create, Object: fewer}, {Verb: Update, Object: full}, {Verb: Update, Object: fewer}, {Verb: Check, Check: checks.Check{Name: "update"}}},
	}
}

func TestShrinkingKeepsOnlyWhatMatters(t *testing.T) {
	needsImage := func(h History) bool {
		_, found, _ := unstructured.NestedString(h.Instance().Object, "spec", "image")
		return found
	}
	want := []string{`create Cache demo with spec.image: "a", spec.labels: {a: "a", b: "b"}`, "remove spec.labels.a"}
	if got := longHistory(t).Shrink(10, needsImage).Story(nil); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if got := longHistory(t).Shrink(10, func(History) bool { return false }); !reflect.DeepEqual(got.Story(nil), longHistory(t).Story(nil)) {
		t.Errorf("nothing could go, and it is now %q", got.Story(nil))
	}
}

func TestALongObjectIsToldAsAChangeToASample(t *testing.T) {
	notes := "notes: " + strings.Repeat("x", longDescription)
	samples := map[string]*unstructured.Unstructured{"far.yaml": cache(t, "{}"), "near.yaml": cache(t, "{image: a, "+notes+"}")}
	for spec, want := range map[string]string{
		"{" + notes + "}":           "create Cache demo as in near.yaml, but remove spec.image",
		"{image: a, " + notes + "}": "create Cache demo as in near.yaml",
		"{image: a}":                `create Cache demo with spec.image: "a"`,
	} {
		if got := (History{Steps: []Step{{Verb: Create, Object: cache(t, spec)}}}).Story(samples); got[0] != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAWrittenCaseIsSoundKuttl(t *testing.T) {
	out := t.TempDir()
	dir := filepath.Join(out, "findings", "case")
	s := Suspicion{Problem: finding.Problem{Check: "update", Cause: "Service metadata.labels"}, History: longHistory(t)}
	if _, err := s.Case(probe.Pace{Quiet: time.Second}).Write(out, "case"); err != nil {
		t.Fatal(err)
	}
	if findings, err := lint.Dirs(dir); err != nil || len(findings) > 0 {
		t.Errorf("lint says %v, %v", findings, err)
	}
	for file, want := range map[string]string{"03-update.yaml": "    a: null\n", "01-create.yaml": "mayBeRefused: true", "04-check-update.yaml": "cause: Service metadata.labels", "04-assert.yaml": "verdict: Holds"} {
		if text, err := os.ReadFile(filepath.Join(dir, file)); err != nil || !strings.Contains(string(text), want) {
			t.Errorf("%s lacks %q (%v):\n%s", file, want, err, text)
		}
	}
}

func TestAChangeWithinAListIsToldByItsPlace(t *testing.T) {
	before := cache(t, "{users: [{name: a, roles: [r]}, {name: b}]}")
	for spec, want := range map[string]string{
		"{users: [{name: a, roles: [r]}, {name: c}]}":            `set spec.users[1].name to "c"`,
		"{users: [{name: a, roles: [r, s]}, {name: b}]}":         `set spec.users[0].roles[1] to "s"`,
		"{users: [{name: a, roles: [r]}]}":                       "remove spec.users[1]",
		"{users: [{name: b}]}":                                   `set spec.users to [{name: "b"}]`,
		"{users: [{name: a, roles: []}, {name: b, tls: {}}]}":    "set spec.users[0].roles to []; set spec.users[1].tls to {}",
		"{users: [{name: a, roles: [r]}, {name: b}], a: {b: 1}}": "set spec.a.b to 1",
	} {
		if got := (History{Steps: []Step{{Verb: Create, Object: before}, {Verb: Update, Object: cache(t, spec)}}}).Story(nil); got[1] != want {
			t.Errorf("got %q, want %q", got[1], want)
		}
	}
}
