package perturb

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/reconform/reconform/harness/internal/apiclient"
	"github.com/reconform/reconform/harness/internal/session"
)

// end is the state of run n, in which the subject created each object once. NS and N stand for what differs by run.
func end(t *testing.T, n int, documents ...string) *state {
	t.Helper()
	s := newState(fmt.Sprint("rc-run", n))
	for _, document := range documents {
		text := strings.NewReplacer("NS", s.namespace, "<N>", fmt.Sprint(n)).Replace(document)
		objects, err := apiclient.Parse([]byte("{apiVersion: v1, " + text + "}"))
		if err != nil {
			t.Fatal(err)
		}
		object := objects[0]
		w := session.Write{Created: true, Ref: session.Ref{Resource: schema.GroupVersionResource{Resource: object.GetKind()}, Name: object.GetName()}}
		s.tally(s.identify(w), w)
		s.addObject(s.identify(w), object)
	}
	return s
}

func TestDifferences(t *testing.T) {
	const (
		plain   = "kind: A, metadata: {name: a}"
		ready   = "kind: A, metadata: {name: a, generation: 2}, status: {conditions: [{type: Ready, status: 'True', observedGeneration: 2}, {type: Synced}]}"
		varying = "kind: A, metadata: {name: a}, spec: {ip: 10.0.0.<N>}"
		random  = "kind: A, metadata: {name: x<N>}"
		applied = `kind: A, metadata: {name: a, annotations: {last: '{"b":9007199254740993,"a":{}}'}}`
	)
	for name, c := range map[string]struct {
		clean, replay []string
		want          string
	}{
		"namespaces, UIDs and times are masked": {
			[]string{"kind: A, metadata: {name: NS-a}, spec: {owner: 00000000-0000-0000-0000-00000000000<N>, at: '2026-01-0<N>T00:00:00Z'}"}, nil, "",
		},
		"a hash in a name is masked":      {[]string{"kind: A, metadata: {name: a-0123abc<N>}"}, nil, ""},
		"a value that varies is masked":   {[]string{varying}, nil, ""},
		"but must not go missing":         {[]string{varying}, []string{plain}, "spec.ip is absent"},
		"the order of conditions is free": {[]string{ready}, []string{"kind: A, metadata: {name: a, generation: 3}, status: {conditions: [{type: Synced}, {type: Ready, status: 'True', observedGeneration: 3}]}"}, ""},
		"a condition counts":              {[]string{ready}, []string{strings.Replace(ready, "True", "False", 1)}, `status.conditions[Ready].status is "False", and "True"`},
		"a status that lags counts":       {[]string{ready}, []string{strings.Replace(ready, "generation: 2", "generation: 3", 1)}, `observedGeneration is "generation-1"`},
		"JSON's spelling is free":         {[]string{applied}, []string{`kind: A, metadata: {name: a, annotations: {last: "{\"a\": {}, \"b\": 9007199254740993}\n"}}`}, ""},
		"its numbers count":               {[]string{applied}, []string{strings.Replace(applied, "993", "992", 1)}, "annotations.last is"},
		"so do its empty objects":         {[]string{applied}, []string{strings.Replace(applied, `,"a":{}`, "", 1)}, "annotations.last is"},
		"a missing object":                {[]string{plain}, []string{}, "A a is missing"},
		"a further object":                {[]string{plain}, []string{plain, "kind: B, metadata: {name: b}"}, "B b is there"},
		"a second creation":               {[]string{plain}, []string{plain, plain}, "created A a more often"},
		"random names are only counted":   {[]string{random}, nil, ""},
		"so a duplicate shows":            {[]string{random}, []string{random, "kind: A, metadata: {name: y}"}, "there are 2 A, and 1"},
		"a Secret's value is not shown":   {[]string{"kind: Secret, metadata: {name: s}, data: {k: YQ==}"}, []string{"kind: Secret, metadata: {name: s}, data: {k: Yg==}"}, `data.k is "<secret `},
	} {
		if c.replay == nil {
			c.replay = c.clean
		}
		got := strings.Join(baseline{end(t, 1, c.clean...), end(t, 2, c.clean...)}.differences(end(t, 3, c.replay...)), "\n")
		if (got == "") != (c.want == "") || !strings.Contains(got, c.want) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestPlansSkipWhatChangedNothing(t *testing.T) {
	maps := session.Ref{Resource: schema.GroupVersionResource{Resource: "configmaps"}}
	r := &recording{namespace: "rc-x", pushes: []session.Push{{Code: 400}, {Code: 400, Repeat: true}}, writes: []session.Write{
		{Ref: maps, ByScenario: true, Changed: true, Step: "0-"},
		{Ref: maps, ByScenario: true, Changed: true, Watched: true, Step: "1-"},
		{Ref: maps, ByScenario: true, Changed: true, Watched: true, Step: "1-"},
		{Ref: maps, Actor: "s", BySubject: true},
		{Ref: maps, Actor: "s", BySubject: true, Changed: true, Subresource: "status"},
		{Ref: session.Ref{Resource: schema.GroupVersionResource{Resource: "events"}}, Actor: "s", BySubject: true, Changed: true},
	}}
	var got []string
	for _, k := range kinds {
		for _, p := range k.plan(r) {
			id := ID{Scenario: "p/s", Kind: k.name, point: p}
			if parsed, err := ParseID(id.String()); err != nil || parsed != id {
				t.Errorf("%s reads back as %v, %v", id, parsed, err)
			}
			got = append(got, strings.TrimPrefix(id.String(), "p/s:"))
		}
	}
	want := []string{
		"crash:s,configmaps/status:1",
		"error-409:s,configmaps/status:1", "error-429:s,configmaps/status:1", "error-500:s,configmaps/status:1", "error-drop:s,configmaps/status:1",
		"watch:configmaps:2", "stale:configmaps:2", "kong-fail:push:1", "kong-drop:push:1",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestBadNamesAreRefused(t *testing.T) {
	for _, text := range []string{"", "p/s", "p/s:crush:x:1", "p/s:error-404:x:1", "p/s:crash:x:first"} {
		if _, err := ParseID(text); err == nil {
			t.Errorf("%q is taken for an ID", text)
		}
	}
	if _, err := Kinds([]string{"crash", "crush"}); err == nil {
		t.Error("an unknown kind is accepted")
	}
}
