package casefile

import (
	"crypto"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"

	"k8s.io/client-go/util/keyutil"
)

// A keyring replaces keys and certificates by new ones. A key still fits its certificate, and a certificate is still signed by its CA.
type keyring struct {
	// issuers has the case's certificates by their subject.
	issuers map[string]*x509.Certificate
	// keys has the new key for each old public key, and blocks the new content for each old one.
	keys   map[string]crypto.Signer
	blocks map[string][]byte
	err    error
}

func newKeyring(values []string) *keyring {
	k := &keyring{issuers: map[string]*x509.Certificate{}, keys: map[string]crypto.Signer{}, blocks: map[string][]byte{}}
	for _, value := range values {
		for _, block := range blocksOf(value) {
			if certificate, err := x509.ParseCertificate(block.Bytes); err == nil {
				k.issuers[string(certificate.RawSubject)] = certificate
			}
		}
	}
	return k
}

func blocksOf(text string) (blocks []*pem.Block) {
	for block, rest := pem.Decode([]byte(text)); block != nil; block, rest = pem.Decode(rest) {
		blocks = append(blocks, block)
	}
	return blocks
}

// replace returns as many blocks as the text has, of the same types.
func (k *keyring) replace(text string) (replaced string) {
	for _, block := range blocksOf(text) {
		old := string(block.Bytes)
		if k.blocks[old] == nil {
			content, err := k.newContent(block)
			if err != nil {
				k.err = errors.Join(k.err, fmt.Errorf("replacing a Secret's %s: %w", block.Type, err))
			}
			k.blocks[old] = content
		}
		replaced += string(pem.EncodeToMemory(&pem.Block{Type: block.Type, Bytes: k.blocks[old]}))
	}
	return replaced
}

func (k *keyring) newContent(block *pem.Block) ([]byte, error) {
	if certificate, err := x509.ParseCertificate(block.Bytes); err == nil {
		return k.reissue(certificate)
	}
	if public, err := x509.ParsePKIXPublicKey(block.Bytes); err == nil {
		key, err := k.keyFor(public)
		if err != nil {
			return nil, err
		}
		return x509.MarshalPKIXPublicKey(key.Public())
	}
	parsed, _ := keyutil.ParsePrivateKeyPEM(pem.EncodeToMemory(block))
	old, isKey := parsed.(crypto.Signer)
	if !isKey {
		return []byte(rand.Text()), nil
	}
	key, err := k.keyFor(old.Public())
	if err != nil {
		return nil, err
	}
	switch block.Type {
	case keyutil.RSAPrivateKeyBlockType:
		return x509.MarshalPKCS1PrivateKey(key.(*rsa.PrivateKey)), nil
	case keyutil.ECPrivateKeyBlockType:
		return x509.MarshalECPrivateKey(key.(*ecdsa.PrivateKey))
	}
	return x509.MarshalPKCS8PrivateKey(key)
}

// reissue keeps a certificate's names, uses and dates. One whose CA is not in the case signs itself.
func (k *keyring) reissue(old *x509.Certificate) ([]byte, error) {
	issuer := k.issuers[string(old.RawIssuer)]
	if issuer == nil || old.CheckSignatureFrom(issuer) != nil {
		issuer = old
	}
	key, keyErr := k.keyFor(old.PublicKey)
	issuerKey, issuerErr := k.keyFor(issuer.PublicKey)
	if err := errors.Join(keyErr, issuerErr); err != nil {
		return nil, err
	}
	template := &x509.Certificate{
		RawSubject: old.RawSubject, DNSNames: old.DNSNames, IPAddresses: old.IPAddresses, URIs: old.URIs,
		NotBefore: old.NotBefore, NotAfter: old.NotAfter,
		KeyUsage: old.KeyUsage, ExtKeyUsage: old.ExtKeyUsage, IsCA: old.IsCA, BasicConstraintsValid: old.BasicConstraintsValid,
	}
	return x509.CreateCertificate(rand.Reader, template, &x509.Certificate{RawSubject: issuer.RawSubject}, key.Public(), issuerKey)
}

// keyFor returns the new key, of the same algorithm, that stands for an old one.
func (k *keyring) keyFor(old crypto.PublicKey) (key crypto.Signer, err error) {
	id, _ := x509.MarshalPKIXPublicKey(old) // Keys of an unknown algorithm share one.
	if known := k.keys[string(id)]; known != nil {
		return known, nil
	}
	switch old := old.(type) {
	case *ecdsa.PublicKey:
		key, err = ecdsa.GenerateKey(old.Curve, rand.Reader)
	case ed25519.PublicKey:
		_, key, err = ed25519.GenerateKey(rand.Reader)
	default:
		key, err = rsa.GenerateKey(rand.Reader, 2048)
	}
	if err == nil {
		k.keys[string(id)] = key
	}
	return key, err
}
