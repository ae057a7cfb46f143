package recorded

import (
	"bytes"
	"net/url"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer/protobuf"
)

func compact(text string) string { return strings.Join(strings.Fields(text), "") }

func inProtobuf(t *testing.T, object runtime.Object) []byte {
	t.Helper()
	var body bytes.Buffer
	if err := protobuf.NewSerializer(nil, nil).Encode(object, &body); err != nil {
		t.Fatal(err)
	}
	return body.Bytes()
}

func TestARequestHoldsInAnotherRun(t *testing.T) {
	for name, c := range map[string]struct {
		write write
		want  string
	}{
		"a generated name is kept": {
			write{verb: "create", name: "a-x7k2p", body: []byte(`{"metadata": {"generateName": "a-"}, "spec": {"big": 9007199254740993}}`)},
			`POST /p {"metadata": {"generateName": "a-", "name": "a-x7k2p"}, "spec": {"big": 9007199254740993}}`,
		},
		"protobuf becomes JSON": {
			write{verb: "create", name: "a", contentType: runtime.ContentTypeProtobuf, body: inProtobuf(t, &corev1.ConfigMap{
				TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "ConfigMap"}, Data: map[string]string{"k": "v"},
			})},
			`POST /p {"apiVersion": "v1", "data": {"k": "v"}, "kind": "ConfigMap", "metadata": {"name": "a"}}`,
		},
		"an update keeps only its changes": {
			write{
				verb:   "update",
				before: []byte(`{"apiVersion": "v1", "kind": "Service", "metadata": {"resourceVersion": "7", "managedFields": [{}]}, "spec": {"clusterIP": "10.0.0.9", "a": 1, "b": 1}}`),
				body:   []byte(`{"metadata": {"resourceVersion": "7"}, "spec": {"clusterIP": "10.0.0.9", "a": 2}}`),
			},
			`PATCH /p application/merge-patch+json {"spec": {"a": 2, "b": null}}`,
		},
		"a JSON patch loses its lock": {
			write{verb: "patch", contentType: "application/json-patch+json", body: []byte(`[{"op": "test", "path": "/metadata/resourceVersion", "value": "7"}, {"op": "remove", "path": "/spec"}]`)},
			`PATCH /p application/json-patch+json [{"op": "remove", "path": "/spec"}]`,
		},
		"an apply in YAML keeps its manager": {
			write{
				verb: "patch", contentType: "application/apply-patch+yaml", userAgent: "tool/1", query: url.Values{"fieldManager": {"me"}, "timeout": {"1s"}},
				body: []byte("metadata: {name: a, resourceVersion: '7'}"),
			},
			`PATCH /p?fieldManager=me application/apply-patch+yaml {"metadata": {"name": "a"}}`,
		},
		"the client is the manager by default": {
			write{verb: "patch", contentType: "application/merge-patch+json", userAgent: "tool/1 (linux)", query: url.Values{}, body: []byte(`{}`)},
			`PATCH /p?fieldManager=tool application/merge-patch+json {}`,
		},
		"a deletion keeps its policy": {
			write{verb: "delete", userAgent: "tool/1", body: []byte(`{"propagationPolicy": "Orphan", "preconditions": {"resourceVersion": "7", "uid": "u"}}`)},
			`DELETE /p {"preconditions": {"uid": "u"}, "propagationPolicy": "Orphan"}`,
		},
		"a deletion needs no body": {write{verb: "deletecollection", query: url.Values{"labelSelector": {"a"}}}, `DELETE /p?labelSelector=a`},
	} {
		t.Run(name, func(t *testing.T) {
			c.write.path = "/p"
			r, err := c.write.request()
			if got := compact(r.Method + r.Path + r.ContentType + r.Body); err != nil || got != compact(c.want) {
				t.Errorf("got %s, %v\nwant %s", got, err, compact(c.want))
			}
		})
	}
}

func TestProtobufOfAnUnknownKindIsNotRecorded(t *testing.T) {
	body := inProtobuf(t, &corev1.ConfigMap{TypeMeta: metav1.TypeMeta{APIVersion: "example.test/v1", Kind: "Unknown"}})
	if r, err := (write{verb: "create", body: body}).request(); err == nil {
		t.Errorf("got %+v", r)
	}
}
