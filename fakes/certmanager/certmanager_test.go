package certmanager_test

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"os/exec"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/kubernetes"

	"github.com/reconform/reconform/fakes/certmanager"
	"github.com/reconform/reconform/harness"
	"github.com/reconform/reconform/internal/walltime/walltimetest"
)

// chain is the usual way to a private authority, with each object before the one that it depends on.
const chain = `
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: hook, annotations: {cert-manager.io/inject-ca-from: default/leaf}}
webhooks:
- {name: a.example.com, sideEffects: None, admissionReviewVersions: [v1], clientConfig: {service: {namespace: default, name: hook}}}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: own, annotations: {cert-manager.io/inject-apiserver-ca: "true"}}
webhooks:
- {name: a.example.com, sideEffects: None, admissionReviewVersions: [v1], clientConfig: {service: {namespace: default, name: kubernetes}}}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata: {name: leaf}
spec:
  secretName: leaf
  dnsNames: [a.example.com]
  issuerRef: {name: ca}
  secretTemplate: {labels: {team: a}}
  keystores: {jks: {create: true, passwordSecretRef: {name: store, key: word}}}
---
apiVersion: v1
kind: Secret
metadata: {name: store}
stringData: {word: swordfish}
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata: {name: ca}
spec: {ca: {secretName: root}}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata: {name: root}
spec: {secretName: root, isCA: true, commonName: root, privateKey: {algorithm: ECDSA}, issuerRef: {name: self, kind: ClusterIssuer}}
---
apiVersion: cert-manager.io/v1
kind: ClusterIssuer
metadata: {name: self}
spec: {selfSigned: {}}
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata: {name: public}
spec: {acme: {}}
`

func TestChainOfIssuers(t *testing.T) {
	g := NewWithT(t)
	g.SetDefaultEventuallyTimeout(time.Minute)
	e := harness.New(t.Context(), t, harness.Options{})
	ctx, stop := context.WithCancel(t.Context())
	clock := &walltimetest.Clock{}
	wait, err := certmanager.Start(ctx, e.Config(), certmanager.Options{Clock: clock})
	g.Expect(err).NotTo(HaveOccurred())
	defer wait()
	defer stop()
	cacheDir := t.TempDir()
	kubectl := func(args ...string) string {
		cmd := exec.Command(e.Kubectl(), append([]string{"--kubeconfig", e.Kubeconfig(), "--cache-dir", cacheDir}, args...)...)
		cmd.Stdin = strings.NewReader(chain)
		out, err := cmd.CombinedOutput()
		g.Expect(err).NotTo(HaveOccurred(), string(out))
		return string(out)
	}
	secrets := kubernetes.NewForConfigOrDie(e.TestConfig()).CoreV1().Secrets("default")
	// verified checks the leaf as a client that trusts only the root would, and returns that root.
	verified := func(g Gomega, name string) []byte {
		leaf, err := secrets.Get(ctx, "leaf", metav1.GetOptions{})
		g.Expect(err).NotTo(HaveOccurred())
		root, err := secrets.Get(ctx, "root", metav1.GetOptions{})
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(leaf.Data).To(HaveKey("keystore.jks"))
		g.Expect(leaf.Labels).To(HaveKeyWithValue("team", "a"))
		g.Expect(leaf.Data["ca.crt"]).To(Equal(root.Data["tls.crt"]))
		pair, err := tls.X509KeyPair(leaf.Data["tls.crt"], leaf.Data["tls.key"])
		g.Expect(err).NotTo(HaveOccurred())
		roots := x509.NewCertPool()
		roots.AppendCertsFromPEM(root.Data["tls.crt"])
		g.Expect(pair.Leaf.Verify(x509.VerifyOptions{Roots: roots, DNSName: name, CurrentTime: clock.Now()})).To(HaveLen(1))
		return root.Data["tls.crt"]
	}

	kubectl("create", "--validate=false", "-f", "-")
	kubectl("wait", "--timeout=1m", "--for=condition=Ready", "certificate/leaf", "issuer/ca")
	kubectl("wait", "--timeout=1m", "--for=condition=Ready=false", "issuer/public")
	g.Eventually(kubectl).WithArguments("get", "validatingwebhookconfiguration/hook", "-o=jsonpath={.webhooks[0].clientConfig.caBundle}").
		Should(Equal(base64.StdEncoding.EncodeToString(verified(g, "a.example.com"))))

	g.Eventually(kubectl).WithArguments("get", "validatingwebhookconfiguration/own", "-o=jsonpath={.webhooks[0].clientConfig.caBundle}").
		Should(Equal(base64.StdEncoding.EncodeToString(e.Config().CAData)))
	expectRequestsAndLimits(t, dynamic.NewForConfigOrDie(e.TestConfig()), verified(g, "a.example.com"))

	kubectl("patch", "certificate/leaf", "--type=merge", "-p", `{"spec": {"dnsNames": ["b.example.com"]}}`)
	g.Eventually(func(g Gomega) { verified(g, "b.example.com") }).Should(Succeed())

	g.Expect(secrets.Delete(ctx, "leaf", metav1.DeleteOptions{})).To(Succeed())
	g.Eventually(func(g Gomega) { verified(g, "b.example.com") }).Should(Succeed())

	// The leaf and its root are due together, after 60 of their 90 days. What is issued then outlasts both.
	const day = 24 * time.Hour
	first := verified(g, "b.example.com")
	revision := func() string { return kubectl("get", "certificate/root", "-o=jsonpath={.status.revision}") }
	clock.Jump(61 * day)
	g.Eventually(revision).Should(Equal("2"))
	clock.Jump(30 * day)
	g.Eventually(func(g Gomega) { g.Expect(verified(g, "b.example.com")).NotTo(Equal(first)) }).Should(Succeed())

	clock.SetBack()
	g.Eventually(func(g Gomega) { verified(g, "b.example.com") }).Should(Succeed())
	g.Eventually(revision).Should(Equal("3"))
}
