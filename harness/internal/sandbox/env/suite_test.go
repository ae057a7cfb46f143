package env_test

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	typedcorev1 "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/rest"

	"github.com/reconform/reconform/harness/internal/cli/role"
	"github.com/reconform/reconform/harness/internal/engine/fault"
	"github.com/reconform/reconform/harness/internal/engine/replay"
	"github.com/reconform/reconform/harness/internal/sandbox"
	"github.com/reconform/reconform/harness/internal/sandbox/env"
	"github.com/reconform/reconform/harness/internal/sandbox/subject"
)

// These specs hold the tap, the faults and the pool to what a real apiserver answers. They share one control plane.

var (
	environment *env.Env
	// direct goes past the tap.
	direct *kubernetes.Clientset
)

func TestMain(m *testing.M) {
	role.Enter()
	os.Exit(m.Run())
}

func TestAgainstTheApiserver(t *testing.T) {
	RegisterFailHandler(Fail)
	SetDefaultEventuallyTimeout(time.Minute)
	RunSpecs(t, "the tap, the faults and the pool, against a real apiserver")
}

var _ = BeforeSuite(func(ctx SpecContext) {
	environment = got(env.Start(ctx, env.Options{}))
	DeferCleanup(environment.Close)
	direct = got(kubernetes.NewForConfig(environment.Main().Tap.Upstream))
})

func got[T any](v T, err error) T {
	GinkgoHelper()
	Expect(err).NotTo(HaveOccurred())
	return v
}

func errorOf[T any](_ T, err error) error { return err }

// stage is a sandbox whose subject is played by the spec.
type stage struct {
	*sandbox.Sandbox
	process         *subject.Process
	driver, subject *kubernetes.Clientset
}

// newStage gives the subject the rights of user, or of an administrator. A process that only sleeps stands for it.
func newStage(ctx context.Context, user string) *stage {
	GinkgoHelper()
	s := &stage{Sandbox: got(environment.Open(sandbox.Options{}))}
	s.process = s.AddSubject(subject.Options{Name: "s", User: user, Launcher: subject.LauncherFunc(func(context.Context, *subject.Process) (subject.Launch, error) {
		return subject.Launch{Cmd: exec.Command("/bin/sh", "-c", "echo up; exec sleep 3600"), Ready: subject.Ready{Log: "up"}}, nil
	})})
	DeferCleanup(func() { s.RemoveSubject(s.process); s.Close() })
	s.driver, s.subject = got(kubernetes.NewForConfig(s.Driver.Config())), got(kubernetes.NewForConfig(s.subjectConfig()))
	got(s.driver.CoreV1().Namespaces().Create(ctx, &corev1.Namespace{ObjectMeta: named(s.Namespace)}, metav1.CreateOptions{}))
	return s
}

func (s *stage) subjectConfig() *rest.Config { return environment.IdentityOf(s.process).Config() }

func (s *stage) maps(as *kubernetes.Clientset) typedcorev1.ConfigMapInterface {
	return as.CoreV1().ConfigMaps(s.Namespace)
}

func (s *stage) create(ctx context.Context, as *kubernetes.Clientset, name string) (*corev1.ConfigMap, error) {
	return s.maps(as).Create(ctx, &corev1.ConfigMap{ObjectMeta: named(name)}, metav1.CreateOptions{})
}

func (s *stage) inject(kind, variant, target string) fault.Fault {
	found, _ := replay.Catalog(fault.Kinds()).Find(kind)
	return found.Inject(s.Sandbox, fault.Point{Variant: variant, Target: target, Nth: 1}, time.Second)
}

func named(name string) metav1.ObjectMeta { return metav1.ObjectMeta{Name: name} }

func statusOf(err error) metav1.Status {
	GinkgoHelper()
	status, ok := errors.AsType[*apierrors.StatusError](err)
	Expect(ok).To(BeTrue(), "%v should be a Status", err)
	return status.Status()
}
