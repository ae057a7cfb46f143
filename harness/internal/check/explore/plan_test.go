package explore

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/reconform/reconform/harness/internal/check/checks"
	"github.com/reconform/reconform/harness/internal/check/history"
	"github.com/reconform/reconform/harness/internal/check/trial"
	"github.com/reconform/reconform/reports"
)

// stories lists the histories that have varied a field.
func stories(c *fakeCluster) (all []string) {
	for _, t := range c.trials {
		if t.History.Has(history.Patch) {
			all = append(all, strings.Join(t.History.Story(nil), " / "))
		}
	}
	return all
}

func TestASoundOperatorHasEveryFieldJudged(t *testing.T) {
	report := exploration{}.run(t, &fakeCluster{})
	expect(t, report, reports.VerdictSuccess)
	fields := report.Coverage.Kinds[0].Fields
	if len(fields) != 3 || slices.ContainsFunc(fields, func(f reports.FieldCoverage) bool { return f.Evidence != reports.Judged }) {
		t.Errorf("got %+v", fields)
	}
}

func TestShardsShareThePlanWithoutGapOrOverlap(t *testing.T) {
	whole := &fakeCluster{}
	exploration{}.run(t, whole)
	var joined []string
	for shard := range 3 {
		part := &fakeCluster{}
		exploration{Options: Options{Shard: shard, Shards: 3, Seed: 7}}.run(t, part)
		joined = append(joined, stories(part)...)
	}
	if want := slices.Sorted(slices.Values(stories(whole))); len(want) < 5 || !slices.Equal(slices.Sorted(slices.Values(joined)), want) {
		t.Errorf("got %q, want %q", joined, want)
	}
}

func TestTheAllowedWayOfAOneWayRuleIsTried(t *testing.T) {
	c := &fakeCluster{refuses: func(before, after string) bool { return before == "{size: 6}" && after == "{size: 5}" }}
	exploration{}.run(t, c)
	if want := "create Cache demo with spec.size: 5 / set spec.size to 6 / delete Cache demo"; !slices.Contains(stories(c), want) {
		t.Errorf("got %q", stories(c))
	}
}

func TestAFieldWhoseValuesAreAllRefusedIsNotReached(t *testing.T) {
	report := exploration{}.run(t, &fakeCluster{refuses: func(_, after string) bool { return strings.Contains(after, "policy") }})
	policy := report.Coverage.Kinds[0].Fields[1]
	if policy.Path != "spec.policy" || policy.Evidence != reports.NotReached || !strings.Contains(policy.Reason, "not allowed") {
		t.Errorf("got %+v", policy)
	}
}

func TestAnOperatorOnWhichNoFieldHasAnEffectDoesNotPass(t *testing.T) {
	report := exploration{}.run(t, &fakeCluster{shows: func(t *trial.Trial) error {
		t.Verdicts["effect"] = []checks.Verdict{{Judged: true, Effect: reports.NoEffect}}
		if t.Field != "" {
			p := problem("effect", t.Field)
			p.Level = reports.Advice
			sight(t, p)
		}
		return nil
	}})
	expect(t, report, reports.VerdictPartial)
	if policy := report.Coverage.Kinds[0].Fields[1]; policy.Evidence != reports.NotReached {
		t.Errorf("got %+v", policy)
	}
}

func TestSurvey(t *testing.T) {
	only := func(text string) func(string) int {
		return func(spec string) int { return strings.Count(spec, text) }
	}
	t.Run("starts from a sample that makes the operator work", func(t *testing.T) {
		c := &fakeCluster{children: only("size: 6")}
		samples := []string{"{size: 1}", "{size: 2}", "{size: 3}", "{size: 4}", "{size: 5}", "{size: 6}"}
		expect(t, exploration{samples: samples}.run(t, c), reports.VerdictSuccess)
		if !slices.ContainsFunc(stories(c), func(s string) bool { return strings.Contains(s, `spec.policy: "lru", spec.size: 6`) }) {
			t.Errorf("got %q", stories(c))
		}
	})
	t.Run("even if a made-up object, for which it makes less, seems to go better", func(t *testing.T) {
		c := &fakeCluster{pending: func(spec string) bool { return strings.Contains(spec, "size") }}
		exploration{}.run(t, c)
		if !slices.ContainsFunc(stories(c), func(s string) bool { return strings.Contains(s, `spec.policy: "lru", spec.size: 5`) }) {
			t.Errorf("got %q", stories(c))
		}
	})
	t.Run("or else from a variant that does", func(t *testing.T) {
		report := exploration{}.run(t, &fakeCluster{children: only("policy")})
		if note := report.Coverage.Kinds[0].Note; report.Verdict != reports.VerdictSuccess || !strings.Contains(note, "spec.policy set") {
			t.Errorf("got %s: %s", report.Verdict, note)
		}
	})
	t.Run("decides nothing if there is none", func(t *testing.T) {
		report := exploration{}.run(t, &fakeCluster{children: only("nothing")})
		expect(t, report, reports.VerdictIncomplete)
		if kind := report.Coverage.Kinds[0]; kind.Evidence != reports.NotReached || kind.Fields[1].Evidence != reports.NotReached {
			t.Errorf("got %+v", kind)
		}
	})
	t.Run("names what it leaves out of the samples", func(t *testing.T) {
		samples := []string{"{size: 1, colour: red}"}
		for size := range maxSamples {
			samples = append(samples, fmt.Sprintf("{size: %d}", size+2))
		}
		limits := strings.Join(exploration{samples: samples}.run(t, &fakeCluster{}).Coverage.Limits, "\n")
		if !strings.Contains(limits, "13 samples") || !strings.Contains(limits, "sample.yaml:1: the schema of Cache has no spec.colour") {
			t.Errorf("got %s", limits)
		}
	})
	t.Run("names a sample that is refused", func(t *testing.T) {
		c := &fakeCluster{refuses: func(_, after string) bool { return after == "{size: 13}" }}
		limits := strings.Join(exploration{samples: []string{"{size: 5}", "{size: 13}"}}.run(t, c).Coverage.Limits, "\n")
		if !strings.Contains(limits, "sample.yaml:1") || !strings.Contains(limits, "not allowed") {
			t.Errorf("got %s", limits)
		}
	})
}
