package inputs

import (
	"maps"
	"slices"
	"strings"
	"testing"
)

const (
	openSpec = `{type: object, properties: {spec: {type: object, x-kubernetes-preserve-unknown-fields: true}}}`
	pools    = `pools: {type: object, additionalProperties: {type: object, properties: {nodes: {type: integer}, spot: {type: boolean}}}}`
)

func TestValuesInsideAnOpenSchemaAreChanged(t *testing.T) {
	sample := withSpec(`{replicas: 1, config: {log.json: true, flush: 5s}, peers: [{weight: 0.5}]}`)
	for _, schema := range []string{openSpec, `{type: object, x-kubernetes-preserve-unknown-fields: true}`} {
		k := newKind(t, schema, Hints{}, sample, withSpec(`{replicas: auto}`))
		for path, want := range map[string]string{
			"spec.replicas": "2", `spec.config["log.json"]`: "false", "spec.config.flush": `"10s"`, "spec.peers[].weight": "2",
		} {
			if got := tried(k, sample, path); !slices.Contains(got, want) || !slices.Contains(k.Paths(), path) || !k.Names(path) {
				t.Errorf("%s: got %s, want %s; the paths are %s", path, got, want, k.Paths())
			}
		}
		if got := tried(k, withSpec(`{replicas: auto}`), "spec.replicas"); !slices.Equal(got, []string{`"alpha"`}) {
			t.Errorf("where another sample has a word, got %s", got)
		}
	}
}

func TestTheObjectsOfAMapAreChanged(t *testing.T) {
	sample := withSpec(`{pools: {main: {nodes: 1}, spare: {nodes: 1}}}`)
	k := newKind(t, specOf(pools), Hints{}, sample)
	want := "spec spec.pools spec.pools.main spec.pools.main.nodes spec.pools.main.spot spec.pools.spare spec.pools.spare.nodes"
	if got := strings.Join(k.Paths(), " "); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if got := tried(k, sample, "spec.pools.main.nodes"); !slices.Contains(got, "2") {
		t.Errorf("got %s", got)
	}
	if got := tried(newKind(t, specOf(pools), Hints{}), Content{}, "spec.pools.alpha.spot"); !slices.Contains(got, "true") {
		t.Errorf("with no sample, got %s", got)
	}
}

func TestAHintIsUsedOrRefused(t *testing.T) {
	for _, c := range []struct {
		schema, path string
		used         bool
	}{
		{cacheSchema, "spec.tolerations[].key", true},
		{cacheSchema, `spec.labels["example.test/team"]`, true},
		{cacheSchema, "spec.args[]", true},
		{specOf(pools), "spec.pools.other.nodes", true},
		{openSpec, "spec.in.no.sample", true},
		{deep, "spec.a.a.a.a.a.a.a.a.a", true},
		{cacheSchema, "status.phase", false},
		{cacheSchema, "spec.args[0]", false},
		{cacheSchema, "spec.backup.keep", false},
		{openSpec, "Other.spec.size", false},
	} {
		k := newKind(t, c.schema, Hints{Ignore: []string{"spec.backup"}, Values: map[string][]any{c.path: {"given"}}})
		used := slices.Contains(tried(k, Content{}, c.path), `"given"`)
		if used != c.used || k.Names(c.path) != c.used {
			t.Errorf("%s: used is %t and accepted is %t, want %t", c.path, used, k.Names(c.path), c.used)
		}
	}
}

var deep = specOf(strings.Repeat("a: {type: object, properties: {", 8) + "a: {type: string}" + strings.Repeat("}}", 8))

func TestWhatIsLeftOutIsExplained(t *testing.T) {
	const tooDeep = "spec.a.a.a.a.a.a.a.a"
	for schema, want := range map[string]string{
		deep:     tooDeep,
		openSpec: "spec",
		specOf(`f: {type: string, pattern: '^a$', minLength: 2}, g: {type: string}`): "spec.f",
	} {
		k := newKind(t, schema, Hints{}, withSpec("{}"))
		if got := slices.Sorted(maps.Keys(k.Unreachable())); !slices.Equal(got, []string{want}) || !slices.Contains(k.Paths(), want) {
			t.Errorf("got %v, want %s", k.Unreachable(), want)
		}
	}
	sample := withSpec(strings.Repeat("{a: ", 9) + "word" + strings.Repeat("}", 9))
	if got := tried(newKind(t, deep, Hints{}, sample), sample, tooDeep+".a"); got == nil {
		t.Error("a deep field that the sample sets is not changed")
	}
}

func TestWhatTheApiserverWritesIntoMetadataIsLeftOut(t *testing.T) {
	const fields = `{type: object, properties: {name: {type: string}, deletionTimestamp: {type: string}}}`
	k := newKind(t, specOf(`expiry: `+fields+`, template: {type: object, properties: {metadata: `+fields+`}}`), Hints{})
	want := "spec spec.expiry spec.expiry.deletionTimestamp spec.expiry.name spec.template spec.template.metadata spec.template.metadata.name"
	if got := strings.Join(k.Paths(), " "); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
