package history

import (
	"fmt"
	"maps"
	"path"
	"reflect"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/reconform/reconform/harness/internal/base/fieldpath"
	"github.com/reconform/reconform/harness/internal/check/inputs"
	"github.com/reconform/reconform/reports"
)

// maxSentence cuts a step with a very large object.
const maxSentence = 400

// Story says what the history does, in a sentence for each step. Companions that are created one after another share a sentence.
// A long object is told as a change to the nearest of the samples, which are given by the names of their files.
func (h History) Story(samples map[string]*unstructured.Unstructured) (sentences []string) {
	createsCompanion := func(s Step) bool {
		return s.Verb == Create && !s.Target.IsInstance() && s.Owner == "" && (!s.Target.IsMember() || s.Hurry)
	}
	for i, step := range h.Steps {
		sentence := reports.Clip(h.First(i+1).TellLast(samples), maxSentence)
		if i > 0 && createsCompanion(step) && createsCompanion(h.Steps[i-1]) {
			sentences[len(sentences)-1] += "," + strings.TrimPrefix(sentence, string(Create))
		} else if sentence != "" {
			sentences = append(sentences, sentence)
		}
		if h.Lingers(step) && h.IsScheduled() {
			sentences = append(sentences, "wait until the operator acts")
		} else if h.Lingers(step) {
			sentences = append(sentences, "wait for "+Span(h.Linger.Duration))
		}
	}
	return sentences
}

// TellLast says what the last step does.
func (h History) TellLast(samples map[string]*unstructured.Unstructured) string {
	step, before := h.Last(), h.First(len(h.Steps)-1)
	switch step.Verb {
	case Create:
		if step.Target == Instance && before.Birth() < 0 {
			return strings.TrimSpace("create " + h.call(step) + " " + describe(h.Content(Instance), samples))
		}
		if step.Target.IsMember() && !step.Hurry {
			return strings.TrimSpace("create " + h.call(step) + " " + describe(h.Content(step.Target), nil))
		}
		if step.Owner != "" {
			return "create " + h.call(step) + ", with " + h.call(Step{Target: step.Owner}) + " as its controller"
		}
		return "create " + h.call(step) + map[Name]string{Instance: " again", Neighbour: " with the same spec"}[step.Target]
	case Patch:
		if step.Is(Patch, Instance) {
			return strings.Join(edits("", before.Content(Instance).Object, h.Content(Instance).Object), "; ")
		}
		if step.Child != (Child{}) {
			return "patch " + h.call(step) + " with " + inputs.Show(step.Patch)
		}
		return "edit " + h.call(step)
	case Delete:
		if step.Propagation == metav1.DeletePropagationForeground {
			return "delete " + h.call(step) + " in the foreground"
		}
		if step.Held {
			return "delete " + h.call(step) + ", while another manager's finalizer holds it"
		}
		return "delete " + h.call(step)
	case Impair:
		return step.Trouble.tell()
	case Heal:
		if before.Trouble() == SlowGarbage {
			return "let the garbage collector catch up"
		}
		return "let the Pods become ready"
	case Rewrite:
		return "read it as " + step.Version + ", and write it back"
	case Reconcile:
		return "make the operator reconcile it again"
	case Restart:
		return "restart the operator"
	case Downgrade:
		return "run the older release"
	case Upgrade:
		return "upgrade the operator"
	case Inject:
		return "prepare the fault " + step.Fault
	case Wait:
		return "wait for " + Span(step.Duration.Duration)
	}
	return ""
}

func (t Trouble) tell() string {
	if group := t.AbsentGroup(); group != "" {
		return "take the API group " + group + " away"
	}
	return map[Trouble]string{
		UnreadyPods: "keep the Pods from being ready", CrashingPods: "make the Pods crash",
		UnreadyNewPods: "keep new Pods from becoming ready", SlowGarbage: "let the garbage collector fall behind",
	}[t]
}

// Span reads as "20s", "10m", "1h30m" or "30 days".
func Span(d time.Duration) string {
	const day = 24 * time.Hour
	switch {
	case d >= 2*day:
		return fmt.Sprint(int(d.Round(day)/day), " days")
	case d >= 10*time.Minute:
		return strings.Replace(strings.TrimSuffix(d.Round(time.Minute).String(), "0s"), "h0m", "h", 1)
	case d >= time.Second:
		return d.Round(time.Second).String()
	}
	return d.Round(time.Millisecond).String()
}

