package env_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"

	"github.com/reconform/reconform/fakes/cluster"
	"github.com/reconform/reconform/harness/internal/sandbox/env"
)

var _ = Describe("The cluster fakes", func() {
	It("on demand, hold the first request for Pods until those are there", func(ctx SpecContext) {
		own := got(env.Start(ctx, env.Options{OnDemand: true}))
		DeferCleanup(own.Close)
		past, tapped := got(kubernetes.NewForConfig(own.Main().Tap.Upstream)), got(kubernetes.NewForConfig(own.Driver().Config()))
		labels, deployments := map[string]string{"app": "web"}, tapped.AppsV1().Deployments("default")
		got(deployments.Create(ctx, &appsv1.Deployment{ObjectMeta: named("web"), Spec: appsv1.DeploymentSpec{
			Replicas: new(int32(3)), Selector: &metav1.LabelSelector{MatchLabels: labels},
			Template: corev1.PodTemplateSpec{
				ObjectMeta: metav1.ObjectMeta{Labels: labels},
				Spec:       corev1.PodSpec{Containers: []corev1.Container{{Name: "app", Image: "app"}}},
			},
		}}, metav1.CreateOptions{}))
		Eventually(func() int32 { return got(deployments.Get(ctx, "web", metav1.GetOptions{})).Status.ReadyReplicas }).Should(BeEquivalentTo(3))
		Expect(got(past.CoreV1().Pods("default").List(ctx, metav1.ListOptions{})).Items).To(BeEmpty())
		Expect(got(tapped.CoreV1().Pods("").List(ctx, metav1.ListOptions{})).Items).
			To(And(HaveLen(3), HaveEach(HaveField("Status.Phase", corev1.PodRunning))))
	})

	It("get past a guard that lets only kube-system's ServiceAccounts write", func(ctx SpecContext) {
		own := got(env.Start(ctx, env.Options{Fakes: cluster.Options{Features: cluster.Admission}}))
		DeferCleanup(own.Close)
		admin, create := got(kubernetes.NewForConfig(own.Main().Tap.Upstream)), metav1.CreateOptions{}
		got(admin.AdmissionregistrationV1().ValidatingAdmissionPolicies().Create(ctx, &admissionv1.ValidatingAdmissionPolicy{
			ObjectMeta: named("guard"),
			Spec: admissionv1.ValidatingAdmissionPolicySpec{
				MatchConstraints: &admissionv1.MatchResources{ResourceRules: []admissionv1.NamedRuleWithOperations{{RuleWithOperations: admissionv1.RuleWithOperations{
					Operations: []admissionv1.OperationType{admissionv1.Create},
					Rule:       admissionv1.Rule{APIGroups: []string{""}, APIVersions: []string{"v1"}, Resources: []string{"serviceaccounts"}},
				}}}},
				Validations: []admissionv1.Validation{{Expression: `request.userInfo.username.startsWith("system:serviceaccount:kube-system:")`}},
			},
		}, create))
		got(admin.AdmissionregistrationV1().ValidatingAdmissionPolicyBindings().Create(ctx, &admissionv1.ValidatingAdmissionPolicyBinding{
			ObjectMeta: named("guard"),
			Spec:       admissionv1.ValidatingAdmissionPolicyBindingSpec{PolicyName: "guard", ValidationActions: []admissionv1.ValidationAction{admissionv1.Deny}},
		}, create))
		Eventually(func() error {
			return errorOf(admin.CoreV1().ServiceAccounts("default").Create(ctx, &corev1.ServiceAccount{ObjectMeta: named("a")}, metav1.CreateOptions{DryRun: []string{metav1.DryRunAll}}))
		}).Should(MatchError(ContainSubstring("guard")))

		got(admin.CoreV1().Namespaces().Create(ctx, &corev1.Namespace{ObjectMeta: named("guarded")}, create))
		Eventually(func() error {
			return errorOf(admin.CoreV1().ServiceAccounts("guarded").Get(ctx, "default", metav1.GetOptions{}))
		}).Should(Succeed())
	})
})
