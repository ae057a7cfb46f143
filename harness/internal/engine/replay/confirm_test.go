package replay

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/reconform/reconform/harness/internal/engine/fault"
	"github.com/reconform/reconform/reports"
)

func TestWhatAConfirmationReports(t *testing.T) {
	at := func(nth int) ID {
		return ID{Scenario: "p/s", Kind: "crash", Point: fault.Point{Target: "pods", Nth: nth}}
	}
	failure := &reports.Failure{Message: "no Pod"}
	failed := runResult{id: at(2), fault: "B.", failure: failure, injections: []injection{{at(1), "A."}, {at(2), "B."}}}
	// Each word of runs says how one more run ends. tried has the fault of each.
	for _, c := range []struct{ runs, tried, want string }{
		{"fails", "2", "p/s:crash:pods:2 bug: Again."},
		{"slow", "2", ""},
		{"passes fails", "21", "p/s:crash:pods:1 bug: Again."},
		{"passes passes", "21", "p/s:crash:pods:2 unproven: A. B."},
		{"passes slow", "21", "p/s:crash:pods:2 unproven: A. B."},
		{"early passes", "21", "p/s:crash:pods:2 unproven: A. B."},
		{"passes early", "21", "p/s:crash:pods:1 unproven: The scenario failed before the fault's moment came."},
		{"error fails", "22", "p/s:crash:pods:2 bug: Again."},
		{"error error error", "222", "p/s:crash:pods:2 unproven: A. B.; broken"},
	} {
		t.Run(c.runs, func(t *testing.T) {
			r := &results{Replayer: &Replayer{scenarios: map[string]*scenario{"p/s": {}}}}
			runs, tried := strings.Fields(c.runs), ""
			rerun := func(id ID) (runResult, error) {
				end := runs[len(tried)]
				tried += fmt.Sprint(id.Nth)
				switch end {
				case "error":
					return runResult{id: id}, errors.New("broken")
				case "fails":
					return runResult{id: id, fault: "Again.", failure: failure}, nil
				case "early":
					return runResult{id: id, failure: failure}, nil
				}
				return runResult{id: id, fault: "Again.", slow: end == "slow"}, nil
			}
			err := r.confirm(t.Context(), failed, rerun)
			var got []string
			for _, f := range r.groups.findings {
				got = append(got, fmt.Sprintf("%s %s: %s", f.ID, f.Level, f.Fault))
			}
			if err != nil {
				got = append(got, err.Error())
			}
			if text := strings.Join(got, "; "); text != c.want || tried != c.tried {
				t.Errorf("it tried %s and gave %q, want %s and %q", tried, text, c.tried, c.want)
			}
		})
	}
}

func TestAConfirmedCauseIsNotConfirmedAgain(t *testing.T) {
	r := &results{Replayer: &Replayer{scenarios: map[string]*scenario{"p/s": {}}}}
	var reruns int
	for nth := range 2 {
		id := ID{Scenario: "p/s", Kind: "crash", Point: fault.Point{Target: "pods", Nth: nth}}
		failed := runResult{id: id, fault: "Struck.", failure: &reports.Failure{Message: "no Pod"}}
		err := r.confirm(t.Context(), failed, func(ID) (runResult, error) {
			reruns++
			return failed, nil
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	got := r.groups.findings
	if reruns != 1 || len(got) != 1 || !got[0].Confirmed || !slices.Equal(got[0].SameCause, []string{"p/s:crash:pods:1"}) {
		t.Errorf("after %d more runs it has %+v", reruns, got)
	}
}
