// Package explain says why a kuttl step failed: it repeats the step's checks and reports every difference with its place.
// kuttl decides the verdict; this package only reads.
package explain

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reconform/reconform/harness/internal/base/api/v1alpha1"
	"github.com/reconform/reconform/harness/internal/base/manifest"
	"github.com/reconform/reconform/harness/internal/kuttl/steps"
	"github.com/reconform/reconform/reports"
)

// Mismatch is one way in which the cluster differs from what a step expects. It never holds a value of a Secret.
type Mismatch struct {
	File string
	Line int
	// Object names what was looked at, as "ConfigMap settings".
	Object string
	// Path is the field, as "spec.ports[0].name", or a CEL expression. It is empty if the whole object is meant.
	Path             string
	Expected, Actual string
	// Note adds which candidate was compared, or what an expression read.
	Note string
	// Full is set if Expected or Actual is cut short.
	Full *reports.Value
	// Evidence, if set, is the text with which a harness object explains its verdict. It is shown in place of the values.
	Evidence string
}

func (m Mismatch) String() string {
	if m.Evidence != "" {
		return fmt.Sprintf("%s:%d: %s: %s", m.File, m.Line, m.Object, m.Evidence)
	}
	subject := slices.DeleteFunc([]string{m.Object, m.Path}, func(s string) bool { return s == "" })
	text := fmt.Sprintf("%s:%d: %s: expected %s, got %s", m.File, m.Line, strings.Join(subject, ": "), m.Expected, m.Actual)
	if m.Note != "" {
		text += " (" + m.Note + ")"
	}
	return text
}

// Step checks a step's asserts, errors and expressions once. It runs no commands.
// clientFor is given the step's Kubeconfig, which is empty for the default cluster.
func Step(ctx context.Context, step steps.Step, namespace string, clientFor func(kubeconfig string) (client.Client, error)) []Mismatch {
	c, err := clientFor(step.Kubeconfig)
	if err != nil {
		m := Mismatch{Line: 1, Object: "step " + step.Name, Expected: "a cluster to read", Actual: err.Error()}
		if len(step.Files) > 0 {
			m.File = step.Files[0]
		}
		return []Mismatch{m}
	}
	r := reader{c, namespace}
	var all []Mismatch
	for _, want := range step.Assert {
		all = append(all, r.present(ctx, want)...)
	}
	if step.TestAssert != nil {
		all = append(all, r.expressions(ctx, step.TestAssert)...)
	}
	for _, unwanted := range step.Errors {
		all = append(all, r.absent(ctx, unwanted)...)
	}
	return all
}

// Matches reports whether got has all that want describes.
func Matches(want, got *unstructured.Unstructured) bool {
	return len(compare("", want.Object, got.Object)) == 0
}

type reader struct {
	client    client.Client
	namespace string
}

// candidates returns the objects that kuttl compares with o: the one of its name or, without a name, those with its labels.
func (r reader) candidates(ctx context.Context, o *unstructured.Unstructured) ([]unstructured.Unstructured, error) {
	namespace := cmp.Or(o.GetNamespace(), r.namespace) // the client drops it for a cluster-scoped kind
	if o.GetName() == "" {
		var list unstructured.UnstructuredList
		list.SetGroupVersionKind(o.GroupVersionKind())
		err := r.client.List(ctx, &list, client.InNamespace(namespace), client.MatchingLabels(o.GetLabels()))
		return list.Items, err
	}
	var one unstructured.Unstructured
	one.SetGroupVersionKind(o.GroupVersionKind())
	if err := r.client.Get(ctx, client.ObjectKey{Namespace: namespace, Name: o.GetName()}, &one); apierrors.IsNotFound(err) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return []unstructured.Unstructured{one}, nil
}

func (r reader) describe(o *unstructured.Unstructured) string {
	name := o.GetName()
	if ns := o.GetNamespace(); ns != "" && ns != r.namespace {
		name = ns + "/" + name
	}
	return strings.TrimSpace(o.GetKind() + " " + name)
}