// call names the object on which a step acts.
func (h History) call(step Step) string {
	if step.Child != (Child{}) {
		return "its " + step.Child.Kind + " " + path.Base(step.Child.Name)
	}
	o := h.Objects[step.Target]
	if step.Target == Neighbour && o.GetNamespace() != h.Objects[Instance].GetNamespace() {
		return o.GetKind() + " " + nameOf(o) + " in namespace " + o.GetNamespace()
	}
	return o.GetKind() + " " + nameOf(o)
}

// nameOf spares the reader a name that has been made long on purpose.
func nameOf(o *unstructured.Unstructured) string {
	if name := o.GetName(); len(name) >= validation.DNS1123LabelMaxLength {
		return fmt.Sprintf("%.20s… (a name of %d characters)", name, len(name))
	}
	return o.GetName()
}

// longDescription is the length from which a reader would rather be told how an object differs from a sample.
const longDescription = 160

func describe(o *unstructured.Unstructured, samples map[string]*unstructured.Unstructured) (text string) {
	if fields := fieldsOf("", contentOf(o).Object); fields != nil {
		text = "with " + strings.Join(fields, ", ")
	}
	if len(text) < longDescription {
		return text
	}
	for _, file := range slices.Sorted(maps.Keys(samples)) {
		changes := edits("", contentOf(samples[file]).Object, contentOf(o).Object)
		relative := strings.TrimSuffix("as in "+file+", but "+strings.Join(changes, "; "), ", but ")
		if len(relative) < len(text) {
			text = relative
		}
	}
	return text
}

// contentOf is an object without its type, and with only the labels and annotations of its metadata.
func contentOf(o *unstructured.Unstructured) *unstructured.Unstructured {
	content := maps.Clone(o.Object)
	maps.DeleteFunc(content, func(key string, _ any) bool { return key == "apiVersion" || key == "kind" || key == "metadata" })
	stripped := &unstructured.Unstructured{Object: content}
	stripped.SetLabels(o.GetLabels())
	stripped.SetAnnotations(o.GetAnnotations())
	return stripped
}

// fieldsOf gives each value with its path. It enters the objects at the top, and those with one field.
func fieldsOf(at fieldpath.Path, content map[string]any) (fields []string) {
	for _, name := range slices.Sorted(maps.Keys(content)) {
		here := at.Key(name)
		inner, _ := content[name].(map[string]any)
		if len(inner) == 1 || at == "" && len(inner) > 0 {
			fields = append(fields, fieldsOf(here, inner)...)
		} else {
			fields = append(fields, here.String()+": "+inputs.Show(content[name]))
		}
	}
	return fields
}

// edits says how one value becomes another. It names the place within a list, so that a long list does not hide the change.
func edits(at fieldpath.Path, from, to any) (sentences []string) {
	oldObject, _ := from.(map[string]any)
	newObject, _ := to.(map[string]any)
	oldList, _ := from.([]any)
	newList, _ := to.([]any)
	shared := min(len(oldList), len(newList))
	switch {
	case reflect.DeepEqual(from, to):
	case to == nil && at == "metadata":
		return edits(at, from, map[string]any{})
	case to == nil:
		return []string{"remove " + at.String()}
	case oldObject != nil && newObject != nil || len(newObject) == 1:
		for _, name := range sets.List(sets.KeySet(oldObject).Union(sets.KeySet(newObject))) {
			sentences = append(sentences, edits(at.Key(name), oldObject[name], newObject[name])...)
		}
	case shared > 0 && (len(oldList) == len(newList) || reflect.DeepEqual(oldList[:shared], newList[:shared])):
		for i := range max(len(oldList), len(newList)) {
			sentences = append(sentences, edits(at.Index(i), itemAt(oldList, i), itemAt(newList, i))...)
		}
	default:
		return []string{fmt.Sprintf("set %s to %s", at, inputs.Show(to))}
	}
	return sentences
}

func itemAt(list []any, i int) any {
	if i < len(list) {
		return list[i]
	}
	return nil
}
