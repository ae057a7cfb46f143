package tap

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"k8s.io/client-go/rest"
)

// rig is a tap before an upstream that gives the answers it is told to. What needs a real apiserver is tested in package env.
type rig struct {
	*Tap
	t     *testing.T
	calls atomic.Int32
}

func newRig(t *testing.T, answer string) *rig {
	return newRigBefore(t, func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, answer) })
}

func newRigBefore(t *testing.T, handle http.HandlerFunc) *rig {
	r := &rig{t: t}
	upstream := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		r.calls.Add(1)
		handle(w, request)
	}))
	t.Cleanup(upstream.Close)
	credentials, err := NewCredentials()
	if err == nil {
		r.Tap, err = Start(Options{Upstream: &rest.Config{Host: upstream.URL}, Credentials: credentials})
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(r.Close)
	return r
}

// send takes a request as in "PATCH /path content-type".
func (r *rig) send(token, line, body string) int {
	words := append(strings.Fields(line), "application/json")
	request := httptest.NewRequest(words[0], words[1], strings.NewReader(body))
	request.Header.Set("Authorization", "Bearer "+token)
	request.Header.Set("Content-Type", words[2])
	answer := httptest.NewRecorder()
	r.ServeHTTP(answer, request)
	return answer.Code
}

func (r *rig) token(chain ...InterceptorFunc) string {
	sender := &Sender{}
	for _, f := range chain {
		sender.Chain = append(sender.Chain, f)
	}
	return r.Credentials.Issue(sender)
}

const configMaps = "/api/v1/namespaces/shop/configmaps"

func TestOnlyALiveTokenIsServed(t *testing.T) {
	r := newRig(t, "{}")
	token := r.token()
	served := r.send(token, "GET "+configMaps, "")
	r.Credentials.Revoke(token)
	if revoked := r.send(token, "GET "+configMaps, ""); served != http.StatusOK || revoked != http.StatusUnauthorized || r.calls.Load() != 1 {
		t.Errorf("got %d, then %d, with %d calls", served, revoked, r.calls.Load())
	}
}

func TestTheChainEndsAtTheFirstAnswer(t *testing.T) {
	r := newRig(t, "{}")
	var seen []string
	step := func(name string, code int) InterceptorFunc {
		return func(x *Exchange) bool {
			x.Observe(Observer{Sent: func() { seen = append(seen, "sent") }})
			if seen = append(seen, name); code != 0 {
				x.Refuse(code, name)
			}
			return code != 0
		}
	}
	code := r.send(r.token(step("a", 0), step("b", http.StatusConflict), step("c", 0)), "POST "+configMaps, "{}")
	if code != http.StatusConflict || fmt.Sprint(seen) != "[a b]" || r.calls.Load() != 0 {
		t.Errorf("got %d after %v, with %d calls", code, seen, r.calls.Load())
	}
}

func TestAWriteIsSentAndObservedOnce(t *testing.T) {
	r := newRig(t, `{"metadata": {"name": "a", "resourceVersion": "7"}}`)
	var seen []string
	cancel := r.Subscribe(func(x *Exchange) {
		x.Observe(Observer{
			Sent: func() { seen = append(seen, "sent") }, Ended: func() { seen = append(seen, "ended") },
			Answered: func(a *Answer) { seen = append(seen, fmt.Sprint("changed ", a.Changed)) },
		})
	})
	token := r.token(func(x *Exchange) bool { x.Fetch(); return false })
	r.send(token, "PUT "+configMaps+"/a", "{}")
	r.send(token, "PUT "+configMaps+"/a", "{}") // The same revision comes back.
	cancel()
	r.send(token, "PUT "+configMaps+"/a", "{}")
	if fmt.Sprint(seen) != "[sent changed true ended sent changed false ended]" || r.calls.Load() != 3 {
		t.Errorf("got %v, with %d calls", seen, r.calls.Load())
	}
}

func TestANamespaceIsGoneWithItsLastFinalizer(t *testing.T) {
	const deleted, phase = `"deletionTimestamp": "2030-01-01T00:00:00Z"`, `"status": {"phase": "Terminating"}`
	for answer, want := range map[string]bool{
		`{"metadata": {` + deleted + `}, ` + phase + `}`:                                         true,
		`{"metadata": {` + deleted + `}, "spec": {"finalizers": ["kubernetes"]}, ` + phase + `}`: false,
		`{"metadata": {` + deleted + `, "finalizers": ["a.test/b"]}, ` + phase + `}`:             false,
		`{"metadata": {` + deleted + `}}`:                                                        false,
	} {
		r := newRig(t, answer)
		var got Answer
		r.Subscribe(func(x *Exchange) { x.Observe(Observer{Answered: func(a *Answer) { got = *a }}) })
		r.send(r.token(), "PUT /api/v1/namespaces/shop/finalize", "{}")
		if got.Gone != want || got.Changed != want {
			t.Errorf("%s: gone %t, changed %t", answer, got.Gone, got.Changed)
		}
	}
}

