package render_test

import (
	"context"
	"io"
	"path/filepath"
	"strings"
	"testing"

	"github.com/reconform/reconform/harness/internal/base/manifest"
	"github.com/reconform/reconform/harness/internal/base/testtree"
	"github.com/reconform/reconform/harness/internal/cluster/controlplane"
	"github.com/reconform/reconform/harness/internal/project/render"
)

func configMap(name string) string {
	return "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: " + name + "\n"
}

const chart = "apiVersion: v2\nname: demo\nversion: 1.0.0\n"

const crd = `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: widgets.a.io},
  spec: {group: a.io, names: {kind: Widget}, versions: [{name: v1, served: false}, {name: v2, served: true}]}}`

func hook(name, event, policy string) string {
	return configMap(name) + "  annotations: {helm.sh/hook: " + event + ", helm.sh/hook-delete-policy: '" + policy + "'}\n---\n"
}

func TestRender(t *testing.T) {
	optional := testtree.Files{
		"top/Chart.yaml":  chart + "dependencies: [{name: db, version: 1.0.0, condition: db.install}]",
		"top/values.yaml": "db: {install: true}", "top/templates/a.yaml": configMap("db-{{ .Values.db.install }}"),
	}
	for name, c := range map[string]struct {
		files testtree.Files
		set   []string
		// want lists each object as namespace/name, with its label "patched".
		want, wantErr, wantWarning string
		// existing, if set, is what an upgrade finds in the cluster.
		existing string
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
		"a missing dependency that no template mentions": {files: testtree.Files{
			"top/Chart.yaml": chart + "dependencies: [{name: roles, version: 1.0.0}]", "top/templates/a.yaml": configMap("a"),
		}, wantErr: "dependency roles is not in its charts folder"},
		"a dependency beside the chart": {files: testtree.Files{
			"top/Chart.yaml":   chart + "dependencies: [{name: roles, alias: own, version: 1.0.0, repository: 'file://../roles'}]",
			"roles/Chart.yaml": strings.Replace(chart, "demo", "roles", 1), "roles/templates/a.yaml": configMap("{{ .Chart.Name }}"),
		}, want: "demo-system/own"},
		"a chart that depends on itself": {files: testtree.Files{
			"top/Chart.yaml": chart + "dependencies: [{name: demo, version: 1.0.0, repository: 'file://../top'}]",
		}, wantErr: "depends on itself"},
		"a missing dependency with a condition":  {files: optional, want: "demo-system/db-false", wantWarning: "with db.install=false"},
		"a missing dependency that is off":       {files: optional, set: []string{"db.install=false"}, want: "demo-system/db-false"},
		"a missing dependency that is asked for": {files: optional, set: []string{"db.install=true"}, wantErr: "helm dependency build"},
		"hooks that Helm deletes": {files: testtree.Files{
			"top/Chart.yaml":       chart,
			"top/templates/a.yaml": hook("gone", "pre-install", "before-hook-creation,hook-succeeded") + hook("kept", "pre-install", "hook-failed"),
		}, want: "demo-system/kept"},
		"an upgrade": {files: testtree.Files{
			"top/Chart.yaml": chart,
			"top/templates/a.yaml": hook("install", "pre-install", "") + hook("upgrade-{{ .Release.IsInstall }}", "post-upgrade", "") +
				configMap(`{{ (lookup "v1" "Secret" "demo-system" "login").data.word | b64dec }}`),
		}, existing: "{apiVersion: v1, kind: Secret, metadata: {name: login, namespace: demo-system}, stringData: {word: kept}}",
			want: "demo-system/upgrade-false demo-system/kept"},
		"what a chart sees of the cluster": {files: testtree.Files{
			"top/Chart.yaml": chart, "top/crds/a.yaml": crd,
			"top/templates/a.yaml": configMap(`is{{ range list "policy/v1/PodDisruptionBudget" "v1/Pod" "a.io/v2/Widget" "policy/v1beta1" "a.io/v1" }}`+
				`-{{ $.Capabilities.APIVersions.Has . }}{{ end }}`) + "---\n" +
				configMap(`{{ (lookup "v1" "Namespace" "" "kube-system").metadata.name }}-{{ len (lookup "v1" "Secret" "a" "b") }}`),
		}, want: "demo-system/widgets.a.io demo-system/is-true-true-true-false-false demo-system/kube-system-0"},
		"nothing": {wantErr: "top does not exist"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			existing, err := manifest.Parse("existing", []byte(c.existing))
			if err != nil {
				t.Fatal(err)
			}
			var warning string
			r := render.Renderer{
				Warn:    func(text string) { warning = text },
				Kubectl: func(ctx context.Context) (string, error) { return controlplane.Kubectl(ctx, io.Discard) },
				Release: render.Release{Set: c.set, Existing: existing, IsUpgrade: c.existing != ""},
			}
			objects, err := r.Render(t.Context(), filepath.Join(testtree.Write(t, c.files), "top"))
			if (err != nil) != (c.wantErr != "") || err != nil && !strings.Contains(err.Error(), c.wantErr) {
				t.Fatalf("got the error %v, want %q", err, c.wantErr)
			}
			if (warning != "") != (c.wantWarning != "") || !strings.Contains(warning, c.wantWarning) {
				t.Errorf("got the warning %q, want %q", warning, c.wantWarning)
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
