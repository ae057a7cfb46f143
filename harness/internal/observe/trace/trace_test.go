package trace

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/reconform/reconform/harness/internal/base/clock"
	"github.com/reconform/reconform/harness/internal/observe/tap"
	"github.com/reconform/reconform/reports"
)

func ref(resource, namespace, name string) tap.Ref {
	return tap.Ref{Resource: schema.GroupVersionResource{Version: "v1", Resource: resource}, Namespace: namespace, Name: name}
}

func change(name, content string) Write {
	return Write{
		Ref: ref("configmaps", "shop", name), Role: tap.Subject, Verb: "update", Code: http.StatusOK, Changed: true,
		body: fmt.Appendf(nil, `{"apiVersion": "v1", "kind": "ConfigMap", %s}`, content),
	}
}

func newTrace() *Trace {
	return New(&clock.Clock{}, func(text string) string { return strings.ReplaceAll(text, "hunter2", "***") })
}

func TestWritesKnowTheirStep(t *testing.T) {
	trace := newTrace()
	for _, step := range []string{"0-create", "1-grow"} {
		trace.BeginStep("kuttl", step)
		trace.Add(change("a", `"data": {}`))
	}
	if w := trace.Writes(); len(w) != 2 || w[0].Step != "0-create" || w[1].Step != "1-grow" || len(trace.Since(1)) != 1 {
		t.Errorf("got %+v", w)
	}
}

func TestAFloodIsCountedAndBounded(t *testing.T) {
	trace := newTrace()
	big := change("a", `"data": {"k": "`+strings.Repeat("x", 1000)+`"}`)
	for range maxWrites + 7 {
		trace.Add(big)
	}
	input, late := change("input", `"data": {}`), change("late", `"data": {}`)
	input.Role = tap.Driver
	trace.Add(input)
	trace.Add(late)

	writes := trace.Writes()
	if trace.Dropped() != 8 || writes[len(writes)-1].Name != "input" {
		t.Errorf("%d were dropped, and the last one kept is %s", trace.Dropped(), writes[len(writes)-1].Ref)
	}
	if writes[0].Object() != nil || writes[maxWrites-1].Object() == nil || trace.bodyBytes > maxBodyBytes {
		t.Errorf("the oldest objects must go first; %d bytes are kept", trace.bodyBytes)
	}
	if !slices.ContainsFunc(trace.Inventory.Entries(), func(e Entry) bool { return e.Ref == late.Ref }) || len(trace.Timeline()) != maxMoments {
		t.Error("the inventory must know a write that was dropped, and the timeline must be bounded")
	}
}

func TestALongNoteIsRedactedBeforeItIsCut(t *testing.T) {
	trace := newTrace()
	trace.Note(reports.MomentEvent, "subject", "%s", strings.Repeat("x", maxText-4)+"hunter2")
	if text := trace.Timeline()[0].Text; !strings.HasSuffix(text, "x***") {
		t.Errorf("it ends in %q", text[len(text)-10:])
	}
}

