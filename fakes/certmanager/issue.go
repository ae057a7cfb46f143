package certmanager

import (
	"cmp"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// clusterNamespace is where a ClusterIssuer's Secret is, as in cert-manager's default installation.
const clusterNamespace = "cert-manager"

type issuerSpec struct {
	SelfSigned *struct{} `json:"selfSigned"`
	CA         *struct {
		SecretName string `json:"secretName"`
	} `json:"ca"`
}

type status struct {
	Conditions  []metav1.Condition `json:"conditions,omitempty"`
	NotBefore   metav1.Time        `json:"notBefore,omitzero"`
	NotAfter    metav1.Time        `json:"notAfter,omitzero"`
	RenewalTime metav1.Time        `json:"renewalTime,omitzero"`
	Revision    int64              `json:"revision,omitempty"`
	// Certificate and CA are those of a CertificateRequest.
	Certificate []byte `json:"certificate,omitempty"`
	CA          []byte `json:"ca,omitempty"`
}

// decode reads a part of an object into a struct.
func decode[T any](content any) (typed T, _ error) {
	text, err := json.Marshal(content)
	if err == nil {
		err = json.Unmarshal(text, &typed)
	}
	return typed, err
}

// secret returns a copy of a cached Secret, or nil.
func (p *pass) secret(namespace, name string) *corev1.Secret {
	object := p.get(secrets, namespace, name)
	if object == nil {
		return nil
	}
	secret, _ := decode[*corev1.Secret](object.Object) // The apiserver has checked it.
	return secret
}

// authorityOf returns the key pair with which an Issuer signs. It is nil for a self-signed one.
func (p *pass) authorityOf(issuer *unstructured.Unstructured) (*authority, error) {
	spec, err := decode[issuerSpec](issuer.Object["spec"])
	if err != nil || spec.SelfSigned != nil {
		return nil, err
	} else if spec.CA == nil {
		return nil, errors.New("the stand-in for cert-manager has only selfSigned and ca issuers")
	}
	secret := p.secret(cmp.Or(issuer.GetNamespace(), clusterNamespace), spec.CA.SecretName)
	if secret == nil {
		return nil, fmt.Errorf("secret %q not found", spec.CA.SecretName)
	}
	pair, err := tls.X509KeyPair(secret.Data[corev1.TLSCertKey], secret.Data[corev1.TLSPrivateKeyKey])
	if err == nil && !pair.Leaf.IsCA {
		err = errors.New("certificate is not a CA")
	}
	return &authority{pair, secret}, err
}

func (p *pass) reportIssuer(resource schema.GroupVersionResource, issuer *unstructured.Unstructured) error {
	ready := metav1.Condition{Status: metav1.ConditionTrue, Reason: "IsReady"}
	if ca, err := p.authorityOf(issuer); err != nil {
		ready = metav1.Condition{Status: metav1.ConditionFalse, Reason: "ErrGetKeyPair", Message: err.Error()}
	} else if ca != nil {
		ready.Reason, ready.Message = "KeyPairVerified", "Signing CA verified"
	}
	return p.report(resource, issuer, ready, func(*status) {})
}

// report sets an object's Ready condition, and whatever else edit changes.
func (p *pass) report(resource schema.GroupVersionResource, object *unstructured.Unstructured, ready metav1.Condition, edit func(*status)) error {
	// A status that cannot be read is replaced.
	before, _ := decode[status](object.Object["status"])
	after, _ := decode[status](object.Object["status"])
	ready.Type, ready.ObservedGeneration = "Ready", object.GetGeneration()
	ready.LastTransitionTime = metav1.NewTime(p.now)
	meta.SetStatusCondition(&after.Conditions, ready)
	if edit(&after); equality.Semantic.DeepEqual(before, after) {
		return nil
	}
	object = object.DeepCopy()
	var err error
	if object.Object["status"], err = decode[map[string]any](after); err == nil {
		_, err = p.client.Resource(resource).Namespace(object.GetNamespace()).UpdateStatus(p.ctx, object, metav1.UpdateOptions{})
	}
	return err
}

// issue keeps a Certificate's Secret in line with its spec.
func (p *pass) issue(_ schema.GroupVersionResource, certificate *unstructured.Unstructured) error {
	notReady := func(err error) error {
		return p.report(certificates, certificate, metav1.Condition{Status: metav1.ConditionFalse, Reason: "DoesNotExist", Message: err.Error()}, func(*status) {})
	}
	spec, err := decode[certificateSpec](certificate.Object["spec"])
	if err != nil {
		return notReady(err)
	}
	template, err := spec.template(p.now)
	if err != nil {
		return notReady(err)
	}
	secret := cmp.Or(p.secret(certificate.GetNamespace(), spec.SecretName), &corev1.Secret{
		TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "Secret"},
		ObjectMeta: metav1.ObjectMeta{Namespace: certificate.GetNamespace(), Name: spec.SecretName}, Type: corev1.SecretTypeTLS,
	})
	// Two Certificates with one Secret would overwrite each other for ever.
	if name := secret.Annotations[Group+"/certificate-name"]; name != certificate.GetName() {
		if rival := p.get(certificates, secret.Namespace, name); rival != nil {
			if theirs, _, _ := unstructured.NestedString(rival.Object, "spec", "secretName"); theirs == secret.Name {
				return notReady(fmt.Errorf("secret %q was issued for %q", secret.Name, name))
			}
		}
	}
	before := secret.DeepCopy()
	pair, err := tls.X509KeyPair(secret.Data[corev1.TLSCertKey], secret.Data[corev1.TLSPrivateKeyKey])
	sameIssuer := secret.Annotations[Group+"/issuer-name"] == spec.IssuerRef.Name && cmp.Or(secret.Annotations[Group+"/issuer-kind"], "Issuer") == cmp.Or(spec.IssuerRef.Kind, "Issuer")
	if err != nil || !sameIssuer || !spec.matches(template, pair.Leaf) || p.outdated(spec, pair.Leaf) {
		ca, err := p.signerOf(spec, secret.Namespace)
		if err != nil {
			return notReady(err)
		}
		if ca != nil && p.awaitsRenewal(ca, certificate) {
			return nil // The change to its Secret brings another pass.
		}
		data, err := spec.sign(template, ca)
		if err != nil {
			return notReady(err)
		}
		secret.Data = merged(secret.Data, data)
	}
	if err := p.writeOutputs(spec, secret); err != nil {
		return notReady(err)
	}
	if spec.describe(secret, certificate.GetName()); !equality.Semantic.DeepEqual(before, secret) {
		return p.store(secret) // The pass that sees the Secret reports the Certificate ready.
	}
	p.planRenewal(spec, pair.Leaf)
	ready := metav1.Condition{Status: metav1.ConditionTrue, Reason: "Ready", Message: "Certificate is up to date and has not expired"}
	return p.report(certificates, certificate, ready, func(s *status) {
		if !s.NotAfter.Time.Equal(pair.Leaf.NotAfter) {
			s.Revision++
		}
		s.NotBefore.Time, s.NotAfter.Time, s.RenewalTime.Time = pair.Leaf.NotBefore, pair.Leaf.NotAfter, spec.renewalTime(pair.Leaf)
	})
}

