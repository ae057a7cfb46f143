package project_test

import (
	"maps"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/reconform/reconform/harness/internal/base/testtree"
	"github.com/reconform/reconform/harness/internal/project"
)

func TestTheChoiceOfManifests(t *testing.T) {
	const (
		namespace = "---\n{apiVersion: v1, kind: Namespace, metadata: {name: ops}}\n"
		settings  = "---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: settings, namespace: ops}}\n"
		fromMap   = "{name: op, image: op, env: [{name: A, valueFrom: {configMapKeyRef: {name: settings, key: a}}}]}"
		mounting  = "{name: op, image: op, volumeMounts: [{name: v, mountPath: /v}]}"
	)
	ownRules := strings.Replace(rules, "[]", "[{apiGroups: [example.com], resources: [widgets], verbs: [list]}]", 1)
	whole := deployment("op") + binding + ownRules + crd
	with := func(container, podField string) string {
		return binding + ownRules + crd + deployment("op", container) + "      " + podField + "\n"
	}
	as := func(kind, text string) string { return strings.Replace(text, "kind: Deployment", "kind: "+kind, 1) }
	// first is a project whose first choice is a chart with these manifests, and whose second is sound.
	first := func(text string) testtree.Files {
		return testtree.Files{"a/Chart.yaml": chart, "a/templates/all.yaml": text, "b/op.yaml": whole, "test/map.yaml": settings}
	}
	usual := func(text string) testtree.Files {
		return testtree.Files{"config/default/kustomization.yaml": "resources: [op.yaml]", "config/default/op.yaml": text, "op.yaml": whole}
	}
	const passed, kept = "warning: b/op.yaml is installed, after passing over a: ", "manifests  a (Helm)"
	for name, c := range map[string]struct {
		files   testtree.Files
		options project.Options
		want    string
	}{
		"a missing volume": {
			files: first(with(mounting, "volumes: [{name: v, configMap: {name: settings}}]")),
			want:  passed + "the operator's Pod needs ConfigMap settings",
		},
		"a missing projection": {
			files: first(with(mounting, "volumes: [{name: v, projected: {sources: [{secret: {name: login}}]}}]")),
			want:  passed + "the operator's Pod needs Secret login",
		},
		"a missing variable": {files: first(with(fromMap, "")), want: passed + "the operator's Pod needs ConfigMap settings"},
		"a missing account": {
			files: first(with(mounting, "serviceAccountName: op")), want: passed + "the operator's Pod needs ServiceAccount op",
		},
		"no image":          {files: first(with("{name: op}", "")), want: passed + "the container op has no image"},
		"a name to fill in": {files: first(strings.ReplaceAll(whole, "ops", "NAMESPACE")), want: passed + `"NAMESPACE" is no valid namespace`},
		"a subject without a namespace": {
			files: first(strings.NewReplacer("RoleBinding", "ClusterRoleBinding", "{name: default}", "{kind: ServiceAccount, name: a}").Replace(whole)),
			want:  passed + "ClusterRoleBinding op gives no namespace",
		},
		"a missing role": {
			files: usual(deployment("op") + binding + crd), want: "passing over config/default: no role of the operator covers widgets.example.com",
		},
		"a platform's role beside its own": {
			files: usual(whole + strings.ReplaceAll(binding, "name: op", "name: monitoring")), want: "manifests  config/default",
		},
		"a role of every cluster": {
			files: usual(deployment("op") + strings.Replace(binding, "Role, name: op", "ClusterRole, name: admin", 1) + crd),
			want:  "manifests  config/default",
		},
		"a binding in no namespace": {
			files: usual(strings.ReplaceAll(whole, "{name: op, namespace: ops}, r", "{name: op}, r")),
			want:  "passing over config/default: the operator is in the namespace ops, and its RoleBinding op is in none",
		},
		"nothing in a namespace": {files: usual(strings.ReplaceAll(whole, ", namespace: ops", "")), want: "manifests  config/default"},
		"not the chart of another project's operator": {files: testtree.Files{
			"config/default/kustomization.yaml": "resources: [op.yaml]", "config/default/op.yaml": with(fromMap, ""), "op.yaml": whole,
			"a/Chart.yaml": chart, "a/templates/all.yaml": strings.ReplaceAll(whole, "example.com", "example.org"),
		}, want: "manifests  op.yaml"},
		"an outdated CRD":     {files: first(strings.Replace(whole, "extensions.k8s.io/v1", "extensions.k8s.io/v1beta1", 1)), want: passed},
		"an optional volume":  {files: first(with(mounting, "volumes: [{name: v, secret: {secretName: a, optional: true}}]")), want: kept},
		"a certificate":       {files: first(with(mounting, "volumes: [{name: v, secret: {secretName: tls}}]")), want: kept},
		"a variable is given": {files: first(with(fromMap, "")), options: project.Options{Env: []string{"A=1"}}, want: kept},
		"the user adds it": {
			files: first(with(fromMap, "")), options: project.Options{Install: []string{"test/map.yaml"}}, want: "manifests  a, test/map.yaml",
		},
		"the suite has the flawed one's operator": {files: testtree.Files{
			"a/Chart.yaml": chart, "a/templates/all.yaml": with(fromMap, ""), "test/op.yaml": with(fromMap, "") + settings,
			"b/op.yaml": deployment("other", "{name: other, image: other}") + binding,
		}, options: project.Options{SuiteInstalls: []string{"test"}}, want: "Deployment ops/op\n"},
		"all are flawed": {files: testtree.Files{"op.yaml": with(fromMap, "")}, want: "manifests  op.yaml"},
		"the overlay of config/default": {files: testtree.Files{
			"config/default/kustomization.yaml": "resources: [op.yaml]", "config/default/op.yaml": with(fromMap, ""),
			"config/real/kustomization.yaml": "resources: [../default, map.yaml]", "config/real/map.yaml": settings,
		}, want: "warning: config/real is installed, after passing over config/default: the operator's Pod needs"},
		"a broken config/default": {
			files: testtree.Files{"config/default/kustomization.yaml": "resources: [gone]", "op.yaml": whole},
			want:  "warning: op.yaml is installed, after passing over config/default: kustomize:",
		},

		"the variant with a namespace": {
			files: testtree.Files{"a/a.yaml": whole, "a/b.yaml": whole + namespace}, want: "note: a/b.yaml is the plainest of 2 ways",
		},
		"the variant with no adjective": {
			files: testtree.Files{"a/operator.yaml": whole, "a/small-operator.yaml": whole}, want: "note: a/operator.yaml is the plainest",
		},
		"not that for developers": {files: testtree.Files{"a/dev.yaml": whole + namespace, "a/op.yaml": whole}, want: "note: a/op.yaml is the plainest"},
		"two programs": {
			files: testtree.Files{"a/install.yaml": whole, "a/db.yaml": deployment("db", "{name: db, image: db}") + binding + ownRules + crd}, want: "Choose one",
		},

		"a StatefulSet":                     {files: testtree.Files{"op.yaml": as("StatefulSet", whole)}, want: "of StatefulSet ops/op\n"},
		"a broken StatefulSet":              {files: testtree.Files{"op.yaml": as("StatefulSet", deployment("op")) + "\t- ["}, want: "error: op.yaml:"},
		"a broken .ko.yaml":                 {files: testtree.Files{"op.yaml": whole, ".ko.yaml": "builds:\n\t- a"}, want: "warning: .ko.yaml is not used: yaml: line 2"},
		"a Deployment before a StatefulSet": {files: first(as("StatefulSet", whole)), want: "manifests  b/op.yaml"},
		"even before config/default":        {files: usual(as("StatefulSet", whole)), want: "manifests  op.yaml"},
		"--install of a server adds": {
			files:   testtree.Files{"op.yaml": whole, "test/db.yaml": as("StatefulSet", deployment("db", "{name: db, image: db}")) + binding},
			options: project.Options{Install: []string{"test/db.yaml"}}, want: "manifests  op.yaml, test/db.yaml",
		},
		"--install of the operator replaces": {
			files:   testtree.Files{"op.yaml": as("DaemonSet", whole), "test/op.yaml": as("DaemonSet", whole)},
			options: project.Options{Install: []string{"test/op.yaml"}}, want: "manifests  test/op.yaml (",
		},
		"a chart sees --crd-dir": {files: testtree.Files{
			"a/Chart.yaml": chart, "a/templates/all.yaml": deployment(`is-{{ .Capabilities.APIVersions.Has "a.io/v1/A" }}`),
			"test/crd.yaml": strings.Replace(crd, "}}", "}, spec: {group: a.io, names: {kind: A}, versions: [{name: v1, served: true}]}}", 1),
		}, options: project.Options{CRDDirs: []string{"test"}}, want: "ops/is-true\n"},
	} {
		t.Run(name, func(t *testing.T) {
			files := testtree.Files{"main.go": "package main"}
			maps.Copy(files, c.files)
			t.Chdir(testtree.Write(t, files))
			NewWithT(t).Expect(inspect(t, c.options)).To(ContainSubstring(c.want))
		})
	}
}

