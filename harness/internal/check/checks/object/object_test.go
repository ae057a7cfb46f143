package object

import (
	"errors"
	"testing"

	"github.com/reconform/reconform/harness/internal/base/api/v1alpha1"
	"github.com/reconform/reconform/harness/internal/check/checks/finding"
)

func TestTheObjectCountsOnlyItsCause(t *testing.T) {
	found := []finding.Problem{{Cause: "a", Also: []string{"b"}, Summary: "wrong"}}
	for cause, want := range map[string]v1alpha1.Verdict{"": v1alpha1.Violated, "a": v1alpha1.Violated, "b": v1alpha1.Violated, "c": v1alpha1.Holds} {
		if got := statusOf(found, nil, cause).Verdict; got != want {
			t.Errorf("cause %q: got %s, want %s", cause, got, want)
		}
	}
	if got := statusOf(nil, errors.New("refused"), "").Verdict; got != v1alpha1.Error {
		t.Errorf("a check that did not run is %s", got)
	}
}
