// Package checks says what must hold for every operator, with one check to a file. A check plans histories and judges what came of them.
// It writes nothing to a cluster, knows no operator and no field by name, and is known by name to no other code.
package checks

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/reconform/reconform/harness/internal/check/history"
	"github.com/reconform/reconform/harness/internal/sandbox"
	"github.com/reconform/reconform/reports"
)

// Check is one thing that must hold.
type Check struct {
	Name, Requirement string

	// Passive checks judge each step of every history. The others judge only the histories that they have planned.
	Passive bool
	// JudgesVariants adds the histories that vary a field: they create a variant, change it to the sample and back, and delete it.
	JudgesVariants bool
	// OfOperator says that a finding is the operator's, whichever kind has shown it.
	OfOperator bool
	// AwaitsTimer says that many operators put this right only when a timer brings them back, so a confirmation waits longer.
	AwaitsTimer bool
	// AnyInput says that a cause is no finding if the check has held for it on any input.
	AnyInput bool
	// FixedByRefusal says that it finds inputs that the operator cannot handle, so that refusing the input is a fix.
	FixedByRefusal bool
	// PerWrite says that it plans histories for each write of the operator, so that they are best made of a small input.
	PerWrite bool
	// OfParts says that it also plans histories for an instance that has no children of its own, and only goes into its members'.
	OfParts bool
	// NeedsSurvey says that it plans only from what `reconform check` learns of an operator, which a Check object cannot know.
	NeedsSurvey bool
	// AnyTime says that it also holds for an operator that acts at set times, as the passive checks do.
	AnyTime bool
	// JudgesRaces says that it reports data races. Those show only by chance, so a written case runs its history several times.
	JudgesRaces bool
	// AnyCause says that a written case is to fail on any of the check's problems, and not only on the one that was found.
	AnyCause bool
	// Unplanned says why the check does not apply if it never gets a history.
	Unplanned string

	// Plan lists the histories for the sample, and for any other input for which the operator has made something new.
	Plan func(Input) []Planned
	// Follow lists further histories once a variant's has run.
	Follow func(Input) []Planned
	// Extend lists steps that a variant's history takes before its deletion.
	Extend func(Input) []history.Step

	// twins lists the histories with which the last step of a history is to be compared.
	twins func(history.History) []history.History
	// judge is about the last step of the case. It returns the zero Verdict for a step that is not its concern.
	judge func(*Case) Verdict
}

// All returns the checks, in the order of the manual.
func All() []Check {
	return []Check{
		panicCheck, settlesCheck, updateCheck, restartCheck, driftCheck, cleanupCheck, neighboursCheck,
		orderCheck, permissionsCheck, statusCheck, effectCheck, conversionCheck, faultsCheck, upgradeCheck,
		wiringCheck, stallCheck, readinessCheck, ownershipCheck, secretsCheck, raceCheck, invariantCheck,
	}
}

// Find returns the check with a name.
func Find(name string) (Check, error) {
	var names []string
	for _, c := range All() {
		if c.Name == name {
			return c, nil
		}
		names = append(names, c.Name)
	}
	return Check{}, fmt.Errorf("there is no check %q; there are %s", name, strings.Join(names, ", "))
}

// timerFactor lengthens the patience of a check that awaits a timer.
const timerFactor = 3

// Patience is how long the operator gets to put one of the check's problems right, given what it gets for any other.
func (c Check) Patience(usual time.Duration) time.Duration {
	if c.AwaitsTimer {
		return timerFactor * usual
	}
	return usual
}

// AppliesTo is false where the time of day would decide the outcome.
func (c Check) AppliesTo(h history.History) bool { return c.Passive || c.AnyTime || !h.IsScheduled() }

// Twins lists the histories that have to be run before the last step of h can be judged.
func (c Check) Twins(h history.History) []history.History {
	if c.twins == nil || h.Birth() < 0 || !c.AppliesTo(h) {
		return nil
	}
	return c.twins(h)
}

// Judge judges the last step of a case. What an operator that waits has failed to do is unproven.
func (c Check) Judge(in *Case) Verdict {
	now := in.Now()
	isBroken := now.Crashed() || now.StoppedWatching || now.Activity == sandbox.Looping
	if !in.IsJudged() || now.IsOlder || !c.AppliesTo(in.History) || !c.Passive && (isBroken || now.State == nil) {
		return Verdict{}
	}
	verdict := c.judge(in)
	for i := range verdict.Problems {
		p := &verdict.Problems[i]
		p.Check, p.Level = c.Name, cmp.Or(p.Level, reports.Bug)
		if p.omission && p.Level == reports.Bug {
			p.Waits = cmp.Or(p.Waits, WaitsFor(in.Record, in.Polls))
		}
		if p.Waits != "" {
			p.Level, p.WaitsFromBirth = reports.Unproven, c.waitsFromBirth(in)
		}
	}
	verdict.Judged = verdict.Judged || verdict.Problems != nil
	return verdict
}
