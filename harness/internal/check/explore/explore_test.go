package explore

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/reconform/reconform/harness/internal/check/checks/finding"
	"github.com/reconform/reconform/harness/internal/check/history"
	"github.com/reconform/reconform/harness/internal/check/probe"
	"github.com/reconform/reconform/reports"
)

func cacheKind() *kind {
	return &kind{crd: &apiextensionsv1.CustomResourceDefinition{Spec: apiextensionsv1.CustomResourceDefinitionSpec{Names: apiextensionsv1.CustomResourceDefinitionNames{Kind: "Cache"}}}, isActive: true}
}

func TestShardsSplitThePlanBetweenThem(t *testing.T) {
	paths := func(o Options) (own []string) {
		var plan []planned
		for i := range 30 {
			plan = append(plan, planned{rank: i % 3, path: fmt.Sprint(i)})
		}
		for _, p := range (&explorer{Options: o}).share(plan) {
			own = append(own, p.path)
		}
		return own
	}
	whole, parts := paths(Options{Seed: 1}), slices.Concat(paths(Options{Seed: 1, Shards: 2}), paths(Options{Seed: 1, Shard: 1, Shards: 2}))
	if !slices.Equal(whole, paths(Options{Seed: 1})) || slices.Equal(whole, paths(Options{Seed: 2})) || len(parts) != 30 || !sets.New(parts...).Equal(sets.New(whole...)) {
		t.Errorf("the whole is %v, and the shards are %v", whole, parts)
	}
}

func TestOneCauseIsConfirmedOnce(t *testing.T) {
	k, l := cacheKind(), newLedger()
	problem := finding.Problem{Check: "update", Level: reports.Bug, Cause: "Service metadata.annotations"}
	if !l.claim(k, "spec.a", problem) || l.claim(k, "spec.b", problem) {
		t.Error("exactly the first suspicion is to be confirmed")
	}
	id := idOf(k, problem)
	if added, _ := l.addFinding(k, "spec.a", problem, problem, reports.CheckFinding{ID: id}, func() error { return nil }); !added || id != "update-cache-service-annotations" {
		t.Errorf("%s was added: %t", id, added)
	}
	if l.release(k, problem, false, false); l.claim(k, "spec.b", problem) || l.findings()[0].Occurrences != 2 {
		t.Errorf("a later suspicion is only to be counted: %+v", l.findings())
	}

	problem.Cause = "noise"
	for range maxRefutations {
		l.claim(k, "", problem)
		l.release(k, problem, false, false)
	}
	if l.claim(k, "", problem) {
		t.Error("a cause that has been refuted again and again is still followed up")
	}
}

func TestWhatDecidesNothing(t *testing.T) {
	bug := finding.Problem{Check: "drift", Level: reports.Bug, Cause: "Service deleted"}
	for want, prepare := range map[string]func(*ledger, *kind){
		"":                       func(l *ledger, k *kind) { l.noteRan(k, "") },
		"no history ran":         func(*ledger, *kind) {},
		"no sample makes":        func(_ *ledger, k *kind) { k.isActive = false },
		"ended in an error":      func(l *ledger, k *kind) { l.noteRan(k, ""); l.noteError("etcd died") },
		"a suspected bug was be": func(l *ledger, k *kind) { l.noteRan(k, ""); l.claim(k, "", bug); l.release(k, bug, true, false) },
		"neither confirmed nor refuted": func(l *ledger, k *kind) {
			for range 20 {
				l.noteRan(k, "")
			}
			l.claim(k, "", bug)
			l.noteError("etcd died")
			l.release(k, bug, false, true)
		},
	} {
		e, k := &explorer{ledger: newLedger()}, cacheKind()
		prepare(e.ledger, k)
		if got, _ := e.whyIncomplete([]*kind{k}); (got == "") != (want == "") || !strings.Contains(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAHistoryWaitsForTheChildrenThatAreKnownToCome(t *testing.T) {
	creation := func(size int64) history.History {
		return history.History{Steps: []history.Step{{Object: &unstructured.Unstructured{Object: map[string]any{"size": size}}}}}
	}
	k := cacheKind()
	before := k.expectedChildren(creation(1))
	k.baseRun.Store(&history.Run{History: creation(1), Created: probe.Outcome{Children: 4}})
	if base, variant := k.expectedChildren(creation(1)), k.expectedChildren(creation(2)); before != 0 || base != 4 || variant != 1 {
		t.Errorf("%d before the survey, %d for the base, and %d for a variant", before, base, variant)
	}
}
