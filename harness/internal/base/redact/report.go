package redact

import (
	"slices"

	"github.com/reconform/reconform/reports"
)

// Report redacts all that a run found out. It is for the run's end, when every
// secret is known, and may follow the redaction of the parts.
func (r *Redactor) Report(report *reports.Report) {
	report.Incomplete, report.Log, report.Warnings = r.String(report.Incomplete), r.lines(report.Log), r.warnings(report.Warnings)
	for i := range report.Scenarios {
		r.Scenario(&report.Scenarios[i])
	}
	if p := report.Perturbation; p != nil {
		for i := range p.Findings {
			r.Finding(&p.Findings[i])
		}
	}
	for i := range report.Findings {
		r.CheckFinding(&report.Findings[i])
	}
}

// Scenario redacts what a run found out. Names, descriptions and requirements
// stay: they are the suite's own words, and reports are joined by them.
func (r *Redactor) Scenario(s *reports.Scenario) {
	s.Reason, s.Warnings = r.String(s.Reason), r.warnings(s.Warnings)
	r.Failure(s.Failure)
}

// Finding redacts the fault's description and its outcome.
func (r *Redactor) Finding(f *reports.Finding) {
	f.Fault = r.String(f.Fault)
	r.Failure(&f.Failure)
}

// CheckFinding redacts what was done and what came of it.
func (r *Redactor) CheckFinding(f *reports.CheckFinding) {
	f.Summary, f.Steps, f.Details, f.Log = r.String(f.Summary), r.lines(f.Steps), r.lines(f.Details), r.lines(f.Log)
}

// Failure redacts all but the step and its files. f may be nil.
func (r *Redactor) Failure(f *reports.Failure) {
	if f == nil {
		return
	}
	f.Message, f.Cause, f.Log = r.String(f.Message), r.String(f.Cause), r.lines(f.Log)
	f.Timeline = edited(f.Timeline, func(m *reports.Moment) { m.Text = r.String(m.Text) })
	f.Values = edited(f.Values, func(v *reports.Value) { v.Expected, v.Actual = r.String(v.Expected), r.String(v.Actual) })
}

func (r *Redactor) lines(lines []string) []string {
	return edited(lines, func(line *string) { *line = r.String(*line) })
}

func (r *Redactor) warnings(warnings []reports.Warning) []reports.Warning {
	return edited(warnings, func(w *reports.Warning) { w.Message = r.String(w.Message) })
}

// edited works on a copy, since a list may still be shared with whoever recorded it.
func edited[T any](list []T, edit func(*T)) []T {
	list = slices.Clone(list)
	for i := range list {
		edit(&list[i])
	}
	return list
}