func TestChanges(t *testing.T) {
	writes := []Write{
		change("a", `"metadata": {"resourceVersion": "1"}, "data": {"kept": "1", "changed": "1", "removed": "1"}`),
		change("b", `"data": {"other": "1"}`),
		change("a", `"metadata": {"resourceVersion": "3"}, "data": {"kept": "1", "changed": "2", "added": "1"}`),
	}
	want := []Change{{"data.added", "", `"1"`}, {"data.changed", `"1"`, `"2"`}, {"data.removed", `"1"`, ""}}
	if got := Changes(writes, 2); !slices.Equal(got, want) || Changes(writes, 1) != nil {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAProtobufBodyIsDecoded(t *testing.T) {
	raw, _ := (&corev1.ConfigMap{Data: map[string]string{"k": "v"}}).Marshal()
	envelope, _ := (&runtime.Unknown{TypeMeta: runtime.TypeMeta{APIVersion: "v1", Kind: "ConfigMap"}, Raw: raw}).Marshal()
	object := Write{body: append([]byte("k8s\x00"), envelope...)}.Object()
	if object == nil || object.GetKind() != "ConfigMap" || fmt.Sprint(object.Object["data"]) != "map[k:v]" {
		t.Errorf("got %v", object)
	}
}

func TestInventory(t *testing.T) {
	created := func(r tap.Ref, by tap.Role) Write { return Write{Ref: r, Role: by, Changed: true, Created: true} }
	a, b, claim := ref("configmaps", "shop", "a"), ref("configmaps", "shop", "b"), ref("claims", "shop", "c")
	custom := func(resource, name string) tap.Ref {
		return tap.Ref{Resource: schema.GroupVersionResource{Group: "example.com", Resource: resource}, Name: name}
	}
	otherVersion := a
	otherVersion.Resource.Version = "v2"
	for name, c := range map[string]struct {
		writes []Write
		want   string
	}{
		"in order, whoever wrote":                 {[]Write{created(claim, tap.Bystander), created(a, tap.Driver)}, "c a"},
		"not what is gone":                        {[]Write{created(a, tap.Driver), {Ref: otherVersion, Changed: true, Gone: true}}, ""},
		"a custom resource that is called events": {[]Write{created(custom("events", "e"), tap.Subject)}, "e"},
		"one that is called namespaces takes nothing along": {
			[]Write{created(a, tap.Driver), {Ref: custom("namespaces", "shop"), Changed: true, Gone: true}}, "a",
		},
		"not what was refused": {[]Write{{Ref: a}}, ""},
		"a collection leaves what a finalizer holds": {[]Write{created(a, tap.Driver), created(b, tap.Driver), {
			Ref: ref("configmaps", "shop", ""), Verb: "deletecollection", Changed: true, Gone: true,
			items: []metav1.ObjectMeta{{Name: "a"}, {Name: "b", Finalizers: []string{"x"}}},
		}}, "b"},
		"a namespace takes its content": {[]Write{created(a, tap.Driver), {Ref: ref("namespaces", "", "shop"), Subresource: "finalize", Changed: true, Gone: true}}, ""},
	} {
		var inventory Inventory
		var names []string
		for _, w := range c.writes {
			inventory.Add(w)
		}
		for _, e := range inventory.Entries() {
			names = append(names, e.Name)
		}
		if got := strings.Join(names, " "); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestTheInventoryDoesNotDependOnTheOrderOfAnswers(t *testing.T) {
	write := func(uid types.UID, revision uint64, edit func(*Write)) Write {
		w := change("a", fmt.Sprintf(`"metadata": {"resourceVersion": "%d"}`, revision))
		w.UID, w.Revision = uid, revision
		edit(&w)
		return w
	}
	creates := func(w *Write) { w.Created, w.Role = true, tap.Driver }
	holds, removes := func(w *Write) { w.Finalizers = true }, func(w *Write) { w.Gone = true }
	// In each, the answers to the last two writes may be swapped.
	for name, c := range map[string]struct {
		writes []Write
		want   string
	}{
		"a deletion, and the removal of the finalizer": {[]Write{write("x", 1, creates), write("x", 2, holds), write("x", 2, removes)}, ""},
		"a creation and a deletion":                    {[]Write{write("x", 1, creates), write("x", 0, removes)}, ""},
		"a creation and an update":                     {[]Write{write("x", 1, creates), write("x", 2, holds)}, "x 2 true true"},
		"two updates": {
			[]Write{write("x", 1, creates), write("x", 2, func(*Write) {}), write("x", 3, holds)}, "x 3 true true",
		},
		"a deletion and a new creation": {[]Write{write("x", 1, creates), write("x", 0, removes), write("y", 3, creates)}, "y 3 true false"},
	} {
		for _, order := range []string{"in order", "swapped"} {
			var inventory Inventory
			for _, w := range c.writes {
				inventory.Add(w)
			}
			got := ""
			for _, e := range inventory.Entries() {
				got += fmt.Sprint(e.UID, " ", e.Latest().GetResourceVersion(), " ", e.Created && e.Creator == tap.Driver, " ", e.Finalizers)
			}
			if got != c.want {
				t.Errorf("%s, %s: got %q, want %q", name, order, got, c.want)
			}
			slices.Reverse(c.writes[len(c.writes)-2:])
		}
	}
}
