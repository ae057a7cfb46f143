package suite

import (
	"context"
	"encoding/xml"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"syscall"
	"testing"
	"time"

	kuttl "github.com/kudobuilder/kuttl/pkg/apis/testharness/v1beta1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"
	"github.com/spf13/pflag"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/reconform/reconform/harness/internal/cli/role"
	"github.com/reconform/reconform/harness/internal/engine/runner"
	"github.com/reconform/reconform/harness/internal/sandbox/env"
	"github.com/reconform/reconform/harness/internal/sandbox/subject"
	"github.com/reconform/reconform/reports"
)

// TestMain lets this binary be the suite's controller. Only the commands have NAMESPACE set.
func TestMain(m *testing.M) {
	role.Enter()
	if os.Getenv("ECHO_CONTROLLER") == "" || os.Getenv("NAMESPACE") == "" {
		m.Run()
	} else if err := echoController(); err != nil {
		fmt.Println(err)
		os.Exit(1)
	}
}

// echoController answers each Echo with an object of the same name. Asked to end, it leaves a file, a little later.
func echoController() error {
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM)
	defer stop()
	config, err := clientcmd.BuildConfigFromFlags("", os.Getenv("KUBECONFIG"))
	if err != nil {
		return err
	}
	client := dynamic.NewForConfigOrDie(config)
	echoes, err := client.Resource(schema.GroupVersionResource{Group: "example.test", Version: "v1", Resource: "echoes"}).Watch(ctx, metav1.ListOptions{ResourceVersion: "0"})
	if err != nil {
		return err
	}
	for event := range echoes.ResultChan() {
		if echo, ok := event.Object.(*unstructured.Unstructured); ok && event.Type == watch.Added {
			resource, _, _ := unstructured.NestedString(echo.Object, "spec", "as")
			answer := &unstructured.Unstructured{}
			answer.SetName(echo.GetName())
			_, err := client.Resource(schema.GroupVersionResource{Version: "v1", Resource: resource}).Namespace(echo.GetNamespace()).Create(ctx, answer, metav1.CreateOptions{})
			fmt.Println("answered:", err)
		}
	}
	time.Sleep(100 * time.Millisecond) // It stands for the work of shutting down.
	return os.WriteFile(os.Getenv("ECHO_FAREWELL"), nil, 0o600)
}

func TestSuite(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "suite")
}

