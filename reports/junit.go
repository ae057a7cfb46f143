package reports

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"strings"
)

type junitRun struct {
	XMLName  xml.Name     `xml:"testsuites"`
	Name     string       `xml:"name,attr"`
	Tests    int          `xml:"tests,attr"`
	Failures int          `xml:"failures,attr"`
	Errors   int          `xml:"errors,attr"`
	Time     string       `xml:"time,attr"`
	Suites   []junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	Name       string          `xml:"name,attr"`
	Tests      int             `xml:"tests,attr"`
	Failures   int             `xml:"failures,attr"`
	Errors     int             `xml:"errors,attr"`
	Skipped    int             `xml:"skipped,attr"`
	Time       string          `xml:"time,attr"`
	Timestamp  string          `xml:"timestamp,attr"`
	Properties []junitProperty `xml:"properties>property"`
	Cases      []junitCase     `xml:"testcase"`
}

type junitProperty struct {
	Name  string `xml:"name,attr"`
	Value string `xml:"value,attr"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	Time    string        `xml:"time,attr"`
	Skipped *junitOutcome `xml:"skipped"`
	Failure *junitOutcome `xml:"failure"`
	Error   *junitOutcome `xml:"error"`
	Output  string        `xml:"system-out,omitempty"`
	seconds float64
}

type junitOutcome struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// writeJUnit shows a failure or an error whenever the exit code is not 0, so
// that a CI server that reads only this file agrees with it.
func writeJUnit(w io.Writer, r *Report) error {
	run := junitRun{Name: "reconform", Time: junitTime(r.Seconds)}
	for _, p := range r.Profiles {
		var cases []junitCase
		for _, s := range r.Scenarios {
			if s.Profile == p.Name {
				cases = append(cases, scenarioCase(r, s))
			}
		}
		if p.Name == CheckProfile {
			cases = append(cases, checkCases(r)...)
		}
		run.add(r, p.Name, cases)
	}
	if r.Perturbation != nil {
		run.add(r, "replays", replayCases(r.Perturbation))
	}
	whole := junitCase{Name: "run", Class: "reconform", Output: warningLines(r.Warnings)}
	if problem := r.undecided(); problem != "" {
		whole.Error = &junitOutcome{Message: oneLine(problem), Text: Printable(strings.Join(r.Log, "\n"))}
	}
	if whole.Error != nil || whole.Output != "" {
		run.add(r, "reconform", []junitCase{whole})
	}
	if _, err := io.WriteString(w, xml.Header); err != nil {
		return err
	}
	enc := xml.NewEncoder(w)
	enc.Indent("", "  ")
	if err := enc.Encode(run); err != nil {
		return err
	}
	_, err := io.WriteString(w, "\n")
	return err
}

// undecided gives the cause of an exit code of 2 that no scenario carries.
func (r *Report) undecided() string {
	switch {
	case r.Incomplete != "":
		return "The run is incomplete: " + r.Incomplete
	case r.Verdict == VerdictSkipped && !r.isPart():
		return "No scenario ran."
	}
	return ""
}

func (run *junitRun) add(r *Report, name string, cases []junitCase) {
	if len(cases) == 0 {
		return
	}
	suite := junitSuite{Name: oneLine(name), Tests: len(cases), Cases: cases, Timestamp: r.Started.UTC().Format("2006-01-02T15:04:05")}
	suite.Properties = []junitProperty{
		{"subject", oneLine(r.Subject.String())},
		{"reconform", oneLine(r.Versions.Reconform)},
		{"kubernetes", oneLine(r.Versions.Kubernetes)},
	}
	if r.Versions.Kong != "" {
		suite.Properties = append(suite.Properties, junitProperty{"kong", oneLine(r.Versions.Kong)})
	}
	if r.Versions.Kcp != "" {
		suite.Properties = append(suite.Properties, junitProperty{"kcp", oneLine(r.Versions.Kcp)})
	}
	var seconds float64
	for i, c := range cases {
		cases[i].Time = junitTime(c.seconds)
		seconds += c.seconds
		switch {
		case c.Failure != nil:
			suite.Failures++
		case c.Error != nil:
			suite.Errors++
		case c.Skipped != nil:
			suite.Skipped++
		}
	}
	suite.Time = junitTime(seconds)
	run.Tests += suite.Tests
	run.Failures += suite.Failures
	run.Errors += suite.Errors
	run.Suites = append(run.Suites, suite)
}

func scenarioCase(r *Report, s Scenario) junitCase {
	c := junitCase{Name: oneLine(s.Name), Class: oneLine(s.Profile), Output: warningLines(s.Warnings), seconds: s.Seconds}
	outcome := &junitOutcome{Message: s.gist(), Text: r.Explain(s, allLines)}
	switch s.Result {
	case Pass:
	case Fail:
		c.Failure = outcome
	case Skip:
		c.Skipped = outcome
	case KnownFailure:
		outcome.Message = "known failure: " + outcome.Message
		c.Skipped = outcome
	default:
		c.Error = outcome
	}
	return c
}

func replayCases(p *Perturbation) []junitCase {
	var cases []junitCase
	failed := 0
	for _, f := range p.Findings {
		failed += 1 + len(f.SameCause)
	}
	if p.Ran > failed {
		cases = append(cases, junitCase{Name: "replays without a finding", Class: "replays"})
	}
	if p.Ran < p.Planned {
		cases = append(cases, junitCase{Name: "replays not run", Class: "replays", Skipped: &junitOutcome{Message: p.String()}})
	}
	for _, f := range p.Findings {
		cases = append(cases, junitCase{Name: oneLine(f.ID), Class: "replays", Failure: &junitOutcome{
			Message: f.Standing() + ": " + oneLine(f.Fault),
			Text:    f.Explain(allLines),
		}})
	}
	return cases
}

// checkCases gives a case for each finding, and one for each check that has none.
func checkCases(r *Report) []junitCase {
	var cases []junitCase
	for _, f := range r.Findings {
		c := junitCase{Name: oneLine(f.ID), Class: CheckProfile}
		outcome := &junitOutcome{Message: f.Standing() + ": " + oneLine(f.Summary), Text: f.Explain("", allLines)}
		if f.Fails() {
			c.Failure = outcome
		} else {
			c.Skipped = outcome
		}
		cases = append(cases, c)
	}
	if r.Coverage == nil {
		return cases
	}
	for _, check := range r.Coverage.Checks {
		c := junitCase{Name: oneLine(check.Name), Class: CheckProfile}
		if check.Histories == 0 {
			c.Skipped = &junitOutcome{Message: oneLine(cmp.Or(check.Skipped, "not run"))}
		}
		if len(r.findingsOf(check)) == 0 {
			cases = append(cases, c)
		}
	}
	return append(cases, coverageCases(r)...)
}

// coverageCases passes only a kind that was judged. Whatever else the run has left out is a skipped case, as it does not fail the run.
func coverageCases(r *Report) []junitCase {
	var cases []junitCase
	skip := func(name, message string, lines ...string) {
		outcome := &junitOutcome{Message: oneLine(message), Text: Printable(strings.Join(lines, "\n"))}
		cases = append(cases, junitCase{Name: oneLine(name), Class: CheckProfile, Skipped: outcome})
	}
	c := r.Coverage
	for _, kind := range c.Kinds {
		if kind.Evidence != Judged {
			skip("kind "+kind.Kind, kind.String(), kind.Details()...)
			continue
		}
		output := Printable(strings.Join(append([]string{kind.String()}, kind.Details()...), "\n"))
		cases = append(cases, junitCase{Name: oneLine("kind " + kind.Kind), Class: CheckProfile, Output: output})
	}
	if c.Ran < c.Planned {
		skip("histories not run", c.String())
	}
	if len(c.Errors) > 0 {
		skip("errors", plural(len(c.Errors), "error"), c.Errors...)
	}
	if len(c.Limits) > 0 {
		skip("limits", plural(len(c.Limits), "limit")+" left something out", c.Limits...)
	}
	if why := r.WhyPartial(); why != "" {
		skip("verdict", why)
	}
	return cases
}

func warningLines(warnings []Warning) string {
	var b strings.Builder
	for _, w := range warnings {
		fmt.Fprintf(&b, "warning: %s: %s\n", oneLine(w.Kind), Printable(w.Message))
	}
	return b.String()
}

// gist is the shortest account of why a scenario did not pass.
func (s Scenario) gist() string {
	if s.Reason != "" || s.Failure == nil {
		return oneLine(cmp.Or(s.Reason, string(s.Result)))
	}
	first, _, _ := strings.Cut(strings.TrimSpace(s.Failure.Message), "\n")
	if s.Failure.Step != "" {
		first = "step " + s.Failure.Step + ": " + first
	}
	return oneLine(first)
}

func junitTime(seconds float64) string { return fmt.Sprintf("%.3f", seconds) }
