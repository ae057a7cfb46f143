package reports

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"io"
	"net/url"
	"slices"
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
		ID    string    `json:"id"`
		Short sarifText `json:"shortDescription"`
		Full  sarifText `json:"fullDescription"`
		Help  sarifText `json:"help"`
	}
	sarifText struct {
		Text string `json:"text"`
	}
	sarifResult struct {
		Rule         string             `json:"ruleId"`
		Level        string             `json:"level"`
		Message      sarifText          `json:"message"`
		Locations    []sarifLocation    `json:"locations"`
		Fingerprints map[string]string  `json:"partialFingerprints"`
		Baseline     string             `json:"baselineState,omitempty"`
		Suppressions []sarifSuppression `json:"suppressions"`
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

const sarifHelp = "The finding's folder in the reports has a test and a script that reproduce it. " +
	"To keep it from failing later checks, run: reconform accept ID --reason TEXT"

func writeSARIF(w io.Writer, r *Report) error {
	run := sarifRun{Invocations: []sarifInvocation{{r.ExitCode() < 2}}, Results: []sarifResult{}}
	rules := []sarifRule{}
	addRule := func(check, requirement string) {
		if !slices.ContainsFunc(rules, func(rule sarifRule) bool { return rule.ID == check }) {
			text := sarifText{sarifEscapes.Replace(cmp.Or(requirement, "The "+check+" check holds."))}
			rules = append(rules, sarifRule{check, text, text, sarifText{sarifHelp}})
		}
	}
	for _, check := range r.Coverage.Checks {
		addRule(check.Name, check.Requirement)
	}
	hasBase := slices.ContainsFunc(r.Findings, func(f CheckFinding) bool { return f.Origin != "" })
	for _, f := range r.Findings {
		addRule(f.Check, "")
		result := f.sarif()
		// SARIF wants this of all results or of none. A known finding is not run on the base, and any other is new unless it shows there.
		if hasBase {
			result.Baseline = "new"
			if f.Origin == Existing || f.Known != "" {
				result.Baseline = "unchanged"
			}
		}
		run.Results = append(run.Results, result)
	}
	run.Tool.Driver = sarifDriver{Name: "reconform", Version: r.Versions.Reconform, Rules: rules}
	return encodeJSON(w, sarifLog{"https://json.schemastore.org/sarif-2.1.0.json", "2.1.0", []sarifRun{run}})
}

// sarifEscapes keeps a message from being read as having links or placeholders.
var sarifEscapes = strings.NewReplacer("](", `]\(`, "{", "{{", "}", "}}")

func (f CheckFinding) sarif() sarifResult {
	result := sarifResult{
		Rule: f.Check, Level: "note", Locations: make([]sarifLocation, 1), Suppressions: []sarifSuppression{},
		Message: sarifText{sarifEscapes.Replace(fmt.Sprintf("%s\n%sID: %s", oneLine(f.Summary), f.Explain("", 0), oneLine(f.ID)))},
		// GitHub tells alerts apart only by the second. Left to itself it hashes the line, which several findings of a check may share.
		Fingerprints: map[string]string{
			"reconformFinding/v1": f.ID, "primaryLocationLineHash": fmt.Sprintf("%.8x:1", sha256.Sum256([]byte(f.ID))),
		},
	}
	if f.Fails() {
		result.Level = "error"
	} else if f.Level != Advice && f.Known == "" {
		result.Level = "warning"
	}
	if f.Known != "" {
		result.Suppressions = []sarifSuppression{{"external", f.Known}}
	}
	// GitHub takes no result without a location.
	at := cmp.Or(f.Location, &Location{File: "reconform.yaml"})
	result.Locations[0].Physical.Artifact.URI = (&url.URL{Path: at.File}).String()
	result.Locations[0].Physical.Region.Line = max(1, at.Line)
	return result
}
