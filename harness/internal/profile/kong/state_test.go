package kong

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/reconform/reconform/harness/internal/observe/snapshot"
)

// pushed is the end of a run with these steps. Each word is a push: of the consumer that it names,
// of none ("-"), or one that Kong rejects ("!").
func pushed(t *testing.T, steps ...string) *snapshot.State {
	t.Helper()
	var h history
	var kong record
	for i, step := range steps {
		for push := range strings.FieldsSeq(step) {
			h.beforePush(fmt.Sprint(i), kong)
			switch push {
			case "!":
				kong.add([]byte(push), http.StatusBadRequest, []byte("{}"))
			case "-":
				kong.add([]byte(push), http.StatusCreated, []byte("{}"))
			default:
				kong.add([]byte(push), http.StatusCreated, fmt.Appendf(nil, `{"consumers": {"1": {"username": %q}}}`, push))
			}
		}
	}
	state, err := h.addTo(snapshot.New("rc-x", nil), "kong", kong)
	if err != nil {
		t.Fatal(err)
	}
	return state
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
		got := strings.Trim(fmt.Sprint(snapshot.Baseline{pushed(t, strings.Split(c.clean, ",")...)}.Differences(pushed(t, strings.Split(c.replay, ",")...))), "[]")
		if (got == "") != (c.want == "") || !strings.Contains(got, c.want) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestKongIsBehindUntilItAcceptsSomethingNew(t *testing.T) {
	var kong record
	for i, push := range []struct {
		sent     string
		code     int
		isBehind bool
	}{
		{"first", http.StatusCreated, false},
		{"broken", http.StatusBadRequest, true},
		{"first", http.StatusCreated, true},
		{"mended", http.StatusCreated, false},
	} {
		if kong.add([]byte(push.sent), push.code, []byte("{}")); kong.isBehind != push.isBehind {
			t.Errorf("after push %d, isBehind is %t", i+1, kong.isBehind)
		}
	}
}
