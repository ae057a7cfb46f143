package matchers_test

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/types"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	eventsv1 "k8s.io/api/events/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/reconform/reconform/harness"
	"github.com/reconform/reconform/harness/matchers"
)

// A verdict expects a match or none, and a part of the message that the opposite
// assertion would fail with; or else a part of an error.
type verdict struct {
	name    string
	actual  any
	matcher types.GomegaMatcher
	matches bool
	says    string
	err     string
}

func check(t *testing.T, verdicts []verdict) {
	for _, v := range verdicts {
		t.Run(v.name, func(t *testing.T) {
			matches, err := v.matcher.Match(v.actual)
			if v.err != "" || err != nil {
				if v.err == "" || err == nil || !strings.Contains(err.Error(), v.err) {
					t.Fatalf("got the error %v, want %q", err, v.err)
				}
				return
			}
			message := v.matcher.FailureMessage(v.actual)
			if matches {
				message = v.matcher.NegatedFailureMessage(v.actual)
			}
			if matches != v.matches || !strings.Contains(message, v.says) {
				t.Errorf("got %t with the message\n%s\nwant %t with\n%s", matches, message, v.matches, v.says)
			}
		})
	}
}

func widget(generation int, status map[string]any) *unstructured.Unstructured {
	return &unstructured.Unstructured{Object: map[string]any{
		"kind": "Widget", "metadata": map[string]any{"namespace": "shop", "name": "blue", "generation": generation}, "status": status,
	}}
}

func TestHaveCondition(t *testing.T) {
	deployment := func(generation int64) appsv1.Deployment {
		return appsv1.Deployment{
			ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: "web", Generation: generation},
			Status: appsv1.DeploymentStatus{ObservedGeneration: 2, Conditions: []appsv1.DeploymentCondition{
				{Type: "Available", Status: "True", Reason: "Enough", Message: "2 of 2"},
				{Type: "Progressing", Status: "False"},
			}},
		}
	}
	readyAt := func(generation int) map[string]any {
		return map[string]any{"observedGeneration": 3, "conditions": []metav1.Condition{{Type: "Ready", Status: "True", ObservedGeneration: int64(generation)}}}
	}
	current := new(deployment(2))
	available := matchers.HaveCondition(appsv1.DeploymentAvailable, corev1.ConditionTrue)
	ready := matchers.HaveCondition("Ready", metav1.ConditionTrue)
	check(t, []verdict{
		{name: "typed", actual: current, matcher: available, matches: true,
			says: "Expected Deployment shop/web not to have the condition Available=True, but found:\n    Available=True Enough \"2 of 2\""},
		{name: "by value", actual: *current, matcher: available, matches: true},
		{name: "another status", actual: current, matcher: matchers.HaveCondition("Progressing", "True"),
			says: "Expected Deployment shop/web to have the condition Progressing=True, but found:\n    Available=True Enough \"2 of 2\"\n    Progressing=False (no reason) \"\""},
		{name: "reason and message", actual: current, matcher: available.WithReason("Enough").WithMessage(HavePrefix("2")), matches: true},
		{name: "another reason", actual: current, matcher: available.WithReason("Plenty"), says: `with the reason "Plenty"`},
		{name: "an empty reason", actual: current, matcher: available.WithReason("")},
		{name: "another message", actual: current, matcher: available.WithMessage(ContainSubstring("3 of 3")), says: "3 of 3"},
		{name: "stale status", actual: deployment(3), matcher: available, says: "(stale: for generation 2, and the object is at 3)"},
		{name: "unstructured", actual: widget(3, readyAt(3)), matcher: ready, matches: true},
		{name: "stale condition in a current status", actual: widget(3, readyAt(2)), matcher: ready, says: "stale"},
		{name: "no generation", actual: widget(3, map[string]any{"conditions": []any{map[string]any{"type": "Ready", "status": "True"}}}), matcher: ready, matches: true},
		{name: "no status", actual: widget(1, nil), matcher: ready, says: "Expected Widget shop/blue to have the condition Ready=True, but found none"},

		{name: "mistyped status", actual: current, matcher: matchers.HaveCondition("Available", "true"), err: `the status is "true"`},
		{name: "nil", actual: (*appsv1.Deployment)(nil), matcher: ready, err: "got nil"},
		{name: "never read", actual: &appsv1.Deployment{}, matcher: ready, err: "with a name"},
		{name: "a list", actual: &appsv1.DeploymentList{}, matcher: ready, err: "got a *v1.DeploymentList"},
		{name: "a status", actual: current.Status, matcher: ready, err: "got a v1.DeploymentStatus"},
		{name: "conditions in a map", actual: widget(1, map[string]any{"conditions": map[string]any{}}), matcher: ready, err: "is not a list"},
		{name: "a message matcher that errs", actual: current, matcher: available.WithMessage(BeTrue()), err: "Expected a boolean"},
	})
}

