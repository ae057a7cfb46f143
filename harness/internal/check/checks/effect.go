package checks

import (
	"net/http"
	"slices"
	"strings"

	"github.com/reconform/reconform/harness/internal/check/checks/difference"
	"github.com/reconform/reconform/harness/internal/check/checks/finding"
	"github.com/reconform/reconform/harness/internal/check/probe"
	"github.com/reconform/reconform/harness/internal/observe/diagnose"
	"github.com/reconform/reconform/harness/internal/observe/snapshot"
	"github.com/reconform/reconform/reports"
)

var effectCheck = Check{
	Name:        "effect",
	Requirement: "A field changes something.",
	// The aspect is the path of the field that the test's last update has set.
	judge: func(p *probe.Probe, field string) []finding.Problem {
		without := p.Fresh(p.Previous())
		with := p.Fresh(p.Current())[0]
		isDenied := slices.ContainsFunc(with.Complaints, func(c diagnose.Complaint) bool { return c.Code == http.StatusForbidden })
		if !p.Need(with.Children > 0 && !isDenied && (!with.InTrouble() || without[0].InTrouble()), "the operator stops short of where the field might matter") {
			return nil
		}
		instance := with.State.KeyOf(p.Instance, "")
		// The instance differs by that very field, so of it only the status and the metadata count.
		if slices.ContainsFunc(without.Differences(with), func(d snapshot.Difference) bool {
			return d.Key != instance || strings.HasPrefix(d.Path, "status.") || strings.HasPrefix(d.Path, "metadata.")
		}) {
			return nil
		}
		return []finding.Problem{{
			Level: reports.Advice, Cause: EffectCause(field), Summary: field + " changes nothing",
			Details: []string{"the operator makes the same objects, and the same status, with this value as without it"},
		}}
	},
}

// EffectCause is the same for the fields of one setting, such as those of an object below the spec's top.
func EffectCause(field string) string {
	names := strings.Split(difference.WithoutIndexes(field), ".")
	return strings.Join(names[:min(len(names), 3)], ".")
}