// inspectManifests inspects a project that has nothing but these manifests.
func inspectManifests(t *testing.T, text string, env ...string) *project.Project {
	dir := testtree.Write(t, testtree.Files{"op.yaml": text, "main.go": "package main"})
	p, err := project.Inspect(t.Context(), project.Options{Dir: dir, Env: env})
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestPlaceholders(t *testing.T) {
	g := NewWithT(t)
	const container = `{name: op, args: ["-a=${A:=true}", "-b=${B:-1}", "${C}"], env: [{name: D, value: '${D:=""}'}]}`
	plain := inspectManifests(t, deployment("op", container), "B=2").Workload.Spec.Template.Spec.Containers[0]
	g.Expect(plain.Args).To(Equal([]string{"-a=true", "-b=2", "${C}"}))
	g.Expect(plain.Env[0].Value).To(Equal(`${D:=""}`))

	const provider = "---\n{apiVersion: v1, kind: Namespace, metadata: {name: ops, labels: {cluster.x-k8s.io/provider: a}}}\n"
	g.Expect(inspectManifests(t, deployment("op", container)+provider).Workload.Spec.Template.Spec.Containers[0].Env[0].Value).To(BeEmpty())

	script := inspectManifests(t, deployment("op", `{name: op, command: [sh, -ec], args: ["op ${A:=1}"]}`))
	g.Expect(script.Workload.Spec.Template.Spec.Containers[0].Args).To(Equal([]string{"op ${A:=1}"}))
}

func TestOLMLetsAnOperatorReadNamespaces(t *testing.T) {
	p := inspectManifests(t, binding+rules+deployment("op",
		`{name: op, env: [{name: WATCH, valueFrom: {fieldRef: {fieldPath: "metadata.annotations['olm.targetNamespaces']"}}}]}`))
	NewWithT(t).Expect(p.Manifests).To(ContainElement(HaveField("Object", And(
		HaveKeyWithValue("kind", "ClusterRole"),
		HaveKeyWithValue("rules", ConsistOf(And(
			HaveKeyWithValue("resources", ConsistOf("namespaces")), HaveKeyWithValue("verbs", ConsistOf("get", "list", "watch")),
		))),
	))))
}

func TestAChartIsRenderedAgainForAnUpgrade(t *testing.T) {
	g := NewWithT(t)
	release := func(args string) string {
		return testtree.Write(t, testtree.Files{
			"a/Chart.yaml": chart, "a/templates/all.yaml": deployment("op", "{name: op, image: op, args: ["+args+"]}"),
			"reconform.yaml": "project: {bin: /bin/sh}",
		})
	}
	const before = `(lookup "apps/v1" "Deployment" "ops" "op")`
	p, err := project.Load(t.Context(), project.Options{
		Dir: release("'{{ .Release.IsUpgrade }} {{ empty " + before + " }}'"), UpgradeFrom: release("old"),
	})
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(p.Workload.Spec.Template.Spec.Containers[0].Args).To(ConsistOf("false true"))
	g.Expect(p.Upgraded.Workload.Spec.Template.Spec.Containers[0].Args).To(ConsistOf("true false"))
	g.Expect(p.Upgraded.Container.Program).To(Equal(p.Container.Program))
}
