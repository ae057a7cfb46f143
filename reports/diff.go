package reports

import (
	"bytes"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"
)

const diffName = "diff.json"

// Diff is the result of `reconform diff`: what the operator does differently from its base.
type Diff struct {
	APIVersion string   `json:"apiVersion"`
	Subject    Subject  `json:"subject"`
	Versions   Versions `json:"versions"`
	// Base is what --base has named.
	Base    string  `json:"base"`
	Seconds float64 `json:"seconds"`
	// Incomplete says why nothing can be concluded. It is empty if something can.
	Incomplete string `json:"incomplete,omitempty"`
	// Planned and Compared count inputs.
	Planned  int `json:"planned"`
	Compared int `json:"compared"`
	// Objects and Values count what was compared, over all steps of those inputs.
	Objects int `json:"objects"`
	Values  int `json:"values"`
	// Limits holds a sentence for each thing that was left out.
	Limits      []string     `json:"limits,omitempty"`
	Differences []Difference `json:"differences"`
}

// Impact is what a Difference means for those who upgrade.
type Impact string

// The sorts of Impact.
const (
	Rejected Impact = "rejected"
	Deletes  Impact = "deletes"
	Restarts Impact = "restarts"
	Refuses  Impact = "refuses"
	// Behaviour is for a panic, an exit or a loop that only one side has.
	Behaviour   Impact = "behaviour"
	Objects     Impact = "objects"
	Status      Impact = "status"
	Permissions Impact = "permissions"
	Accepts     Impact = "accepts"
)

// impacts has the gravest first.
var impacts = []struct {
	Impact
	heading string
}{
	{Rejected, "Immutable fields: Kubernetes rejects these changes on upgrade"},
	{Deletes, "Objects that are now deleted, or no longer made"},
	{Restarts, "Changes that restart Pods on upgrade"},
	{Refuses, "Inputs that were accepted, and are now refused"},
	{Behaviour, "Panics, exits and loops"},
	{Objects, "Other changes to objects"},
	{Status, "Status"},
	{Permissions, "Permissions used"},
	{Accepts, "Inputs that were refused, and are now accepted"},
}

// Difference is what one input shows about one object.
type Difference struct {
	Impact Impact `json:"impact"`
	// Object reads as "Deployment demo".
	Object  string   `json:"object"`
	Changes []Change `json:"changes"`
	// Steps are those of the least input that shows it, and Inputs counts all that do. Both are empty for what needs no input.
	Steps  []string `json:"steps,omitempty"`
	Inputs int      `json:"inputs,omitempty"`
}

// Change is to one value, one item of a list, or one line of a text. Old is empty for what is added, and New for what is removed.
type Change struct {
	// Field is empty if the change is to the whole object.
	Field string `json:"field,omitempty"`
	Old   string `json:"old,omitempty"`
	New   string `json:"new,omitempty"`
}

// valueBytes bounds a value within a line.
const valueBytes = 300

// String reads as "~ spec.replicas: 1 → 2". It begins with + or - for what is added or removed.
func (c Change) String() string {
	field := ""
	if c.Field != "" {
		field = c.Field + ": "
	}
	line := "+ " + field + Clip(c.New, valueBytes)
	if c.New == "" {
		line = "- " + field + Clip(c.Old, valueBytes)
	} else if c.Old != "" {
		before, after := Excerpts(c.Old, c.New, valueBytes)
		line = "~ " + field + before + " → " + after
	}
	return oneLineKeepingSpaces(line)
}

// Excerpts cuts two values down to a length, from a little before where they begin to differ.
func Excerpts(a, b string, length int) (_, _ string) {
	same := 0
	for same < min(len(a), len(b)) && a[same] == b[same] {
		same++
	}
	cut := func(value string) string {
		if same > length/2 && max(len(a), len(b)) > length {
			value = "…" + strings.ToValidUTF8(value[same-length/4:], "")
		}
		return Clip(value, length)
	}
	return cut(a), cut(b)
}

