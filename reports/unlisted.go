package reports

import (
	"os"
	"path"
	"slices"
	"strings"
	"time"

	"sigs.k8s.io/yaml"

	"github.com/reconform/reconform/internal/owned"
)

// A folder has no list of its files if an earlier release wrote it, or if it was copied without its hidden files, as CI artifacts are.
// Its files are then known by their content, and an edit by its time: files that were written or copied together are equally old.
const (
	reportsSpread = 10 * time.Second
	caseSpread    = 500 * time.Millisecond
)

// SecretsNote heads a file of a case in which the values of Secrets were replaced.
const SecretsNote = "# The values of Secrets have been replaced. If the operator needs valid ones, put them in.\n"

// openFolder also adopts the reports and cases that are not listed, but are evidently reconform's and unedited.
func openFolder(dir string) (*owned.Folder, error) {
	f, err := owned.Open(dir)
	if err != nil {
		return nil, err
	}
	unlisted := map[string][]byte{}
	var times []time.Time
	for _, file := range recognizable() {
		if f.Lists(file.name) {
			continue
		}
		if content, err := f.Read(file.name); err == nil && file.signature.Match(content) {
			unlisted[file.name] = content
			times = append(times, modified(f, file.name))
		}
	}
	if len(unlisted) == 0 {
		return f, nil
	}
	latest := slices.MinFunc(times, time.Time.Compare).Add(reportsSpread)
	for name, content := range unlisted {
		if !modified(f, name).After(latest) {
			f.Adopt(name, content)
		}
	}
	if report, err := Read(f.Path(jsonName)); err == nil && unlisted[jsonName] != nil {
		for _, dir := range caseDirs(f) {
			if report.hasCase(dir) {
				adoptCase(f, dir, latest)
			}
		}
	}
	return f, nil
}

func (r *Report) hasCase(dir string) bool {
	if slices.ContainsFunc(r.Findings, func(f CheckFinding) bool { return f.Case == dir }) {
		return true
	}
	// A replay's finding names its case only in its command.
	selects := func(f Finding) bool { return strings.Contains(f.Command, "^"+path.Base(dir)+"$") }
	return r.Perturbation != nil && slices.ContainsFunc(r.Perturbation.Findings, selects)
}

// adoptCase adopts all of a case's steps or none.
func adoptCase(f *owned.Folder, dir string, latest time.Time) {
	steps := map[string][]byte{}
	var times []time.Time
	for _, name := range slices.Concat(stepsOf(f, dir), attachmentsOf(f, dir)) {
		content, err := f.Read(name)
		if err != nil || f.Lists(name) || stepName.MatchString(path.Base(name)) && !isMarshalled(string(content)) {
			return
		}
		steps[name] = content
		times = append(times, modified(f, name))
	}
	if len(steps) == 0 {
		return
	}
	oldest, newest := slices.MinFunc(times, time.Time.Compare), slices.MaxFunc(times, time.Time.Compare)
	if newest.After(latest) || newest.Sub(oldest) > caseSpread {
		return
	}
	for name, content := range steps {
		f.Adopt(name, content)
	}
}

// isMarshalled reports whether YAML is laid out as a program writes it: with sorted keys and no comments.
func isMarshalled(text string) bool {
	for document := range strings.SplitSeq(strings.TrimPrefix(text, SecretsNote), "\n---\n") {
		document = strings.TrimSuffix(document, "\n") + "\n"
		asJSON, err := yaml.YAMLToJSON([]byte(document))
		if err != nil {
			return false
		}
		again, err := yaml.JSONToYAML(asJSON)
		if err != nil || string(again) != document && document != replayAssert {
			return false
		}
	}
	return true
}

// replayAssert is the one document that a release wrote with unsorted keys.
const replayAssert = `apiVersion: reconform.test/v1alpha1
kind: Replay
metadata:
  name: replay
status:
  verdict: Holds
  message: ""
`

// modified is the present for a file that has just gone.
func modified(f *owned.Folder, name string) time.Time {
	info, err := os.Lstat(f.Path(name))
	if err != nil {
		return time.Now()
	}
	return info.ModTime()
}
