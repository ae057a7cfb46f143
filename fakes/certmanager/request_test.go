package certmanager_test

import (
	"crypto/ed25519"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/base64"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"
	certutil "k8s.io/client-go/util/cert"
)

// expectRequestsAndLimits needs the Issuer of the chain, whose root is given.
func expectRequestsAndLimits(t *testing.T, client dynamic.Interface, root []byte) {
	g := NewWithT(t)
	version := schema.GroupVersion{Group: "cert-manager.io", Version: "v1"}
	all := func(kind string) dynamic.ResourceInterface {
		return client.Resource(version.WithResource(strings.ToLower(kind) + "s")).Namespace("default")
	}
	create := func(kind, name string, spec map[string]any) error {
		object := &unstructured.Unstructured{Object: map[string]any{"spec": spec}}
		object.SetGroupVersionKind(version.WithKind(kind))
		object.SetName(name)
		_, err := all(kind).Create(t.Context(), object, metav1.CreateOptions{})
		return err
	}
	g.Expect(create("Certificate", "long", map[string]any{"commonName": strings.Repeat("a", 65)})).To(MatchError(ContainSubstring("64")))

	public, private, err := ed25519.GenerateKey(nil)
	g.Expect(err).NotTo(HaveOccurred())
	request, err := certutil.MakeCSR(private, &pkix.Name{CommonName: "asked"}, []string{"c.example.com"}, nil)
	g.Expect(err).NotTo(HaveOccurred())
	for _, group := range []string{"example.com", version.Group} {
		spec := map[string]any{"request": request, "issuerRef": map[string]any{"name": "ca", "group": group}}
		g.Expect(create("CertificateRequest", group, spec)).To(Succeed())
	}
	var leaf *x509.Certificate
	g.Eventually(func(g Gomega) {
		answered, err := all("CertificateRequest").Get(t.Context(), version.Group, metav1.GetOptions{})
		g.Expect(err).NotTo(HaveOccurred())
		encoded, _, _ := unstructured.NestedString(answered.Object, "status", "certificate")
		text, _ := base64.StdEncoding.DecodeString(encoded)
		chain, err := certutil.ParseCertsPEM(text)
		g.Expect(err).NotTo(HaveOccurred())
		leaf = chain[0]
	}, time.Minute).Should(Succeed())
	roots, err := certutil.NewPoolFromBytes(root)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(leaf.Verify(x509.VerifyOptions{Roots: roots, DNSName: "c.example.com"})).To(HaveLen(1))
	g.Expect(leaf).To(And(HaveField("PublicKey", public), HaveField("Subject.CommonName", "asked")))
	g.Expect(all("CertificateRequest").Get(t.Context(), "example.com", metav1.GetOptions{})).NotTo(HaveField("Object", HaveKey("status")))
}
