package project_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/reconform/reconform/harness/internal/base/testtree"
	"github.com/reconform/reconform/harness/internal/project"
)

const (
	binding = "---\n{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: op, namespace: ops}, roleRef: {kind: Role, name: op}, subjects: [{name: default}]}\n"
	rules   = "---\n{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: op, namespace: ops}, rules: []}\n"
	crd     = "---\n{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: widgets.example.com}}\n"
	issuer  = "---\n{apiVersion: cert-manager.io/v1, kind: Issuer, metadata: {name: op}}\n"
	chart   = "apiVersion: v2\nname: demo\nversion: 1.0.0\n"
)

func deployment(name string, containers ...string) string {
	if containers == nil {
		containers = []string{"{name: op, image: op}"}
	}
	return "---\napiVersion: apps/v1\nkind: Deployment\nmetadata: {name: " + name + ", namespace: ops}\nspec:\n  template:\n    spec:\n      containers: [" + strings.Join(containers, ", ") + "]\n"
}

// inspect returns what a user would be told.
func inspect(t *testing.T, o project.Options) string {
	o.Dir = "."
	p, err := project.Inspect(t.Context(), o)
	if err != nil {
		return "error: " + err.Error()
	}
	var out strings.Builder
	p.Describe(&out)
	return out.String()
}

