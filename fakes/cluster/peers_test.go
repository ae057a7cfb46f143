//go:build peers

package cluster_test

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

	"github.com/reconform/reconform/fakes/cluster"
)

var _ = Describe("kube-controller-manager", Ordered, ContinueOnFailure, func() {
	var server *rest.Config
	BeforeAll(func() { server = startWithControllerManager(GinkgoTB()) })
	behavesLikeKubernetes(func() *rest.Config { return server })
})

// startWithControllerManager starts an apiserver with the real controllers in place of the fakes.
func startWithControllerManager(t testing.TB) *rest.Config {
	program := os.Getenv("KUBE_CONTROLLER_MANAGER")
	if program == "" {
		t.Fatal("KUBE_CONTROLLER_MANAGER must name a kube-controller-manager binary")
	}
	cfg := startBare(t).Config()
	installCRD(cfg, "Widget")
	dir := t.TempDir()
	kubeconfig := filepath.Join(dir, "kubeconfig")
	Expect(clientcmd.WriteToFile(clientcmdapi.Config{
		Clusters:       map[string]*clientcmdapi.Cluster{"peer": {Server: cfg.Host, CertificateAuthorityData: cfg.CAData}},
		AuthInfos:      map[string]*clientcmdapi.AuthInfo{"peer": {Token: cfg.BearerToken}},
		Contexts:       map[string]*clientcmdapi.Context{"peer": {Cluster: "peer", AuthInfo: "peer"}},
		CurrentContext: "peer",
	}, kubeconfig)).To(Succeed())

	manager := exec.Command(program, "--kubeconfig="+kubeconfig, "--bind-address=127.0.0.1", "--secure-port=0", "--leader-elect=false",
		"--controllers=garbagecollector,namespace,serviceaccount,pvc-protection",
		"--kube-api-qps=1000", "--kube-api-burst=1000") // so that no rate limit flatters the fakes
	log, err := os.Create(filepath.Join(dir, "log"))
	Expect(err).NotTo(HaveOccurred())
	defer log.Close()
	manager.Stdout, manager.Stderr = log, log
	Expect(manager.Start()).To(Succeed())
	exited := make(chan struct{})
	go func() {
		_ = manager.Wait() // any exit before the cleanup is reported below, with the log
		close(exited)
	}()
	t.Cleanup(func() {
		_ = manager.Process.Kill()
		<-exited
	})

	w := newWorld(cfg)
	garbage := w.add("Secret", "garbage", naming(metav1.OwnerReference{APIVersion: "v1", Kind: "ConfigMap", Name: "never", UID: "1"}))
	Eventually(func() bool {
		select {
		case <-exited:
			output, _ := os.ReadFile(log.Name())
			StopTrying("kube-controller-manager exited:\n" + string(output)).Now()
		default:
		}
		return w.exists(garbage)
	}, patience, 100*time.Millisecond).Should(BeFalse())
	return cfg
}

// BenchmarkNamespaceDeletion deletes the same namespace under the fakes and
// under kube-controller-manager by turns, and compares the medians.
func BenchmarkNamespaceDeletion(b *testing.B) {
	RegisterTestingT(b)
	withPeer, withFakes := startWithControllerManager(b), startBare(b).Config()
	installCRD(withFakes, "Widget")
	wait, err := cluster.Start(b.Context(), withFakes, cluster.Options{})
	Expect(err).NotTo(HaveOccurred())
	b.Cleanup(wait)

	var peer, fakes []float64
	for b.Loop() {
		peer = append(peer, timeDeletion(b.Context(), withPeer).Seconds()*1000)
		fakes = append(fakes, timeDeletion(b.Context(), withFakes).Seconds()*1000)
	}
	median := func(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }
	ratio := median(peer) / median(fakes)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(peer), "ms-controller-manager")
	b.ReportMetric(median(fakes), "ms-fakes")
	b.ReportMetric(ratio, "times-faster")
	if ratio < 10 {
		b.Errorf("the fakes are %.1f times faster, and should be 10 times", ratio)
	}
}

// timeDeletion measures from the request until a watch reports the namespace gone.
func timeDeletion(ctx context.Context, cfg *rest.Config) time.Duration {
	w := newWorld(cfg)
	fill(w)
	Eventually(live(w, &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Name: "default"}}), patience).ShouldNot(BeNil())
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	changes, err := kubernetes.NewForConfigOrDie(cfg).CoreV1().Namespaces().Watch(ctx, metav1.SingleObject(w.namespace.ObjectMeta))
	Expect(err).NotTo(HaveOccurred())
	defer changes.Stop()

	start := time.Now()
	w.remove(w.namespace, background)
	for change := range changes.ResultChan() {
		if change.Type == watch.Deleted {
			break
		}
	}
	took := time.Since(start)
	Expect(w.exists(w.namespace)).To(BeFalse())
	Expect(w.state()).To(BeEmpty())
	return took
}
