package suite

import (
	"io"
	"testing"

	"github.com/google/go-cmp/cmp"
	kuttl "github.com/kudobuilder/kuttl/pkg/apis/testharness/v1beta1"

	"github.com/reconform/reconform/harness/internal/base/testtree"
)

func TestInstalls(t *testing.T) {
	c := &Config{dir: "op", TestSuite: kuttl.TestSuite{CRDDir: "crds", ManifestDirs: []string{"manifests"}, Commands: []kuttl.Command{
		{Command: "kubectl apply --server-side -k config/e2e"},
		{Command: "kubectl apply -n other -f elsewhere.yaml"},
		{Script: "# kubectl apply -f comment.yaml\nbin/kustomize build config/default | kubectl apply -f -\nkubectl apply -f 'a.yaml' \\\n  --filename=/b.yaml && kubectl delete -f c.yaml"},
		{Command: "kubectl apply -f https://127.0.0.1/remote.yaml"},
	}}}
	if diff := cmp.Diff([]string{"crds", "manifests", "op/config/e2e", "op/config/default", "op/a.yaml", "/b.yaml"}, c.Installs()); diff != "" {
		t.Error(diff)
	}
}

func TestManifestDirIsRendered(t *testing.T) {
	dir := testtree.Write(t, testtree.Files{"kustomization.yaml": "namePrefix: x-\nresources: [a.yaml]", "a.yaml": "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}"})
	r := &Run{Config: &Config{TestSuite: kuttl.TestSuite{ManifestDirs: []string{dir}}}, log: io.Discard}
	if objects, err := r.readManifests(t.Context()); err != nil || len(objects) != 1 || objects[0].GetName() != "x-a" {
		t.Errorf("got %v, %v", objects, err)
	}
}
