package tap

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"k8s.io/client-go/rest"
)

func TestPathsOfWorkspaces(t *testing.T) {
	const virtual = "/services/apiexport/provider/export/clusters/*"
	arrived := make(chan *http.Request, 1)
	upstream := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { arrived <- r }))
	defer upstream.Close()
	r := newRig(t, "")
	for _, c := range []struct {
		workspaces                   Workspaces
		prefix, workspace, forwarded string
	}{
		{FakeWorkspaces, "/clusters/root:a", "root:a", ""},
		{RealWorkspaces, "/clusters/root:a", "root:a", "/clusters/root:a"},
		{RealWorkspaces, virtual, "*", virtual},
	} {
		var err error
		if r.Tap, err = Start(Options{Upstream: &rest.Config{Host: upstream.URL, BearerToken: "admin"}, Credentials: r.Credentials, Workspaces: c.workspaces}); err != nil {
			t.Fatal(err)
		}
		t.Cleanup(r.Close)
		code := r.send(r.token(func(x *Exchange) bool {
			if x.Workspace != c.workspace || x.Verb != "list" || x.Resource != "configmaps" {
				t.Errorf("%s is read as %s in %q", c.prefix, x, x.Workspace)
			}
			x.UseToken("agent")
			return false
		}), "GET "+c.prefix+configMaps, "")
		if code != http.StatusOK {
			t.Fatalf("%s: got %d", c.prefix, code)
		}
		if got := <-arrived; got.URL.Path != c.forwarded+configMaps || got.Header.Get("Authorization") != "Bearer agent" {
			t.Errorf("%s arrives as %s, with %s", c.prefix, got.URL.Path, got.Header.Get("Authorization"))
		}
	}
}
