package terminal

import (
	"strings"
	"testing"

	"github.com/reconform/reconform/reports"
)

func TestDiff(t *testing.T) {
	const extent = " main; 4 of 5 inputs were compared, with 0 objects and 0 values, in 0.0s\n"
	for name, c := range map[string]struct {
		diff reports.Diff
		want string
	}{
		"no difference": {reports.Diff{Limits: []string{"no time"}}, "\nLimit: no time\nmine: no difference from" + extent},
		"incomplete": {
			reports.Diff{Incomplete: "a\nb"}, "\nThe run is incomplete: a\n    b\nmine: an incomplete comparison with" + extent,
		},
		"differences": {reports.Diff{Differences: []reports.Difference{
			{Impact: reports.Permissions, Object: "the operator", Changes: []reports.Change{{New: "watch pods"}}},
			{
				Impact: reports.Restarts, Object: "Pod \x1b[2J", Changes: []reports.Change{{Field: "args", Old: "\x1b[2J"}},
				Steps: []string{"create it"}, Inputs: 2,
			},
		}}, `
Changes that restart Pods on upgrade

    Pod \x1b[2J
        - args: \x1b[2J
    2 of 4 inputs show this. The least of them:
        1. create it

Permissions used

    the operator
        + watch pods

mine: 2 differences from` + extent},
	} {
		var out strings.Builder
		c.diff.Subject.Name, c.diff.Base, c.diff.Compared, c.diff.Planned = "mine", "main", 4, 5
		if New(&out, 0).Diff(&c.diff); out.String() != c.want {
			t.Errorf("%s: got\n%s\nwant\n%s", name, &out, c.want)
		}
	}
}
