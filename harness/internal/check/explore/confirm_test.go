package explore

import (
	"errors"
	"strings"
	"testing"

	"github.com/reconform/reconform/harness/internal/check/checks"
	"github.com/reconform/reconform/harness/internal/check/history"
	"github.com/reconform/reconform/harness/internal/check/trial"
	"github.com/reconform/reconform/harness/internal/sandbox/subject"
	"github.com/reconform/reconform/reports"
)

func TestABugIsShrunkAndConfirmedOnce(t *testing.T) {
	careful := 0
	report := exploration{}.run(t, &fakeCluster{shows: func(t *trial.Trial) error {
		if updates(t, "policy") {
			sight(t, problem("update", "ConfigMap data"))
		}
		if isCareful(t) {
			careful++
		}
		return nil
	}})
	expect(t, report, reports.VerdictFailure, "bug update-cache-configmap-data")
	found := report.Findings[0]
	if careful != 1 || found.Occurrences != 4 || strings.Contains(strings.Join(found.Steps, " "), "size") {
		t.Errorf("%d confirmations gave %+v", careful, found)
	}
}

// once shows a problem in the first history that varies the policy, and leaves the confirmations to confirm.
func once(p checks.Problem, confirm func(*trial.Trial) error) *fakeCluster {
	seen := false
	return &fakeCluster{shows: func(t *trial.Trial) error {
		if isCareful(t) {
			return confirm(t)
		}
		if !seen && updates(t, "policy") {
			seen = true
			sight(t, p)
		}
		return nil
	}}
}

func TestWhatBecomesOfASuspicion(t *testing.T) {
	ignored := problem("update", "ConfigMap data")
	const id = "update-cache-configmap-data"
	t.Run("one that does not come again is unproven", func(t *testing.T) {
		expect(t, exploration{}.run(t, once(ignored, func(*trial.Trial) error { return nil })), reports.VerdictPartial, "unproven "+id)
	})
	t.Run("one that heals in time is nothing", func(t *testing.T) {
		slow := func(t *trial.Trial) error { t.Explained = []checks.Problem{ignored}; return nil }
		expect(t, exploration{}.run(t, once(ignored, slow)), reports.VerdictSuccess)
	})
	t.Run("an error refutes nothing", func(t *testing.T) {
		report := exploration{}.run(t, once(ignored, func(*trial.Trial) error { return errors.New("etcd died") }))
		expect(t, report, reports.VerdictIncomplete, "unproven "+id)
		if !strings.Contains(report.Incomplete, "etcd died") {
			t.Errorf("got %s", report.Incomplete)
		}
	})
	t.Run("nor does it keep the next run from confirming", func(t *testing.T) {
		errs := []error{errors.New("etcd died"), nil}
		c := once(ignored, func(t *trial.Trial) error {
			sight(t, ignored)
			defer func() { errs = errs[1:] }()
			return errs[0]
		})
		expect(t, exploration{}.run(t, c), reports.VerdictFailure, "bug "+id)
	})
}

func TestFalseSuspicionsDoNotHideATrueBugWithTheirCause(t *testing.T) {
	for seed := range int64(5) {
		ignored := problem("update", "ConfigMap data")
		report := exploration{Options: Options{Seed: seed}}.run(t, &fakeCluster{shows: func(t *trial.Trial) error {
			isTrue := updates(t, "none")
			switch {
			case isCareful(t) && !isTrue:
				t.Explained = []checks.Problem{ignored}
			case updates(t, "policy") && (isTrue || t.Scrutiny != nil):
				sight(t, ignored)
			}
			return nil
		}})
		expect(t, report, reports.VerdictFailure, "bug update-cache-configmap-data")
	}
}

func TestAcceptingAFindingAcceptsNothingElse(t *testing.T) {
	at := func(place string) checks.Problem {
		p := problem("panic", "shape nil map")
		p.Place, p.Certain = place, true
		return p
	}
	for name, c := range map[string]struct {
		known    string
		problems []checks.Problem
		want     []string
	}{
		"another cause in the same history": {
			"update-cache-role-stays", []checks.Problem{problem("update", "Role stays"), problem("update", "Secret stays")},
			[]string{"bug update-cache-secret-stays", "known update-cache-role-stays"},
		},
		"another line of the same function": {
			"panic-shape-nil-map", []checks.Problem{at("a.go:7"), at("a.go:9")},
			[]string{"bug panic-shape-nil-map-2", "known panic-shape-nil-map"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			expect(t, exploration{known: []string{c.known}}.run(t, &fakeCluster{shows: func(t *trial.Trial) error {
				for _, p := range c.problems {
					if updates(t, "policy") {
						sight(t, p)
					}
				}
				return nil
			}}), reports.VerdictFailure, c.want...)
		})
	}
}

