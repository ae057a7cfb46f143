package recorded

import (
	"encoding/base64"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/reconform/reconform/harness/internal/base/api/v1alpha1"
)

func TestACaseEndsAtItsStepAndHasNoSecret(t *testing.T) {
	const secrets, password = "/api/v1/namespaces/shop/secrets", "correct-horse"
	encoded := func(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }
	r := Recorder{script: Script{Requests: []v1alpha1.RecordedRequest{
		{Method: "POST", Path: secrets + "?fieldManager=x", Body: `{"data": {"a": "` + encoded(password) + `"}, "stringData": {".dockerconfigjson": "{}"},
			"metadata": {"name": "login", "annotations": {"kubectl.kubernetes.io/last-applied-configuration": "` + password + `"}}}`},
		{Method: "PATCH", Path: secrets + "/login", Body: `[{"op": "add", "path": "/stringData", "value": {"b": "` + password + `"}},
			{"op": "add", "path": "/data/c", "value": "` + encoded("other") + `"}]`},
		{Method: "POST", Path: "/api/v1/namespaces/secrets/configmaps", Body: `{"data": {"a": "public"}}`},
		{Method: "DELETE", Path: secrets + "/login"},
	}}}
	dir := t.TempDir()
	if replaced, err := r.Case("crash:configmaps:1", "3-post", 0).Write(dir, "a"); err != nil || !replaced {
		t.Fatal(replaced, err)
	}
	text, err := os.ReadFile(filepath.Join(dir, "findings/a/01-replay.yaml"))
	var replay v1alpha1.Replay
	if err == nil {
		err = yaml.UnmarshalStrict(text, &replay)
	}
	if err != nil || len(replay.Spec.Requests) != 3 {
		t.Fatalf("%v in\n%s", err, text)
	}
	for _, secret := range []string{password, encoded(password), encoded("other")} {
		if strings.Contains(string(text), secret) {
			t.Errorf("%s is in\n%s", secret, text)
		}
	}
	for i, want := range [][]string{{encoded("placeholder-1"), `"login"`, `"{}"`}, {`"placeholder-1"`, encoded("placeholder-2")}, {"public"}} {
		for _, part := range want {
			if !strings.Contains(replay.Spec.Requests[i].Body, part) {
				t.Errorf("%s is not in\n%s", part, replay.Spec.Requests[i].Body)
			}
		}
	}
}
