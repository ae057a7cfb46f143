package e2e

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
)

// setupFakes returns the directory that "setup --fakes" prints for a control plane.
func setupFakes(assets string, args ...string) (*run, string) {
	GinkgoHelper()
	r := prepare(nil, append([]string{"setup", "--fakes"}, args...)...)
	r.cmd.Env = append(r.cmd.Env, "KUBEBUILDER_ASSETS="+assets)
	Expect(r.start().wait()).To(BeZero())
	return r, strings.TrimSpace(string(r.Out.Contents()))
}

var _ = Describe("the directory of setup --fakes", func() {
	It("gives a plain envtest suite the fakes from its first request", func(ctx SpecContext) {
		r, dir := setupFakes(root, "--cluster-features=admission,node", "--no-fakes=workloads")
		GinkgoT().Setenv("KUBEBUILDER_ASSETS", dir)
		GinkgoT().Setenv(homeVariable, r.home)
		Expect(os.WriteFile(r.path("tokens.csv"), []byte("own-token,guest,guest"), 0o600)).To(Succeed())
		suite := &envtest.Environment{ControlPlaneStartTimeout: patience}
		suite.ControlPlane.GetAPIServer().Configure().Set("token-auth-file", r.path("tokens.csv")).
			// With these two the apiserver needs no route.
			Set("advertise-address", "127.0.0.1").Set("endpoint-reconciler-type", "none")
		config := got(suite.Start())
		DeferCleanup(suite.Stop)
		core := got(kubernetes.NewForConfig(config)).CoreV1()
		Expect(got(core.Nodes().List(ctx, metav1.ListOptions{})).Items).To(HaveLen(1))

		By("collecting garbage")
		owner := got(core.ConfigMaps("default").Create(ctx, &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: "owner"}}, metav1.CreateOptions{}))
		child := &corev1.Pod{
			ObjectMeta: metav1.ObjectMeta{Name: "child", OwnerReferences: []metav1.OwnerReference{
				{APIVersion: "v1", Kind: "ConfigMap", Name: owner.Name, UID: owner.UID},
			}},
			Spec: corev1.PodSpec{Containers: []corev1.Container{{Name: "main", Image: "none"}}},
		}
		pods := core.Pods("default")
		Eventually(core.ServiceAccounts("default").Get).WithArguments(ctx, "default", metav1.GetOptions{}).ShouldNot(BeNil())
		Expect(pods.Create(ctx, child, metav1.CreateOptions{})).To(HaveField("Spec.ServiceAccountName", "default"))
		Expect(core.ConfigMaps("default").Delete(ctx, owner.Name, metav1.DeleteOptions{})).To(Succeed())
		Eventually(func() error {
			_, err := pods.Get(ctx, child.Name, metav1.GetOptions{})
			return err
		}).Should(MatchError(apierrors.IsNotFound, "IsNotFound"))

		By("keeping the suite's own tokens")
		guest := rest.AnonymousClientConfig(config)
		guest.BearerToken = "own-token"
		_, err := got(kubernetes.NewForConfig(guest)).CoreV1().Nodes().List(ctx, metav1.ListOptions{})
		Expect(err).To(MatchError(ContainSubstring(`User "guest"`)))

		Expect(suite.Stop()).To(Succeed())
		r.expectNothingLeft()
	})

	Context("before a stand-in for the apiserver", Ordered, func() {
		var plane, dir string
		// standIn is a suite that starts the directory's kube-apiserver. That notes its parent, and runs the script in its first argument.
		standIn := func(script string) *run {
			r := prepare(nil)
			r.cmd.Path, r.cmd.Args = "/bin/sh", []string{"sh", "-c", `"$0" "$1" --secure-port=0; exit $?`, filepath.Join(dir, "kube-apiserver"), script}
			return r.start()
		}

		BeforeAll(func() {
			plane = got(os.MkdirTemp(root, "plane"))
			Expect(os.Chmod(plane, 0o755)).To(Succeed())
			for _, name := range []string{"etcd", "kube-apiserver"} {
				script := "#!/bin/sh\necho $PPID > \"$HOME/.parent\" && mv \"$HOME/.parent\" \"$HOME/parent\"\neval \"$1\"\n"
				Expect(os.WriteFile(filepath.Join(plane, name), []byte(script), 0o755)).To(Succeed())
			}
			_, dir = setupFakes(plane)
		})

		It("is not taken for a control plane, which would then have the fakes twice", func() {
			r := prepare(nil, "setup")
			r.cmd.Env = append(r.cmd.Env, "KUBEBUILDER_ASSETS="+dir)
			Expect(r.start().wait()).To(BeZero())
			Expect(string(r.Out.Contents())).To(Equal(plane + "\n"))
		})

		It("ends with the apiserver, and passes on its last words", func() {
			r := standIn("echo out of luck; exit 3")
			Expect(r.wait()).NotTo(BeZero())
			Expect(r.output()).To(And(ContainSubstring("out of luck"), ContainSubstring("kube-apiserver has ended: exit status 3")))
			r.expectNothingLeft()
		})

		It("leaves nothing when it is killed", func() {
			r := standIn("exec sleep 3600")
			Expect(syscall.Kill(got(strconv.Atoi(strings.TrimSpace(r.note("parent")))), syscall.SIGKILL)).To(Succeed())
			r.expectNothingLeft()
		})

		It("leaves nothing when the suite is killed", func() {
			r := standIn("exec sleep 3600")
			r.note("parent")
			r.Kill()
			r.expectNothingLeft()
		})
	})
})
