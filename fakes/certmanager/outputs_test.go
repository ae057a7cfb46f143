package certmanager

import (
	"bytes"
	"crypto/tls"
	"crypto/x509"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"github.com/pavlo-v-chernykh/keystore-go/v4"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"
	"software.sslmate.com/src/go-pkcs12"
)

func TestOutputs(t *testing.T) {
	g := NewWithT(t)
	var spec certificateSpec
	g.Expect(yaml.Unmarshal([]byte(`{secretName: a, literalSubject: 'CN=a\,b,O=team,C=NZ', privateKey: {algorithm: ECDSA},
		additionalOutputFormats: [{type: DER}, {type: CombinedPEM}],
		keystores: {pkcs12: {create: true, password: first}, jks: {create: true, password: second, alias: own}}}`), &spec)).To(Succeed())
	template, err := spec.template(time.Now())
	g.Expect(err).NotTo(HaveOccurred())
	data, err := spec.sign(template, nil)
	g.Expect(err).NotTo(HaveOccurred())
	secret, p := &corev1.Secret{Data: data}, &pass{}
	g.Expect(p.writeOutputs(spec, secret)).To(Succeed())

	pair, err := tls.X509KeyPair(data["tls-combined.pem"], data["tls-combined.pem"])
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(pair.Leaf.Subject.String()).To(Equal(spec.LiteralSubject))
	g.Expect(pair.Leaf.Subject.Names[0].Value).To(Equal("NZ"))
	g.Expect(spec.matches(template, pair.Leaf)).To(BeTrue())
	g.Expect(x509.ParseECPrivateKey(data["key.der"])).To(Equal(pair.PrivateKey))

	key, leaf, _, err := pkcs12.DecodeChain(data["keystore.p12"], "first")
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect([]any{key, leaf.Raw}).To(HaveExactElements(pair.PrivateKey, pair.Leaf.Raw))
	g.Expect(pkcs12.DecodeTrustStore(data["truststore.p12"], "first")).To(ConsistOf(HaveField("Raw", pair.Leaf.Raw)))
	for file, aliases := range map[string][]string{"keystore.jks": {"ca", "own"}, "truststore.jks": {"ca"}} {
		store := keystore.New()
		g.Expect(store.Load(bytes.NewReader(data[file]), []byte("second"))).To(Succeed())
		g.Expect(store.Aliases()).To(ConsistOf(aliases))
	}

	again := secret.DeepCopy()
	g.Expect(p.writeOutputs(spec, again)).To(Succeed())
	g.Expect(again).To(Equal(secret), "a pass that changed the Secret would lead to another")
	g.Expect(p.writeOutputs(certificateSpec{}, again)).To(Succeed())
	g.Expect(again.Data).To(HaveLen(3))
}
