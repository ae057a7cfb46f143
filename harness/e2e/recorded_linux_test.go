package e2e

import (
	"context"
	"os"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/dynamic"
	"sigs.k8s.io/yaml"

	"github.com/reconform/reconform/reports"
)

// shop is a test written with client-go. It uses a UID, a generated name and a resourceVersion that hold in no other run, and leaves nothing behind.
func (p puppet) shop() {
	ctx, object := context.Background(), &unstructured.Unstructured{}
	check(yaml.Unmarshal([]byte(widget), object))
	widgets, secrets := must(dynamic.NewForConfig(p.config)).Resource(widgetResource).Namespace(p.namespace), p.core.Secrets(p.namespace)
	object = must(widgets.Create(ctx, object, metav1.CreateOptions{}))
	secret := must(secrets.Create(ctx, &corev1.Secret{ObjectMeta: metav1.ObjectMeta{
		GenerateName: "login-", OwnerReferences: []metav1.OwnerReference{*metav1.NewControllerRef(object, object.GroupVersionKind())},
	}}, metav1.CreateOptions{}))
	secret.StringData = map[string]string{"password": "correct-horse-battery"}
	must(secrets.Update(ctx, secret, metav1.UpdateOptions{}))
	check(widgets.Delete(ctx, object.GetName(), metav1.DeleteOptions{}))
	os.Exit(0)
}

// widgetOperator is the manifests of a project that serves Widgets.
func widgetOperator(traits, crd string) string {
	return strings.Replace(operator("op"), "operate, default", "widgets, "+traits, 1) + "---\n" + crd + `
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: op}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cluster-admin}
subjects: [{kind: ServiceAccount, name: default, namespace: default}]`
}

var _ = Describe("A command under up --perturb", Label("recorded"), func() {
	start := func(traits string, input files, verb string, args ...string) *run {
		GinkgoHelper()
		input["deploy/op.yaml"] = widgetOperator(traits, widgetCRD)
		r := prepare(input, append([]string{verb, "--project=.", "--bin", program("subject"), "--out=out"}, args...)...)
		r.cmd.Env = append(r.cmd.Env, "GOMAXPROCS=1") // There are then two control planes at most.
		return r.start()
	}
	shop := func(traits string, flags ...string) *run {
		return start(traits, files{}, "up", append(flags, "--", program("subject"), "subject", "shop", "default")...)
	}

	// The runs spend most of their time waiting, so they go side by side.
	It("is replayed, and what is found becomes a case", func() {
		fragile, once := shop("fragile", "--perturb=crash", "--patience=1s"), shop("once", "--perturb=crash")
		late := shop("late", "--replay=up/command:crash:widgets.shop.example.test/status:1")

		By("comparing states before the command's deletions")
		Expect(fragile.wait()).To(Equal(1), fragile.output())
		Expect(got(reports.Read(fragile.path("out/report.json"))).Perturbation).To(And(HaveField("Ran", 3), HaveField("Findings", HaveExactElements(And(
			HaveField("ID", "up/command:crash:configmaps:1"), HaveField("Confirmed", true), HaveField("Failure.Message", HavePrefix("configmaps default/a-d is missing")),
			HaveField("Command", HavePrefix("reconform test out/findings --test '^crash-configmaps-1$' --project . ")),
		)))))
		fragile.expectNothingLeft()

		written := func() files {
			read := func(name string) string {
				return string(got(os.ReadFile(fragile.path("out/findings/crash-configmaps-1/" + name))))
			}
			return files{"cases/a/01-replay.yaml": read("01-replay.yaml"), "cases/a/01-assert.yaml": read("01-assert.yaml")}
		}
		broken, mended := start("fragile", written(), "test", "cases"), start("plain", written(), "test", "cases")

		By("deciding nothing if the writes alone do not lead where the command's run did")
		Expect(once.wait()).To(Equal(2), once.output())
		Expect(once.report().Incomplete).To(And(ContainSubstring("do not reproduce"), ContainSubstring("a-c is there")))

		By("not blaming an operator for being ahead of a test that did not wait")
		Expect(late.wait()).To(Equal(0), late.output())
		Expect(late.report().Perturbation.Ran).To(Equal(1))

		By("writing a case that fails until the bug is fixed")
		Expect(broken.wait()).To(Equal(1), broken.output())
		Expect(broken.output()).To(ContainSubstring("a-d is missing"))
		Expect(mended.wait()).To(Equal(0), mended.output())
	})

	It("is no success if it fails, or if it changes nothing", func() {
		failing, idle := start("plain", files{}, "up", "--perturb=all", "--", "sh", "-c", "exit 7"), start("plain", files{}, "up", "--perturb=all", "--", "true")
		Expect(failing.wait()).To(Equal(7), failing.output())
		Expect(failing.report().Verdict).To(Equal(reports.VerdictFailure))
		Expect(idle.wait()).To(Equal(2), idle.output())
		Expect(idle.output()).To(ContainSubstring("has changed nothing"))
	})
})
