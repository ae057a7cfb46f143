package recorded

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"

	"github.com/reconform/reconform/harness/internal/base/api/v1alpha1"
)

func TestPausesMarkEachRoundOfDeletions(t *testing.T) {
	s := Script{Requests: []v1alpha1.RecordedRequest{
		{Method: "POST"}, {Method: "PATCH"}, {Method: "DELETE"}, {Method: "POST", Path: "/pods/a/eviction?fieldManager=x"}, {Method: "POST"}, {Method: "DELETE"}, {Method: "DELETE"},
	}}
	var got []string
	for i := range s.Requests {
		before := map[bool]string{true: " before"}[s.pause(i).BeforeTeardown]
		after := map[bool]string{true: " after"}[s.pause(i).AfterTeardown]
		got = append(got, fmt.Sprint(s.tracedStep(i), before, after))
	}
	if want := []string{"1-post", "2-patch before", "3-delete", "4-post after", "5-post before", "cleanup", "cleanup before after"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestReferencesGetThisRunsValues(t *testing.T) {
	var sent string
	mux := http.NewServeMux()
	mux.HandleFunc("GET /widgets/a", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, `{"metadata": {"uid": "u-1"}}`) })
	mux.HandleFunc("GET /pods", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `{"items": [
			{"metadata": {"name": "db-aaaaa", "generateName": "db-", "creationTimestamp": "2020-01-01T00:00:00Z"}},
			{"metadata": {"name": "web-bbbbb", "generateName": "web-", "creationTimestamp": "2020-01-01T00:00:09Z"}},
			{"metadata": {"name": "web-ccccc", "generateName": "web-", "creationTimestamp": "2020-01-01T00:00:05Z"}}]}`)
	})
	mux.HandleFunc("PATCH /", func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		sent = r.URL.Path + " " + string(body)
	})
	server := httptest.NewServer(mux)
	defer server.Close()
	c := client{server.Client(), server.URL}

	err := c.send(t.Context(), v1alpha1.RecordedRequest{Method: "PATCH", Path: "/pods/$(name /pods/web-*)", Body: "$(uid /widgets/a) $(HOME)"})
	if want := "/pods/web-ccccc u-1 $(HOME)"; err != nil || sent != want {
		t.Errorf("sent %q, %v; want %q", sent, err, want)
	}
	for _, missing := range []string{"$(uid /widgets/b)", "$(name /pods/cache-*)"} {
		if _, refused := errors.AsType[refusal](c.send(t.Context(), v1alpha1.RecordedRequest{Method: "PATCH", Path: "/pods/a", Body: missing})); !refused {
			t.Errorf("a request with %s was not refused", missing)
		}
	}
}