func TestWhatARequestIs(t *testing.T) {
	const a, version = configMaps + "/a", `{"metadata": {"resourceVersion": "1"}}`
	const jsonPatch = "PATCH " + a + " application/json-patch+json"
	const leases, widget = "/apis/coordination.k8s.io/v1/namespaces/shop/leases", `{"apiVersion": "example.com/v1", "kind": "Widget"}`
	lease := func(name, owner, spec string) string {
		return fmt.Sprintf(`{"metadata": {"name": %q, "ownerReferences": [%s]}, "spec": {%s}}`, name, owner, spec)
	}
	renewed := func(second int) string {
		return fmt.Sprintf(`"holderIdentity": "me", "renewTime": "2030-01-01T00:00:%02d.000000Z"`, second)
	}
	r := newRig(t, "{}")
	for _, c := range []struct{ line, body, want string }{
		{"PUT " + a, `{"metadata": {"name": "a", "resourceVersion": "1"}}`, "conditional"},
		{"PUT " + a, `{"metadata": {"name": "a"}}`, ""},
		{"PATCH " + a + " application/merge-patch+json", version, "conditional"},
		{"PATCH " + a + " application/merge-patch+json", `{"data": {}}`, ""},
		{jsonPatch, `[{"op": "replace", "path": "/metadata/resourceVersion", "value": "1"}]`, "conditional"},
		{jsonPatch, `[{"op": "test", "path": "/metadata/resourceVersion", "value": "1"}]`, ""},
		{"DELETE " + a, `{"preconditions": {"resourceVersion": "1"}}`, "conditional"},
		{"DELETE " + a, `{"preconditions": {"uid": "1"}}`, ""},
		{"DELETE " + a, `{"dryRun": ["All"]}`, "dry"},
		{"POST " + configMaps + "?dryRun=All", "{}", "dry"},
		{"GET /apis/coordination.k8s.io/v1/namespaces/shop/leases/a", "", "heartbeat"},
		{"PATCH /api/v1/namespaces/shop/events/a", "{}", "heartbeat"},
		{"POST /api/v1/namespaces/shop/events", "{}", ""},
		{"PATCH /apis/events.k8s.io/v1/namespaces/shop/events/a", "{}", "heartbeat"},
		{"PATCH /apis/example.com/v1/namespaces/shop/events/a", "{}", ""},
		{"PATCH /apis/example.com/v1/namespaces/shop/leases/a", "{}", ""},
		{"POST /apis/example.com/v1/endpoints", `{"metadata": {"name": "a", "annotations": {"` + LeaderAnnotation + `": "{}"}}}`, ""},
		{"POST " + leases, lease("lock", "", `"holderIdentity": "me"`), "heartbeat"},
		{"PATCH " + leases + "/lock", `{"spec": {"leaseDurationSeconds": 1}}`, "heartbeat"},
		{"DELETE " + leases + "/lock", "", "heartbeat"},
		{"PATCH " + leases + "/older", `[{"op": "replace", "path": "/spec/renewTime", "value": "2030-01-01T00:00:01.000000Z"}]`, "heartbeat"},
		{"POST " + leases, lease("node", `{"apiVersion": "v1", "kind": "Node"}`, renewed(1)), "heartbeat"},
		{"POST " + leases, lease("unheld", "", ""), ""},
		{"GET " + leases + "/unheld", "", ""},
		{"POST " + leases, lease("child", widget, renewed(1)), ""},
		{"PUT " + leases + "/child", lease("child", widget, renewed(2)), "heartbeat"},
		{"GET " + leases + "/child", "", "heartbeat"},
		{"PATCH " + leases + "/child", `{"spec": {"holderIdentity": "rival"}}`, ""},
		{"PUT " + leases + "/child", lease("child", widget, renewed(3)), ""},
		{"DELETE " + leases + "/child", "", ""},
		{"DELETE " + leases, "", ""},
		{"GET " + configMaps + "/lock", "", ""},
		{"POST " + configMaps, `{"metadata": {"name": "lock", "annotations": {"` + LeaderAnnotation + `": "{}"}}}`, "heartbeat"},
		{"GET " + configMaps + "/lock", "", "heartbeat"},
	} {
		var got string
		r.send(r.token(func(x *Exchange) bool {
			for name, is := range map[string]bool{"conditional": x.IsConditional(), "dry": x.IsDryRun(), "heartbeat": x.IsHeartbeat()} {
				if is {
					got += name
				}
			}
			return false
		}), c.line, c.body)
		if got != c.want {
			t.Errorf("%s %s: got %q, want %q", c.line, c.body, got, c.want)
		}
	}
}
