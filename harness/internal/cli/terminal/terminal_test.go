package terminal

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/reconform/reconform/reports"
)

func TestProgressCountsEachScenarioOnce(t *testing.T) {
	var out, want strings.Builder
	p := New(&out, 20)
	var wg sync.WaitGroup
	for i := range 20 {
		fmt.Fprintf(&want, "[%2d/20] pass  p/two lines (1.2s)\n", i+1)
		wg.Go(func() {
			p.Scenario(reports.Scenario{Profile: "p", Name: "two\nlines", Result: reports.Pass, Seconds: 1.23})
		})
	}
	wg.Wait()
	if out.String() != want.String() {
		t.Errorf("got\n%s", &out)
	}
}

func TestReplaysShowProgressNowAndThen(t *testing.T) {
	var out strings.Builder
	p := New(&out, 1)
	for i := range 120 {
		p.Replays(i+1, 120)
	}
	if want := "[  1/120] replays\n[ 50/120] replays\n[100/120] replays\n"; out.String() != want {
		t.Errorf("got\n%s", &out)
	}
}

func TestSummary(t *testing.T) {
	var out strings.Builder
	New(&out, 2).Summary(&reports.Report{
		Subject:    reports.Subject{Name: "mine", Version: "1.0"},
		Seconds:    3,
		Incomplete: "interrupted",
		Profiles:   []reports.Profile{{Name: "shop", Note: "No pod runs.", Requirements: map[string]string{"S-1": "Carts are kept."}}},
		Scenarios: []reports.Scenario{
			{Profile: "shop", Name: "ships", Level: reports.Extended, Result: reports.Error, Reason: "not run: interrupted"},
			{Profile: "shop", Name: "pays", Level: reports.Extended, Result: reports.Pass},
			{Profile: "shop", Name: "keeps-cart", Requirements: []string{"S-1"}, Result: reports.Fail, Failure: &reports.Failure{
				Step: "1-add", Files: []string{"my dir/01-assert.yaml"}, Message: "-items: 1\n+items: 0\n", Log: []string{"\x1b[31mlost"},
			}},
		},
		Perturbation: &reports.Perturbation{Planned: 4, Ran: 3, Findings: []reports.Finding{
			{ID: "pays:1", Fault: "It was killed.", Command: "reconform run --replay pays:1", Failure: reports.Failure{Message: "paid twice"}},
		}},
		Permissions: []reports.Permission{{Group: "apps", Resource: "deployments/status", Verbs: []string{"patch"}, Denied: true}},
	})
	const want = `
--- FAIL  shop/keeps-cart (core)
    requires  S-1: Carts are kept.
    step      1-add
    file      my dir/01-assert.yaml

      -items: 1
      +items: 0

    the subject's last lines:
      \x1b[31mlost

--- FINDING pays:1 (unconfirmed)
    fault     It was killed.
    repeat    reconform run --replay pays:1

      paid twice

Scenarios not run: 1

The apiserver denied the subject:
    patch deployments.apps/status

PROFILE   CORE                   EXTENDED                 VERDICT
shop      0/1 passed, 1 failed   1/2 passed, 1 in error   error
note on shop: No pod runs.

The run is incomplete: interrupted

mine 1.0: incomplete: 1/3 passed, 1 failed, 1 in error; 3 of 4 replays ran, 1 finding (1 unconfirmed), in 3.0s
`
	if out.String() != want {
		t.Errorf("got\n%s", &out)
	}
}
