package explore

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/reconform/reconform/harness/internal/check/trial"
	"github.com/reconform/reconform/reports"
)

const ignoredID = "update-cache-configmap-data"

// ignoring plays an operator that ignores the updates of some fields.
func ignoring(fields ...string) *fakeCluster {
	return &fakeCluster{shows: func(t *trial.Trial) error {
		if slices.ContainsFunc(fields, func(field string) bool { return updates(t, "set spec."+field) }) {
			sight(t, problem("update", "ConfigMap data"))
		}
		return nil
	}}
}

func TestOnlyWhatAChangeBringsFails(t *testing.T) {
	t.Run("a bug that the base lacks", func(t *testing.T) {
		expect(t, exploration{base: ignoring()}.run(t, ignoring("policy")), reports.VerdictFailure, "bug "+ignoredID)
	})
	t.Run("a bug that the base has", func(t *testing.T) {
		expect(t, exploration{base: ignoring("policy")}.run(t, ignoring("policy")), reports.VerdictPartial, "existing "+ignoredID)
	})
	t.Run("a bug that the base shows only in a race", func(t *testing.T) {
		runs, base := 0, &fakeCluster{}
		base.shows = func(t *trial.Trial) error {
			if runs++; runs < 4 {
				return nil
			}
			return ignoring("policy").shows(t)
		}
		expect(t, exploration{base: base}.run(t, ignoring("policy")), reports.VerdictPartial, "existing "+ignoredID)
	})
	explaining := func(times int) *fakeCluster {
		return &fakeCluster{shows: func(t *trial.Trial) error {
			if times--; times < 0 {
				return ignoring("policy").shows(t)
			}
			t.Explained = append(t.Explained, problem("update", "ConfigMap data"))
			return nil
		}}
	}
	t.Run("a bug that one run on the base explains away", func(t *testing.T) {
		expect(t, exploration{base: explaining(1)}.run(t, ignoring("policy")), reports.VerdictPartial, "existing "+ignoredID)
	})
	t.Run("a bug where the base is only slow", func(t *testing.T) {
		expect(t, exploration{base: explaining(1000)}.run(t, ignoring("policy")), reports.VerdictFailure, "bug "+ignoredID)
	})
	for _, old := range []string{"policy", "size"} {
		t.Run("the fault of "+old+" in a second field", func(t *testing.T) {
			report := exploration{base: ignoring(old)}.run(t, ignoring("policy", "size"))
			expect(t, report, reports.VerdictFailure, "bug "+ignoredID)
			if field := report.Findings[0].Field; field == "spec."+old || field == "" {
				t.Errorf("it blames %q", field)
			}
		})
	}
	t.Run("a bug in a field that the base does not have", func(t *testing.T) {
		expect(t, exploration{base: ignoring("policy"), lacks: "policy"}.run(t, ignoring("policy")), reports.VerdictFailure, "bug "+ignoredID)
	})
}

func TestABaseThatCannotRunExcusesNothing(t *testing.T) {
	broken := errors.New("it has no main package")
	for name, x := range map[string]exploration{
		"at its start": {base: ignoring("policy"), baseErr: broken},
		"in a history": {base: &fakeCluster{shows: func(*trial.Trial) error { return broken }}},
	} {
		t.Run(name, func(t *testing.T) {
			report := x.run(t, ignoring("policy"))
			expect(t, report, reports.VerdictFailure, "bug "+ignoredID)
			if said := strings.Join(report.Coverage.Errors, "\n"); !strings.Contains(said, broken.Error()) {
				t.Errorf("it says only %q", said)
			}
		})
	}
}

func TestTheBaseDoesNotRunWithoutAFinding(t *testing.T) {
	base := ignoring("policy")
	expect(t, exploration{base: base}.run(t, ignoring()), reports.VerdictSuccess)
	if len(base.trials) > 0 {
		t.Errorf("it ran %d histories", len(base.trials))
	}
}
