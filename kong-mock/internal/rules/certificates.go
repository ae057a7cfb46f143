package rules

import (
	"crypto"
	"crypto/sha256"
	"crypto/x509"
	"encoding/hex"
	"encoding/pem"
	"strings"
	"time"

	"github.com/reconform/reconform/kong-mock/internal/value"
)

// blocks returns the contents of the PEM blocks whose type ends in suffix.
func blocks(text, suffix string) (contents [][]byte) {
	for block, rest := pem.Decode([]byte(text)); block != nil; block, rest = pem.Decode(rest) {
		if strings.HasSuffix(block.Type, suffix) {
			contents = append(contents, block.Bytes)
		}
	}
	return contents
}

// parseCertificate reads the first certificate of a chain, or returns nil.
func parseCertificate(text string) *x509.Certificate {
	chain := blocks(text, "CERTIFICATE")
	if len(chain) == 0 {
		return nil
	}
	certificate, _ := x509.ParseCertificate(chain[0])
	return certificate
}

type publicKey interface{ Equal(crypto.PublicKey) bool }

// privateHalf returns the public key of the private key in text, or nil.
func privateHalf(text string) publicKey {
	for _, der := range blocks(text, "PRIVATE KEY") {
		key, err := x509.ParsePKCS8PrivateKey(der)
		if err != nil {
			key, err = x509.ParsePKCS1PrivateKey(der)
		}
		if err != nil {
			key, err = x509.ParseECPrivateKey(der)
		}
		if private, ok := key.(interface{ Public() crypto.PublicKey }); ok && err == nil {
			public, _ := private.Public().(publicKey)
			return public
		}
	}
	return nil
}

func publicHalf(text string) publicKey {
	for _, der := range blocks(text, "PUBLIC KEY") {
		key, err := x509.ParsePKIXPublicKey(der)
		if err != nil {
			key, err = x509.ParsePKCS1PublicKey(der)
		}
		if public, ok := key.(publicKey); ok && err == nil {
			return public
		}
	}
	return nil
}

// parseKey reads a key of either half, as Kong does wherever it asks for "a key".
func parseKey(text string) publicKey {
	if key := privateHalf(text); key != nil {
		return key
	}
	return publicHalf(text)
}

// Certificate accepts PEM that starts a chain.
func Certificate(s string) string {
	if parseCertificate(s) == nil {
		return "invalid certificate: x509.new: error:680008E:asn1 encoding routines:asn1_d2i_read_bio:not enough data:crypto/asn1/a_d2i_fp.c:155:"
	}
	return ""
}

// Key accepts a PEM key.
func Key(s string) string {
	if parseKey(s) == nil {
		return "invalid key: pkey.new:load_key: error:1E08010C:DECODER routines:OSSL_DECODER_from_bio:unsupported:crypto/encode_decode/decoder_lib.c:103:"
	}
	return ""
}

// JWTKey is Key with the shorter message of a JWT credential.
func JWTKey(s string) string {
	message, _, _ := strings.Cut(Key(s), ":")
	return message
}

// KeyPair returns the rule that two fields, if both set, hold a certificate and its key.
func KeyPair(certificateField, keyField, message string) func(*value.Table) string {
	return func(entity *value.Table) string {
		certificate, key := parseCertificate(entity.Text(certificateField)), parseKey(entity.Text(keyField))
		if certificate != nil && key != nil && !key.Equal(certificate.PublicKey) {
			return message
		}
		return ""
	}
}

// AlternativeCertificate demands that cert and cert_alt differ in their kind of key.
func AlternativeCertificate(entity *value.Table) string {
	first, second := parseCertificate(entity.Text("cert")), parseCertificate(entity.Text("cert_alt"))
	if first != nil && second != nil && first.PublicKeyAlgorithm == second.PublicKeyAlgorithm {
		return "certificate and alternative certificate need to have different type (e.g. RSA and ECDSA), " +
			"the provided certificates were both of the same type"
	}
	return ""
}

// Authority demands one CA certificate that has not expired.
func Authority(entity *value.Table) string {
	switch certificate := parseCertificate(entity.Text("cert")); {
	case strings.Count(entity.Text("cert"), "-----BEGIN CERTIFICATE-----") > 1:
		return "please submit only one certificate at a time"
	case certificate.NotAfter.Before(time.Now()):
		return `certificate expired, "Not After" time is in the past`
	case !certificate.IsCA:
		return `certificate does not appear to be a CA because it is missing the "CA" basic constraint`
	}
	return ""
}

// Digest returns the cert_digest of a valid certificate.
func Digest(certificate string) string {
	sum := sha256.Sum256(parseCertificate(certificate).Raw)
	return hex.EncodeToString(sum[:])
}
