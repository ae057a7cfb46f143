package perturb

import (
	"fmt"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/reconform/reconform/harness/internal/api/v1alpha1"
)

// pushed is the end of a run with these steps. Each word is a push: of the consumer that it names,
// of none ("-"), or one that Kong rejects ("!").
func pushed(t *testing.T, steps ...string) *state {
	t.Helper()
	var a approach
	var kong v1alpha1.KongStatus
	for i, step := range steps {
		for push := range strings.FieldsSeq(step) {
			a.beforePush(fmt.Sprint(i), kongs{"kong": kong})
			switch push {
			case "!":
				kong.Rejected++
			case "-":
				kong.Entities = nil
			default:
				kong.Names = map[string][]string{"consumers": {push}}
				kong.Entities = map[string][]runtime.RawExtension{"consumers": {{Raw: fmt.Appendf(nil, `{"username": %q}`, push)}}}
			}
		}
	}
	r := &recording{objects: newState("rc-x")}
	var err error
	if r.state, err = r.objects.withKong(kongs{"kong": kong}); err != nil {
		t.Fatal(err)
	}
	if err := a.allowSooner(r); err != nil {
		t.Fatal(err)
	}
	return r.state
}

func TestKongAfterARejection(t *testing.T) {
	for name, c := range map[string]struct{ clean, replay, want string }{
		"a push before the rejection may be skipped":   {"a, - !", "a, !", ""},
		"so may the later ones of several":             {"a, b c !", "a, b !", ""},
		"the last valid one may be pushed again":       {"a, b ! b !", "a, !", ""},
		"not without a rejection":                      {"a, - !", "a,", "consumers a is there"},
		"nor if the clean run has none":                {"a, -", "a, !", "consumers a is there"},
		"an earlier step's push must have arrived":     {"a, b, !", "a, , !", "consumers b is missing"},
		"so must a fallback":                           {"a, b ! c", "a, b !", "consumers c is missing"},
		"and a fix":                                    {"a, - !, b", "a, !,", "consumers b is missing"},
		"what Kong never held in the step is no match": {"a, b !", "a, ! -", "consumers b is missing"},
	} {
		got := strings.Join(baseline{pushed(t, strings.Split(c.clean, ",")...)}.differences(pushed(t, strings.Split(c.replay, ",")...)), "\n")
		if (got == "") != (c.want == "") || !strings.Contains(got, c.want) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
