package checks

import (
	"github.com/reconform/reconform/harness/internal/check/checks/finding"
	"github.com/reconform/reconform/harness/internal/check/checks/passive"
	"github.com/reconform/reconform/harness/internal/check/probe"
)

var panicCheck = Check{
	Name: "panic", Passive: true,
	Requirement: "No accepted input makes the operator exit or panic, at creation, update or deletion. A recovered panic counts, in a webhook too.",
	judge:       func(p *probe.Probe, _ string) []finding.Problem { return passive.Panics(p) },
}

var settlesCheck = Check{
	Name: "settles", Passive: true,
	Requirement: "The operator stops changing things once the inputs stop. A periodic timestamp is no hot loop.",
	judge:       func(p *probe.Probe, _ string) []finding.Problem { return passive.Loops(p) },
}

var permissionsCheck = Check{
	Name: "permissions", Passive: true,
	Requirement: "The operator's shipped roles allow all that it tries. The refusal of a terminating namespace is no denial.",
	judge:       func(p *probe.Probe, _ string) []finding.Problem { return passive.Denials(p) },
}

var statusCheck = Check{
	Name: "status", Passive: true,
	Requirement: "observedGeneration catches up, a transition time moves only with a transition, and a child that Kubernetes rejects shows in the status or an Event.",
	judge:       func(p *probe.Probe, _ string) []finding.Problem { return passive.StatusFlaws(p) },
}