// shownChanges bounds the lines of one Difference outside diff.json.
const shownChanges = 25

// Lines has a line for each change.
func (d Difference) Lines() (lines []string) {
	for _, c := range d.Changes[:min(len(d.Changes), shownChanges)] {
		lines = append(lines, c.String())
	}
	if more := len(d.Changes) - shownChanges; more > 0 {
		lines = append(lines, fmt.Sprintf("  and %d more, which %s has", more, diffName))
	}
	return lines
}

// Reach reads as "12 of 130 inputs show this. The least of them:". It is empty for what needs no input.
func (d *Diff) Reach(one Difference) string {
	switch one.Inputs {
	case 0:
		return ""
	case 1:
		return fmt.Sprintf("1 of %d inputs shows this:", d.Compared)
	}
	return fmt.Sprintf("%d of %d inputs show this. The least of them:", one.Inputs, d.Compared)
}

// Sections yields the differences of each impact under its heading, the gravest first.
func (d *Diff) Sections() iter.Seq2[string, []Difference] {
	return func(yield func(string, []Difference) bool) {
		for _, impact := range impacts {
			own := slices.DeleteFunc(slices.Clone(d.Differences), func(one Difference) bool { return one.Impact != impact.Impact })
			if len(own) > 0 && !yield(impact.heading, own) {
				return
			}
		}
	}
}

// Outcome reads as "3 differences", "no difference" or "incomplete".
func (d *Diff) Outcome() string {
	switch {
	case d.Incomplete != "":
		return string(VerdictIncomplete)
	case len(d.Differences) == 0:
		return "no difference"
	}
	return plural(len(d.Differences), "difference")
}

// Extent says how much was compared.
func (d *Diff) Extent() string {
	return fmt.Sprintf("%d of %d inputs were compared, with %s and %s",
		d.Compared, d.Planned, plural(d.Objects, "object"), plural(d.Values, "value"))
}

// WriteDiff writes diff.json and summary.md to dir, on the terms of Write.
func WriteDiff(dir string, d *Diff) error {
	d.APIVersion = APIVersion
	sorted := []Difference{}
	for _, section := range d.Sections() {
		sorted = append(sorted, section...)
	}
	d.Differences = sorted
	var text bytes.Buffer
	folder, err := openFolder(dir)
	if err = errors.Join(err, encodeJSON(&text, d)); err == nil {
		err = errors.Join(folder.Write(diffName, text.Bytes()), folder.Write(summaryName, []byte(d.markdown())))
	}
	if err != nil {
		return fmt.Errorf("writing the reports: %w", err)
	}
	return nil
}

func (d *Diff) markdown() string {
	// A reviewer may read nothing but the heading, so it does not let a part of the plan pass for the whole.
	outcome := d.Outcome()
	if d.Incomplete == "" && len(d.Differences) == 0 && d.Compared < d.Planned {
		outcome += fmt.Sprintf(" in %d of %d inputs", d.Compared, d.Planned)
	}
	head := fmt.Sprintf("## reconform: %s\n\n%s was given the same inputs as its base, %s. %s.\n",
		outcome, codeSpan(d.Subject.String()), codeSpan(d.Base), d.Extent())
	if d.Incomplete != "" {
		head += "\n**The run is incomplete:**\n\n" + codeBlock(Printable(d.Incomplete))
	}
	var parts []string
	for heading, section := range d.Sections() {
		var own []string
		for _, one := range section {
			part := fmt.Sprintf("\n**%s**\n\n%s", codeSpan(one.Object), fenced("diff", strings.Join(one.Lines(), "\n")))
			if one.Steps != nil {
				part += "\n" + d.Reach(one) + "\n\n" + codeBlock(strings.Join(Numbered(one.Steps), "\n"))
			}
			own = append(own, part)
		}
		parts = append(parts, headed(heading, own)...)
	}
	return withParts(head, append(parts, markdownLimits(d.Limits)...), diffName)
}
