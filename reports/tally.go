package reports

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Verdict sums up a profile or a run.
type Verdict string

// The verdicts.
const (
	// VerdictSuccess: every core scenario, or every planned history, ran and passed, and nothing failed.
	VerdictSuccess Verdict = "success"
	// VerdictPartial: nothing failed unexpectedly, but something was left undecided
	// or is known to fail. Report.WhyPartial says what.
	VerdictPartial Verdict = "partial"
	// VerdictFailure: a scenario or a replay failed, or a check found a new bug.
	VerdictFailure Verdict = "failure"
	// VerdictError: the harness could not judge a scenario.
	VerdictError Verdict = "error"
	// VerdictSkipped: no scenario ran.
	VerdictSkipped Verdict = "skipped"
	// VerdictIncomplete: the run ended early. Only a whole run gets it.
	VerdictIncomplete Verdict = "incomplete"
)

// Tally puts the report in order and derives its counts and verdicts. It may
// be called again after a change.
func (r *Report) Tally() {
	r.APIVersion = APIVersion
	r.Profiles = orEmpty(r.Profiles)
	r.Scenarios = orEmpty(r.Scenarios)
	slices.SortStableFunc(r.Scenarios, func(a, b Scenario) int {
		return cmp.Or(cmp.Compare(a.Profile, b.Profile), cmp.Compare(a.Name, b.Name))
	})
	for i := range r.Scenarios {
		s := &r.Scenarios[i]
		s.Requirements = orEmpty(s.Requirements)
		s.Level = cmp.Or(s.Level, Core)
		if r.profile(s.Profile) == nil {
			r.Profiles = append(r.Profiles, Profile{Name: s.Profile})
		}
	}
	if p := r.Perturbation; p != nil {
		p.Kinds, p.Findings = orEmpty(p.Kinds), orEmpty(p.Findings)
		slices.SortStableFunc(p.Findings, func(a, b Finding) int { return cmp.Compare(a.ID, b.ID) })
	}
	r.Permissions = joinPermissions(r.Permissions)
	r.tallyCheck()
	slices.SortStableFunc(r.Profiles, func(a, b Profile) int { return cmp.Compare(a.Name, b.Name) })
	for i := range r.Profiles {
		r.tallyProfile(&r.Profiles[i])
	}
	r.Verdict = r.verdict()
}

func (r *Report) tallyProfile(p *Profile) {
	p.Core, p.Extended = Counts{}, Counts{}
	var all Counts
	for _, s := range r.Scenarios {
		if s.Profile != p.Name {
			continue
		}
		all.add(s.Result)
		if s.Level == Extended {
			p.Extended.add(s.Result)
		} else {
			p.Core.add(s.Result)
		}
	}
	found := slices.ContainsFunc(r.replayFindings(), func(f Finding) bool { return f.Profile == p.Name })
	if p.Name == CheckProfile {
		found = found || r.hasNewBug()
		for _, result := range r.checkResults() {
			all.add(result)
			p.Core.add(result)
		}
	}
	p.Verdict = all.verdict(found)
	if p.Verdict == VerdictSkipped && p.Name == CheckProfile && r.hasUnproven() {
		p.Verdict = VerdictPartial
	}
	if p.Verdict == VerdictSuccess && (r.Incomplete != "" || r.gaps(*p) != nil) {
		p.Verdict = VerdictPartial
	}
}

func (r *Report) verdict() Verdict {
	if r.Incomplete != "" {
		return VerdictIncomplete
	}
	all := r.counts()
	for _, result := range r.checkResults() {
		all.add(result)
	}
	v := all.verdict(len(r.replayFindings()) > 0 || r.hasNewBug())
	if v == VerdictSkipped && r.hasUnproven() {
		return VerdictPartial
	}
	if v == VerdictSuccess && slices.ContainsFunc(r.Profiles, func(p Profile) bool { return p.Verdict != VerdictSuccess }) {
		return VerdictPartial
	}
	return v
}

// ExitCode is 0 if all held, 1 if something failed or was found, and 2 if the
// run decided nothing: it ended early, the harness erred or no scenario ran.
// A shard may have nothing to run; the merged report is judged on that.
func (r *Report) ExitCode() int {
	switch r.verdict() {
	case VerdictSuccess, VerdictPartial:
		return 0
	case VerdictFailure:
		return 1
	case VerdictSkipped:
		if r.isPart() {
			return 0
		}
	}
	return 2
}

func (r *Report) isPart() bool { return r.Shard != nil && r.Shard.Count > 1 }

func (r *Report) counts() Counts {
	var all Counts
	for _, s := range r.Scenarios {
		all.add(s.Result)
	}
	return all
}

func (r *Report) replayFindings() []Finding {
	if r.Perturbation == nil {
		return nil
	}
	return r.Perturbation.Findings
}

func (r *Report) profile(name string) *Profile {
	if i := slices.IndexFunc(r.Profiles, func(p Profile) bool { return p.Name == name }); i >= 0 {
		return &r.Profiles[i]
	}
	return nil
}

// add counts a result it does not know as an error, so that it is never a pass.
func (c *Counts) add(r Result) {
	switch r {
	case Pass:
		c.Pass++
	case Fail:
		c.Fail++
	case KnownFailure:
		c.KnownFailure++
	case Skip:
		c.Skip++
	default:
		c.Error++
	}
}

func (c Counts) verdict(findings bool) Verdict {
	switch {
	case c.Error > 0:
		return VerdictError
	case c.Fail > 0 || findings:
		return VerdictFailure
	case c.Pass+c.KnownFailure == 0:
		return VerdictSkipped
	}
	return VerdictSuccess
}

// Total is the number of scenarios counted.
func (c Counts) Total() int { return c.Pass + c.Fail + c.KnownFailure + c.Skip + c.Error }

// String reads as "12/14 passed, 1 failed, 1 skipped".
func (c Counts) String() string {
	if c.Total() == 0 {
		return "none"
	}
	parts := []string{fmt.Sprintf("%d/%d passed", c.Pass, c.Total())}
	for _, part := range []struct {
		n    int
		what string
	}{{c.Fail, "failed"}, {c.KnownFailure, "known to fail"}, {c.Skip, "skipped"}, {c.Error, "in error"}} {
		if part.n > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", part.n, part.what))
		}
	}
	return strings.Join(parts, ", ")
}

func orEmpty[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}
