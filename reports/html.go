package reports

import (
	"cmp"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

var (
	//go:embed page/index.html
	pageHTML string
	//go:embed page/style.css
	pageCSS string
	//go:embed page/filter.js
	pageJS string
)

// A page is a report arranged for index.html.
type page struct {
	*Report
	Style  template.CSS
	Script template.JS
	// Policy lets the page run its own script and style, and load nothing.
	Policy  string
	Results []resultCount
	// Entries holds the scenarios, worst first.
	Entries []entry
	Tables  []requirementTable
}

type resultCount struct {
	Result Result
	N      int
}

type entry struct {
	Scenario
	Anchor string
	Open   bool
	// Asks holds the scenario's requirements, without their scenarios.
	Asks []requirement
}

type requirementTable struct {
	Profile string
	Rows    []requirement
}

type requirement struct {
	ID, Text string
	// Entries are worst first, so the first gives the requirement's standing.
	Entries []entry
}

// openEntries is how many failures are unfolded when the page loads.
const openEntries = 3

var worstFirst = []Result{Error, Fail, KnownFailure, Skip, Pass}

func writeHTML(w io.Writer, r *Report) error {
	t, err := template.New("index.html").Funcs(template.FuncMap{
		"text":      Printable,
		"join":      strings.Join,
		"highlight": highlight,
		"segments":  Counts.segments,
	}).Parse(pageHTML)
	if err != nil {
		return err
	}
	// A browser hashes what it has parsed, and a checkout may have added CRs.
	style, script := strings.ReplaceAll(pageCSS, "\r", ""), strings.ReplaceAll(pageJS, "\r", "")
	p := page{
		Report:  r,
		Style:   template.CSS(style),
		Script:  template.JS(script),
		Policy:  fmt.Sprintf("default-src 'none'; base-uri 'none'; form-action 'none'; style-src %s; script-src %s", hashSource(style), hashSource(script)),
		Results: r.counts().byResult(),
		Entries: entries(r),
	}
	for _, profile := range r.Profiles {
		if rows := requirements(profile, p.Entries); len(rows) > 0 {
			p.Tables = append(p.Tables, requirementTable{profile.Name, rows})
		}
	}
	return t.Execute(w, p)
}

func hashSource(s string) string {
	sum := sha256.Sum256([]byte(s))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}

func entries(r *Report) []entry {
	list := make([]entry, len(r.Scenarios))
	for i, s := range r.Scenarios {
		list[i] = entry{Scenario: s, Anchor: s.Profile + "/" + s.Name}
		for _, id := range s.Requirements {
			list[i].Asks = append(list[i].Asks, requirement{ID: id, Text: r.profile(s.Profile).Requirements[id]})
		}
	}
	slices.SortStableFunc(list, func(a, b entry) int {
		return cmp.Compare(slices.Index(worstFirst, a.Result), slices.Index(worstFirst, b.Result))
	})
	for i := range min(len(list), openEntries) {
		list[i].Open = list[i].Result == Fail || list[i].Result == Error
	}
	return list
}

// requirements lists also those that no scenario of this run names.
func requirements(p Profile, all []entry) []requirement {
	byID := map[string][]entry{}
	for id := range p.Requirements {
		byID[id] = nil
	}
	for _, e := range all {
		if e.Profile == p.Name {
			for _, id := range e.Requirements {
				byID[id] = append(byID[id], e)
			}
		}
	}
	var rows []requirement
	for _, id := range slices.SortedFunc(maps.Keys(byID), compareIDs) {
		rows = append(rows, requirement{id, p.Requirements[id], byID[id]})
	}
	return rows
}

// compareIDs puts FE-2 before FE-10.
func compareIDs(a, b string) int {
	stem := func(id string) string { return strings.TrimRightFunc(id, unicode.IsDigit) }
	return cmp.Or(cmp.Compare(stem(a), stem(b)), cmp.Compare(len(a), len(b)), cmp.Compare(a, b))
}

func (c Counts) byResult() []resultCount {
	all := []resultCount{{Error, c.Error}, {Fail, c.Fail}, {KnownFailure, c.KnownFailure}, {Skip, c.Skip}, {Pass, c.Pass}}
	return slices.DeleteFunc(all, func(rc resultCount) bool { return rc.N == 0 })
}

// A segment is part of a bar that is Counts.Total wide.
type segment struct {
	resultCount
	X int
}

func (c Counts) segments() []segment {
	var bar []segment
	x := 0
	for _, rc := range slices.Backward(c.byResult()) {
		bar = append(bar, segment{rc, x})
		x += rc.N
	}
	return bar
}

// A span is part of a message, with the class that styles it.
type span struct{ Class, Text string }

var mismatch = regexp.MustCompile(`^(.+?:\d+): (.*?expected )(.+?)(, got )(.+)`)

// highlight picks out the values in each line that reads "file:line: what:
// expected this, got that", and gives their place once, above them.
func highlight(message string) []span {
	var spans []span
	place := ""
	for line := range strings.Lines(Printable(message)) {
		m := mismatch.FindStringSubmatch(line)
		if m == nil {
			spans, place = append(spans, span{Text: line}), ""
			continue
		}
		if m[1] != place {
			place = m[1]
			spans = append(spans, span{"place", place + "\n"})
		}
		spans = append(spans, span{Text: "  " + m[2]}, span{"expected", m[3]}, span{Text: m[4]}, span{"actual", m[5]}, span{Text: line[len(m[0]):]})
	}
	return spans
}
