package certmanager

import (
	"bytes"
	"cmp"
	"crypto"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"net"
	"net/url"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/keyutil"
)

const defaultDuration = 90 * 24 * time.Hour

// certificateSpec has the fields of a Certificate's spec that the stand-in honours. JSON's decoder ignores their case.
type certificateSpec struct {
	SecretName     string
	SecretTemplate struct{ Labels, Annotations map[string]string }
	IssuerRef      struct{ Name, Kind, Group string }

	CommonName, LiteralSubject                  string
	Subject                                     subjectSpec
	DNSNames, IPAddresses, URIs, EmailAddresses []string
	IsCA                                        bool
	Usages                                      []string
	Duration, RenewBefore                       metav1.Duration
	RenewBeforePercentage                       int
	PrivateKey                                  struct {
		Algorithm, Encoding string
		Size                int
	}

	AdditionalOutputFormats []struct{ Type string }
	Keystores               struct{ PKCS12, JKS keystoreSpec }
}

// authority is the key pair of a CA Issuer, and the Secret that holds it.
type authority struct {
	tls.Certificate
	secret *corev1.Secret
}

// blank is a certificate with the spec's lifetime and usages, and no names.
func (s certificateSpec) blank(now time.Time) *x509.Certificate {
	now = now.Truncate(time.Second)
	t := &x509.Certificate{
		NotBefore: now, NotAfter: now.Add(cmp.Or(s.Duration.Duration, defaultDuration)).Truncate(time.Second),
		IsCA: s.IsCA, BasicConstraintsValid: true, KeyUsage: x509.KeyUsageDigitalSignature | x509.KeyUsageKeyEncipherment,
	}
	if s.IsCA {
		t.KeyUsage |= x509.KeyUsageCertSign
	}
	for _, usage := range s.Usages {
		if extended, known := map[string]x509.ExtKeyUsage{"server auth": x509.ExtKeyUsageServerAuth, "client auth": x509.ExtKeyUsageClientAuth}[usage]; known {
			t.ExtKeyUsage = append(t.ExtKeyUsage, extended)
		}
	}
	return t
}

func (s certificateSpec) template(now time.Time) (_ *x509.Certificate, err error) {
	if s.SecretName == "" {
		return nil, errors.New("spec.secretName is required")
	}
	t := s.blank(now)
	t.DNSNames, t.EmailAddresses = s.DNSNames, s.EmailAddresses
	if t.RawSubject, err = s.subject(); err != nil {
		return nil, err
	}
	for _, text := range s.IPAddresses {
		address := net.ParseIP(text)
		if address == nil {
			return nil, fmt.Errorf("spec.ipAddresses: %q is no address", text)
		}
		t.IPAddresses = append(t.IPAddresses, address)
	}
	for _, text := range s.URIs {
		uri, err := url.Parse(text)
		if err != nil {
			return nil, fmt.Errorf("spec.uris: %w", err)
		}
		t.URIs = append(t.URIs, uri)
	}
	return t, nil
}

// matches reports whether a certificate is what the spec, whose template is given, asks for.
func (s certificateSpec) matches(template, leaf *x509.Certificate) bool {
	essence := func(c *x509.Certificate) string {
		return fmt.Sprint(string(c.RawSubject), c.DNSNames, c.IPAddresses, c.URIs, c.EmailAddresses, c.IsCA, c.ExtKeyUsage, c.NotAfter.Sub(c.NotBefore))
	}
	return essence(template) == essence(leaf) && strings.EqualFold(leaf.PublicKeyAlgorithm.String(), cmp.Or(s.PrivateKey.Algorithm, "RSA"))
}

func (s certificateSpec) newKey() (crypto.Signer, error) {
	switch algorithm, size := cmp.Or(s.PrivateKey.Algorithm, "RSA"), s.PrivateKey.Size; {
	case algorithm == "RSA" && size <= 8192:
		return rsaKeys.next(cmp.Or(size, 2048))
	case algorithm == "ECDSA":
		return ecdsa.GenerateKey(cmp.Or(map[int]elliptic.Curve{384: elliptic.P384(), 521: elliptic.P521()}[size], elliptic.P256()), rand.Reader)
	case algorithm == "Ed25519":
		_, key, err := ed25519.GenerateKey(rand.Reader)
		return key, err
	default:
		return nil, fmt.Errorf("spec.privateKey: there is no %s key of size %d", algorithm, size)
	}
}

// sign makes a key and a certificate, and returns the data of their Secret. With no authority, the key signs for itself.
func (s certificateSpec) sign(template *x509.Certificate, ca *authority) (map[string][]byte, error) {
	key, err := s.newKey()
	if err != nil {
		return nil, err
	}
	template.PublicKey = key.Public()
	chain, root, err := certify(template, ca, key)
	if err != nil {
		return nil, err
	}
	keyPEM, err := keyutil.MarshalPrivateKeyToPEM(key)
	if err != nil || s.PrivateKey.Encoding == "PKCS8" { // Ed25519 has no other encoding.
		var der []byte
		der, err = x509.MarshalPKCS8PrivateKey(key)
		keyPEM = encode("PRIVATE KEY", der)
	}
	return map[string][]byte{corev1.TLSCertKey: chain, corev1.TLSPrivateKeyKey: keyPEM, "ca.crt": root}, err
}

// certify signs a template, which has its public key. With no authority, ownKey signs.
// The chain holds the intermediates, and root is the topmost certificate that is known.
func certify(template *x509.Certificate, ca *authority, ownKey crypto.PrivateKey) (chain, root []byte, _ error) {
	parent, parentKey := template, ownKey
	if ca != nil {
		parent, parentKey = ca.Leaf, ca.PrivateKey
	}
	der, err := x509.CreateCertificate(rand.Reader, template, parent, template.PublicKey, parentKey)
	if err != nil {
		return nil, nil, err
	}
	if chain = encode("CERTIFICATE", der); ca == nil {
		return chain, chain, nil
	}
	if root = encode("CERTIFICATE", ca.Leaf.Raw); !bytes.Equal(ca.Leaf.RawSubject, ca.Leaf.RawIssuer) {
		for _, intermediate := range ca.Certificate.Certificate {
			chain = append(chain, encode("CERTIFICATE", intermediate)...)
		}
		if above := ca.secret.Data["ca.crt"]; len(above) > 0 {
			root = above
		}
	}
	return chain, root, nil
}

func encode(kind string, der []byte) []byte {
	return pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der})
}
