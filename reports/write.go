package reports

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/reconform/reconform/internal/owned"
)

const jsonName, summaryName = "report.json", "summary.md"

// An output is one of a run's reports.
type output struct {
	name  string
	write func(io.Writer, *Report) error
	// signature matches the file as any release has written it.
	signature *regexp.Regexp
}

var outputs = []output{
	{jsonName, writeJSON, regexp.MustCompile(`^\{\n  "apiVersion": "reconform\.test/`)},
	{"junit.xml", writeJUnit, regexp.MustCompile(`^<\?xml .*\n<testsuites name="reconform"`)},
	{"index.html", writeHTML, regexp.MustCompile(`<p class="brand">reconform report</p>`)},
	{summaryName, writeMarkdown, regexp.MustCompile(`^## reconform: `)},
	{"badge.svg", writeBadge, regexp.MustCompile(`>reconform</text>`)},
}

// checkOutput is written only by `reconform check`.
var checkOutput = output{sarifName, writeSARIF, regexp.MustCompile(`"driver": \{\s*"name": "reconform"`)}

// outputs adds to those of every run the ones that this run has something for.
func (r *Report) outputs() []output {
	all := slices.Clone(outputs)
	if r.Coverage != nil {
		all = append(all, checkOutput)
	}
	if r.statements() != nil {
		all = append(all, output{name: ProfileName, write: writeProfile})
	}
	return all
}

// recognizable are the files that can be known by their content.
func recognizable() []output {
	return append(slices.Clone(outputs), checkOutput, output{name: diffName, signature: outputs[0].signature})
}

// reportNames are all that an earlier run may have written.
func reportNames() []string {
	names := []string{ProfileName}
	for _, file := range recognizable() {
		names = append(names, file.name)
	}
	return names
}

// Write tallies r and writes report.json, junit.xml, index.html, summary.md and badge.svg to dir, which it creates.
// If r has Coverage it also writes findings.sarif, and with Statements coverage.out. Each file is whole or absent.
// It replaces only files that reconform wrote and nobody has edited since.
//
// If one cannot be written, as on a full disk, the run ends in an error. Write
// then marks r as incomplete and writes what it can of that instead, so that no
// file claims another verdict, whether of this run or an earlier one.
func Write(dir string, r *Report) error {
	r.Tally()
	folder, err := openFolder(dir)
	if err != nil {
		return fmt.Errorf("writing the reports: %w", err)
	}
	for _, file := range r.outputs() {
		if err := file.writeTo(folder, r); err != nil {
			err = fmt.Errorf("writing %s: %w", folder.Path(file.name), err)
			r.Incomplete = strings.TrimPrefix(r.Incomplete+"; "+err.Error(), "; ")
			r.Tally()
			writeWhatFits(folder, r)
			return err
		}
	}
	return nil
}

// writeWhatFits ignores its errors, since the first one has been reported.
func writeWhatFits(folder *owned.Folder, r *Report) {
	_ = folder.Remove(reportNames()...)
	for _, file := range r.outputs() {
		_ = file.writeTo(folder, r)
	}
}

func (o output) writeTo(folder *owned.Folder, r *Report) error {
	var text bytes.Buffer
	if err := o.write(&text, r); err != nil {
		return err
	}
	return folder.Write(o.name, text.Bytes())
}

func writeJSON(w io.Writer, r *Report) error { return encodeJSON(w, r) }

func encodeJSON(w io.Writer, value any) error {
	enc := json.NewEncoder(w)
	enc.SetIndent("", "  ")
	return enc.Encode(value)
}
