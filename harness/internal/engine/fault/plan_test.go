package fault

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/reconform/reconform/harness/internal/observe/tap"
	"github.com/reconform/reconform/harness/internal/observe/trace"
)

func of(resource string) tap.Ref {
	return tap.Ref{Resource: schema.GroupVersionResource{Resource: resource}}
}

func describe(points []Point, text func(Point) string) string {
	var all []string
	for _, p := range points {
		all = append(all, strings.TrimSpace(text(p)))
	}
	return strings.Join(all, "; ")
}

func place(p Point) string { return fmt.Sprint(p.Variant, " ", p.Target, " ", p.Nth) }

func TestPlans(t *testing.T) {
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
	rival := trace.Write{Ref: maps, Actor: "LEVEL=debug './bin/rival' --address=:80", Role: tap.Subject, Changed: true}
	for _, c := range []struct {
		name string
		got  []Point
		want string
	}{
		{"a crash follows each change", planCrashes(writes, "rc-x"), "configmaps/status 1; configmaps 1; configmaps 2; configmaps 3"},
		{"several subjects are named by their programs", planCrashes([]trace.Write{writes[5], rival}, "rc-x"),
			"s,configmaps 1; rival,configmaps 1"},
		{"a conflict needs a precondition or a name", conflicts, "409 configmaps 1; 409 configmaps 2"},
		{"other errors need nothing", planErrors(writes[:5], "rc-x"),
			"429 configmaps/status 1; 500 configmaps/status 1; drop configmaps/status 1"},
		{"each step's first watched change can be missed", planGaps(writes, "rc-x"), "configmaps 2"},
		{"a list can be from after a change that the subject answers", planStaleLists(slices.Delete(slices.Clone(writes), 2, 3), "rc-x"),
			"configmaps 2; after configmaps 2"},
		{"but not from after one that it leaves alone", planStaleLists(writes[:4], "rc-x"), "configmaps 2"},
	} {
		if got := describe(c.got, place); got != c.want {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
	}
}

func TestMoments(t *testing.T) {
	widgets, pods := of("widgets"), of("pods")
	writes := []trace.Write{
		{Ref: widgets, Role: tap.Driver, Verb: "create", Created: true, Step: "0-"},
		{Ref: widgets, Role: tap.Subject, Verb: "patch", Finalizers: true},
		{Ref: pods, Role: tap.Subject, Verb: "create", Created: true},
		{Ref: widgets, Role: tap.Subject, Verb: "update", Subresource: "status", Finalizers: true},
		{Ref: widgets, Role: tap.Driver, Verb: "patch", Finalizers: true, Step: "1-"},
		{Ref: pods, Role: tap.Subject, Verb: "delete", Gone: true},
		{Ref: pods, Role: tap.Subject, Verb: "create", Created: true},
		{Ref: widgets, Role: tap.Driver, Verb: "delete", Finalizers: true, Step: "2-"},
		{Ref: widgets, Role: tap.Driver, Verb: "create", Created: true, Step: "2-"},
		{Ref: pods, Role: tap.Subject, Verb: "delete", Gone: true, Step: trace.Cleanup},
	}
	for i := range writes {
		writes[i].Changed, writes[i].Watched = true, true
	}
	moments := func(points []Point) (all []Moment) {
		for _, p := range points {
			all = append(all, p.Moment)
		}
		return all
	}
	var plain []Point
	for p := range subjectWrites(writes, "rc-x") {
		plain = append(plain, p)
	}
	if got, want := moments(plain), []Moment{
		{Rank: removal, Class: "update widgets, after create widgets, before create pods"},
		{Rank: prerequisite, Class: "create pods, after create widgets, before update/status widgets"},
		{Rank: ordinary, Class: "update/status widgets, after create widgets"},
		{Rank: replacement, Class: "delete pods, after update widgets, before create pods"},
		{Rank: ordinary, Class: "create pods, after update widgets"},
		{Rank: late, Class: "delete pods, in the cleanup", Step: trace.Cleanup, Earlier: 3},
	}; !slices.Equal(got, want) {
		t.Errorf("the subject's writes:\n got %+v\nwant %+v", got, want)
	}
	if got, want := moments(planGaps(writes, "rc-x")), []Moment{
		{Rank: prerequisite, Class: "create widgets, answered by update widgets, before update widgets", Step: "0-", Forgets: forgetsCache},
		{
			Rank: removal, Class: "update widgets, answered by delete pods, before delete widgets",
			Step: "1-", Earlier: 1, Forgets: forgetsCache,
		},
		{Rank: replacement, Class: "delete widgets, before create widgets", Step: "2-", Earlier: 2, Forgets: forgetsCache},
	}; !slices.Equal(got, want) {
		t.Errorf("the scenario's writes:\n got %+v\nwant %+v", got, want)
	}
}
