package diagnose

import (
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

func event(kind, name, message string) *corev1.Event {
	return &corev1.Event{Type: kind, Reason: "Failed", Message: message, InvolvedObject: corev1.ObjectReference{Kind: "Cache", Name: name}}
}

// cache has a condition for each "Type=Status".
func cache(name string, conditions ...string) *unstructured.Unstructured {
	var list []any
	for _, condition := range conditions {
		kind, status, _ := strings.Cut(condition, "=")
		list = append(list, map[string]any{"type": kind, "status": status, "reason": "Why", "message": "because"})
	}
	return &unstructured.Unstructured{Object: map[string]any{"kind": "Cache", "metadata": map[string]any{"name": name}, "status": map[string]any{"conditions": list}}}
}

func TestComplaintsThatStillStand(t *testing.T) {
	var c Complaints
	if c.Lines() != nil || c.Cause("shop") != "" {
		t.Errorf("without complaints: %q, %q", c.Lines(), c.Cause("shop"))
	}
	c.Object(cache("healed", "Ready=False"))
	c.Object(cache("healed", "Ready=True", "Degraded=False", "Progressing=False", "Cordoned=False", "Exhausted=False"))
	c.Object(cache("sick", "Ready=False", "Degraded=True"))
	c.Event(event("Normal", "sick", "all is well"))
	c.Event(event("Warning", "sick", "no issuer"))
	c.Event(event("Warning", "sick", "no issuer"))
	c.Answer("create", "services", "healed", 500, "try again")
	c.Answer("create", "services", "healed", 201, "")
	c.Answer("create", "services", "sick", 422, "the port is invalid")
	c.Answer("update", "services", "sick", 409, "it has been modified")
	c.Answer("delete", "secrets", "sick", 404, "not found")
	const want = `the controller reported:
  its create was rejected with 422, on services sick: the port is invalid
  Warning Event Failed, on Cache sick: no issuer
  condition Degraded=True Why, on Cache sick: because
  condition Ready=False Why, on Cache sick: because`
	if got := strings.Join(c.Lines(), "\n"); got != want {
		t.Errorf("got\n%s", got)
	}
}

func TestCauseIsTheSameInEachCase(t *testing.T) {
	for namespace, name := range map[string]string{"rc-one": "orders", "rc-two": "a"} {
		var c Complaints
		c.Object(cache(name, "Ready=False"))
		c.Event(event("Warning", name, `a certificate for `+namespace+"/"+name+` failed: Secret "`+name+`-tls" is missing`))
		const want = `Warning Event Failed, on Cache: a certificate for <namespace>/<name> failed: Secret "<name>-tls" is missing`
		if got := c.Cause(namespace); got != want {
			t.Errorf("got %s", got)
		}
	}
}
