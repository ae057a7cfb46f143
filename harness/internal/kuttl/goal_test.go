package kuttl

import (
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/yaml"

	"github.com/reconform/reconform/harness/internal/base/apiclient"
	"github.com/reconform/reconform/harness/internal/base/manifest"
)

func TestWhenAssertsAreReached(t *testing.T) {
	const blue = `{"apiVersion":"v1","kind":"ConfigMap","metadata":{"name":"blue","labels":{"app":"shop"}},"data":{"a":"1"}}`
	answers := map[string]string{
		"/api/v1":                                `{"resources":[{"name":"configmaps","kind":"ConfigMap","namespaced":true}]}`,
		"/api/v1/namespaces/own/configmaps/blue": blue,
		"/api/v1/namespaces/own/configmaps?labelSelector=app%3Dshop": `{"apiVersion":"v1","kind":"ConfigMapList","items":[` + blue + `]}`,
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if answer, ok := answers[r.URL.RequestURI()]; ok {
			w.Header().Set("Content-Type", "application/json")
			_, _ = io.WriteString(w, answer)
		} else {
			http.NotFound(w, r)
		}
	}))
	defer server.Close()
	client, err := apiclient.New(&rest.Config{Host: server.URL, QPS: -1})
	if err != nil {
		t.Fatal(err)
	}
	for asserts, want := range map[string]bool{
		`[{metadata: {name: blue}, data: {a: "1"}}]`:            true,
		`[{metadata: {labels: {app: shop}}, data: {a: "1"}}]`:   true,
		`[{metadata: {name: blue}, data: {a: "2"}}]`:            false,
		`[{metadata: {labels: {app: shop}}, data: {a: "2"}}]`:   false,
		`[{metadata: {name: blue}}, {metadata: {name: green}}]`: false,
		`[{metadata: {name: blue, namespace: other}}]`:          false,
	} {
		var objects []map[string]any
		if err := yaml.Unmarshal([]byte(asserts), &objects); err != nil {
			t.Fatal(err)
		}
		goal := asserted{namespace: "own", client: client}
		for _, o := range objects {
			o["apiVersion"], o["kind"] = "v1", "ConfigMap"
			goal.objects = append(goal.objects, manifest.Object{Unstructured: &unstructured.Unstructured{Object: o}})
		}
		if got := goal.Reached(t.Context()); got != want {
			t.Errorf("%s: got %t, want %t", asserts, got, want)
		}
	}
}
