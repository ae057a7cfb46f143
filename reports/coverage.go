package reports

import (
	"cmp"
	"fmt"
	"slices"
)

// Coverage says what `reconform check` tried, of how much. A history is a short list of writes.
type Coverage struct {
	Seed int64 `json:"seed"`
	// Planned and Ran count histories. A shard counts only its own.
	Planned int `json:"planned"`
	Ran     int `json:"ran"`
	// Stopped says why fewer ran than were planned, as "the budget of 3m0s ran out".
	Stopped string         `json:"stopped,omitempty"`
	Checks  []Check        `json:"checks"`
	Kinds   []KindCoverage `json:"kinds"`
	// Base is what --base has named.
	Base string `json:"base,omitempty"`
	// Stale has the entries of knownFindings that no longer fail. In a shard, they have not failed in its part of the plan.
	Stale []KnownFinding `json:"stale,omitempty"`
	// Statements is set by --cover.
	Statements *Statements `json:"statements,omitempty"`
	// Errors holds each distinct error of a history, a companion or a control plane. With one, the verdict is at best partial.
	Errors []string `json:"errors,omitempty"`
	// Limits holds a sentence for each cap that left something out.
	Limits []string `json:"limits,omitempty"`
	// Granted is what the operator's roles allow, wildcards included.
	Granted []Permission `json:"granted,omitempty"`
	// Unused is set by Tally: what is granted, and not among the report's Permissions.
	Unused []Permission `json:"unused,omitempty"`
}

// KnownFinding is an entry of knownFindings in reconform.yaml.
type KnownFinding struct {
	ID     string `json:"id"`
	Reason string `json:"reason"`
}

// StaleFindings are those that the user may take out of reconform.yaml. One shard cannot tell.
func (r *Report) StaleFindings() []KnownFinding {
	if r.Coverage == nil || r.isPart() {
		return nil
	}
	return r.Coverage.Stale
}

// Check is one of the checks of `reconform check`.
type Check struct {
	Name string `json:"name"`
	// Requirement says what must hold.
	Requirement string `json:"requirement"`
	// Histories counts those that it judged. A run in which no check judged any has decided nothing.
	Histories int `json:"histories"`
	// Skipped says why it does not apply. A check that judged nothing without such a reason makes the verdict partial.
	Skipped string `json:"skipped,omitempty"`
}

// KindCoverage says what was tried of one kind.
type KindCoverage struct {
	Kind string `json:"kind"`
	// Group is the kind's API group. It is empty for the core group, and in the reports of earlier releases.
	Group string `json:"group,omitempty"`
	// Planned and Ran count histories.
	Planned int `json:"planned"`
	Ran     int `json:"ran"`
	// StopsShort says that the operator was in trouble even with the sample, so that much of its code may not have run.
	StopsShort bool `json:"stopsShort,omitempty"`
	// Evidence is empty for a kind that the operator does not watch and that has no sample.
	Evidence Evidence `json:"evidence,omitempty"`
	// Waits says what the operator waits for.
	Waits string `json:"waits,omitempty"`
	// Note says what kept the kind from being checked, or checked fully.
	Note   string          `json:"note,omitempty"`
	Fields []FieldCoverage `json:"fields"`
}

// FieldCoverage says whether a history changed a field, and what came of it.
type FieldCoverage struct {
	// Path reads as "spec.service.annotations".
	Path  string `json:"path"`
	Tried bool   `json:"tried"`
	// Evidence is empty in the reports of releases that recorded only Tried.
	Evidence Evidence `json:"evidence,omitempty"`
	// Reason says why the field was not reached.
	Reason string `json:"reason,omitempty"`
	// Findings holds IDs.
	Findings []string `json:"findings,omitempty"`
}

// String reads as "120 of 300 histories ran (the budget of 3m0s ran out)".
func (c *Coverage) String() string {
	line := fmt.Sprintf("%d of %d histories ran", c.Ran, c.Planned)
	if c.Stopped != "" {
		line += " (" + c.Stopped + ")"
	}
	return line
}

// sort orders the kinds and their fields, and joins the entries of one field.
func (c *Coverage) sort() {
	c.Checks, c.Kinds = orEmpty(c.Checks), orEmpty(c.Kinds)
	c.Errors, c.Limits = appendNew(nil, c.Errors...), appendNew(nil, c.Limits...)
	slices.SortStableFunc(c.Kinds, func(a, b KindCoverage) int { return cmp.Compare(a.Kind, b.Kind) })
	for i := range c.Kinds {
		fields := []FieldCoverage{}
		byPath := func(a, b FieldCoverage) int { return cmp.Compare(a.Path, b.Path) }
		for _, f := range slices.SortedStableFunc(slices.Values(c.Kinds[i].Fields), byPath) {
			if len(fields) == 0 || fields[len(fields)-1].Path != f.Path {
				fields = append(fields, FieldCoverage{Path: f.Path, Evidence: f.Evidence})
			}
			fields[len(fields)-1].absorb(f)
		}
		c.Kinds[i].Fields = fields
	}
}

// absorb keeps the better evidence. Of two reasons, it prefers that of the shard that tried the field.
func (f *FieldCoverage) absorb(other FieldCoverage) {
	switch order := other.Evidence.compare(f.Evidence); {
	case order > 0:
		f.Evidence, f.Reason = other.Evidence, other.Reason
	case order == 0 && other.Tried && !f.Tried:
		f.Reason = cmp.Or(other.Reason, f.Reason)
	case order == 0:
		f.Reason = cmp.Or(f.Reason, other.Reason)
	}
	f.Tried = f.Tried || other.Tried
	f.Findings = appendNew(f.Findings, other.Findings...)
	slices.Sort(f.Findings)
}

// absorb keeps the better evidence, with its note.
func (k *KindCoverage) absorb(other KindCoverage) {
	switch order := other.Evidence.compare(k.Evidence); {
	case order > 0:
		k.Evidence, k.Note = other.Evidence, other.Note
	case order == 0:
		k.Note = cmp.Or(k.Note, other.Note)
	}
	k.Planned += other.Planned
	k.Ran += other.Ran
	k.StopsShort = k.StopsShort || other.StopsShort
	k.Waits = cmp.Or(k.Waits, other.Waits)
	k.Fields = append(k.Fields, other.Fields...)
}

func (c *Coverage) absorb(shard *Coverage) {
	c.Stale = slices.DeleteFunc(c.Stale, func(known KnownFinding) bool { return !slices.Contains(shard.Stale, known) })
	c.Planned += shard.Planned
	c.Ran += shard.Ran
	c.Stopped = cmp.Or(c.Stopped, shard.Stopped)
	c.Errors = append(c.Errors, shard.Errors...)
	c.Limits = append(c.Limits, shard.Limits...)
	c.Granted = append(c.Granted, shard.Granted...)
	for _, check := range shard.Checks {
		i := slices.IndexFunc(c.Checks, func(have Check) bool { return have.Name == check.Name })
		if i < 0 {
			c.Checks = append(c.Checks, check)
			continue
		}
		c.Checks[i].Histories += check.Histories
		if check.Skipped == "" {
			c.Checks[i].Skipped = ""
		}
	}
	for _, kind := range shard.Kinds {
		i := slices.IndexFunc(c.Kinds, func(have KindCoverage) bool { return have.Kind == kind.Kind && have.Group == kind.Group })
		if i < 0 {
			c.Kinds = append(c.Kinds, kind)
			continue
		}
		c.Kinds[i].absorb(kind)
	}
}
