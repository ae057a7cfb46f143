package render_test

import (
	"context"
	"io"
	"path/filepath"
	"strings"
	"testing"

	"github.com/reconform/reconform/harness/internal/base/testtree"
	"github.com/reconform/reconform/harness/internal/cluster/controlplane"
	"github.com/reconform/reconform/harness/internal/project/render"
)

func configMap(name string) string {
	return "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: " + name + "\n"
}

const chart = "apiVersion: v2\nname: demo\nversion: 1.0.0\n"

func TestRender(t *testing.T) {
	for name, c := range map[string]struct {
		files testtree.Files
		set   []string
		// want lists each object as namespace/name, with its label "patched".
		want, wantErr string
	}{
		"a folder, with a List and a kustomization in it": {files: testtree.Files{
			"top/a.yaml":               "\uFEFF# saved on Windows\r\n---\r\n" + strings.ReplaceAll(configMap("a"), "\n", "\r\n") + "---\r\n",
			"top/b.json":               `{"apiVersion": "v1", "kind": "List", "items": [{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "b"}}]}`,
			"top/c/kustomization.yaml": "namePrefix: x-\nresources: [c.yaml]", "top/c/c.yaml": configMap("c"), "top/README.md": "words",
		}, want: "/a /b /x-c"},
		"patches as kustomize 3 took them, in a base": {files: testtree.Files{
			"top/kustomization.yaml":  "namespace: ns\nbases: [../base]",
			"base/kustomization.yaml": "resources: [in/a.yaml]\npatches: [patch.yaml]",
			"base/in/a.yaml":          configMap("a"), "base/patch.yaml": configMap("a") + "  labels: {patched: '!'}",
		}, want: "ns/a!"},
		"a remote base": {files: testtree.Files{
			"top/kustomization.yaml": "resources: [../base]", "base/kustomization.yaml": "resources: ['https://127.0.0.1:1/repo']",
		}, wantErr: "base/kustomization.yaml: https://127.0.0.1:1/repo is on another machine"},
		"a patch without a target": {files: testtree.Files{
			"top/kustomization.yaml": "resources: [a.yaml]\npatchesStrategicMerge: [b.yaml]", "top/a.yaml": configMap("a"), "top/b.yaml": configMap("b"),
		}, wantErr: render.ErrPatchTarget.Error()},
		"a missing resource": {files: testtree.Files{"top/kustomization.yaml": "resources: [gone.yaml]"}, wantErr: "gone.yaml"},
		"a chart": {files: testtree.Files{
			"top/Chart.yaml": chart, "top/values.yaml": "name: default", "top/crds/a.yaml": configMap("from-crds"), "top/templates/NOTES.txt": "Thanks",
			"top/templates/a.yaml":     configMap("{{ .Release.Name }}-{{ .Values.name }}"),
			"top/templates/hooks.yaml": configMap("first") + "  annotations: {helm.sh/hook: pre-install}\n---" + configMap("last") + "  annotations: {helm.sh/hook: pre-delete}",
		}, set: []string{"name=set"}, want: "demo-system/from-crds demo-system/demo-set demo-system/first"},
		"a chart that needs a value": {files: testtree.Files{
			"top/Chart.yaml": chart, "top/templates/a.yaml": configMap(`{{ required "name is required" .Values.name }}`),
		}, wantErr: "name is required\nGive the chart its values with --set"},
		"a chart without its dependency": {files: testtree.Files{
			"top/Chart.yaml": chart + "dependencies: [{name: common, version: 1.0.0}]", "top/templates/a.yaml": configMap(`{{ include "common.name" . }}`),
		}, wantErr: "helm dependency build"},
		"nothing": {wantErr: "top does not exist"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := render.Renderer{
				Kubectl: func(ctx context.Context) (string, error) { return controlplane.Kubectl(ctx, io.Discard) },
				Release: render.Release{Set: c.set},
			}
			objects, err := r.Render(t.Context(), filepath.Join(testtree.Write(t, c.files), "top"))
			if (err != nil) != (c.wantErr != "") || err != nil && !strings.Contains(err.Error(), c.wantErr) {
				t.Fatalf("got the error %v, want %q", err, c.wantErr)
			}
			var got []string
			for _, o := range objects {
				got = append(got, o.GetNamespace()+"/"+o.GetName()+o.GetLabels()["patched"])
			}
			if strings.Join(got, " ") != c.want {
				t.Errorf("got %v, want %s", got, c.want)
			}
		})
	}
}
