package applyset

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/reconform/reconform/harness"
)

func TestBesideKubectl(t *testing.T) {
	RegisterFailHandler(Fail)
	SetDefaultEventuallyTimeout(30 * time.Second)
	SetDefaultEventuallyPollingInterval(100 * time.Millisecond)
	RunSpecs(t, "applyset")
}

var (
	env  *harness.Env
	home string // for kubectl's discovery cache
)

var _ = BeforeSuite(func(ctx context.Context) {
	var err error
	env, err = harness.Start(ctx, harness.Options{
		Install: []string{"../../scenarios/applyset/crd-syncs.yaml", "../../scenarios/applyset/crd-resourcegroup.yaml"},
	})
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(env.Stop)
	home = GinkgoT().TempDir()
})

func kubectl(stdin string, args ...string) (string, error) {
	cmd := exec.Command(env.Kubectl(), append([]string{"--kubeconfig", env.Kubeconfig()}, args...)...)
	cmd.Env = []string{"HOME=" + home, "KUBECTL_APPLYSET=true"}
	cmd.Stdin = strings.NewReader(stdin)
	out, err := cmd.CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("%w: %s", err, out)
	}
	return string(out), nil
}

var _ = Describe("The reconciler, beside kubectl apply --prune --applyset", func() {
	var who identity
	configMap := func(name string) string {
		return "{apiVersion: v1, kind: ConfigMap, metadata: {name: " + name + "}}\n"
	}
	in := func(stdin string, args ...string) (string, error) {
		return kubectl(stdin, append([]string{"--namespace", who.scope}, args...)...)
	}
	createSync := func(metadata string) {
		GinkgoHelper()
		Expect(in("---\n{apiVersion: configsync.gke.io/v1beta1, kind: RepoSync, metadata: {name: team, "+metadata+"}}", "create", "-f", "-")).Error().NotTo(HaveOccurred())
	}
	applySet := func(parent, manifest string) (string, error) {
		return in("---\n"+manifest, "apply", "--validate=false", "--prune", "--applyset", parent, "-f", "-")
	}
	const syncAsParent = "reposyncs.configsync.gke.io/team"
	status := func() (string, error) { return in("", "get", syncAsParent, "-o", "jsonpath={.status}") }
	members := func() (string, error) {
		return in("", "get", "configmaps", "-l", partOfLabel+"="+who.id(), "-o", "jsonpath={.items[*].metadata.name}")
	}
	startReconciler := func(manifest string) {
		commit := filepath.Join(GinkgoT().TempDir(), "c1")
		Expect(os.Mkdir(commit, 0o700)).To(Succeed())
		Expect(os.WriteFile(filepath.Join(commit, "app.yaml"), []byte(manifest), 0o600)).To(Succeed())
		ctx, stop := context.WithCancel(context.Background())
		ended := make(chan error)
		go func() {
			ended <- Reference().Run(ctx, []string{"--kubeconfig", env.Kubeconfig(), "--scope", who.scope, "--sync-name", who.name, "--source-dir", commit}, "")
		}()
		DeferCleanup(func() error {
			stop()
			return <-ended
		})
	}

	BeforeEach(func() {
		who = identity{fmt.Sprint("spec-", CurrentSpecReport().LeafNodeLocation.LineNumber), "team"}
		Expect(kubectl("", "create", "namespace", who.scope)).Error().NotTo(HaveOccurred())
	})

	It("keeps kubectl off its parent, which kubectl can take over once it is handed the tooling annotation", func() {
		createSync("")
		startReconciler(configMap("from-git"))
		Eventually(status).Should(ContainSubstring(`"lastSyncedCommit":"c1"`))
		Expect(members()).To(Equal("from-git"))

		Expect(applySet(syncAsParent, configMap("by-hand"))).Error().To(MatchError(ContainSubstring(`managed by tooling "configsync.gke.io" instead of "kubectl"`)))
		Expect(members()).To(Equal("from-git"))

		By("handing over: kubectl checks the ID, labels with its own, and finds what to prune by the parent's annotations")
		Expect(in("", "annotate", "--overwrite", syncAsParent, toolingAnnotation+"=kubectl/v1")).Error().NotTo(HaveOccurred())
		Eventually(status).Should(ContainSubstring(`"type":"Stalled"`))
		Expect(applySet(syncAsParent, configMap("by-hand"))).To(ContainSubstring("configmap/from-git pruned"))
		Expect(members()).To(Equal("by-hand"))
	})

	It("refuses a parent that kubectl manages", func() {
		createSync(fmt.Sprintf("labels: {%s: %s}, annotations: {%s: kubectl/v1, %s: ''}", idLabel, who.id(), toolingAnnotation, kindsAnnotation))
		Expect(applySet(syncAsParent, configMap("by-hand"))).Error().NotTo(HaveOccurred())

		startReconciler(configMap("from-git"))
		Eventually(status).Should(SatisfyAll(ContainSubstring(`"type":"Stalled"`), ContainSubstring("applyset owned by kubectl/v")))
		Expect(members()).To(Equal("by-hand"))
	})

	It("refuses a member of a set of kubectl's, and computes that set's ID", func() {
		Expect(applySet("secret/by-hand", configMap("settings"))).Error().NotTo(HaveOccurred())
		parent := who.key()
		parent.Group, parent.Kind, parent.Name = "", "Secret", "by-hand"

		createSync("")
		startReconciler(configMap("settings"))
		Eventually(status).Should(SatisfyAll(ContainSubstring(`"code":"1060"`), ContainSubstring(setID(parent))))
		Expect(members()).To(BeEmpty())
	})
})
