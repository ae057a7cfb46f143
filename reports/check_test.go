package reports_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/reconform/reconform/reports"
)

// checked is a report of `reconform check` with a bug, a piece of advice and a known bug.
func checked() *reports.Report {
	r := &reports.Report{
		Subject: reports.Subject{Name: "cache-operator"},
		Findings: []reports.CheckFinding{
			{ID: "effect-cache-paused", Check: "effect", Level: reports.Advice, Summary: "Cache: spec.paused changes nothing", Case: "findings/effect-cache-paused"},
			{ID: "drift-cache-service", Check: "drift", Level: reports.Bug, Summary: "Cache: a deleted Service stays away", Known: "Fixed in 2.0."},
			{
				ID: "update-cache-annotations", Check: "update", Level: reports.Bug, Kind: "Cache", Case: "findings/update-cache-annotations",
				Summary: "Cache: a key removed from spec.service.annotations stays on the Service",
				Steps:   []string{"create Cache demo with spec.service.annotations: {alpha: a}", "remove spec.service.annotations.alpha"},
				Details: []string{`Service demo, metadata.annotations.alpha: "a" after the update, absent when created that way`},
				Log:     []string{"reconciled demo"}, Occurrences: 2,
				Command: "reconform test reports/out/findings --test update-cache-annotations --project .",
			},
		},
		Coverage: &reports.Coverage{
			Seed: 1, Planned: 90, Ran: 30, Stopped: "the budget of 3m0s ran out",
			Checks: []reports.Check{
				{Name: "panic", Requirement: "No input makes it panic.", Histories: 30},
				{Name: "update", Requirement: "An update equals a creation.", Histories: 20},
				{Name: "drift", Requirement: "A deleted child comes back.", Histories: 2},
				{Name: "effect", Requirement: "A field changes something.", Histories: 20},
				{Name: "upgrade", Requirement: "An upgrade loses nothing.", Skipped: "there is no --upgrade-from"},
			},
			Kinds: []reports.KindCoverage{{Kind: "Cache", Planned: 90, Ran: 30, Fields: []reports.FieldCoverage{
				{Path: "spec.size", Tried: true},
				{Path: "spec.image"},
				{Path: "spec.paused", Tried: true, Findings: []string{"effect-cache-paused"}},
				{Path: "spec.service.annotations", Tried: true, Findings: []string{"update-cache-annotations"}},
			}}},
			Granted: []reports.Permission{{Resource: "services", Verbs: []string{"create", "delete", "get"}}, {Resource: "nodes", Verbs: []string{"*"}}},
		},
		Permissions: []reports.Permission{{Resource: "services", Verbs: []string{"create", "get"}}},
	}
	r.Tally()
	return r
}

func TestVerdictOfCheck(t *testing.T) {
	keep := func(from, to int) func(*reports.Report) {
		return func(r *reports.Report) { r.Findings = r.Findings[from:to] }
	}
	for name, c := range map[string]struct {
		change  func(*reports.Report)
		verdict reports.Verdict
		exit    int
	}{
		"a new bug":                    {keep(0, 1), "failure", 1},
		"advice":                       {keep(1, 2), "success", 0},
		"a known bug":                  {keep(2, 3), "partial", 0},
		"no finding":                   {keep(0, 0), "success", 0},
		"a bug of an unlisted check":   {func(r *reports.Report) { r.Coverage.Checks = nil }, "failure", 1},
		"a check that was not reached": {func(r *reports.Report) { r.Findings, r.Coverage.Checks[0].Histories = nil, 0 }, "partial", 0},
		"an operator that stops short": {func(r *reports.Report) { r.Findings, r.Coverage.Kinds[0].StopsShort = nil, true }, "partial", 0},
		"nothing judged":               {func(r *reports.Report) { r.Findings, r.Coverage.Checks = nil, []reports.Check{{Name: "panic"}} }, "skipped", 2},
		"an idle operator":             {func(r *reports.Report) { r.Incomplete = "no sample made it write" }, "incomplete", 2},
	} {
		r := checked()
		r.Coverage.Ran = r.Coverage.Planned
		c.change(r)
		r = must(reports.Read(filepath.Join(written(t, r), "report.json")))
		junit := parseJUnit(t, output(t, r, "junit.xml"))
		red := junit.attr("failures") != "0" || junit.attr("errors") != "0"
		if r.Verdict != c.verdict || r.ExitCode() != c.exit || red != (c.exit != 0) {
			t.Errorf("%s: %s with exit code %d and junit.xml %v, want %s and %d", name, r.Verdict, r.ExitCode(), junit.Attrs, c.verdict, c.exit)
		}
	}
}

func TestEveryFileShowsFindings(t *testing.T) {
	for _, name := range []string{"report.json", "junit.xml", "index.html", "summary.md"} {
		wantAll(t, output(t, checked(), name), "update-cache-annotations", "stays on the Service", "remove spec.service.annotations.alpha",
			"after the update", "findings/update-cache-annotations", "spec.paused changes nothing", "Fixed in 2.0.", "the budget of 3m0s ran out")
	}
	wantAll(t, output(t, checked(), "badge.svg"), ">failure: 1 bug, 1 advice, 1 known<")
	wantAll(t, output(t, checked(), "summary.md"), "| `operator` | **failure** | 2/4 passed", "Cache: 3 of 4 fields tried", "never used: `delete services`")
	wantAll(t, output(t, &reports.Report{Coverage: &reports.Coverage{}}, "report.json"), `"findings": []`)
}

