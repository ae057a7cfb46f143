package checks

import (
	"strings"
	"testing"

	"k8s.io/client-go/util/jsonpath"
)

func TestAReferenceIsLookedForOnlyAmongItsLike(t *testing.T) {
	workload := cache(t, `serviceName: demo, template: {spec: {volumes: [{name: demo, secret: {secretName: a}}, {secret: {secretName: b}}]}}`)
	path := jsonpath.New("").AllowMissingKeys(true)
	if err := path.Parse(referencesLike("spec.volumes.secret.secretName")); err != nil {
		t.Fatal(err)
	}
	var got strings.Builder
	if err := path.Execute(&got, workload.Object); err != nil || got.String() != "a b " {
		t.Errorf("got %q, %v", got.String(), err)
	}
}
