package kcp

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"
)

// What needs a running kcp is tested by the scenarios, under --kcp.

func TestFind(t *testing.T) {
	for script, want := range map[string]string{
		"echo kcp version v1.34.2+kcp-v0.30.3": "v0.30.3",
		"echo kcp version v0.0.0-main":         "v0.0.0-main",
		"echo etcd Version: 3.6.4":             "it does not answer --version as kcp does; its last lines:\n  etcd Version: 3.6.4",
		"exit 3":                               "it does not answer --version as kcp does (exit status 3); it printed nothing",
	} {
		path := filepath.Join(t.TempDir(), "kcp")
		if err := os.WriteFile(path, []byte("#!/bin/sh\n"+script+"\n"), 0o700); err != nil {
			t.Fatal(err)
		}
		p, err := Find(path)
		if err != nil && err.Error() != want || err == nil && p.Version != want {
			t.Errorf("%s: got %+v, %v; want %q", script, p, err, want)
		}
	}
}

func TestWhichWorkspaceARequestReaches(t *testing.T) {
	const consumer, provider = "/clusters/rc-abcd2345", "/clusters/rc-abcd2345-provider"
	const virtual = "/services/apiexport/rc-abcd2345-provider/export/clusters/rc-abcd2345"
	for _, c := range []struct{ from, path, to string }{
		{consumer, "/api/v1/namespaces/a/secrets/apiexports", consumer},
		{consumer, "/apis/apis.kcp.io/v1alpha1/apibindings/a", consumer},
		{consumer, "/apis/apis.kcp.io/v1alpha1", consumer},
		{consumer, "/apis/apis.kcp.io/v1alpha1/apiexports/a", provider},
		{consumer + "-second", "/apis/apis.kcp.io/v1alpha1/apiresourceschemas", provider},
		{provider, "/apis/apis.kcp.io/v1alpha2/apiexports", provider},
		{consumer, "/apis/tenancy.kcp.io/v1alpha1/workspaces/a", "/clusters/root"},
		{"/clusters/root", "/apis/apis.kcp.io/v1alpha1/apiexports", "/clusters/root"},
		{virtual, "/apis/apis.kcp.io/v1alpha1/apiexports", virtual},
	} {
		if got := route(c.from + c.path); got != c.to+c.path {
			t.Errorf("%s%s goes to %s", c.from, c.path, got)
		}
	}
}

func parse[T any](t *testing.T, text string) *T {
	t.Helper()
	object := new(T)
	if err := yaml.Unmarshal([]byte(text), object); err != nil {
		t.Fatal(err)
	}
	return object
}

func TestABindingAcceptsExactlyWhatIsAsked(t *testing.T) {
	const secrets, tickets = "{resource: secrets, verbs: [get]", "{group: a.io, resource: tickets, verbs: [get]"
	const yes = ", selector: {matchAll: true}, state: Accepted}"
	for name, c := range map[string]struct{ asked, has, want string }{
		"nothing":          {"", "", ""},
		"a new claim":      {secrets + "}", "", secrets + yes},
		"a claim it has":   {secrets + "}", secrets + yes, secrets + yes},
		"a withdrawn one":  {"", secrets + yes, ""},
		"another identity": {tickets + ", identityHash: b}", tickets + ", identityHash: a" + yes, tickets + ", identityHash: b" + yes},
		"a rejected one":   {secrets + "}, " + tickets + "}", secrets + ", state: Rejected}", secrets + ", state: Rejected}, " + tickets + yes},
	} {
		spec := func(claims string) string { return "spec: {permissionClaims: [" + claims + "]}" }
		got, changed := parse[binding](t, spec(c.has)).answer(parse[export](t, spec(c.asked)))
		want := parse[binding](t, spec(c.want)).Spec.PermissionClaims
		if len(got)+len(want) > 0 && fmt.Sprintf("%#v", got) != fmt.Sprintf("%#v", want) || changed != (c.has != c.want) {
			t.Errorf("%s: got %#v, changed: %t", name, got, changed)
		}
	}
}

func TestWhichClaimsKcpHasYetToApply(t *testing.T) {
	const applied = "appliedPermissionClaims: [{resource: secrets}]"
	for _, c := range []struct {
		state, status string
		pending       bool
	}{
		{accepted, "", true},
		{accepted, applied, false},
		{accepted, "appliedPermissionClaims: [{resource: secrets, identityHash: old}]", true},
		{accepted, `conditions: [{type: PermissionClaimsApplied, status: "False", message: no informer for secrets}]`, false},
		{accepted, `conditions: [{type: PermissionClaimsApplied, status: "False", message: no informer for gizmos}]`, true},
		{rejected, applied, true},
		{rejected, "", false},
	} {
		b := parse[binding](t, fmt.Sprintf("{spec: {permissionClaims: [{resource: secrets, state: %s}]}, status: {%s}}", c.state, c.status))
		if err := b.unappliedClaim(); (err != nil) != c.pending {
			t.Errorf("%s with {%s}: got %v", c.state, c.status, err)
		}
	}
}

func TestAReplacedSchemaIsUnbound(t *testing.T) {
	b := parse[binding](t, "status: {boundResources: [{schema: {name: v1.as.io}}, {schema: {name: v1.bs.io}}]}")
	e := parse[export](t, "spec: {resources: [{schema: v1.as.io}, {schema: v2.bs.io}]}")
	if got := strings.Join(b.unboundSchemas(e), " "); got != "v2.bs.io" {
		t.Errorf("got %q", got)
	}
}
