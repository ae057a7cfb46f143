package certmanager

import (
	"crypto/x509"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// renewalTime is when a third of a certificate's life is left, unless the spec asks for a time within that life.
func (s certificateSpec) renewalTime(leaf *x509.Certificate) time.Time {
	life := leaf.NotAfter.Sub(leaf.NotBefore)
	before := life / 3
	switch {
	case s.RenewBefore.Duration > 0 && s.RenewBefore.Duration < life:
		before = s.RenewBefore.Duration
	case s.RenewBeforePercentage > 0 && s.RenewBeforePercentage < 100:
		before = life / 100 * time.Duration(s.RenewBeforePercentage)
	}
	// cert-manager refuses a life of under an hour. Here that is not refused, so none may renew without pause.
	return leaf.NotBefore.Add(max(life-before, time.Minute)).Truncate(time.Second)
}

// outdated reports whether a certificate is due for renewal, or is from before the clock was set back.
func (p *pass) outdated(spec certificateSpec, leaf *x509.Certificate) bool {
	return !p.now.Before(spec.renewalTime(leaf)) || p.now.Before(leaf.NotBefore)
}

// planRenewal asks for a pass when a certificate may have become outdated.
func (p *pass) planRenewal(spec certificateSpec, leaf *x509.Certificate) {
	p.againAt(spec.renewalTime(leaf))
	if leaf.NotBefore.After(time.Now()) {
		p.againAt(p.now.Add(time.Second)) // Nothing announces that the clock has returned to the real time.
	}
}

// awaitsRenewal reports whether an authority is about to be replaced. What it signed now would soon be invalid.
func (p *pass) awaitsRenewal(ca *authority, asking *unstructured.Unstructured) bool {
	certificate := p.get(certificates, ca.secret.Namespace, ca.secret.Annotations[Group+"/certificate-name"])
	if certificate == nil || certificate.GetUID() == asking.GetUID() || certificate.GetDeletionTimestamp() != nil {
		return false
	}
	spec, err := decode[certificateSpec](certificate.Object["spec"])
	if err != nil || spec.SecretName != ca.secret.Name {
		return false
	}
	_, err = p.signerOf(spec, ca.secret.Namespace)
	return err == nil && p.outdated(spec, ca.Leaf)
}