func TestUnusedPermissions(t *testing.T) {
	rule := func(text string) reports.Permission {
		words := strings.Split(text, " ")
		return reports.Permission{Group: words[0], Resource: words[1], Verbs: words[2:]}
	}
	denied := rule(" secrets get")
	denied.Denied = true
	asked := []reports.Permission{rule("apps deployments get list"), rule("apps deployments/scale patch"), denied}
	for granted, want := range map[string]string{
		"apps deployments get watch": "watch", "apps deployments *": "", "apps * get delete": "delete", "* * list": "",
		"apps */scale get patch": "get", " deployments get": "get", "apps deployments/status get": "get", "batch * *": "*", " secrets get": "get",
	} {
		r := &reports.Report{Permissions: asked, Coverage: &reports.Coverage{Granted: []reports.Permission{rule(granted)}}}
		r.Coverage.Kinds = []reports.KindCoverage{{Kind: "Cache", Evidence: reports.Judged}}
		r.Tally()
		got := ""
		for _, unused := range r.Coverage.Unused {
			got += strings.Join(unused.Verbs, " ")
		}
		if got != want {
			t.Errorf("of %q, %q is unused, want %q", granted, got, want)
		}
	}
}

func TestARunThatJudgedNoKindPassesNothing(t *testing.T) {
	r := checked()
	r.Findings, r.Coverage.Kinds = nil, []reports.KindCoverage{{Kind: "Cache", Planned: 90, Ran: 30, Evidence: reports.NoEffect}}
	summary := output(t, r, "summary.md")
	wantAll(t, summary, "Nothing was proved: no kind was judged", "0/4 passed")
	if r.Coverage.Unused != nil || r.ExitCode() != 2 {
		t.Errorf("%v are unused, and the exit code is %d", r.Coverage.Unused, r.ExitCode())
	}
}

// checkShards are two shards that found one bug alike, the second in fewer steps.
func checkShards() []*reports.Report {
	a, b := checked(), checked()
	a.Shard, b.Shard = &reports.Shard{Index: 0, Count: 2}, &reports.Shard{Index: 1, Count: 2}
	b.Findings = b.Findings[:1]
	b.Findings[0].Steps = []string{"do less"}
	b.Coverage.Kinds[0].Fields = []reports.FieldCoverage{{Path: "spec.image", Tried: true}, {Path: "spec.paused"}}
	b.Permissions = []reports.Permission{{Resource: "services", Verbs: []string{"delete"}}}
	a.Warnings = []reports.Warning{{Kind: "isolation", Message: "none"}}
	b.Warnings = a.Warnings
	return []*reports.Report{a, b}
}

func TestMergeJoinsChecks(t *testing.T) {
	r := must(merge(t, checkShards()))
	got := fmt.Sprintln(r.Headline(), r.Findings[0].Occurrences, r.Findings[0].Steps, r.Coverage.Kinds[0], r.Coverage.Kinds[0].Fields[1], r.Coverage.Unused, r.Coverage.Checks[0].Histories)
	const want = "cache-operator: failure: 1 bug, 1 advice, 1 known; 60 of 180 histories ran (the budget of 3m0s ran out); 1 warning 4 [do less] " +
		"Cache: 4 of 4 fields tried, with no record of their effect; 60 of 180 histories ran {spec.paused true   [effect-cache-paused]} [{ nodes [*] false}] 60\n"
	if got != want || len(r.Warnings) != 1 {
		t.Errorf("got  %swant %s", got, want)
	}
	shards := checkShards()
	shards[1].Coverage.Seed = 2
	_, err := merge(t, shards)
	wantError(t, err, "the seed of check is 1")
}

func TestGatherCases(t *testing.T) {
	const step = "findings/update-cache-annotations/00-create.yaml"
	var paths []string
	for i, shard := range checkShards() {
		for n := range shard.Findings {
			shard.Findings[n].Command += ` --env=TOKEN="${TOKEN:?}"`
		}
		dir := written(t, shard)
		paths = append(paths, filepath.Join(dir, "report.json"))
		if err := os.MkdirAll(filepath.Dir(filepath.Join(dir, step)), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(dir, step), fmt.Append(nil, "shard ", i), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	t.Chdir(t.TempDir())
	for range 2 {
		whole := must(reports.Merge(paths...))
		if err := reports.GatherCases("all of it", whole, paths...); err != nil {
			t.Fatal(err)
		}
		wantAll(t, string(must(os.ReadFile(filepath.Join("all of it", step)))), "shard 1")
		wantAll(t, whole.Findings[0].Command, "reconform test 'all of it/findings' --test update-cache-annotations")
		wantAll(t, whole.Findings[0].Command, ` --env=TOKEN="${TOKEN:?}"`)
		wantAll(t, fmt.Sprint(whole.Warnings), "finding effect-cache-paused was not copied")
	}
	stray := checked()
	stray.Findings[0].Case = "findings/../../home"
	wantError(t, reports.GatherCases("out", stray, saved(t, asJSON(stray))), "is not a folder in findings/")
}