var _ = Describe("a suite written for kind", Ordered, ContinueOnFailure, func() {
	var (
		e       *env.Env
		run     *Run
		log     *gbytes.Buffer
		scratch string
		report  reports.Report
	)
	start := func(ctx context.Context, change func(*Config), args ...string) (*Run, error) {
		set := pflag.NewFlagSet("", pflag.ContinueOnError)
		flags := AllFlags(set)
		Expect(set.Parse(append(args, "--template-var=who=me"))).To(Succeed())
		config, err := flags.Config(nil)
		Expect(err).NotTo(HaveOccurred())
		change(config)
		run, err := Prepare(context.Background(), config, Options{Account: &subject.ServiceAccount{Namespace: "system", Name: "echo", RBAC: []string{"rbac.yaml"}}}, log)
		Expect(err).NotTo(HaveOccurred())
		return run, run.Start(ctx, e)
	}
	cases := func(ctx context.Context, run *Run) []reports.Scenario {
		r := &runner.Runner{Env: e, Sandboxes: run.Sandboxes(e.Host), Options: runner.Options{Setup: run, Parallel: run.Parallel, Shorten: Shorten}}
		return r.Run(ctx, run.Jobs, runner.NoHooks, func(reports.Scenario) {})
	}
	result := func(name string) reports.Scenario {
		return report.Scenarios[slices.IndexFunc(report.Scenarios, func(s reports.Scenario) bool { return s.Name == name })]
	}
	message := func(name string) string {
		GinkgoHelper()
		Expect(result(name)).To(HaveField("Result", reports.Fail))
		return result(name).Failure.Message
	}
	withoutCommands := func(c *Config) { c.Commands = nil }

	BeforeAll(func(ctx SpecContext) {
		self, err := os.Executable()
		Expect(err).NotTo(HaveOccurred())
		scratch, log = GinkgoT().TempDir(), gbytes.NewBuffer()
		GinkgoT().Chdir("testdata/suite")
		GinkgoT().Setenv("ECHO_CONTROLLER", self)
		GinkgoT().Setenv("ECHO_FAREWELL", filepath.Join(scratch, "farewell"))
		GinkgoT().Setenv("SUITE_WHO", "me")
		e, err = env.Start(ctx, env.Options{})
		Expect(err).NotTo(HaveOccurred())
		DeferCleanup(e.Close)
		run, err = start(ctx, func(*Config) {}, "--report=XML", "--artifacts-dir="+scratch)
		Expect(err).NotTo(HaveOccurred())
		report.Scenarios = cases(ctx, run)
	})

	It("passes a sound case, with commands, variables, templates and CEL", func() {
		Expect(result("passes")).To(HaveField("Result", reports.Pass))
		Expect("kubeconfig").NotTo(BeAnExistingFile())
	})

	It("takes a ServiceAccount's token as kind does: a client certificate wins over it", func() {
		Expect(result("token")).To(HaveField("Result", reports.Pass))
	})

	It("says what it runs on and what it cannot honour, and prints lint's findings", func() {
		Expect(string(log.Contents())).To(And(
			ContainSubstring("note: this suite asks for kind"),
			ContainSubstring("kindContainers is not honoured"),
			ContainSubstring("cases/mismatches/00-assert.yaml:13: kubectl logs cannot be honoured"),
			ContainSubstring("warning: cases/unloadable/00-create.yaml:3: apply:"),
			ContainSubstring(`the background command "true" has ended`)))
	})

	It("fails an errors file that the controller goes on to violate", func() {
		Expect(message("early-errors")).To(ContainSubstring("00-errors.yaml:1: ConfigMap hello: expected no such object"))
	})

	It("shows every mismatch as it was before the cleanup, and the collectors' output", func() {
		Expect(message("mismatches")).To(And(
			HavePrefix(`cases/mismatches/00-assert.yaml:5: ConfigMap hello: data.a: expected "uno", got "one"`),
			ContainSubstring(`00-assert.yaml:6: ConfigMap hello: data.b: expected "dos", got "two"`),
			ContainSubstring("\ncollected\n")))
	})

	It("names the finalizer that holds up a cleanup", func() {
		Expect(message("stuck")).To(MatchRegexp(`ConfigMap rc-\w+/hello is held by the finalizer example.test/forever`))
	})

	It("names the rule that a denied request lacks", func() {
		Expect(message("denied")).To(ContainSubstring(`{apiGroups: [""], resources: [secrets], verbs: [create]}`))
		Expect(e.Permissions()).To(ConsistOf(
			reports.Permission{Resource: "configmaps", Verbs: []string{"create"}},
			reports.Permission{Resource: "secrets", Verbs: []string{"create"}, Denied: true},
			reports.Permission{Group: "example.test", Resource: "echoes", Verbs: []string{"watch"}}))
	})

	It("writes kuttl's report, with the case that does not load", func() {
		Expect(run.WriteKuttlReport(&report)).To(Succeed())
		text, err := os.ReadFile(filepath.Join(scratch, "kuttl-report.xml"))
		Expect(err).NotTo(HaveOccurred())
		var written kuttlReport
		Expect(xml.Unmarshal(text, &written)).To(Succeed())
		failed := map[string]string{}
		for _, suite := range written.Suites[0].Suites {
			if last := suite.Cases[len(suite.Cases)-1]; last.Failure != nil {
				failed[suite.Name] = last.Name
			}
		}
		Expect(failed).To(Equal(map[string]string{
			"denied": "step 0-echo", "early-errors": "step 0-echo", "mismatches": "step 0-create", "stuck": "cleanup", "unloadable": "setup",
		}))
		Expect(written).To(And(HaveField("Tests", 15), HaveField("Failures", 5)))
	})

	It("only warns of a finalizer where kuttl would not have cleaned up", func(ctx SpecContext) {
		late, err := start(ctx, withoutCommands, "--test=stuck", "--start-kind=false", "--start-control-plane")
		Expect(err).NotTo(HaveOccurred())
		Expect(cases(ctx, late)).To(HaveExactElements(HaveField("Result", reports.Pass)))
		late.cleanUp(ctx)
		Expect(log).To(gbytes.Say("after the last case: ConfigMap .* is held by the finalizer example.test/forever"))
	})

	It("lets the controller end in its own time, also under a shell", func(ctx SpecContext) {
		Expect(run.Stop(ctx)).To(Succeed())
		Expect(filepath.Join(scratch, "farewell")).To(BeAnExistingFile())
	})

	It("refuses to go on after a command that fails", func(ctx SpecContext) {
		_, err := start(ctx, func(c *Config) {
			c.Commands = []kuttl.Command{{Script: "exit 1", IgnoreFailure: true}, {Script: "exit 2"}}
		})
		Expect(err).To(MatchError(`the suite's command "exit 2": exit status 2`))
	})

	It("does not let ignoreFailure hide a missing program", func(ctx SpecContext) {
		_, err := start(ctx, func(c *Config) { c.Commands = []kuttl.Command{{Command: "no-such-program a", IgnoreFailure: true}} })
		Expect(err).To(MatchError(exec.ErrNotFound))
	})

	It("lets a command see what an earlier one has set in the kubeconfig", func(ctx SpecContext) {
		see := "kubectl config view --minify -o jsonpath={..namespace} >>" + filepath.Join(scratch, "seen")
		_, err := start(ctx, func(c *Config) {
			c.Commands = []kuttl.Command{{Command: "kubectl config set-context --current --namespace=shop"}, {Script: see}, {Script: see, Background: true, IgnoreFailure: true}}
		})
		Expect(err).NotTo(HaveOccurred())
		Eventually(os.ReadFile, time.Minute).WithArguments(filepath.Join(scratch, "seen")).Should(BeEquivalentTo("shopshop"))
	})

	It("reports a controller's exit, and not a timeout", func(ctx SpecContext) {
		crash := []kuttl.Command{{Script: "echo last words; exit 3", Background: true}}
		crashed, err := start(ctx, func(c *Config) { c.Commands = crash }, "--test=passes", "--timeout=3600")
		Expect(err).NotTo(HaveOccurred())
		Expect(cases(ctx, crashed)).To(HaveExactElements(HaveField("Failure", And(
			HaveField("Message", ContainSubstring("exited unexpectedly: exit status 3")),
			HaveField("Log", ContainElement(HaveSuffix("] last words")))))))
	}, NodeTimeout(time.Minute))
})
