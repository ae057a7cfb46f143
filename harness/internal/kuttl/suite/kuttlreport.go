package suite

import (
	"encoding/xml"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/reconform/reconform/reports"
)

// These types have the fields of kuttl's report, whose own types are internal to it.
// One kuttl process runs one case here, and a case that does not load would be in none of their reports.

type kuttlReport struct {
	XMLName  xml.Name      `xml:"testsuites" json:"-"`
	Name     string        `xml:"name,attr" json:"name"`
	Tests    int           `xml:"tests,attr" json:"tests"`
	Failures int           `xml:"failures,attr" json:"failures"`
	Time     string        `xml:"time,attr" json:"time"`
	Suites   []*kuttlSuite `xml:"testsuite" json:"testsuite,omitempty"`
	Failure  *kuttlFailure `xml:"failure" json:"failure,omitempty"`
}

type kuttlSuite struct {
	Tests     int           `xml:"tests,attr" json:"tests"`
	Failures  int           `xml:"failures,attr" json:"failures"`
	Timestamp time.Time     `xml:"timestamp,attr" json:"timestamp"`
	Time      string        `xml:"time,attr" json:"time"`
	Name      string        `xml:"name,attr" json:"name"`
	Cases     []kuttlCase   `xml:"testcase" json:"testcase,omitempty"`
	Suites    []*kuttlSuite `xml:"testsuite" json:"testsuite,omitempty"`
}

type kuttlCase struct {
	Classname  string        `xml:"classname,attr" json:"classname"`
	Name       string        `xml:"name,attr" json:"name"`
	Timestamp  time.Time     `xml:"timestamp,attr" json:"timestamp"`
	Time       string        `xml:"time,attr" json:"time"`
	Assertions int           `xml:"assertions,attr" json:"assertions,omitempty"`
	Failure    *kuttlFailure `xml:"failure" json:"failure,omitempty"`
}

type kuttlFailure struct {
	Text    string `xml:",chardata" json:"text,omitempty"`
	Message string `xml:"message,attr" json:"message"`
	Type    string `xml:"type,attr" json:"type,omitempty"`
}

func seconds(s float64) string { return fmt.Sprintf("%.3f", s) }

// entries gives a case's setup and each step that ran.
func (t testCase) entries(result reports.Scenario, started time.Time) []kuttlCase {
	entry := func(name string, assertions int) kuttlCase {
		return kuttlCase{Classname: t.name, Name: name, Timestamp: started, Time: seconds(0), Assertions: assertions}
	}
	all := []kuttlCase{entry("setup", 0)}
	var failure *kuttlFailure
	switch result.Result {
	case reports.Fail:
		failure = &kuttlFailure{Message: "failed", Text: result.Failure.Message}
	case reports.Error:
		failure = &kuttlFailure{Message: string(result.Result), Text: result.Reason}
	}
	if failure != nil && (result.Failure == nil || result.Failure.Step == "" && !strings.Contains(failure.Text, "delete")) {
		all[0].Failure = failure
		return all
	}
	for _, step := range t.content.Steps {
		all = append(all, entry("step "+step.Name, len(step.Assert)+len(step.Errors)))
		if failure != nil && result.Failure.Step == step.Name {
			failure.Message = "failed in step " + step.Name
			all[len(all)-1].Failure = failure
			return all
		}
	}
	if failure != nil {
		all = append(all, entry("cleanup", 0))
		all[len(all)-1].Failure = failure
	}
	return all
}

func (s *kuttlSuite) count(cases ...kuttlCase) {
	for _, c := range cases {
		if s.Tests++; c.Failure != nil {
			s.Failures++
		}
	}
}

// WriteKuttlReport writes the report that the configuration asks for, if any.
func (r *Run) WriteKuttlReport(report *reports.Report) error {
	c := r.Config
	out := kuttlReport{Name: c.Name, Time: seconds(report.Seconds)}
	if report.Incomplete != "" {
		out.Failure = &kuttlFailure{Message: report.Incomplete}
	}
	for _, t := range r.cases {
		at := slices.IndexFunc(report.Scenarios, func(s reports.Scenario) bool { return s.Profile == t.profile() && s.Name == t.name })
		if at < 0 {
			continue
		}
		if n := len(out.Suites); n == 0 || out.Suites[n-1].Name != t.testDir {
			out.Suites = append(out.Suites, &kuttlSuite{Name: t.testDir, Timestamp: report.Started, Time: out.Time})
		}
		suite, result := out.Suites[len(out.Suites)-1], report.Scenarios[at]
		entries := t.entries(result, report.Started)
		if c.ReportGranularity == "test" {
			whole := kuttlCase{Classname: filepath.Base(t.testDir), Name: t.name, Timestamp: report.Started, Time: seconds(result.Seconds)}
			for _, entry := range entries {
				whole.Assertions += entry.Assertions
				whole.Failure = entry.Failure
			}
			entries = []kuttlCase{whole}
			suite.Cases = append(suite.Cases, whole)
		} else {
			steps := &kuttlSuite{Name: t.name, Timestamp: report.Started, Time: seconds(result.Seconds), Cases: entries}
			steps.count(entries...)
			suite.Suites = append(suite.Suites, steps)
		}
		suite.count(entries...)
	}
	for _, suite := range out.Suites {
		out.Tests, out.Failures = out.Tests+suite.Tests, out.Failures+suite.Failures
	}
	return c.writeReport(out)
}
