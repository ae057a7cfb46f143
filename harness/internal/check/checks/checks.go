// Package checks says what must hold for every operator, with one check to a file.
// Those that only look are in package passive. None of them knows an operator or a field by name.
package checks

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/reconform/reconform/harness/internal/check/checks/finding"
	"github.com/reconform/reconform/harness/internal/check/probe"
	"github.com/reconform/reconform/reports"
)

// Check is one thing that must hold.
type Check struct {
	Name, Requirement string
	// Passive says that it only looks, so that it can be asked after each step of a history.
	Passive bool
	// Aspects are the ways in which it can be run on a sample. With none, it is run only where the plan asks for it.
	Aspects []string
	// narrows lists the aspects that may go on with the only resources to try, as in "delete secrets,deployments.apps".
	narrows []string
	// judge may be given any of Aspects, or the Aspect of a problem that it has found.
	judge func(p *probe.Probe, aspect string) []finding.Problem
}

// All returns the checks, in the order of the manual.
func All() []Check {
	return []Check{
		panicCheck, settlesCheck, updateCheck, restartCheck, driftCheck, cleanupCheck, neighboursCheck,
		orderCheck, permissionsCheck, statusCheck, effectCheck, conversionCheck, faultsCheck, upgradeCheck,
	}
}

// Find returns the check with a name.
func Find(name string) (Check, error) {
	var names []string
	for _, c := range All() {
		if names = append(names, c.Name); c.Name == name {
			return c, nil
		}
	}
	return Check{}, fmt.Errorf("there is no check %q; there are %s", name, strings.Join(names, ", "))
}

// ComparesLastTwo reports whether the check judges only the step from the instance's previous content to its current one.
func (c Check) ComparesLastTwo() bool { return c.Name == "update" || c.Name == "effect" }

// AwaitsTimer reports whether the check waits for what an operator may see to only when a timer brings it back.
func (c Check) AwaitsTimer() bool { return c.Name == "drift" || c.Name == "order" }

// Narrow limits an aspect to the operator's objects of some resources, if it can be and there are any.
func (c Check) Narrow(aspect string, resources []schema.GroupResource) string {
	if !slices.Contains(c.narrows, aspect) {
		return aspect
	}
	var names []string
	for _, resource := range resources {
		names = append(names, resource.String())
	}
	return strings.TrimSpace(aspect + " " + strings.Join(names, ","))
}

// Run returns what the check has found. The error is the probe's, and comes with no problems. The zero Check finds nothing.
func (c Check) Run(p *probe.Probe, aspect string) ([]finding.Problem, error) {
	if c.judge == nil {
		return nil, p.Err()
	}
	problems := c.judge(p, aspect)
	// An exit ends the probe, and is the very thing that a passive check may have found.
	if err := p.Err(); err != nil && (!c.Passive || problems == nil) {
		return nil, err
	}
	for i := range problems {
		problems[i].Check, problems[i].Level = c.Name, cmp.Or(problems[i].Level, reports.Bug)
		problems[i].Aspect = cmp.Or(problems[i].Aspect, aspect)
	}
	return problems, nil
}