func TestLongCausesKeepTheirOwnIDs(t *testing.T) {
	long := strings.Repeat("setting ", 20)
	if a, b := idOf(long+"a"), idOf(long+"b"); a == b || len(a) > maxID {
		t.Errorf("got %s and %s", a, b)
	}
}

func TestAnOperatorThatWaitsGetsOneUnprovenFinding(t *testing.T) {
	report := exploration{}.run(t, &fakeCluster{shows: func(t *trial.Trial) error {
		for _, field := range []string{"policy", "size"} {
			if p := problem("update", "ConfigMap "+field); updates(t, field) {
				p.Level, p.Waits = reports.Unproven, "the host demo"
				sight(t, p)
			}
		}
		return nil
	}})
	expect(t, report, reports.VerdictPartial, "unproven waits-cache")
	text := report.Findings[0].Summary + strings.Join(report.Findings[0].Details, "\n")
	for _, want := range []string{"the host demo", "ConfigMap policy", "ConfigMap size"} {
		if !strings.Contains(text, want) {
			t.Errorf("it lacks %q: %s", want, text)
		}
	}
}

func TestAComplaintAboutEveryUpdateIsNoRefusal(t *testing.T) {
	for routine, want := range map[bool]string{false: "advice update-cache-size", true: "bug update-cache-size"} {
		report := exploration{}.run(t, &fakeCluster{shows: func(t *trial.Trial) error {
			p := problem("update", "size")
			if !t.Knowledge.Routine.Has("Warning") {
				p.Level, p.Excuses = reports.Advice, []string{"Warning"}
			}
			if updates(t, "spec.size to") {
				sight(t, p)
			} else if routine && updates(t, "none") {
				t.Verdicts["update"] = []checks.Verdict{{Judged: true, Routine: []string{"Warning"}}}
			}
			return nil
		}})
		expect(t, report, map[bool]reports.Verdict{false: reports.VerdictSuccess, true: reports.VerdictFailure}[routine], want)
	}
}

func TestOneValueWithAnEffectClearsAField(t *testing.T) {
	for effective, want := range map[string][]string{"none": nil, "no value": {"advice effect-cache-policy"}} {
		expect(t, exploration{}.run(t, &fakeCluster{shows: func(t *trial.Trial) error {
			p := problem("effect", "spec.policy")
			p.Level = reports.Advice
			if updates(t, effective) {
				t.Verdicts["effect"] = []checks.Verdict{{Judged: true, Held: []string{p.Cause}}}
			} else if updates(t, "policy") {
				sight(t, p)
			}
			return nil
		}}), reports.VerdictSuccess, want...)
	}
}

func TestNoErrorIsDroppedInSilence(t *testing.T) {
	for name, shows := range map[string]func(*trial.Trial) error{
		"of a history":   func(*trial.Trial) error { return errors.New("it broke") },
		"of a companion": func(t *trial.Trial) error { t.Errors = []string{"it broke"}; return nil },
		"an exit that no check has judged": func(t *trial.Trial) error {
			t.Exit = &subject.Error{Message: "it broke"}
			return nil
		},
	} {
		report := exploration{}.run(t, &fakeCluster{shows: func(t *trial.Trial) error {
			if updates(t, "none") {
				return shows(t)
			}
			return nil
		}})
		if errs := report.Coverage.Errors; report.Verdict != reports.VerdictPartial || len(errs) != 1 || !strings.Contains(errs[0], "it broke") {
			t.Errorf("%s: got %s with %q", name, report.Verdict, errs)
		}
	}
}

func TestACauseThatHasComeToNothingTwiceIsTriedAgainBeforeThePlanEnds(t *testing.T) {
	careful, afterwards := 0, 0
	report := exploration{}.run(t, &fakeCluster{shows: func(t *trial.Trial) error {
		leak := problem("update", "leak")
		switch {
		case isCareful(t) && careful < doubtedAfter:
			careful++
			t.Explained = []checks.Problem{leak}
		case isCareful(t):
			careful++
			sight(t, leak)
		case careful > doubtedAfter:
			afterwards++
		case t.Record.Has(history.Patch):
			sight(t, leak)
		}
		return nil
	}})
	expect(t, report, reports.VerdictFailure, "bug update-cache-leak")
	if afterwards == 0 {
		t.Error("it has waited for the end of the plan, which a budget may never reach")
	}
}