// others names the objects of o's kind that do exist, since a missing one is often a misnamed one.
func (r reader) others(ctx context.Context, o *unstructured.Unstructured) string {
	var kind unstructured.Unstructured
	kind.SetGroupVersionKind(o.GroupVersionKind())
	kind.SetNamespace(o.GetNamespace())
	found, _ := r.candidates(ctx, &kind)
	if len(found) == 0 {
		return ""
	}
	const shown = 5
	var names []string
	for _, other := range found[:min(len(found), shown)] {
		names = append(names, other.GetName())
	}
	if len(found) > shown {
		names = append(names, fmt.Sprintf("and %d more", len(found)-shown))
	}
	return "found: " + strings.Join(names, ", ")
}

func (r reader) present(ctx context.Context, want manifest.Object) []Mismatch {
	whole := Mismatch{File: want.File, Line: want.Line, Object: r.describe(want.Unstructured), Expected: "it to exist"}
	found, err := r.candidates(ctx, want.Unstructured)
	if err != nil {
		whole.Actual = err.Error()
		return []Mismatch{whole}
	}
	if len(found) == 0 {
		whole.Actual, whole.Note = "none", r.others(ctx, want.Unstructured)
		if want.GetName() == "" && len(want.GetLabels()) > 0 {
			whole.Expected = "one with the labels " + show(want.GetLabels())
		}
		return []Mismatch{whole}
	}
	var closest *unstructured.Unstructured
	var best []difference
	for i := range found {
		if got := compare("", want.Object, found[i].Object); closest == nil || distance(got) < distance(best) {
			closest, best = &found[i], got
		}
	}
	if evidence := evidenceOf(closest); evidence != "" && slices.ContainsFunc(best, isOfVerdict) {
		return []Mismatch{{File: want.File, Line: want.Line, Object: r.describe(closest), Evidence: evidence}}
	}
	var all []Mismatch
	for _, d := range best {
		m := Mismatch{File: want.File, Line: want.LineOf(d.path), Object: r.describe(closest), Path: d.path.String()}
		secret := isSecret(closest) && !isPlain(m.Path)
		m.Expected, m.Actual = d.describe(secret)
		if !secret && (isLong(d.want) || isLong(d.got)) {
			m.Full = &reports.Value{Field: m.Object + ": " + m.Path, Expected: showInFull(d.want), Actual: showInFull(d.got)}
		}
		if len(found) > 1 {
			m.Note = fmt.Sprintf("the closest of %d", len(found))
		}
		all = append(all, m)
	}
	slices.SortStableFunc(all, func(a, b Mismatch) int { return a.Line - b.Line })
	return all
}

func isOfVerdict(d difference) bool { return d.path == "status.verdict" }

// evidenceOf gives the verdict and the message of a Check or a Replay that has not held. It is empty for any other object.
func evidenceOf(o *unstructured.Unstructured) string {
	verdict, _, _ := unstructured.NestedString(o.Object, "status", "verdict")
	message, _, _ := unstructured.NestedString(o.Object, "status", "message")
	if o.GroupVersionKind().Group != v1alpha1.Group || verdict == "" || message == "" {
		return ""
	}
	return verdict + "\n" + message
}

func (r reader) absent(ctx context.Context, unwanted manifest.Object) []Mismatch {
	m := Mismatch{File: unwanted.File, Line: unwanted.Line, Object: r.describe(unwanted.Unstructured), Expected: "no such object"}
	found, err := r.candidates(ctx, unwanted.Unstructured)
	if err != nil {
		m.Actual = err.Error()
		return []Mismatch{m}
	}
	var all []Mismatch
	for _, got := range found {
		if !Matches(unwanted.Unstructured, &got) {
			continue
		}
		m.Object, m.Actual, m.Note = r.describe(&got), "one that matches", ""
		if got.GetDeletionTimestamp() != nil && len(got.GetFinalizers()) > 0 {
			m.Note = "its deletion waits for the finalizers " + strings.Join(got.GetFinalizers(), ", ")
		}
		all = append(all, m)
	}
	return all
}

func isSecret(o *unstructured.Unstructured) bool {
	return o.GetAPIVersion() == "v1" && o.GetKind() == "Secret"
}

// isPlain reports whether a field of a Secret may be shown. Annotations may not: kubectl copies the data into one.
func isPlain(path string) bool {
	for _, field := range []string{"type", "immutable", "metadata.name", "metadata.labels", "metadata.finalizers", "metadata.ownerReferences"} {
		if strings.HasPrefix(path, field) {
			return true
		}
	}
	return false
}
