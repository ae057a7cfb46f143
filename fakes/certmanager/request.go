package certmanager

import (
	"cmp"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/util/keyutil"
)

// keySecretName is the annotation by which a request to a self-signed Issuer names its key.
const keySecretName = Group + "/private-key-secret-name"

// requestSpec is the spec of a CertificateRequest, whose other fields are as in a Certificate.
type requestSpec struct {
	certificateSpec
	Request []byte
}

// answer approves and signs a CertificateRequest, once. It leaves those for external issuers to their own controllers.
func (p *pass) answer(resource schema.GroupVersionResource, request *unstructured.Unstructured) error {
	spec, err := decode[requestSpec](request.Object["spec"])
	before, _ := decode[status](request.Object["status"]) // A status that cannot be read is replaced.
	if cmp.Or(spec.IssuerRef.Group, Group) != Group || before.Certificate != nil || meta.IsStatusConditionTrue(before.Conditions, "Denied") {
		return nil
	}
	var chain, root []byte
	if err == nil {
		chain, root, err = p.signRequest(spec, request)
	}
	ready := metav1.Condition{Status: metav1.ConditionTrue, Reason: "Issued", Message: "Certificate fetched from issuer successfully"}
	if err != nil {
		ready = metav1.Condition{Status: metav1.ConditionFalse, Reason: "Pending", Message: err.Error()}
	}
	return p.report(resource, request, ready, func(s *status) {
		s.Certificate, s.CA = chain, root
		if !meta.IsStatusConditionTrue(s.Conditions, "Approved") {
			meta.SetStatusCondition(&s.Conditions, metav1.Condition{
				Type: "Approved", Status: metav1.ConditionTrue, Reason: Group, LastTransitionTime: metav1.NewTime(p.now),
			})
		}
	})
}

func (p *pass) signRequest(spec requestSpec, request *unstructured.Unstructured) (chain, root []byte, _ error) {
	block, _ := pem.Decode(spec.Request)
	if block == nil {
		return nil, nil, errors.New("spec.request is not in PEM format")
	}
	asked, err := x509.ParseCertificateRequest(block.Bytes)
	if err == nil {
		err = asked.CheckSignature()
	}
	if err != nil {
		return nil, nil, fmt.Errorf("spec.request: %w", err)
	}
	ca, err := p.signerOf(spec.certificateSpec, request.GetNamespace())
	if err != nil {
		return nil, nil, err
	}
	var ownKey any
	if ca == nil {
		secret := cmp.Or(p.secret(request.GetNamespace(), request.GetAnnotations()[keySecretName]), &corev1.Secret{})
		if ownKey, err = keyutil.ParsePrivateKeyPEM(secret.Data[corev1.TLSPrivateKeyKey]); err != nil {
			return nil, nil, fmt.Errorf("the annotation %s names no Secret with a key", keySecretName)
		}
	}
	t := spec.blank(p.now)
	t.RawSubject, t.PublicKey = asked.RawSubject, asked.PublicKey
	t.DNSNames, t.IPAddresses, t.URIs, t.EmailAddresses = asked.DNSNames, asked.IPAddresses, asked.URIs, asked.EmailAddresses
	return certify(t, ca, ownKey)
}
