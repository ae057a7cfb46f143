package reports_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/reconform/reconform/reports"
)

// measured has three functions of 1, 2 and 4 statements, each in one block.
func measured(reached ...bool) *reports.Statements {
	s := &reports.Statements{}
	for i, name := range []string{"small", "Cache.medium", "large"} {
		line := 10 * (i + 1)
		block := reports.Block{StartLine: line, StartColumn: 3, EndLine: line + 5, EndColumn: 2, Statements: 1 << i, Reached: reached[i]}
		s.Functions = append(s.Functions, reports.Function{Name: name, File: "op/a.go", Line: line, Blocks: []reports.Block{block}})
	}
	return s
}

func TestStatementsAreInEveryFile(t *testing.T) {
	r := checked()
	r.Coverage.Statements = measured(false, true, false)
	r.Coverage.Statements.CutShort = 3
	r = must(reports.Read(filepath.Join(written(t, r), "report.json")))
	for _, name := range []string{"summary.md", "index.html"} {
		wantAll(t, output(t, r, name), "2 of 7 statements reached (28.6%)", "lower bound: 3 of",
			"not reached: large, 4 statements (op/a.go:30)")
	}
	if unreached := r.Coverage.Statements.Unreached; len(unreached) != 2 || unreached[0].Name != "large" {
		t.Errorf("not reached: %v", unreached)
	}
	const profile = "mode: set\nop/a.go:10.3,15.2 1 0\nop/a.go:20.3,25.2 2 1\nop/a.go:30.3,35.2 4 0\n"
	if got := output(t, r, reports.ProfileName); got != profile {
		t.Errorf("the profile is\n%s", got)
	}
	if err := schema().Validate(parseJSON(output(t, r, "report.json"))); err != nil {
		t.Error(err)
	}
}

func TestShardsJoinWhatTheyReached(t *testing.T) {
	shards := checkShards()
	shards[0].Coverage.Statements, shards[1].Coverage.Statements = measured(true, true, false), measured(false, true, true)
	shards[1].Coverage.Statements.CutShort = 1
	if s := must(merge(t, shards)).Coverage.Statements; s.Reached != 7 || s.Total != 7 || s.CutShort != 1 || len(s.Unreached) != 0 {
		t.Errorf("got %+v", *s)
	}

	shards[1].Coverage.Statements.Functions[0].Blocks[0].EndLine++
	_, err := merge(t, shards)
	wantError(t, err, "the code that --cover measured")

	shards[0].Coverage.Statements = nil
	wantAll(t, output(t, must(merge(t, shards)), "summary.md"), "6 of 7 statements", "the shards that measured none: 0/2")
}

func TestOnlyReconformsOwnProfileIsRemoved(t *testing.T) {
	r := checked()
	r.Coverage.Statements = measured(true, true, true)
	dir := written(t, r)
	profile := filepath.Join(dir, reports.ProfileName)
	must(reports.ClaimWithCases(dir, false)).Close()
	if _, err := os.Stat(profile); err == nil {
		t.Error("an earlier run's profile would pass for this one's")
	}

	if err := os.WriteFile(profile, []byte("mine"), 0o600); err != nil {
		t.Fatal(err)
	}
	must(reports.ClaimWithCases(dir, false)).Close()
	_, err := reports.ClaimWithCases(dir, true)
	wantError(t, err, "in the way", reports.ProfileName)
	if text := must(os.ReadFile(profile)); string(text) != "mine" {
		t.Errorf("the user's profile is now %q", text)
	}
}
