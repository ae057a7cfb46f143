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
	// Granted is what the operator's roles allow, wildcards included.
	Granted []Permission `json:"granted,omitempty"`
	// Unused is set by Tally: what is granted, and not among the report's Permissions.
	Unused []Permission `json:"unused,omitempty"`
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
	// Planned and Ran count histories.
	Planned int `json:"planned"`
	Ran     int `json:"ran"`
	// StopsShort says that the operator was in trouble even with the sample, so that much of its code may not have run.
	StopsShort bool `json:"stopsShort,omitempty"`
	// Note says what kept the kind from being checked, or checked fully.
	Note   string          `json:"note,omitempty"`
	Fields []FieldCoverage `json:"fields"`
}

// FieldCoverage says whether a history changed a field, and what came of it.
type FieldCoverage struct {
	// Path reads as "spec.service.annotations".
	Path  string `json:"path"`
	Tried bool   `json:"tried"`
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

// String reads as "Cache: 12 of 40 fields tried, 30 of 90 histories ran".
func (k KindCoverage) String() string {
	tried := 0
	for _, f := range k.Fields {
		if f.Tried {
			tried++
		}
	}
	line := fmt.Sprintf("%s: %d of %d fields tried, %d of %d histories ran", k.Kind, tried, len(k.Fields), k.Ran, k.Planned)
	if k.Note != "" {
		line += "; " + k.Note
	}
	return line
}

// sort orders the kinds and their fields, and joins the entries of one field.
func (c *Coverage) sort() {
	c.Checks, c.Kinds = orEmpty(c.Checks), orEmpty(c.Kinds)
	slices.SortStableFunc(c.Kinds, func(a, b KindCoverage) int { return cmp.Compare(a.Kind, b.Kind) })
	for i := range c.Kinds {
		fields := []FieldCoverage{}
		for _, f := range slices.SortedFunc(slices.Values(c.Kinds[i].Fields), func(a, b FieldCoverage) int { return cmp.Compare(a.Path, b.Path) }) {
			if len(fields) == 0 || fields[len(fields)-1].Path != f.Path {
				fields = append(fields, FieldCoverage{Path: f.Path})
			}
			joined := &fields[len(fields)-1]
			joined.Tried = joined.Tried || f.Tried
			joined.Findings = appendNew(joined.Findings, f.Findings...)
			slices.Sort(joined.Findings)
		}
		c.Kinds[i].Fields = fields
	}
}

func (c *Coverage) absorb(shard *Coverage) {
	c.Planned += shard.Planned
	c.Ran += shard.Ran
	c.Stopped = cmp.Or(c.Stopped, shard.Stopped)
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
		i := slices.IndexFunc(c.Kinds, func(have KindCoverage) bool { return have.Kind == kind.Kind })
		if i < 0 {
			c.Kinds = append(c.Kinds, kind)
			continue
		}
		have := &c.Kinds[i]
		have.Planned += kind.Planned
		have.Ran += kind.Ran
		have.StopsShort = have.StopsShort || kind.StopsShort
		have.Note = cmp.Or(have.Note, kind.Note)
		have.Fields = append(have.Fields, kind.Fields...)
	}
}
