package explore

import (
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/reconform/reconform/harness/internal/base/fieldpath"
	"github.com/reconform/reconform/harness/internal/check/execute"
	"github.com/reconform/reconform/harness/internal/check/history"
	"github.com/reconform/reconform/harness/internal/check/script"
	"github.com/reconform/reconform/harness/internal/observe/snapshot"
	"github.com/reconform/reconform/harness/internal/observe/trace"
	"github.com/reconform/reconform/harness/internal/project"
	"github.com/reconform/reconform/reports"
)

// This file puts a suspicion into words, and writes its folder.

// padding matches what makes a name as long as it may be.
var padding = regexp.MustCompile(`x{20,}`)

func shortened(lines []string) (short []string) {
	for _, line := range lines {
		short = append(short, padding.ReplaceAllString(line, "xxx…"))
	}
	return short
}

func (e *explorer) describe(s suspicion, id string) reports.CheckFinding {
	k, last := s.kind, s.Record.Now()
	f := reports.CheckFinding{
		ID: id, Check: s.Check, Level: s.Level, Summary: k.name() + ": " + s.Summary, Kind: k.name(), Field: s.from.origin(),
		Steps: shortened(s.History.Story(k.sampleFiles(e.Project.Dir))), Details: shortened(s.Details),
		Writes: shortened(abridged(writesIn(last))), Log: shortened(abridged(last.StepLog)), Location: e.locate(s),
	}
	// The steps of any other check name the field already.
	if field := s.from.field(); field != "" && e.check(s.Check).Passive {
		f.Details = append(f.Details, "found by varying "+field)
	}
	if i := slices.IndexFunc(e.known, func(n *known) bool { return n.ID == id }); i >= 0 {
		f.Known = e.known[i].Reason
	}
	return f
}

// writesIn has a line for each of the operator's writes in a step, with the fields that it has changed. A repeat stands once.
func writesIn(f *execute.Frame) (lines []string) {
	seen := sets.New[string]()
	for i := f.Start; i < len(f.Writes); i++ {
		if !f.Writes[i].BySubject() {
			continue
		}
		line, fields := fmt.Sprintf("%.400s", f.Writes[i].Describe()), sets.New[string]()
		for _, change := range trace.Changes(f.Writes, i) {
			fields.Insert(snapshot.Setting(change.Path))
		}
		if fields.Len() > 0 && !f.Writes[i].IsEvent() && !f.Writes[i].Created {
			line += ", in " + strings.Join(sets.List(fields), " and ")
		}
		if !seen.Has(line) {
			lines = append(lines, line)
		}
		seen.Insert(line)
	}
	return lines
}

// endLines is how many lines of a long list stay at its start, and at its end.
const endLines = 20

func abridged(lines []string) []string {
	left := len(lines) - 2*endLines
	if left < 2 {
		return lines
	}
	return slices.Concat(lines[:endLines], []string{fmt.Sprintf("(%d more lines)", left)}, lines[len(lines)-endLines:])
}

// neededField is the varied field if the suspicion's history still depends on it, and is otherwise empty.
func (s suspicion) neededField() string {
	field := s.from.origin()
	if field == "" {
		return ""
	}
	var keys []string
	for _, segment := range fieldpath.Path(field).Segments() {
		if segment.IsItem {
			break
		}
		keys = append(keys, segment.Name)
	}
	valueIn := func(o *unstructured.Unstructured) any {
		value, _, _ := unstructured.NestedFieldNoCopy(o.Object, keys...)
		return value
	}
	value, usual := valueIn(s.History.Objects[history.Instance]), valueIn(s.kind.base.Unstructured)
	// Shrinking takes out fields too.
	isVaried := !reflect.DeepEqual(value, usual) && (value != nil || valueIn(s.from.build().Objects[history.Instance]) == nil)
	if isVaried || s.History.Patches(keys) {
		return field
	}
	return ""
}

func (e *explorer) locate(s suspicion) *reports.Location {
	if at := e.tree.Frame(s.Source); at != nil {
		return at
	}
	if at := e.tree.Field(s.History.Objects[history.Instance].GroupVersionKind(), fieldpath.Path(s.neededField())); at != nil {
		return at
	}
	return e.tree.File(s.kind.samples[0].File, s.kind.samples[0].Line)
}

// writeFolder writes a finding's kuttl case, its script and its issue.
func (e *explorer) writeFolder(found confirmed) error {
	f, s := found.CheckFinding, found.suspicion
	e.redactor.CheckFinding(&f)
	reproduction, err := script.Write(script.Finding{
		Summary: f.Summary, Details: f.Details, Record: s.Record, Symptom: s.Symptom, Namespace: namespace, Operator: operatorOf(e.Project),
		FixedByRefusal: found.written.Check.FixedByRefusal, Lasting: s.Lasting,
	})
	if err != nil {
		return err
	}
	c := found.written.Case()
	c.Attachments = map[string][]byte{
		reports.ScriptName: []byte(reproduction.Text),
		reports.IssueName:  f.Issue(e.report.Subject, e.report.Versions, reproduction.Text, reproduction.Needs),
	}
	_, err = c.Write(e.Out, found.ID)
	return err
}

func operatorOf(p *project.Project) *script.Operator {
	if p.Workload == nil {
		return nil
	}
	selector := metav1.FormatLabelSelector(p.Workload.Spec.Selector)
	return &script.Operator{Namespace: p.Workload.Namespace, Selector: selector, Container: p.Container.Name}
}
