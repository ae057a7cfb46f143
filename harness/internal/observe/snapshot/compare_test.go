package snapshot

import (
	"fmt"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/reconform/reconform/harness/internal/base/manifest"
	"github.com/reconform/reconform/harness/internal/observe/tap"
	"github.com/reconform/reconform/harness/internal/observe/trace"
)

// end is the state of run n, in which the subject created each object once. NS and N stand for what differs by run.
func end(t *testing.T, n int, documents ...string) *State {
	t.Helper()
	namespace := fmt.Sprint("rc-run", n)
	var objects []Object
	var writes []trace.Write
	for _, document := range documents {
		document, byFake := strings.CutPrefix(document, "FAKE ")
		document, older := strings.CutPrefix(document, "OLDER ")
		text := strings.NewReplacer("NS", namespace, "<N>", fmt.Sprint(n)).Replace(document)
		parsed, err := manifest.Parse("test", []byte("{apiVersion: v1, "+text+"}"))
		if err != nil {
			t.Fatal(err)
		}
		ref := tap.Ref{Resource: schema.ParseGroupResource(parsed[0].GetKind()).WithVersion(""), Name: parsed[0].GetName()}
		objects = append(objects, Object{trace.Entry{Ref: ref, Created: !older, Tested: !byFake}, parsed[0].Unstructured})
		if !byFake && !older {
			writes = append(writes, trace.Write{Ref: ref, Role: tap.Subject, Created: true})
		}
	}
	s := New(namespace, objects)
	s.Count(writes)
	return s
}