func (p *pass) signerOf(spec certificateSpec, namespace string) (*authority, error) {
	ref := spec.IssuerRef
	issuer := p.get(issuers, namespace, ref.Name)
	if ref.Kind == "ClusterIssuer" {
		issuer = p.get(clusterIssuers, "", ref.Name)
	}
	if issuer == nil || cmp.Or(ref.Group, Group) != Group {
		return nil, fmt.Errorf("%s %q does not exist", cmp.Or(ref.Kind, "Issuer"), ref.Name)
	}
	return p.authorityOf(issuer)
}

// describe gives a Secret the labels and annotations that cert-manager would.
func (s certificateSpec) describe(secret *corev1.Secret, certificate string) {
	secret.Labels = merged(secret.Labels, s.SecretTemplate.Labels, map[string]string{"controller." + Group + "/fao": "true"})
	secret.Annotations = merged(secret.Annotations, s.SecretTemplate.Annotations, map[string]string{
		Group + "/certificate-name": certificate, Group + "/common-name": s.CommonName,
		Group + "/alt-names": strings.Join(s.DNSNames, ","), Group + "/ip-sans": strings.Join(s.IPAddresses, ","), Group + "/uri-sans": strings.Join(s.URIs, ","),
		Group + "/issuer-name": s.IssuerRef.Name, Group + "/issuer-kind": s.IssuerRef.Kind, Group + "/issuer-group": s.IssuerRef.Group,
	})
}

func merged[V any](all ...map[string]V) map[string]V {
	sum := map[string]V{}
	for _, m := range all {
		maps.Copy(sum, m)
	}
	return sum
}

func (p *pass) store(secret *corev1.Secret) error {
	content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(secret)
	if err != nil {
		return err
	}
	object, client := &unstructured.Unstructured{Object: content}, p.client.Resource(secrets).Namespace(secret.Namespace)
	if secret.ResourceVersion == "" {
		_, err = client.Create(p.ctx, object, metav1.CreateOptions{})
	} else {
		_, err = client.Update(p.ctx, object, metav1.UpdateOptions{})
	}
	return err
}
