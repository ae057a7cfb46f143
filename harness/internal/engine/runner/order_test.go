package runner

import (
	"slices"
	"testing"

	"github.com/reconform/reconform/reports"
)

func TestJobsThatWereSlowStartFirst(t *testing.T) {
	jobs := []Job{HostJob("a", nil), HostJob("b", nil), HostJob("c", nil), HostJob("new", nil)}
	earlier := &reports.Report{Scenarios: []reports.Scenario{
		{Profile: "a", Name: "a", Seconds: 1}, {Profile: "b", Name: "b", Seconds: 4},
		{Profile: "c", Name: "c", Seconds: 11}, {Profile: "gone", Name: "b", Seconds: 11},
	}}
	for name, c := range map[string]struct {
		Options
		want []int
	}{
		"side by side":  {Options{Parallel: 2, Earlier: earlier}, []int{2, 0, 1, 3}},
		"one at a time": {Options{Parallel: 1, Earlier: earlier}, []int{0, 1, 2, 3}},
		"the first run": {Options{Parallel: 2}, []int{0, 1, 2, 3}},
	} {
		if got := c.startingOrder(jobs); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}
