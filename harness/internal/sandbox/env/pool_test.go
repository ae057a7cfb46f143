package env_test

import (
	"context"
	"os/exec"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/kubernetes"

	"github.com/reconform/reconform/harness/internal/observe/tap"
	"github.com/reconform/reconform/harness/internal/sandbox"
	"github.com/reconform/reconform/harness/internal/sandbox/objects"
	"github.com/reconform/reconform/harness/internal/sandbox/pool"
	"github.com/reconform/reconform/harness/internal/sandbox/subject"
)

var _ = Describe("A pool", func() {
	var (
		host    *sandbox.Host
		process *subject.Process
		planes  *pool.Pool
		// starts has each process that has played the subject.
		starts []*exec.Cmd
	)
	BeforeEach(func(ctx SpecContext) {
		// A shared subject lasts as long as its host, so these specs put a host of their own in front of the apiserver.
		options := environment.HostOptions
		options.Equip = objects.Config{}.Equip
		host, starts = got(sandbox.NewHost(environment.Context(), options)), nil
		got(host.AddCluster("", environment.Bystander("pool").Config(), tap.NoWorkspaces))
		process = host.AddShared(subject.Options{Name: "s", Launcher: subject.LauncherFunc(func(context.Context, *subject.Process) (subject.Launch, error) {
			starts = append(starts, exec.Command("/bin/sh", "-c", "echo up; exec sleep 3600"))
			return subject.Launch{Cmd: starts[len(starts)-1], Ready: subject.Ready{Log: "up"}}, nil
		})})
		Expect(process.Start(ctx)).To(Succeed())
		planes = pool.New(host, pool.Options{Size: 1})
		DeferCleanup(func() {
			Expect(planes.Close()).To(Succeed())
			host.StopSubjects()
			host.CloseTaps()
		})
	})
	// run leases the plane, which resets it, and acts in it as a scenario and as the subject.
	run := func(ctx context.Context, act func(s *stage)) {
		GinkgoHelper()
		leased, release, err := planes.Lease(ctx, sandbox.Options{Namespace: "default"})
		Expect(err).NotTo(HaveOccurred())
		defer release()
		Expect(leased.Err()).To(Succeed())
		act(&stage{Sandbox: leased, driver: got(kubernetes.NewForConfig(leased.Driver.Config())), subject: got(kubernetes.NewForConfig(host.IdentityOf(process).Config()))})
	}
	read := func(ctx context.Context, name string) (*corev1.ConfigMap, error) {
		return direct.CoreV1().ConfigMaps("default").Get(ctx, name, metav1.GetOptions{})
	}
	gone := MatchError(apierrors.IsNotFound, "is not found")

	It("restores the older objects that a scenario has changed or deleted, and keeps the subject running", func(ctx SpecContext) {
		older := []string{"edited", "edited-after-the-subject", "deleted"}
		for _, name := range older {
			got(direct.CoreV1().ConfigMaps("default").Create(ctx, &corev1.ConfigMap{ObjectMeta: named(name), Data: map[string]string{"k": "old"}}, metav1.CreateOptions{}))
		}
		run(ctx, func(s *stage) {
			got(s.maps(s.subject).Patch(ctx, older[1], types.MergePatchType, []byte(`{"metadata": {"labels": {"seen": "yes"}}}`), metav1.PatchOptions{}))
			for _, name := range older[:2] {
				got(s.maps(s.driver).Patch(ctx, name, types.MergePatchType, []byte(`{"data": {"k": "new"}}`), metav1.PatchOptions{}))
			}
			Expect(s.maps(s.driver).Delete(ctx, older[2], metav1.DeleteOptions{})).To(Succeed())
			got(s.create(ctx, s.driver, "new"))
		})
		run(ctx, func(*stage) {
			for _, name := range older {
				Expect(got(read(ctx, name)).Data).To(Equal(map[string]string{"k": "old"}), name)
			}
			Expect(errorOf(read(ctx, "new"))).To(gone)
			Expect(starts).To(HaveLen(1))
		})
	})

	It("takes off a finalizer that stays, and restarts the subject, which may remember the object", func(ctx SpecContext) {
		run(ctx, func(s *stage) {
			got(s.maps(s.driver).Create(ctx, &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: "held", Finalizers: []string{"example.test/forever"}}}, metav1.CreateOptions{}))
			got(s.create(ctx, s.subject, "orphan"))
		})
		run(ctx, func(*stage) {
			Expect(errorOf(read(ctx, "held"))).To(gone)
			Expect(errorOf(read(ctx, "orphan"))).To(gone)
			Expect(starts).To(HaveLen(2))
			Expect(process.Status().Ready).To(BeTrue())
		})
	})

	It("starts a further plane while one is reserved, and keeps each with its holder", func(ctx SpecContext) {
		second := got(sandbox.NewHost(environment.Context(), host.HostOptions))
		got(second.AddCluster("", environment.Bystander("pool").Config(), tap.NoWorkspaces))
		two := pool.New(host, pool.Options{Size: 2, Start: func(context.Context) (pool.Plane, error) {
			return pool.Plane{Host: second, Close: func() error { second.CloseTaps(); return nil }}, nil
		}})
		defer two.Close()
		for _, want := range []*sandbox.Host{host, second} {
			plane, release, err := two.Reserve(ctx)
			Expect(err).NotTo(HaveOccurred())
			defer release()
			for range 2 {
				s, closeSandbox, err := plane.Lease(ctx, sandbox.Options{})
				Expect(err).NotTo(HaveOccurred())
				Expect(s.Host == want).To(BeTrue())
				closeSandbox()
			}
		}
	})

	It("starts a subject again that has exited in an earlier run", func(ctx SpecContext) {
		run(ctx, func(s *stage) {
			got(s.create(ctx, s.driver, "fatal"))
			Expect(starts[0].Process.Kill()).To(Succeed())
			Eventually(s.Err).Should(MatchError(ContainSubstring("exited unexpectedly")))
		})
		run(ctx, func(*stage) {
			Expect(errorOf(read(ctx, "fatal"))).To(gone)
			Expect(starts).To(HaveLen(2))
			Expect(process.Status().Ready).To(BeTrue())
		})
	})
})
