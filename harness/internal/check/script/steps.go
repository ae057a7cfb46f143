package script

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"path"
	"slices"
	"strings"
	"time"

	"al.essio.dev/pkg/shellescape"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/yaml"

	"github.com/reconform/reconform/harness/internal/check/checks"
	"github.com/reconform/reconform/harness/internal/check/execute"
	"github.com/reconform/reconform/harness/internal/check/history"
	"github.com/reconform/reconform/harness/internal/observe/snapshot"
	"github.com/reconform/reconform/harness/internal/observe/tap"
	"github.com/reconform/reconform/reports"
)

// commands spells out a record's steps. isJudged says that its last step is the one that the symptom is about.
func (v view) commands(r execute.Record, isJudged bool) string {
	var lines []string
	for i, step := range r.Steps {
		isLast := isJudged && i == len(r.Steps)-1
		if sentence := sentenceOf(r.History, i); sentence != "" {
			lines = append(lines, "", "say "+shellescape.Quote(reports.Printable(sentence)))
		}
		if isLast && (v.Symptom.Expect == checks.AsBefore || v.Symptom.Expect == checks.Changed) {
			lines = append(lines, "remember")
		}
		lines = append(lines, v.command(r.First(i+1), isLast)...)
		if r.Lingers(step) {
			lines = append(lines, sleep(r.Linger.Duration))
		}
		if child, found := firstChild(r.Frames[i]); found && i == r.Birth() && (!isLast || !v.ReadsLog) {
			lines = append(lines, "await "+at(child))
		}
		if step.Verb != history.Wait && (r.First(i+1).IsJudged() || step.Target.IsMember() && !step.Hurry) {
			lines = append(lines, "settle")
		}
	}
	return strings.Join(lines, "\n")
}

// sentenceOf tells one step.
func sentenceOf(h history.History, index int) string { return h.First(index + 1).TellLast(nil) }

// firstChild is one whose creation shows that the operator is at work.
func firstChild(f *execute.Frame) (_ tap.Ref, found bool) {
	for _, w := range f.StepWrites() {
		if p, exists := f.Product(w.Ref); exists && w.IsWork() && w.Created && hasFixedName(p) {
			return p.Ref, true
		}
	}
	return tap.Ref{}, false
}

// command takes the last step of a record.
func (v view) command(r execute.Record, isLast bool) (lines []string) {
	step, ref := r.Last(), r.Now().Target
	object := at(ref)
	if prefix, _, isGenerated := strings.Cut(path.Base(step.Child.Name), "*"); isGenerated {
		prefix, _, _ = strings.Cut(prefix, "<")
		lines = []string{"pick " + at(tap.Ref{Resource: ref.Resource, Namespace: ref.Namespace, Name: prefix})}
		object = `"${picked[@]}"`
	}
	switch step.Verb {
	case history.Create:
		return v.creation(r)
	case history.Patch:
		patchType := "merge"
		if step.Child != (history.Child{}) && scheme.Scheme.IsGroupRegistered(ref.Resource.Group) {
			patchType = "strategic"
		}
		patch, _ := json.Marshal(step.Patch) // It came from JSON.
		return append(lines, fmt.Sprintf("%spatch %s --type %s --patch %s", writer(step), object, patchType, shellescape.Quote(string(patch))))
	case history.Delete:
		if step.Held {
			lines = append(lines, "hold "+object)
		}
		cascade := strings.ToLower(string(cmp.Or(step.Propagation, metav1.DeletePropagationBackground)))
		return append(lines, "write delete "+object+" --ignore-not-found --wait=false --cascade="+cascade)
	case history.Rewrite:
		ref.Resource.Version = step.Version
		return []string{"rewrite " + at(ref)}
	case history.Reconcile:
		return v.reconciles(object, step.Times, isLast)
	case history.Restart:
		return []string{"restart"}
	case history.Wait:
		return []string{sleep(step.Duration.Duration)}
	}
	return []string{"# kubectl cannot take this step."}
}

// writer is the function that sends a step's write. Only the refusal of the instance itself can be a fix.
func writer(s history.Step) string {
	if s.Is(s.Verb, history.Instance) {
		return "offer "
	}
	return "write "
}

func (v view) creation(r execute.Record) (lines []string) {
	step, ref := r.Last(), r.Now().Target
	o := r.Content(step.Target).DeepCopy()
	if r.IsForeign(step.Target) {
		o = history.Respelled(o, snapshot.NamespaceMask, v.Namespace)
	}
	o.SetNamespace(ref.Namespace)
	manifest, _ := yaml.Marshal(o.Object) // It came from JSON.
	command := writer(step) + "create"
	if ref.Is("namespaces") || r.Birth() < 0 && !step.Target.IsMember() && step.Owner == "" {
		command = "provide"
	}
	if slices.ContainsFunc(r.Steps, func(s history.Step) bool { return s.Is(history.Delete, step.Target) }) {
		lines = []string{"gone " + at(ref)}
	}
	// No line of a marshalled object is a bare word at the margin, so none ends the document early.
	lines = append(lines, fmt.Sprintf("%s %s <<'EOF'\n%sEOF", command, at(ref), manifest))
	if step.Owner != "" {
		owner := slices.IndexFunc(r.Steps, func(s history.Step) bool { return s.Is(history.Create, step.Owner) })
		lines = append(lines, "adopt "+at(r.Frames[owner].Target)+" "+at(ref))
	}
	return lines
}

// reconciles looks after each one, as a value may change and change back. An operator may ignore the nudges, and no operator ignores a restart.
func (v view) reconciles(object string, times int, isLast bool) []string {
	look := ""
	if isLast && v.Symptom.Expect == checks.AsBefore {
		look = "; holds || reproduced"
	}
	return []string{fmt.Sprintf("for _ in $(seq %d); do nudge %s%s; done", max(1, times), object, look), "restart"}
}

func sleep(d time.Duration) string { return fmt.Sprint("sleep ", int(math.Ceil(d.Seconds()))) }
