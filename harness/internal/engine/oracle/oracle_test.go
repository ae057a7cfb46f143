package oracle

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/reconform/reconform/harness/internal/observe/snapshot"
	"github.com/reconform/reconform/harness/internal/observe/tap"
	"github.com/reconform/reconform/harness/internal/observe/trace"
	"github.com/reconform/reconform/harness/internal/sandbox/subject"
)

var now = time.Now()

// rewrites are n changes by the subject to one object, the last of them some time ago.
func rewrites(n int, ago time.Duration) []trace.Write {
	ref := tap.Ref{Resource: schema.GroupVersionResource{Resource: "widgets"}, Name: "a"}
	return slices.Repeat([]trace.Write{{Ref: ref, Role: tap.Subject, Changed: true, Time: now.Add(-ago)}}, n)
}

func holding(names ...string) *snapshot.State {
	s := snapshot.New("rc-x", nil)
	for _, name := range names {
		s.AddEntity("configmaps", name, map[string]any{"kind": "ConfigMap"}, false)
	}
	return s
}

func TestOracles(t *testing.T) {
	input := []trace.Write{{Role: tap.Driver, Changed: true}}
	clean := SameState{Clean: snapshot.Baseline{holding("a", "b")}}
	for name, c := range map[string]struct {
		oracle Oracle
		seen   Observation
		want   string
	}{
		"a panic":  {Panic{}, Observation{Panics: []subject.Panic{{Lines: []string{"panic: no such map"}}}}, "the subject panicked: panic: no such map"},
		"no panic": {Panic{}, Observation{}, ""},

		"a hot loop":                       {HotLoop{}, Observation{Restless: true, Writes: rewrites(40, 0)}, "does not stop changing widgets a: 40 times"},
		"a few rewrites are no loop":       {HotLoop{}, Observation{Restless: true, Writes: rewrites(10, 0)}, ""},
		"nor are many that have ended":     {HotLoop{}, Observation{Restless: true, Writes: rewrites(40, time.Second)}, ""},
		"nor are answers to many inputs":   {HotLoop{}, Observation{Restless: true, Writes: slices.Concat(rewrites(40, 0), input, rewrites(6, 0))}, ""},
		"nor is a subject that went quiet": {HotLoop{}, Observation{Writes: rewrites(40, 0)}, ""},
		"a loop that has filled the trace": {HotLoop{}, Observation{Restless: true, Dropped: 1, Writes: rewrites(40, time.Minute)}, "does not stop"},

		"a restless subject": {Quiet{}, Observation{Restless: true}, "did not go quiet"},
		"a quiet one":        {Quiet{}, Observation{}, ""},

		"a trace with a gap": {Dropped{}, Observation{Dropped: 3}, "3 more were not recorded"},
		"a whole trace":      {Dropped{}, Observation{}, ""},

		"a missing object":  {clean, Observation{State: holding("a")}, "configmaps b is missing"},
		"the same state":    {clean, Observation{State: holding("a", "b")}, ""},
		"no state to judge": {clean, Observation{}, ""},
		"a great many":      {clean, Observation{State: holding(strings.Split("abcdefghijklmnopqrstuvwxyz", "")...)}, "and 4 more differences"},
		"all are asked":     {All{Panic{}, Dropped{}}, Observation{Dropped: 1}, "not recorded"},
	} {
		c.seen.Time = now
		problems := c.oracle.Judge(c.seen)
		if got := fmt.Sprint(problems); (problems == nil) != (c.want == "") || !strings.Contains(got, c.want) {
			t.Errorf("%s: got %s, want %q", name, got, c.want)
		}
	}
}
