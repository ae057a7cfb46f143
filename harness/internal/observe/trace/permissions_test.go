package trace

import (
	"slices"
	"testing"

	"github.com/reconform/reconform/harness/internal/observe/tap"
	"github.com/reconform/reconform/reports"
)

func TestADeniedWebSocketIsNoLackIfSPDYHasServed(t *testing.T) {
	get, create := tap.Rule{Resource: "pods/exec", Verb: "get"}, tap.Rule{Resource: "pods/exec", Verb: "create"}
	for name, c := range map[string]struct {
		used, lacking []tap.Rule
		isDenied      bool
	}{
		"it has fallen back": {used: []tap.Rule{create}, lacking: []tap.Rule{get}},
		"it has not":         {lacking: []tap.Rule{get}, isDenied: true},
		"both were denied":   {used: []tap.Rule{create}, lacking: []tap.Rule{get, create}, isDenied: true},
		"it is not a stream": {used: []tap.Rule{{Resource: "pods", Verb: "create"}}, lacking: []tap.Rule{{Resource: "pods", Verb: "get"}}, isDenied: true},
	} {
		var p Permissions
		p.Add(c.used, c.lacking)
		if got := slices.ContainsFunc(p.List(), func(p reports.Permission) bool { return p.Denied }); got != c.isDenied {
			t.Errorf("%s: got %v", name, p.List())
		}
	}
}
