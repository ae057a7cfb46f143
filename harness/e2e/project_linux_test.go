package e2e

import (
	"context"
	"os"
	"path/filepath"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// operate answers once, and watches as an operator would. A second copy would fail to answer, and panic.
func (p puppet) operate() {
	p.answer(os.Getenv("GREETING"))
	must(p.core.ConfigMaps(p.namespace).Watch(context.Background(), metav1.ListOptions{}))
}

func operator(name string) string {
	return `apiVersion: apps/v1
kind: Deployment
metadata: {name: ` + name + `}
spec:
  selector: {matchLabels: {app: ` + name + `}}
  template:
    metadata: {labels: {app: ` + name + `}}
    spec:
      containers: [{name: op, image: op, command: [/op, subject, operate, default], env: [{name: GREETING, value: ` + name + `}]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: op}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cluster-admin}
subjects: [{kind: ServiceAccount, name: default}]
`
}

const testSuite = "apiVersion: kuttl.dev/v1beta1\nkind: TestSuite\ntestDirs: [cases]\n"

var _ = Describe("A project", func() {
	It("runs once, from the manifests with which its suite installs it", func() {
		r := prepare(files{
			"my op/deploy/op.yaml":         operator("shipped"),
			"my op/test/install/op.yaml":   operator("tested"),
			"my op/kuttl-test.yaml":        testSuite + "manifestDirs: [test/install]",
			"my op/cases/a/00-assert.yaml": "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: answer, namespace: default}\ndata: {value: tested}",
			"my op/cases/a/00-errors.yaml": "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: shipped, namespace: default}",
		}, "test", "--project", "my op", "--bin", program("subject"), "--out", "out").start()
		Expect(r.wait()).To(Equal(0))
		Expect(r.report().Subject.Name).To(Equal("my op"))
		r.expectNothingLeft()
	})

	It("gets a subject file once", func() {
		r := prepare(files{"deploy/op.yaml": operator("shipped"), "main.go": "package main"}, "init", "--env", "A=b").start()
		Expect(r.wait()).To(Equal(0))
		written := string(got(os.ReadFile(r.path("reconform.yaml"))))
		Expect(written).To(And(ContainSubstring("- deploy/op.yaml"), ContainSubstring("A: b")))
		again := prepare(files{"reconform.yaml": written}, "init").start()
		Expect(again.wait()).To(Equal(2))
		Expect(again.output()).To(ContainSubstring("already exists"))
	})

	DescribeTable("with bad input is exit 2, before the control plane starts", func(input files, args []string, cause string) {
		r := prepare(input, args...).withBrokenPlane().start()
		Expect(r.wait()).To(Equal(2))
		Expect(r.output()).To(ContainSubstring(cause))
		Expect(filepath.Join(r.home, "started")).NotTo(BeAnExistingFile())
	},
		Entry("no manifests", nil, []string{"up", "--project", "."}, "--install PATH"),
		Entry("no such folder", nil, []string{"up", "--project", "gone"}, "gone is not a folder"),
		Entry("no program", files{"op.yaml": operator("op")}, []string{"up", "--project", "."}, "--bin PATH"),
		Entry("replays without a project", nil, []string{"up", "--perturb=all", "--", "true"}, "need both --project and --perturb"),
		Entry("a budget without replays", nil, []string{"up", "--project", ".", "--budget=1m", "--", "true"}, "need both --project and --perturb"),
		Entry("replays without a command", nil, []string{"up", "--project", ".", "--perturb=all"}, "put one after --"),
		Entry("a flag without --project", nil, []string{"up", "--set", "a=b"}, "--set needs --project"),
	)
})

var _ = It("keeps the in-cluster variables from a suite without a project, and warns of its webhook", func() {
	const isolated = `test -z "$KUBERNETES_SERVICE_HOST$KUBERNETES_SERVICE_PORT"`
	r := prepare(files{
		"kuttl-test.yaml": testSuite + "manifestDirs: [install]\ncommands: [{script: '" + isolated + "'}]",
		"install/hook.yaml": `{"apiVersion": "admissionregistration.k8s.io/v1", "kind": "ValidatingWebhookConfiguration", "metadata": {"name": "hook"}, "webhooks": [
			{"name": "a.example.com", "sideEffects": "None", "admissionReviewVersions": ["v1"], "clientConfig": {"service": {"namespace": "default", "name": "hook"}}}]}`,
		"cases/a/00-check.yaml":  "apiVersion: kuttl.dev/v1beta1\nkind: TestStep\ncommands: [{script: '" + isolated + "'}]",
		"cases/a/00-assert.yaml": "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: answer, namespace: default}\ndata: {value: hello}",
		"cases/a/01-issue.yaml":  "apiVersion: cert-manager.io/v1\nkind: Issuer\nmetadata: {name: a}\nspec: {selfSigned: {}}",
		"cases/a/01-assert.yaml": "apiVersion: cert-manager.io/v1\nkind: Issuer\nmetadata: {name: a}\nstatus: {conditions: [{status: 'True'}]}",
	}, "test", "--out", "out", "--controller", "GREETING=hello '"+program("subject")+"' subject operate default")
	r.cmd.Env = append(r.cmd.Env, "KUBERNETES_SERVICE_HOST=127.0.0.1", "KUBERNETES_SERVICE_PORT=1")
	Expect(r.start().wait()).To(Equal(0))
	Expect(r.output()).To(ContainSubstring("ValidatingWebhookConfiguration hook calls Service default/hook, and nothing runs behind it; --project"))
})
