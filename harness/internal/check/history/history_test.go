package history

import (
	"encoding/json"
	"math/rand/v2"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/reconform/reconform/harness/internal/base/apiclient"
	"github.com/reconform/reconform/harness/internal/base/manifest"
)

func parseObject(t *testing.T, text string) *unstructured.Unstructured {
	t.Helper()
	objects, err := manifest.Parse("test", []byte("{apiVersion: v1, "+text+"}"))
	if err != nil {
		t.Fatal(err)
	}
	return objects[0].Unstructured
}

func cache(t *testing.T, spec string) *unstructured.Unstructured {
	return parseObject(t, "kind: Cache, metadata: {name: demo}, spec: "+spec)
}

func secret(t *testing.T, name string) *unstructured.Unstructured {
	return parseObject(t, "kind: Secret, metadata: {name: "+name+"}")
}

func story(h History) string { return strings.Join(h.Story(nil), " / ") }

var deleteIt = Step{Verb: Delete, Target: Instance}

func TestAHistorySurvivesJSON(t *testing.T) {
	h := New(cache(t, "{size: 9007199254740993, a: 1}"), secret(t, "s")).Updating(Instance, cache(t, "{size: 9007199254740993}")).With(
		Step{Verb: Delete, Target: Instance, Child: Child{Kind: "Service", Name: "$NAMESPACE/demo"}},
		Step{Verb: Wait, Duration: metav1.Duration{Duration: time.Second}},
	)
	encoded, _ := json.Marshal(h)
	got, err := Parse(encoded)
	if err != nil || !reflect.DeepEqual(got, h) {
		t.Fatalf("got %+v and %v from %s", got, err, encoded)
	}
	if !reflect.DeepEqual(got.Content(Instance), cache(t, "{size: 9007199254740993}")) {
		t.Errorf("its patches lead to %v", got.Content(Instance))
	}
}

func TestParseRefusesWhatCannotRun(t *testing.T) {
	const create = `{"verb": "create", "target": "instance"}`
	for steps, want := range map[string]string{
		``:                                        "no step creates",
		create + `, {"verb": "reboot"}`:           `steps[1]: there is no verb "reboot"`,
		create + `, {"verb": "delete"}`:           "there is no object",
		create + `, ` + create:                    "cannot create instance",
		create + `, {"verb": "recover"}`:          "each inject needs",
		create + `, {"verbs": "restart"}`:         "unknown field",
		`{"verb": "patch", "target": "instance"}`: "cannot patch instance",
	} {
		_, err := Parse([]byte(`{"objects": {"instance": {"kind": "Cache"}}, "steps": [` + steps + `]}`))
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", steps, err, want)
		}
	}
}

func TestAfreshIsTheSameHistoryAsADirectCreation(t *testing.T) {
	direct := New(cache(t, "{a: 1}"), secret(t, "s"))
	roundabout := New(cache(t, "{b: 2}")).Creating(CompanionName(secret(t, "s")), secret(t, "s")).Updating(Instance, cache(t, "{a: 1}"))
	if roundabout.Afresh().Digest() != direct.Digest() || roundabout.Digest() == direct.Digest() {
		t.Errorf("got %s", story(roundabout.Afresh()))
	}
}

func TestShrink(t *testing.T) {
	const rest = "noise: 1, tls: {mode: a, port: 2}"
	whole := New(cache(t, "{size: 1, "+rest+"}"), secret(t, "needed"), secret(t, "idle")).
		Updating(Instance, cache(t, "{size: 2, "+rest+"}")).Updating(Instance, cache(t, "{size: 3, "+rest+"}")).
		With(Step{Verb: Restart}, deleteIt)
	mentions := func(words ...string) func(History) bool {
		return func(h History) bool {
			return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(story(h), word) })
		}
	}
	for want, shows := range map[string]func(History) bool{
		"create Cache demo with spec: {} / delete Cache demo":                                  mentions(),
		`create Secret needed / create Cache demo with spec.tls.mode: "a" / delete Cache demo`: mentions("needed", "mode"),
		"create Cache demo with spec.size: 2 / set spec.size to 3 / delete Cache demo":         mentions("size: 2", "to 3"),
		"create Cache demo with spec: {} / restart the operator / delete Cache demo":           mentions("restart"),
		// A bug that takes three writes keeps them all.
		"create Cache demo with spec.size: 1 / set spec.size to 2 / set spec.size to 3 / delete Cache demo": mentions("size: 1", "to 2", "to 3"),
	} {
		if got := story(whole.Shrink(100, shows)); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestShrinkKeepsToItsTriesAndToValidHistories(t *testing.T) {
	whole := New(cache(t, "{a: 1, b: {c: 1, d: 2}, e: 3}"), secret(t, "s")).Updating(Instance, cache(t, "{a: 2, b: {c: 1, d: 2}, e: 3}")).
		With(Step{Verb: Inject, Fault: "crash:secrets:1"}, deleteIt, Step{Verb: Create, Target: Instance}, Step{Verb: Recover})
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 0))
		tries, last := random.IntN(12), whole
		left := tries
		got := whole.Shrink(tries, func(h History) bool {
			left--
			if err := h.Validate(); err != nil {
				t.Fatalf("seed %d: %s: %v", seed, story(h), err)
			}
			shows := random.IntN(2) == 0
			if shows {
				last = h
			}
			return shows
		})
		if left < 0 || got.Digest() != last.Digest() {
			t.Fatalf("seed %d: %d of %d tries are left, and the result is %s", seed, left, tries, story(got))
		}
	}
}