func TestInspect(t *testing.T) {
	whole := deployment("op") + binding + crd
	for name, c := range map[string]struct {
		files   testtree.Files
		options project.Options
		want    string
	}{
		"one file":            {files: testtree.Files{"deploy/all.yaml": whole, "examples/app.yaml": whole}, want: "deploy/all.yaml (plain YAML): 4 objects, 1 CRD\n"},
		"a folder of parts":   {files: testtree.Files{"deploy/a.yaml": deployment("op"), "deploy/b.yaml": binding}, want: "manifests  deploy (plain YAML)"},
		"CRDs kept elsewhere": {files: testtree.Files{"op.yaml": deployment("op"), "config/crd/bases/a.yaml": crd}, want: "those of config/crd/bases are installed too"},
		"Kubebuilder's layout under deploy": {
			files: testtree.Files{"op.yaml": deployment("op"), "deploy/crd/bases/a.yaml": crd}, want: "those of deploy/crd/bases are installed too",
		},
		"a chart before plain YAML": {
			files: testtree.Files{"deploy/all.yaml": whole, "charts/demo/Chart.yaml": chart, "charts/demo/templates/all.yaml": whole}, want: "charts/demo (Helm)",
		},
		"plain YAML if the chart needs a value": {
			files: testtree.Files{"deploy/all.yaml": whole, "helm/Chart.yaml": chart, "helm/templates/a.yaml": `{{ required "no tag" .Values.tag }}`}, want: "warning: deploy/all.yaml is installed, after passing over helm:",
		},
		"the bases of an overlay that has lost its target": {files: testtree.Files{
			"config/default/kustomization.yaml": "resources: [../all.yaml]\npatchesStrategicMerge: [patch.yaml]", "config/default/patch.yaml": deployment("gone"), "config/all.yaml": whole,
		}, want: "Its resources are installed as they are"},
		"--install without a Deployment adds": {
			files: testtree.Files{"op.yaml": whole, "test/role.yaml": rules}, options: project.Options{Install: []string{"test/role.yaml"}}, want: "op.yaml, test/role.yaml",
		},
		"--install with one replaces": {
			files: testtree.Files{"op.yaml": whole, "test/op.yaml": whole}, options: project.Options{Install: []string{"test/op.yaml"}}, want: "manifests  test/op.yaml (",
		},
		"the suite's copy of the operator": {
			files: testtree.Files{"op.yaml": whole, "test/op.yaml": deployment("e2e")}, options: project.Options{SuiteInstalls: []string{"test"}}, want: "Deployment ops/e2e\n",
		},
		"not the suite's other Deployment": {
			files: testtree.Files{"op.yaml": whole, "test/db.yaml": deployment("db", "{name: db, image: db}")}, options: project.Options{SuiteInstalls: []string{"test"}}, want: "Deployment ops/op\n",
		},
		"no proxy":              {files: testtree.Files{"op.yaml": deployment("op", "{name: a, image: kube-rbac-proxy}", "{name: b}")}, want: "container b of"},
		"cert-manager":          {files: testtree.Files{"op.yaml": whole + issuer}, want: "1 CRD, with the stand-in"},
		"cert-manager, refused": {files: testtree.Files{"op.yaml": whole + issuer}, options: project.Options{CertManager: new(false)}, want: "1 CRD\n"},
		"written for OLM": {files: testtree.Files{"op.yaml": binding + rules + deployment("op",
			`{name: op, env: [{name: WATCH, valueFrom: {fieldRef: {fieldPath: "metadata.annotations['olm.targetNamespaces']"}}}]}`)}, want: "its Roles hold in all"},
		"the file decides": {
			files: testtree.Files{"op.yaml": deployment("a") + deployment("b"), "reconform.yaml": "\uFEFF# ours\r\n---\r\nproject: {deployment: b}\r\n"}, want: "Deployment ops/b\n",
		},

		"no manifests":        {want: "error: . has no manifests with a Deployment"},
		"two installations":   {files: testtree.Files{"a/op.yaml": whole, "b/op.yaml": whole}, want: "Choose one:\n  --install a/op.yaml\n  --install b/op.yaml"},
		"two Deployments":     {files: testtree.Files{"op.yaml": deployment("a") + deployment("b")}, want: "any of a, b. Name it in reconform.yaml:\n  project: {deployment: a}"},
		"two containers":      {files: testtree.Files{"op.yaml": deployment("op", "{name: a}", "{name: b}")}, want: "project: {container: a}"},
		"a v1beta1 CRD":       {files: testtree.Files{"op.yaml": strings.Replace(crd, "/v1", "/v1beta1", 1) + deployment("op")}, want: "error: op.yaml:2: CRD widgets.example.com is apiextensions.k8s.io/v1beta1"},
		"broken YAML":         {files: testtree.Files{"deploy/op.yaml": deployment("op") + "  - ["}, want: "error: deploy/op.yaml:"},
		"a broken default":    {files: testtree.Files{"config/default/kustomization.yaml": "resources: [gone]", "op.yaml": deployment("op")}, want: "error: config/default: kustomize:"},
		"--set with no chart": {files: testtree.Files{"op.yaml": whole}, options: project.Options{Install: []string{"op.yaml"}, Set: []string{"a=b"}}, want: "are for a Helm chart"},
		"--env with no value": {files: testtree.Files{"op.yaml": whole}, options: project.Options{Env: []string{"A"}}, want: "--env takes KEY=VALUE"},
		"a missing --bin":     {files: testtree.Files{"op.yaml": whole}, options: project.Options{Bin: "bin/op"}, want: "error: --bin:"},
		"an unknown setting":  {files: testtree.Files{"reconform.yaml": "project:\n  instal: [a]"}, want: `reconform.yaml:2: unknown field "instal"`},
		"a missing path":      {files: testtree.Files{"reconform.yaml": "project:\n  install:\n  - gone"}, want: "reconform.yaml:3: project.install[0]: gone does not exist"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Chdir(testtree.Write(t, c.files))
			if err := os.WriteFile("main.go", []byte("package main"), 0o600); err != nil {
				t.Fatal(err)
			}
			if got := inspect(t, c.options); !strings.Contains(got, c.want) {
				t.Errorf("got\n%s\nwant it to have\n%s", got, c.want)
			}
		})
	}
}

func TestSubjectFileRepeatsTheChoice(t *testing.T) {
	dir := testtree.Write(t, testtree.Files{"a/op.yaml": deployment("a") + binding, "b/op.yaml": deployment("b") + binding, "cmd/main.go": "package main"})
	first, err := project.Inspect(t.Context(), project.Options{Dir: dir, Install: []string{filepath.Join(dir, "b")}, Env: []string{"A=yes: #1"}})
	if err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(dir, project.FileName), []byte(first.SubjectFile()), 0o600); err != nil {
		t.Fatal(err)
	}
	second, err := project.Inspect(t.Context(), project.Options{Dir: dir})
	if err != nil {
		t.Fatal(err)
	}
	if second.SubjectFile() != first.SubjectFile() || second.Workload.Name != "b" || second.Container.Env["A"] != "yes: #1" {
		t.Errorf("wrote\n%s\nand read\n%s", first.SubjectFile(), second.SubjectFile())
	}
}
