// Package certificate makes the certificates of the harness's servers, and of their clients.
// client-go's generator uses RSA, which takes a few tenths of a second for each start.
package certificate

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"net"
	"time"

	"k8s.io/client-go/util/keyutil"
)

// validYears outlasts any advance of a subject's clock.
const validYears = 20

// A Pair is a certificate and its key, in PEM.
type Pair struct{ Certificate, Key []byte }

// SelfSigned makes a server's certificate and its key, in PEM, with names as for [Authority.Server].
// It is its own authority, which Go accepts and rustls does not.
func SelfSigned(names ...string) (certificate, key []byte, err error) {
	pair, err := sign(asAuthority(server(names)), nil)
	return pair.Certificate, pair.Key, err
}

// An Authority signs certificates.
type Authority struct {
	// Certificate is what clients are to trust, in PEM.
	Certificate []byte

	signer tls.Certificate
}

// NewAuthority makes an Authority with a new key.
func NewAuthority() (*Authority, error) {
	pair, err := sign(asAuthority(named("reconform authority")), nil)
	if err != nil {
		return nil, err
	}
	signer, err := tls.X509KeyPair(pair.Certificate, pair.Key)
	return &Authority{Certificate: pair.Certificate, signer: signer}, err
}

// Server makes a certificate for localhost, 127.0.0.1 and further names or addresses.
func (a *Authority) Server(names ...string) (Pair, error) { return sign(server(names), &a.signer) }

// Client makes a certificate with which a client can say who it is.
func (a *Authority) Client(name string) (Pair, error) {
	return sign(named(name, x509.ExtKeyUsageClientAuth), &a.signer)
}

func named(name string, usages ...x509.ExtKeyUsage) *x509.Certificate {
	return &x509.Certificate{
		Subject:   pkix.Name{CommonName: name},
		NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().AddDate(validYears, 0, 0),
		BasicConstraintsValid: true, KeyUsage: x509.KeyUsageDigitalSignature, ExtKeyUsage: usages,
	}
}

func server(names []string) *x509.Certificate {
	template := named("reconform", x509.ExtKeyUsageServerAuth)
	for _, name := range append([]string{"localhost", "127.0.0.1"}, names...) {
		if address := net.ParseIP(name); address != nil {
			template.IPAddresses = append(template.IPAddresses, address)
		} else {
			template.DNSNames = append(template.DNSNames, name)
		}
	}
	return template
}

func asAuthority(template *x509.Certificate) *x509.Certificate {
	template.IsCA = true
	template.KeyUsage |= x509.KeyUsageCertSign
	return template
}

// sign gives a template a new key. Without a signer, that key signs it too.
func sign(template *x509.Certificate, signer *tls.Certificate) (Pair, error) {
	private, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return Pair{}, err
	}
	if signer == nil {
		signer = &tls.Certificate{Leaf: template, PrivateKey: private}
	}
	der, err := x509.CreateCertificate(rand.Reader, template, signer.Leaf, private.Public(), signer.PrivateKey)
	if err != nil {
		return Pair{}, err
	}
	key, err := keyutil.MarshalPrivateKeyToPEM(private)
	return Pair{Certificate: pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der}), Key: key}, err
}