func TestHaveEvent(t *testing.T) {
	pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: "blue", UID: "1"}}
	about := corev1.ObjectReference{Kind: "Pod", Namespace: "shop", Name: "blue", UID: "1"}
	core := &corev1.EventList{Items: []corev1.Event{{Type: "Warning", Reason: "Broken", Message: "no paint", InvolvedObject: about}}}
	modern := &eventsv1.EventList{Items: []eventsv1.Event{{Type: "Warning", Reason: "Broken", Note: "no paint", Regarding: about}}}
	generic := &unstructured.UnstructuredList{Object: map[string]any{"kind": "EventList"}, Items: []unstructured.Unstructured{
		{Object: map[string]any{"kind": "Event", "type": "Warning", "reason": "Broken", "message": "no paint", "involvedObject": about}},
	}}
	var many []corev1.Event
	for i := range 30 {
		many = append(many, corev1.Event{Type: "Normal", Reason: fmt.Sprint("R", i)})
	}
	broken := matchers.HaveEvent("Broken")
	exactly := broken.For(pod).WithType(corev1.EventTypeWarning).WithMessage(Equal("no paint"))
	check(t, []verdict{
		{name: "core", actual: core, matcher: exactly, matches: true, says: `Warning Broken for Pod shop/blue: "no paint"`},
		{name: "events.k8s.io", actual: modern, matcher: exactly, matches: true},
		{name: "unstructured", actual: generic, matcher: exactly, matches: true},
		{name: "slice", actual: core.Items, matcher: exactly, matches: true},
		{name: "unstructured slice", actual: generic.Items, matcher: exactly, matches: true},
		{name: "empty", actual: &corev1.EventList{}, matcher: broken, says: `Expected the Events to have one with the reason "Broken", but found none`},
		{name: "nil slice", actual: []corev1.Event(nil), matcher: broken},
		{name: "another reason", actual: core, matcher: matchers.HaveEvent("Fixed"), says: "Warning Broken"},
		{name: "another type", actual: core, matcher: broken.WithType("Normal")},
		{name: "another message", actual: modern, matcher: broken.WithMessage(Equal("no brush")), says: "no brush"},
		{name: "another kind", actual: core, matcher: broken.For(widget(1, nil)), says: "for Widget shop/blue"},
		{name: "a predecessor", actual: core, matcher: broken.For(&corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: "blue", UID: "2"}}), says: "another object of that name"},
		{name: "no UID", actual: core, matcher: broken.For(&corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: "blue"}}), matches: true},
		{name: "many", actual: many, matcher: broken, says: "but found 30, of which the last 20 are:\n    Normal R10"},

		{name: "the object itself", actual: pod, matcher: broken, err: "got a *v1.Pod"},
		{name: "another list", actual: &corev1.PodList{}, matcher: broken, err: "got a *v1.PodList"},
		{name: "another slice", actual: []corev1.Pod{}, matcher: broken, err: "got a []v1.Pod"},
		{name: "mistyped type", actual: core, matcher: broken.WithType("warning"), err: `the type is "warning"`},
		{name: "for nothing", actual: core, matcher: broken.For(nil), err: "For needs"},
	})
}

func TestHaveWritten(t *testing.T) {
	writes := []harness.Write{
		{Verb: "create", Resource: "secrets", Namespace: "shop", Name: "key", Code: 201, Changed: true},
		{Verb: "patch", Group: "apps", Resource: "deployments", Subresource: "scale", Namespace: "shop", Name: "web", Code: 409},
	}
	secrets := matchers.HaveWritten("secrets")
	check(t, []verdict{
		{name: "every detail", actual: writes, matcher: secrets.WithVerb("create").InNamespace("shop").WithName("key").WithChange(), matches: true,
			says: "Expected the controller not to have written secrets named key in shop by create with a change, but found:\n    create secrets shop/key: 201"},
		{name: "another verb", actual: writes, matcher: secrets.WithVerb("delete"), says: "patch deployments.apps/scale shop/web: 409, no change"},
		{name: "another name", actual: writes, matcher: secrets.WithName("lock")},
		{name: "another namespace", actual: writes, matcher: secrets.InNamespace("bank")},
		{name: "a refused write", actual: writes, matcher: matchers.HaveWritten("deployments/scale"), matches: true},
		{name: "no change", actual: writes, matcher: matchers.HaveWritten("deployments/scale").WithChange()},
		{name: "with the group", actual: writes, matcher: matchers.HaveWritten("deployments.apps/scale"), matches: true},
		{name: "another group", actual: writes, matcher: matchers.HaveWritten("deployments.example.com/scale")},
		{name: "only the subresource", actual: writes, matcher: matchers.HaveWritten("deployments")},
		{name: "nothing", actual: []harness.Write(nil), matcher: secrets, says: "Expected the controller to have written secrets, but found none"},

		{name: "a kind", actual: writes, matcher: matchers.HaveWritten("Secret"), err: `"Secret" is not a resource`},
		{name: "a singular", actual: writes, matcher: matchers.HaveWritten("deployment.apps/scale"), err: `did you mean "deployments"?`},
		{name: "no verb", actual: writes, matcher: secrets.WithVerb("apply"), err: `the verb is "apply"`},
		{name: "the method itself", actual: (*harness.Env).Writes, matcher: secrets, err: "needs the result of Env.Writes"},
	})
}
