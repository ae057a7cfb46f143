package certmanager

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"slices"

	"github.com/pavlo-v-chernykh/keystore-go/v4"
	corev1 "k8s.io/api/core/v1"
	certutil "k8s.io/client-go/util/cert"
	"software.sslmate.com/src/go-pkcs12"
)

// outputKeys are where a Secret has its key pair in other formats.
var outputKeys = []string{"key.der", "tls-combined.pem", "keystore.p12", "truststore.p12", "keystore.jks", "truststore.jks"}

type keystoreSpec struct {
	Create                   bool
	Password, Profile, Alias string
	PasswordSecretRef        struct{ Name, Key string }
}

// writeOutputs gives a Secret, which has its key pair, the other formats that the spec asks for, and no others.
func (p *pass) writeOutputs(spec certificateSpec, secret *corev1.Secret) error {
	data := secret.Data
	maps.DeleteFunc(data, func(key string, _ []byte) bool { return slices.Contains(outputKeys, key) })
	for _, format := range spec.AdditionalOutputFormats {
		switch format.Type {
		case "DER":
			block, _ := pem.Decode(data[corev1.TLSPrivateKeyKey])
			data["key.der"] = block.Bytes
		case "CombinedPEM":
			data["tls-combined.pem"] = slices.Concat(data[corev1.TLSPrivateKeyKey], []byte("\n"), data[corev1.TLSCertKey])
		default:
			return fmt.Errorf("spec.additionalOutputFormats: there is no type %q", format.Type)
		}
	}
	return errors.Join(
		p.writeStores(secret, spec.Keystores.PKCS12, ".p12", contents.pkcs12),
		p.writeStores(secret, spec.Keystores.JKS, ".jks", contents.jks),
	)
}

// contents are what goes into a keystore and its truststore.
type contents struct {
	keystoreSpec
	pair tls.Certificate
	// chain begins with the leaf.
	chain, roots []*x509.Certificate
	// salts is the same for one certificate, so that an unchanged store is not written again.
	salts io.Reader
}

func (p *pass) writeStores(secret *corev1.Secret, spec keystoreSpec, extension string, encode func(contents) (keys, trust []byte, _ error)) (err error) {
	if !spec.Create {
		return nil
	}
	if ref := spec.PasswordSecretRef; ref.Name != "" {
		spec.Password = string(cmp.Or(p.secret(secret.Namespace, ref.Name), &corev1.Secret{}).Data[ref.Key])
	}
	if spec.Password == "" {
		return fmt.Errorf("spec.keystores: there is no password for keystore%s", extension)
	}
	chain := secret.Data[corev1.TLSCertKey]
	c := contents{keystoreSpec: spec, salts: rand.NewChaCha8(sha256.Sum256(chain))}
	if c.pair, err = tls.X509KeyPair(chain, secret.Data[corev1.TLSPrivateKeyKey]); err != nil {
		return err
	}
	if c.chain, err = certutil.ParseCertsPEM(chain); err != nil {
		return err
	}
	if c.roots, err = certutil.ParseCertsPEM(secret.Data["ca.crt"]); err != nil {
		return err
	}
	secret.Data["keystore"+extension], secret.Data["truststore"+extension], err = encode(c)
	return err
}

func (c contents) pkcs12() (keys, trust []byte, _ error) {
	profiles := map[string]*pkcs12.Encoder{"LegacyDES": pkcs12.LegacyDES, "Modern2023": pkcs12.Modern2023}
	encoder := cmp.Or(profiles[c.Profile], pkcs12.LegacyRC2).WithRand(c.salts) //nolint:staticcheck // It is cert-manager's default.
	keys, keysErr := encoder.Encode(c.pair.PrivateKey, c.chain[0], slices.Concat(c.chain[1:], c.roots), c.Password)
	trust, trustErr := encoder.EncodeTrustStore(c.roots, c.Password)
	return keys, trust, errors.Join(keysErr, trustErr)
}

func (c contents) jks() (keys, trust []byte, _ error) {
	asEntry := func(certificate *x509.Certificate) keystore.Certificate {
		return keystore.Certificate{Type: "X509", Content: certificate.Raw}
	}
	store := keystore.New(keystore.WithOrderedAliases(), keystore.WithCustomRandomNumberGenerator(c.salts))
	created, password := c.chain[0].NotBefore, []byte(c.Password)
	var trustStore, keyStore bytes.Buffer
	var errs []error
	for i, root := range c.roots {
		alias := "ca"
		if i > 0 {
			alias = fmt.Sprint("ca-", i)
		}
		errs = append(errs, store.SetTrustedCertificateEntry(alias, keystore.TrustedCertificateEntry{CreationTime: created, Certificate: asEntry(root)}))
	}
	errs = append(errs, store.Store(&trustStore, password))

	// The keystore has the roots too.
	key, err := x509.MarshalPKCS8PrivateKey(c.pair.PrivateKey)
	entry := keystore.PrivateKeyEntry{CreationTime: created, PrivateKey: key}
	for _, certificate := range c.chain {
		entry.CertificateChain = append(entry.CertificateChain, asEntry(certificate))
	}
	errs = append(errs, err, store.SetPrivateKeyEntry(cmp.Or(c.Alias, "certificate"), entry, password), store.Store(&keyStore, password))
	return keyStore.Bytes(), trustStore.Bytes(), errors.Join(errs...)
}