func TestDifferences(t *testing.T) {
	const (
		plain     = "kind: A, metadata: {name: a}"
		ready     = "kind: A, metadata: {name: a, generation: 2}, status: {conditions: [{type: Ready, status: 'True', observedGeneration: 2}, {type: Synced}]}"
		varying   = "kind: A, metadata: {name: a}, spec: {ip: 10.0.0.<N>}"
		generated = "FAKE kind: A, metadata: {name: a-<N>, generateName: a-}"
		random    = "kind: A, metadata: {name: x<N>}"
		applied   = `kind: A, metadata: {name: a, annotations: {last: '{"b":9007199254740993,"a":{}}'}}`
	)
	for name, c := range map[string]struct {
		clean, replay []string
		want          string
	}{
		"namespaces, UIDs and times are masked": {
			[]string{"kind: A, metadata: {name: NS-a}, spec: {owner: 00000000-0000-0000-0000-00000000000<N>, at: '2026-01-0<N>T00:00:00Z'}"}, nil, "",
		},
		"the name of a Pod's token volume is masked": {
			[]string{"kind: A, metadata: {name: a}, spec: {volumes: [{name: kube-api-access-bcdf<N>}]}"}, nil, "",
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
		"what only a fake wrote is there": {[]string{"kind: claims, metadata: {name: c}"}, []string{"FAKE kind: claims, metadata: {name: c}"}, ""},
		"and its fields count":            {[]string{"kind: claims, metadata: {name: c}, spec: {size: 2}"}, []string{"FAKE kind: claims, metadata: {name: c}, spec: {size: 1}"}, `spec.size is "1"`},
		"an old ReplicaSet does not":      {[]string{plain}, []string{plain, "FAKE kind: replicasets.apps, metadata: {name: old}"}, ""},
		"nor does an aggregated role":     {[]string{plain}, []string{plain, "FAKE OLDER kind: clusterroles.rbac.authorization.k8s.io, metadata: {name: admin}, aggregationRule: {}"}, ""},
		"an older object left alone":      {[]string{"OLDER " + plain}, []string{}, "A a was left as it was"},
		"the order of ports is free":      {[]string{plain + ", spec: {ports: [{name: a, port: 1}, {name: b, port: 2}]}"}, []string{plain + ", spec: {ports: [{name: b, port: 2}, {name: a, port: 1}]}"}, ""},
		"a missing object":                {[]string{plain}, []string{}, "A a is missing"},
		"a further object":                {[]string{plain}, []string{plain, "kind: B, metadata: {name: b}"}, "B b is there"},
		"a second creation":               {[]string{plain}, []string{plain, plain}, "the subject created A a twice, and only once in a clean run"},
		"generated names are counted":     {[]string{generated}, []string{generated, generated}, "there are 2 A a-*, and 1"},
		"random names are only counted":   {[]string{random}, nil, ""},
		"so a duplicate shows":            {[]string{random}, []string{random, "kind: A, metadata: {name: y}"}, "there are 2 A, and 1"},
		"a Secret's value is not shown":   {[]string{"kind: Secret, metadata: {name: s}, data: {k: YQ==}"}, []string{"kind: Secret, metadata: {name: s}, data: {k: Yg==}"}, `data.k is "<secret `},
	} {
		if c.replay == nil {
			c.replay = c.clean
		}
		got := strings.Trim(fmt.Sprint(Baseline{end(t, 1, c.clean...), end(t, 2, c.clean...)}.Differences(end(t, 3, c.replay...))), "[]")
		if (got == "") != (c.want == "") || !strings.Contains(got, c.want) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestTheOrderOfAListCountsUnlessItHasKeys(t *testing.T) {
	const keyed = `managedFields: [{fieldsV1: {"f:spec": {"f:pools": {'k:{"id":1}': {}}, "f:zones": {'v:"a"': {}},` +
		` "f:env": {'k:{"name":"A"}': {}}, "f:initContainers": {'k:{"name":"a"}': {}}}}}]`
	for _, c := range []struct {
		field, first, second string
		counts               bool
	}{
		{"volumes", "{name: a}", "{name: b}", false},
		{"subjects", "{kind: User, name: a}", "{kind: Group, name: a}", false},
		{"pools", "{id: 1}", "{id: 2}", false},
		{"zones", "a", "b", false},
		{"env", "{name: A, value: a}", "{name: B, value: b}", false},
		{"env", "{name: A, value: a}", "{name: B, value: $(A)}", true},
		{"initContainers", "{name: a}", "{name: b}", true},
		{"args", "a", "b", true},
		{"volumes", "{name: a, size: 1}", "{name: a, size: 2}", true},
	} {
		with := func(first, second string) *State {
			return end(t, 1, fmt.Sprintf("kind: A, metadata: {name: a, %s}, spec: {%s: [%s, %s]}", keyed, c.field, first, second))
		}
		if got := (Baseline{with(c.first, c.second)}).Differences(with(c.second, c.first)); (got != nil) != c.counts {
			t.Errorf("%s [%s, %s]: got %v", c.field, c.first, c.second, got)
		}
	}
}

func TestAnObjectThatWasMadeAgainIsOneDifference(t *testing.T) {
	const a = "kind: A, metadata: {name: a}"
	remade, ref := end(t, 2, a), tap.Ref{Resource: schema.GroupVersionResource{Resource: "A"}, Name: "a"}
	remade.Count([]trace.Write{{Ref: ref, Role: tap.Subject, Verb: "delete", Changed: true, Gone: true}, {Ref: ref, Role: tap.Subject, Created: true}})
	const want = "[A a was deleted and made again: the subject deleted it, which it does not in a clean run]"
	if got := fmt.Sprint(Baseline{end(t, 1, a)}.Differences(remade)); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestADeletionCountsOnceForWhoeverBeganIt(t *testing.T) {
	ref := tap.Ref{Resource: schema.GroupVersionResource{Resource: "A"}, Name: "a"}
	begin := func(by tap.Role) trace.Write { return trace.Write{Ref: ref, Role: by, Verb: "delete", Changed: true} }
	finalize := func(by tap.Role) trace.Write {
		return trace.Write{Ref: ref, Role: by, Verb: "patch", Changed: true, Gone: true}
	}
	remove := trace.Write{Ref: ref, Role: tap.Bystander, Verb: "delete", Changed: true, Gone: true}
	for name, c := range map[string]struct {
		writes []trace.Write
		want   int
	}{
		"the garbage collector ends it": {[]trace.Write{begin(tap.Subject), finalize(tap.Bystander)}, 1},
		"the subject ends it":           {[]trace.Write{begin(tap.Subject), finalize(tap.Subject)}, 1},
		"the test began it":             {[]trace.Write{begin(tap.Driver), finalize(tap.Subject)}, 0},
		"the name is used again":        {[]trace.Write{begin(tap.Subject), finalize(tap.Bystander), begin(tap.Subject)}, 2},
		// The apiserver removes a Pod in two writes, and an update between them finds it finalized.
		"an update overtakes another's delete": {[]trace.Write{finalize(tap.Subject), remove}, 0},
		"an update is answered after it":       {[]trace.Write{remove, finalize(tap.Subject)}, 0},
	} {
		s := New("ns", nil)
		if s.Count(c.writes); s.deleted[s.KeyOf(ref, "")] != c.want {
			t.Errorf("%s: got %v, want %d", name, s.deleted, c.want)
		}
	}
}
