package admin

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"reflect"
	"strings"
	"testing"
	"time"
)

func TestParseRejection(t *testing.T) {
	const tags = `"entity_tags": ["k8s-name:a", "k8s-namespace:n", "k8s-kind:Ingress", "k8s-uid:u"]`
	flattened := func(entities string) string { return `{"flattened_errors": [` + entities + `]}` }
	tests := []struct {
		name, body        string
		problems, orphans []string
	}{
		{name: "no body"},
		{name: "HTML", body: "<html>400</html>"},
		{name: "Kong 3.1", body: `{"code": 14, "fields": {"services": [{"port": "bad"}]}}`},
		{name: "empty list as an object", body: `{"flattened_errors": {}}`},
		{name: "scalars for entities", body: flattened(`1, null, "x"`)},
		{
			name:     "two errors on one field",
			body:     flattened(`{` + tags + `, "errors": [{"field": "paths.1", "message": "a%20b"}, {"field": "paths.1", "message": "worse"}]}`),
			problems: []string{"a: invalid paths.1: a%20b", "a: invalid paths.1: worse"},
		}, {
			name:     "entity error",
			body:     flattened(`{` + tags + `, "entity_type": "route", "entity_name": "r", "errors": [{"type": "entity", "message": "bad"}]}`),
			problems: []string{"a: invalid route:r: bad"},
		}, {
			name:     "message list",
			body:     flattened(`{` + tags + `, "errors": [{"field": "hosts", "messages": [null, "bad"]}]}`),
			problems: []string{"a: invalid hosts[1]: bad"},
		}, {
			name:    "empty tags as an object",
			body:    flattened(`{"entity_tags": {}, "errors": [{"field": "weight", "message": "bad"}]}`),
			orphans: []string{"invalid weight: bad"},
		}, {
			name:    "namespaced kind without a namespace",
			body:    flattened(`{"entity_tags": ["k8s-name:a", "k8s-kind:Ingress", "k8s-uid:u"], "errors": [{"field": "f", "message": "bad"}]}`),
			orphans: []string{"invalid f: bad"},
		}, {
			name:     "cluster-scoped kind",
			body:     flattened(`{"entity_tags": ["k8s-name:a", "k8s-kind:KongVault", "k8s-uid:u"], "errors": [{"field": "f", "message": "bad"}]}`),
			problems: []string{"a: invalid f: bad"},
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			rejection := parseRejection([]byte(test.body))
			var problems []string
			for _, p := range rejection.Problems {
				problems = append(problems, p.Object.Name+": "+p.Message)
			}
			if !reflect.DeepEqual(problems, test.problems) || !reflect.DeepEqual(rejection.Orphans, test.orphans) {
				t.Errorf("got %q and orphans %q, want %q and %q", problems, rejection.Orphans, test.problems, test.orphans)
			}
		})
	}
}

func TestOnlyA400IsARejection(t *testing.T) {
	for _, status := range []int{http.StatusCreated, http.StatusNotModified, http.StatusBadRequest, http.StatusRequestEntityTooLarge, http.StatusInternalServerError} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(status) }))
		t.Cleanup(server.Close)
		client, err := New(server.URL, time.Minute)
		if err != nil {
			t.Fatal(err)
		}
		err = client.Push(t.Context(), "{}")
		_, rejected := errors.AsType[*Rejection](err)
		if (err != nil) != (status >= 400) || rejected != (status == http.StatusBadRequest) {
			t.Errorf("status %d gave %#v", status, err)
		}
	}
}

func TestErrorsLeaveOutTheCredentialInTheURL(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }))
	defer server.Close()
	client, err := New(server.URL+"/s3cret", time.Minute)
	if err != nil {
		t.Fatal(err)
	}
	_, hashErr := client.Hash(t.Context())
	_, exportErr := client.Export(t.Context())
	for _, err := range []error{client.Push(t.Context(), "{}"), hashErr, exportErr} {
		if err == nil || strings.Contains(err.Error()+client.Address, "s3cret") {
			t.Errorf("got %v at %s", err, client.Address)
		}
	}
}
