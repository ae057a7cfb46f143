package checks

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/reconform/reconform/harness/internal/base/fieldpath"
	"github.com/reconform/reconform/harness/internal/check/execute"
	"github.com/reconform/reconform/harness/internal/check/history"
	"github.com/reconform/reconform/harness/internal/observe/snapshot"
	"github.com/reconform/reconform/harness/internal/observe/tap"
	"github.com/reconform/reconform/harness/internal/observe/trace"
)

// Symptom says how a problem can be seen in any cluster, after the last step of its history. Its zero value says that only a person can.
type Symptom struct {
	Expect Expectation
	// Object has no name if all those of its resource in its namespace are to be counted.
	Object tap.Ref
	// Field is a JSONPath as kubectl takes it. It is empty for the object's mere existence.
	Field string
	Text  string
	Twin  execute.Record
	// Needed is in the Object's namespace.
	Needed tap.Ref
	// Request has the arguments for `kubectl auth can-i`.
	Request []string
}

// Expectation is what holds once a problem is fixed.
type Expectation string

const (
	// Exists and Gone are about the Object. While it is being deleted, neither holds.
	Exists Expectation = "exists"
	Gone   Expectation = "gone"
	// AsInTwin and AsBefore say that the Field is as after the Twin, or as before the last step.
	AsInTwin Expectation = "as in twin"
	AsBefore Expectation = "as before"
	// Changed is the opposite of AsBefore.
	Changed Expectation = "changed"
	// Has and Lacks are about the Text within the Field.
	Has   Expectation = "has"
	Lacks Expectation = "lacks"
	// Steady says that the Object stops changing.
	Steady Expectation = "steady"
	// CaughtUp says that the Field has the Object's generation.
	CaughtUp Expectation = "caught up"
	// SelectsPods says that the Object, a Service, has a Pod.
	SelectsPods Expectation = "selects pods"
	// Provided says that the Field no longer names what is Needed, or that this exists, with the Text as a key.
	Provided Expectation = "provided"
	// Allowed says that the operator's ServiceAccount may send the Request.
	Allowed Expectation = "allowed"
	// NotLogged says that no line of the operator's log matches the Text, which is an extended regular expression.
	NotLogged Expectation = "not logged"
	// Reported is NotLogged, unless the Object has a Warning Event or tells of the failure in its status.
	Reported Expectation = "reported"
)

func (p Problem) seenAs(s Symptom) Problem {
	p.Symptom = s
	return p
}

// refOf has no name if the object would get another in the next run.
func refOf(p execute.Product) tap.Ref {
	ref := p.Ref
	if strings.ContainsAny(p.Key.Name, "*<") {
		ref.Name = ""
	}
	return ref
}

func logged(text string) Symptom { return Symptom{Expect: NotLogged, Text: regexp.QuoteMeta(text)} }

// unreported is for an error that only the log has.
func unreported(f *execute.Frame, text string) Symptom {
	return Symptom{Expect: Reported, Object: f.Named[history.Instance].Ref, Text: regexp.QuoteMeta(text)}
}

// symptomOf is the zero Symptom for what a dependency holds.
func (k *comparison) symptomOf(d snapshot.Difference) Symptom {
	all := slices.DeleteFunc(slices.Concat(k.Now().Products, k.twin().Products), func(p execute.Product) bool {
		return p.Key.Kind != d.Key.Kind || d.Key.Name != "" && p.Key != d.Key
	})
	if len(all) == 0 {
		return Symptom{}
	}
	s := Symptom{Expect: AsInTwin, Object: refOf(all[0]), Twin: k.twins[0]}
	if d.Key.Name == "" {
		s.Object.Name = ""
	}
	if d.Type == snapshot.Field {
		s.Field = jsonPath(d.Path, all[0].Content, all[len(all)-1].Content)
	}
	return s
}

// jsonPath spells a path for kubectl. The objects show by which field the items of a list are labelled.
func jsonPath(path fieldpath.Path, objects ...*unstructured.Unstructured) string {
	var text strings.Builder
	var values []any
	for _, o := range objects {
		values = append(values, o.Object)
	}
	for _, segment := range path.Segments() {
		step, inner := descend(values, segment)
		if step == "" {
			break
		}
		text.WriteString(step)
		values = inner
	}
	return "{" + text.String() + "}"
}

// referencesLike is a JSONPath for the names in all the references of one sort, each followed by a space.
// The name alone is not enough to look for, as labels and other fields often have it too.
func referencesLike(reference fieldpath.Path) string {
	keys := reference.Keys()
	return "{.." + strings.Join(keys[len(keys)-2:], "..") + "} "
}

// jsonPathKey matches what kubectl's parser takes for a key, once its dots are escaped.
var jsonPathKey = regexp.MustCompile(`^[\w./-]+$`)

// descend returns no step where the path has to end, so that all below it is compared.
func descend(values []any, segment fieldpath.Segment) (step string, inner []any) {
	if !segment.IsItem {
		for _, value := range values {
			if fields, _ := value.(map[string]any); fields[segment.Name] != nil {
				inner = append(inner, fields[segment.Name])
			}
		}
		if !jsonPathKey.MatchString(segment.Name) {
			return "", nil
		}
		return "." + strings.ReplaceAll(segment.Name, ".", `\.`), inner
	}
	for _, value := range values {
		items, _ := value.([]any)
		inner = append(inner, items...)
	}
	label, _, _ := strings.Cut(segment.Name, ",")
	for _, item := range inner {
		fields, isObject := item.(map[string]any)
		if !isObject {
			return "", nil
		}
		for _, key := range []string{"name", "type", "mountPath", "key"} {
			if fields[key] == label && jsonPathKey.MatchString(label) {
				step = fmt.Sprintf("[?(@.%s==%q)]", key, label)
			}
		}
	}
	return cmp.Or(step, "[*]"), inner
}

func refOfWrite(w trace.Write) tap.Ref {
	if w.GenerateName != "" {
		w.Name = ""
	}
	return w.Ref
}
