package reports

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// A kindRow is one line of the page, with the kind's fields folded beneath it.
type kindRow struct {
	KindCoverage
	Tag tag
	// Counts count the kind's findings by their standing.
	Counts []tag
	Bar    bar
	// Found holds the fields that gave a finding, and Folds all others.
	Found fieldMap
	Folds []fieldFold
}

type tag struct{ Class, Text string }

// A fieldFold holds the fields that have one sort of evidence.
type fieldFold struct {
	Title  string
	Open   bool
	Fields fieldMap
}

// A fieldMap has a row for each object that holds some of the fields.
type fieldMap map[string][]fieldCell

type fieldCell struct {
	Name     string
	Evidence Evidence
	// Title puts the evidence into words, with its reason.
	Title string
	Links []link
}

// openFields is the most fields that a fold shows as soon as its kind is unfolded.
const openFields = 50

var (
	evidenceBestFirst = []Evidence{Judged, NoEffect, onlyTried, NotReached, ""}
	kindWords         = map[Evidence]string{
		Judged: "judged", NoEffect: "no effect", onlyTried: "only tried", NotReached: "not reached", "": "not checked",
	}
)

// kindRows puts the kinds that were judged first.
func kindRows(r *Report) (rows []kindRow) {
	for _, evidence := range evidenceBestFirst {
		for _, kind := range cmp.Or(r.Coverage, &Coverage{}).Kinds {
			if kind.shown() == evidence {
				rows = append(rows, newKindRow(r, kind))
			}
		}
	}
	return rows
}

func newKindRow(r *Report, kind KindCoverage) kindRow {
	row := kindRow{
		KindCoverage: kind,
		Tag:          tag{string(kind.shown()), kindWords[kind.shown()]},
		Counts:       findingCounts(r, kind),
		Bar:          fieldBar(kind),
		Found:        fieldMap{},
	}
	others := map[Evidence][]FieldCoverage{}
	for _, field := range kind.Fields {
		if links := fieldLinks(r, field); links != nil {
			row.Found.add(field, links)
		} else {
			others[field.shown()] = append(others[field.shown()], field)
		}
	}
	for _, evidence := range evidenceBestFirst {
		if fields := others[evidence]; fields != nil {
			row.Folds = append(row.Folds, newFieldFold(evidence, fields))
		}
	}
	return row
}

func newFieldFold(evidence Evidence, fields []FieldCoverage) fieldFold {
	fold := fieldFold{
		Title:  fmt.Sprintf("%d %s", len(fields), evidenceWords[evidence]),
		Open:   len(fields) <= openFields,
		Fields: fieldMap{},
	}
	for _, field := range fields {
		fold.Fields.add(field, nil)
	}
	return fold
}

func (m fieldMap) add(field FieldCoverage, links []link) {
	dot := strings.LastIndex(field.Path, ".")
	parent, name := field.Path[:max(dot, 0)], field.Path[dot+1:]
	cell := fieldCell{Name: name, Evidence: field.shown(), Title: evidenceWords[field.shown()], Links: links}
	if field.Reason != "" {
		cell.Title += ": " + field.Reason
	}
	m[parent] = append(m[parent], cell)
}

func fieldLinks(r *Report, field FieldCoverage) (links []link) {
	for _, f := range r.Findings {
		if slices.Contains(field.Findings, f.ID) {
			links = append(links, findingLink(f))
		}
	}
	return links
}

// fieldBar leaves the part of the fields that were not reached empty.
func fieldBar(kind KindCoverage) bar {
	b := bar{Width: len(kind.Fields)}
	if b.Width == 0 {
		return b
	}
	x := 0
	for _, evidence := range []Evidence{Judged, NoEffect, onlyTried} {
		if n := kind.countFields(evidence); n > 0 {
			b.Parts = append(b.Parts, resultCount{Result(evidence), n, x})
			x += n
		}
	}
	if kind.isOnlyTried() {
		b.Text = share{kind.countFields(onlyTried), b.Width}.text("field") + " tried"
	} else {
		b.Text = share{kind.countFields(Judged), b.Width}.text("field") + " judged"
	}
	return b
}

// findingCounts is empty for kinds that share a name, because a finding does not name the group of its kind.
func findingCounts(r *Report, kind KindCoverage) (counts []tag) {
	if countFunc(r.Coverage.Kinds, func(k KindCoverage) bool { return k.Kind == kind.Kind }) > 1 {
		return nil
	}
	own := slices.DeleteFunc(slices.Clone(r.Findings), func(f CheckFinding) bool { return f.Kind != kind.Kind })
	for _, count := range countStandings(own) {
		text := fmt.Sprintf("%d %s", count.N, count.Standing)
		if count.Standing == string(Bug) {
			text = plural(count.N, "bug")
		}
		counts = append(counts, tag{count.Standing, text})
	}
	return counts
}
