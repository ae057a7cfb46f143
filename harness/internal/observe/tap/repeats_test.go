package tap

import (
	"fmt"
	"net/http"
	"testing"
)

func TestOnlyAWriteThatIsKnownToDoNothingIsAnsweredByTheTap(t *testing.T) {
	const (
		apply  = "PATCH " + configMaps + "/a"
		roles  = "/apis/rbac.authorization.k8s.io/v1/clusterroles"
		widget = "PATCH /apis/example.test/v1/namespaces/shop/widgets/a"
	)
	for name, c := range map[string]struct {
		request string
		between func(r *rig, change func(line string))
		spared  bool
	}{
		"nothing has happened":            {apply, func(*rig, func(string)) {}, true},
		"a deletion of what is not there": {"DELETE " + configMaps + "/a", func(*rig, func(string)) {}, true},
		"another object has changed":      {apply, func(_ *rig, change func(string)) { change("PUT " + configMaps + "/b") }, true},
		"its object has changed":          {apply, func(_ *rig, change func(string)) { change("PUT " + configMaps + "/a") }, false},
		"its object has been created":     {"DELETE " + configMaps + "/a", func(_ *rig, change func(string)) { change("POST " + configMaps) }, false},
		"its collection has been deleted": {apply, func(_ *rig, change func(string)) { change("DELETE " + configMaps) }, false},
		"a role has changed":              {apply, func(_ *rig, change func(string)) { change("PUT " + roles + "/b") }, false},
		"a write has bypassed the tap":    {apply, func(r *rig, _ func(string)) { r.NoteUnseenWrite() }, false},
		"it has been turned off":          {apply, func(r *rig, _ func(string)) { r.AnswerRepeats(false) }, false},
		"it is a custom resource":         {widget, func(*rig, func(string)) {}, false},
	} {
		revision := 1
		r := newRigBefore(t, func(w http.ResponseWriter, request *http.Request) {
			if request.Method == http.MethodDelete && request.URL.Path != configMaps {
				w.WriteHeader(http.StatusNotFound)
			}
			fmt.Fprintf(w, `{"metadata": {"name": "a", "resourceVersion": "%d"}}`, revision)
		})
		r.AnswerRepeats(true)
		subject := r.Credentials.Issue(&Sender{Role: Subject})
		r.send(subject, c.request, "{}")
		first := r.send(subject, c.request, "{}")
		c.between(r, func(line string) {
			revision++
			r.send(r.token(), line, `{"metadata": {"name": "a"}}`)
		})
		calls := r.calls.Load()
		if again := r.send(subject, c.request, "{}"); again != first || (r.calls.Load() == calls) != c.spared {
			t.Errorf("%s: got %d after %d, with %d calls", name, again, first, r.calls.Load()-calls)
		}
	}
}