func TestALongObjectIsToldAsAChangeToItsSample(t *testing.T) {
	long := "note: " + strings.Repeat("a", longDescription)
	samples := map[string]*unstructured.Unstructured{"sample.yaml": cache(t, "{"+long+", ports: [1, 2]}")}
	got := New(cache(t, "{"+long+", ports: [1, 3]}")).Story(samples)
	if want := "create Cache demo as in sample.yaml, but set spec.ports[1] to 3"; len(got) != 1 || got[0] != want {
		t.Errorf("got %q", got)
	}
}

func TestAStepThatIsCutSaysSo(t *testing.T) {
	var fields []string
	for i := range maxSentence {
		fields = append(fields, "field"+strconv.Itoa(i)+": 1")
	}
	if got := story(New(cache(t, "{"+strings.Join(fields, ", ")+"}"))); len(got) > maxSentence+len("…") || !strings.HasSuffix(got, "…") {
		t.Errorf("got %q", got)
	}
}

func TestANewPartOfTheSpecReplacesItsDefault(t *testing.T) {
	live := cache(t, "{size: 1, image: chosen, resources: {limits: {cpu: 2, memory: 1}, requests: {cpu: 1}}}")
	for _, c := range []struct{ written, patch, want string }{
		{"{size: 1}", "{resources: {}}", "{size: 1, image: chosen, resources: {}}"},
		{"{size: 1}", "{resources: {limits: {cpu: 3}}}", "{size: 1, image: chosen, resources: {limits: {cpu: 3}}}"},
		// What the operator has put beside the user's own fields stays, as it does for a user. Such a value may be what goes stale.
		{"{size: 1, resources: {limits: {cpu: 2}}}", "{size: 2, resources: {limits: {cpu: 3}}}",
			"{size: 2, image: chosen, resources: {limits: {cpu: 3, memory: 1}, requests: {cpu: 1}}}"},
	} {
		got := patched(live, Replacing(cache(t, c.patch).Object, cache(t, c.written), live))
		if !reflect.DeepEqual(got, cache(t, c.want)) {
			t.Errorf("%s on %s: got %v, want %s", c.patch, c.written, got.Object["spec"], c.want)
		}
	}
}

func TestANamespaceIsReusedOnlyIfTheHistoryWouldCreateTheSame(t *testing.T) {
	namespace := func(name string, labels map[string]string) *unstructured.Unstructured {
		o := apiclient.Namespace(name)
		o.SetLabels(labels)
		return o
	}
	live := namespace("shop", map[string]string{"kubernetes.io/metadata.name": "shop", "team": "a"})
	instance, same := &unstructured.Unstructured{}, namespace("shop", map[string]string{"team": "a"})
	for name, c := range map[string]struct {
		history History
		want    bool
	}{
		"the same":           {New(instance, same), true},
		"other labels":       {New(instance, namespace("shop", nil)), false},
		"another name":       {New(instance, namespace("store", same.GetLabels())), false},
		"after the instance": {New(instance).Creating(CompanionName(same), same), false},
	} {
		if got := c.history.BeginsWith(live); got != c.want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}

func TestAKeyThatLeavesStringDataLeavesTheSecret(t *testing.T) {
	with := func(content string) *unstructured.Unstructured {
		return parseObject(t, "kind: Secret, metadata: {name: a}, "+content)
	}
	update := New(with("stringData: {kept: a, dropped: b, moved: c}")).Updating(Instance, with("stringData: {kept: a}, data: {moved: Yw==}"))
	if got, want := update.Last().Patch["data"], map[string]any{"dropped": nil, "moved": "Yw=="}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
