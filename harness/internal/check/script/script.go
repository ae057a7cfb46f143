// Package script writes a finding as a shell script that needs only kubectl, and fails while the problem is there.
package script

import (
	"cmp"
	_ "embed"
	"regexp"
	"slices"
	"strings"
	"text/template"
	"time"

	"al.essio.dev/pkg/shellescape"

	"github.com/reconform/reconform/harness/internal/check/checks"
	"github.com/reconform/reconform/harness/internal/check/execute"
	"github.com/reconform/reconform/harness/internal/check/history"
	"github.com/reconform/reconform/harness/internal/check/inputs"
	"github.com/reconform/reconform/harness/internal/engine/casefile"
	"github.com/reconform/reconform/harness/internal/observe/tap"
	"github.com/reconform/reconform/reports"
)

//go:embed reproduce.sh.tmpl
var source string

var layout = template.Must(template.New("").Funcs(template.FuncMap{"quote": shellescape.Quote, "comment": comment, "at": at}).Parse(source))

// Finding is what a script is to show.
type Finding struct {
	// Summary and Details must have no secret in them. Those of the Record are replaced.
	Summary string
	Details []string
	Record  execute.Record
	Symptom checks.Symptom
	// FixedByRefusal is as in a checks.Check, and Lasting as in a checks.Problem.
	FixedByRefusal, Lasting bool
	// Namespace is for the objects that name none.
	Namespace string
	// Operator is nil for a subject that has no manifests.
	Operator *Operator
}

// Operator says where the operator's Pods are.
type Operator struct{ Namespace, Selector, Container string }

// Script is the text of a reproduce.sh.
type Script struct {
	Text string
	// Needs says what keeps kubectl alone from telling whether the problem is there. It is empty if nothing does.
	Needs string
}

// view is what the template is given.
type view struct {
	Finding
	// Impossible says which step kubectl cannot take.
	Impossible string
	// Children are what the operator makes. Twin and Steps are shell code.
	Children    []tap.Ref
	Twin, Steps string
	ReadsLog    bool
}

// Uses reports whether a line of the steps begins with a command.
func (v view) Uses(command string) bool {
	return regexp.MustCompile(`(?m)^` + command + `( |$)`).MatchString(v.Twin + "\n" + v.Steps)
}

// Write makes the script for a finding.
func Write(f Finding) (Script, error) {
	// A script that looks for a line which the operator does not write would always pass.
	if readsLog(f.Symptom) && !hasLogged(f.Record, f.Symptom.Text) {
		f.Symptom = checks.Symptom{}
	}
	v := view{Finding: f, Impossible: impossible(f), Children: childrenIn(f.Symptom.Twin, f.Record), ReadsLog: readsLog(f.Symptom)}
	// They are cleaned together, so that a value has the same placeholder in both.
	histories, err := casefile.WithoutSecrets([]history.History{completed(f.Symptom.Twin), completed(f.Record)}, inputs.IsGenerated)
	if err != nil {
		return Script{}, err
	}
	v.Twin = v.commands(execute.Record{History: histories[0], Frames: f.Symptom.Twin.Frames}, false)
	v.Steps = v.commands(execute.Record{History: histories[1], Frames: f.Record.Frames}, true)
	var text strings.Builder
	if err := layout.Execute(&text, v); err != nil {
		return Script{}, err
	}
	needs := v.Impossible
	if needs == "" && f.Symptom.Expect == "" {
		needs = "a person to look at the outcome"
	}
	return Script{Text: text.String(), Needs: needs}, nil
}

func readsLog(s checks.Symptom) bool {
	return s.Expect == checks.NotLogged || s.Expect == checks.Reported
}

func hasLogged(r execute.Record, pattern string) bool {
	matches := regexp.MustCompile(pattern).MatchString
	return slices.ContainsFunc(r.Frames, func(f *execute.Frame) bool {
		// Panics and races are kept apart from the other lines, and for longer.
		return len(f.Panics)+len(f.Races) > 0 || slices.ContainsFunc(f.StepLog, matches)
	})
}

// longestSleep is the longest that a person is asked to wait.
const longestSleep = 5 * time.Minute

func impossible(f Finding) string {
	h := f.Record.History
	if f.Operator == nil {
		return "a subject that reconform starts"
	}
	longest := h.Linger.Duration
	for i, step := range h.Steps {
		longest = max(longest, step.Duration.Duration)
		switch step.Verb {
		case history.Inject:
			return "a fault that kubectl cannot bring about (" + cmp.Or(f.Record.Now().Fault, step.Fault) + ")"
		case history.Impair:
			return "a fault that kubectl cannot bring about (" + sentenceOf(h, i) + ")"
		case history.Downgrade:
			return "an upgrade from the older release"
		}
	}
	if longest > longestSleep {
		return "the operator's clock to be moved ahead by " + history.Span(longest)
	}
	return ""
}

// completed returns the record's history with the patches as they were sent.
func completed(r execute.Record) history.History {
	h := r.Trimmed()
	h.Steps = slices.Clone(h.Steps)
	for i, step := range h.Steps {
		if live := r.First(i).Now().Named[step.Target].Content; live != nil && step.Is(history.Patch, step.Target) {
			h.Steps[i].Patch = history.Replacing(step.Patch, r.First(i).Content(step.Target), live)
		}
	}
	return h
}

// childrenIn lists the children that have the same name in every run.
func childrenIn(records ...execute.Record) (children []tap.Ref) {
	for _, r := range records {
		for _, f := range r.Frames {
			for _, p := range f.Products {
				if p.Created && p.Of != "" && hasFixedName(p) && !slices.Contains(children, p.Ref) {
					children = append(children, p.Ref)
				}
			}
		}
	}
	return children
}

func hasFixedName(p execute.Product) bool { return !strings.ContainsAny(p.Key.Name, "*<") }

// at gives the three words by which the script's functions take an object: its resource, its namespace and its name.
func at(ref tap.Ref) string {
	resource := ref.Resource.Resource
	if ref.Resource.Group != "" {
		resource = strings.Join([]string{resource, ref.Resource.Version, ref.Resource.Group}, ".")
	}
	return shellescape.QuoteCommand([]string{resource, ref.Namespace, ref.Name})
}

// comment keeps a text on its line.
func comment(text string) string {
	return "# " + strings.ReplaceAll(reports.Printable(text), "\n", "\n# ")
}
