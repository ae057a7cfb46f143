package fault

import (
	"fmt"
	"slices"
	"testing"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/reconform/reconform/harness/internal/tap"
	"github.com/reconform/reconform/harness/internal/trace"
)

func TestPlans(t *testing.T) {
	of := func(resource string) tap.Ref {
		return tap.Ref{Resource: schema.GroupVersionResource{Resource: resource}}
	}
	maps := of("configmaps")
	writes := []trace.Write{
		{Ref: maps, Role: tap.Driver, Changed: true, Step: "0-"},
		{Ref: maps, Role: tap.Driver, Changed: true, Watched: true, Step: "1-"},
		{Ref: maps, Role: tap.Driver, Changed: true, Watched: true, Step: "1-"},
		{Ref: maps, Actor: "s", Role: tap.Subject},
		{Ref: maps, Actor: "s", Role: tap.Subject, Changed: true, Verb: "patch", Subresource: "status"},
		{Ref: maps, Actor: "s", Role: tap.Subject, Changed: true, Verb: "update", Conditional: true},
		{Ref: maps, Actor: "s", Role: tap.Subject, Changed: true, Verb: "create", Created: true},
		{Ref: maps, Actor: "s", Role: tap.Subject, Changed: true, Verb: "create", Created: true, GenerateName: "a-"},
		{Ref: of("events"), Actor: "s", Role: tap.Subject, Changed: true},
		{Ref: maps, Role: tap.Driver, Changed: true, Watched: true, Step: trace.Cleanup},
	}
	conflicts := slices.DeleteFunc(planErrors(writes, "rc-x"), func(p Point) bool { return p.Variant != "409" })
	for _, c := range []struct {
		name string
		got  []Point
		want string
	}{
		{"a crash follows each change", planCrashes(writes, "rc-x"), "[{ s,configmaps/status 1} { s,configmaps 1} { s,configmaps 2} { s,configmaps 3}]"},
		{"a conflict needs a precondition or a name", conflicts, "[{409 s,configmaps 1} {409 s,configmaps 2}]"},
		{"other errors need nothing", planErrors(writes[:5], "rc-x"), "[{429 s,configmaps/status 1} {500 s,configmaps/status 1} {drop s,configmaps/status 1}]"},
		{"each step's first watched change can be missed", planMissedChanges(writes, "rc-x"), "[{ configmaps 2}]"},
	} {
		if got := fmt.Sprint(c.got); got != c.want {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
	}
}
