package reports

import (
	"fmt"
	"io"
	"net/url"
	"strings"
)

const sarifName = "findings.sarif"

// These types are the part of SARIF 2.1.0 that code scanning shows.
type (
	sarifLog struct {
		Schema  string     `json:"$schema"`
		Version string     `json:"version"`
		Runs    []sarifRun `json:"runs"`
	}
	sarifRun struct {
		Tool struct {
			Driver sarifDriver `json:"driver"`
		} `json:"tool"`
		Invocations []sarifInvocation `json:"invocations"`
		Results     []sarifResult     `json:"results"`
	}
	sarifDriver struct {
		Name    string      `json:"name"`
		Version string      `json:"version,omitempty"`
		Rules   []sarifRule `json:"rules"`
	}
	sarifInvocation struct {
		Successful bool `json:"executionSuccessful"`
	}
	sarifRule struct {
		ID          string    `json:"id"`
		Description sarifText `json:"shortDescription"`
	}
	sarifText struct {
		Text string `json:"text"`
	}
	sarifResult struct {
		Rule         string             `json:"ruleId"`
		Level        string             `json:"level"`
		Message      sarifText          `json:"message"`
		Locations    []sarifLocation    `json:"locations,omitempty"`
		Fingerprints map[string]string  `json:"partialFingerprints"`
		Baseline     string             `json:"baselineState,omitempty"`
		Suppressions []sarifSuppression `json:"suppressions,omitempty"`
	}
	sarifLocation struct {
		Physical struct {
			Artifact struct {
				URI string `json:"uri"`
			} `json:"artifactLocation"`
			Region struct {
				Line int `json:"startLine"`
			} `json:"region"`
		} `json:"physicalLocation"`
	}
	sarifSuppression struct {
		Kind          string `json:"kind"`
		Justification string `json:"justification"`
	}
)

func writeSARIF(w io.Writer, r *Report) error {
	run := sarifRun{Invocations: []sarifInvocation{{r.ExitCode() < 2}}, Results: []sarifResult{}}
	run.Tool.Driver = sarifDriver{Name: "reconform", Version: r.Versions.Reconform, Rules: []sarifRule{}}
	for _, check := range r.Coverage.Checks {
		run.Tool.Driver.Rules = append(run.Tool.Driver.Rules, sarifRule{check.Name, sarifText{check.Requirement}})
	}
	for _, f := range r.Findings {
		run.Results = append(run.Results, f.sarif())
	}
	return encodeJSON(w, sarifLog{"https://json.schemastore.org/sarif-2.1.0.json", "2.1.0", []sarifRun{run}})
}

// sarifEscapes keeps a message from being read as having links or placeholders.
var sarifEscapes = strings.NewReplacer("[", `\[`, "]", `\]`, "{", "{{", "}", "}}")

func (f CheckFinding) sarif() sarifResult {
	result := sarifResult{
		Rule: f.Check, Level: "note", Fingerprints: map[string]string{"reconformFinding/v1": f.ID},
		Message:  sarifText{sarifEscapes.Replace(fmt.Sprintf("%s\n%sID: %s", oneLine(f.Summary), f.Explain("", 0), oneLine(f.ID)))},
		Baseline: map[Origin]string{New: "new", Existing: "unchanged"}[f.Origin],
	}
	if f.Fails() {
		result.Level = "error"
	} else if f.Level != Advice && f.Known == "" {
		result.Level = "warning"
	}
	if f.Known != "" {
		result.Suppressions = []sarifSuppression{{"external", f.Known}}
	}
	if f.Location != nil {
		result.Locations = make([]sarifLocation, 1)
		result.Locations[0].Physical.Artifact.URI = (&url.URL{Path: f.Location.File}).String()
		result.Locations[0].Physical.Region.Line = f.Location.Line
	}
	return result
}
