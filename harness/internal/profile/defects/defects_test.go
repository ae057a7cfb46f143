package defects

import (
	"errors"
	"testing"

	"github.com/reconform/reconform/reports"
)

func TestADefectIsCaughtOnlyIfTheSoundControllerPasses(t *testing.T) {
	finding := reports.Finding{ID: "p/s:crash:s,configmaps:1"}
	for name, c := range map[string]struct {
		control reports.Perturbation
		err     error
		want    bool
	}{
		"it passes":           {reports.Perturbation{Ran: 1}, nil, true},
		"it fails too":        {reports.Perturbation{Ran: 1, Findings: []reports.Finding{finding}}, nil, false},
		"it ends in an error": {reports.Perturbation{}, errors.New("the moment never came"), false},
	} {
		if caught, how := judge(finding, &c.control, c.err); caught != c.want {
			t.Errorf("%s: caught is %t: %s", name, caught, how)
		}
	}
}
