package redact

import (
	"reflect"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/reconform/reconform/reports"
)

// identifying are the fields of a report that stay. They are the suite's or reconform's own words, and reports are joined by them.
// Every other text is redacted, so that a new field cannot be forgotten. A Command is made without secrets.
var identifying = sets.New(
	"APIVersion", "Subject", "Versions", "Shard", "Profiles", "Permissions", "Granted", "Unused", "Classes", "Statements",
	"ID", "SameCause", "Name", "Profile", "Scenario", "Description", "Requirement", "Requirements",
	"Check", "Kind", "Path", "Field", "Step", "Files", "Case", "Command", "Script", "Location", "Group", "Folder",
)

// identifyingLists stay where they are lists of names, and not of entries.
var identifyingLists = sets.New("Kinds", "Findings")

// Report redacts all that a run found out. It is for the run's end, when every
// secret is known, and may follow the redaction of the parts.
func (r *Redactor) Report(report *reports.Report) { r.texts(reflect.ValueOf(report)) }

// CheckFinding redacts what was done and what came of it.
func (r *Redactor) CheckFinding(f *reports.CheckFinding) { r.texts(reflect.ValueOf(f)) }

// Diff redacts the values, the steps and the limits.
func (r *Redactor) Diff(d *reports.Diff) { r.texts(reflect.ValueOf(d)) }

// Failure redacts all but the step and its files. f may be nil.
func (r *Redactor) Failure(f *reports.Failure) { r.texts(reflect.ValueOf(f)) }

func (r *Redactor) texts(v reflect.Value) {
	switch v.Kind() {
	case reflect.String:
		// A string with a type of its own is one of a few constants, such as a verdict.
		if v.Type() == reflect.TypeFor[string]() {
			v.SetString(r.String(v.String()))
		}
	case reflect.Pointer:
		r.texts(v.Elem())
	case reflect.Slice:
		// A list may still be shared with whoever recorded it, so a copy is edited.
		v.Set(reflect.AppendSlice(v.Slice3(0, 0, 0), v))
		for i := range v.Len() {
			r.texts(v.Index(i))
		}
	case reflect.Struct:
		for i := range v.NumField() {
			field := v.Type().Field(i)
			isNames := identifyingLists.Has(field.Name) && field.Type == reflect.TypeFor[[]string]()
			if field.IsExported() && !identifying.Has(field.Name) && !isNames {
				r.texts(v.Field(i))
			}
		}
	}
}
