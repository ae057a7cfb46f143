package reports_test

import (
	"slices"
	"testing"
	"time"

	"github.com/reconform/reconform/reports"
)

// split deals the stored report out as count shards would have written it.
func split(whole *reports.Report, count int) []*reports.Report {
	var shards []*reports.Report
	for i := range count {
		r := *whole
		r.Shard = &reports.Shard{Index: i, Count: count, Selection: "abc", Scenarios: len(whole.Scenarios)}
		r.Profiles = slices.Clone(whole.Profiles)
		r.Started = whole.Started.Add(time.Duration(count-1-i) * time.Second)
		r.Seconds = whole.Seconds / float64(i+1)
		r.Scenarios = nil
		for j := i; j < len(whole.Scenarios); j += count {
			r.Scenarios = append(r.Scenarios, whole.Scenarios[j])
		}
		p := *whole.Perturbation
		p.Planned, p.Ran = (p.Planned+i)/count, (p.Ran+i)/count
		if i != count/2 {
			p.Findings = nil
			r.Versions.Kong = ""
			r.Permissions = r.Permissions[1:]
		}
		r.Perturbation = &p
		r.Tally()
		shards = append(shards, &r)
	}
	return shards
}

func merge(t *testing.T, shards []*reports.Report) (*reports.Report, error) {
	var paths []string
	for _, r := range shards {
		paths = append(paths, saved(t, asJSON(r)))
	}
	return reports.Merge(paths...)
}

func TestMergedShardsEqualTheWhole(t *testing.T) {
	for count := 1; count <= 9; count++ { // the last have empty shards
		shards := split(stored(), count)
		slices.Reverse(shards)
		if got := asJSON(must(merge(t, shards))); got != asJSON(stored()) {
			t.Errorf("%d shards give:\n%s", count, got)
		}
	}
}

func TestMergeRefusesAWrongSet(t *testing.T) {
	s := split(stored(), 3)
	for want, shards := range map[string][]*reports.Report{
		"no report to merge":                        nil,
		"shard 1/3 is missing":                      {s[0], s[2]},
		"shards 0/3, 2/3 are missing":               {s[1]},
		"10/40 and 29 more are missing":             {split(stored(), 40)[0]},
		"shard 2/3 is repeated":                     {s[0], s[2], s[2]},
		"the number of shards is 3":                 {s[0], s[1], split(stored(), 4)[2]},
		"of a whole run, not of a run with --shard": {stored()},
	} {
		_, err := merge(t, shards)
		wantError(t, err, want)
	}
}

func TestMergeRefusesAMismatchedShard(t *testing.T) {
	for want, change := range map[string]func(*reports.Report){
		`the subject is "example-ingress 1.2.0"`: func(r *reports.Report) { r.Subject.Version = "" },
		"the version of reconform is v0.1.0":     func(r *reports.Report) { r.Versions.Reconform = "v0.2.0" },
		"but v1.34.3 in":                         func(r *reports.Report) { r.Versions.Kubernetes = "v1.34.3" },
		"the version of Kong is 3.9.3":           func(r *reports.Report) { r.Versions.Kong = "3.4.0" },
		"the selection of scenarios":             func(r *reports.Report) { r.Shard.Selection = "other" },
		"but crash,error with seed 8":            func(r *reports.Report) { r.Perturbation.Seed = 8 },
		"but off in":                             func(r *reports.Report) { r.Perturbation = nil },
		"the shards overlap":                     func(r *reports.Report) { r.Scenarios[0] = stored().Scenarios[0] },
		"hold 6 scenarios, but 7 were selected":  func(r *reports.Report) { r.Scenarios = r.Scenarios[1:] },
	} {
		shards := split(stored(), 3)
		change(shards[2])
		_, err := merge(t, shards)
		wantError(t, err, want)
	}
}

func TestIncompleteShardMakesTheWholeIncomplete(t *testing.T) {
	shards := split(stored(), 3)
	shards[0].Incomplete, shards[0].Scenarios, shards[0].Perturbation = "interrupted", []reports.Scenario{}, nil
	r := must(merge(t, shards))
	if r.Incomplete != "shard 0/3: interrupted" || r.ExitCode() != 2 || len(r.Scenarios) != 4 {
		t.Errorf("exit code %d for:\n%s", r.ExitCode(), asJSON(r))
	}
}

func TestAClassThatTwoShardsHaveCountsOnce(t *testing.T) {
	shards := split(stored(), 2)
	shards[0].Perturbation.Classes = []reports.ReplayClass{{Name: "a", Planned: 2}, {Name: "b", Planned: 1}}
	shards[1].Perturbation.Classes = []reports.ReplayClass{{Name: "a", Planned: 3, Ran: 1}}
	whole := must(merge(t, shards))
	wantAll(t, whole.Headline(), "covering 1 of 2 classes")
	if a := whole.Perturbation.Classes[0]; a != (reports.ReplayClass{Name: "a", Planned: 5, Ran: 1}) {
		t.Errorf("got %+v", a)
	}
}

func TestReportsSayWhatPlayedKcp(t *testing.T) {
	shards := split(stored(), 2)
	shards[1].Versions.Kcp = "v0.30.3"
	merged := must(merge(t, shards))
	for _, file := range []string{"report.json", "index.html", "summary.md", "junit.xml"} {
		wantAll(t, output(t, merged, file), "kcp", "v0.30.3")
	}
	shards[0].Versions.Kcp = reports.StandIn
	_, err := merge(t, shards)
	wantError(t, err, "the version of kcp is stand-in")
}
