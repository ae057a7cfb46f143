package certmanager

import (
	"encoding/base64"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/reconform/reconform/internal/webhook"
)

const (
	fromCertificate = Group + "/inject-ca-from"
	fromSecret      = Group + "/inject-ca-from-secret"
	fromAPIServer   = Group + "/inject-apiserver-ca"
	allowInjection  = Group + "/allow-direct-injection"
)

// Injects reports whether a webhook configuration or a CRD asks for its caBundle to be filled in.
func Injects(object metav1.Object) bool {
	annotations := object.GetAnnotations()
	return annotations[fromCertificate] != "" || annotations[fromSecret] != "" || annotations[fromAPIServer] == "true"
}

// bundleFor returns the authority that an object asks for, or nil if there is none yet.
func (p *pass) bundleFor(object *unstructured.Unstructured) []byte {
	if object.GetAnnotations()[fromAPIServer] == "true" {
		return p.apiserverCA
	}
	namespace, name, _ := strings.Cut(object.GetAnnotations()[fromCertificate], "/")
	if certificate := p.get(certificates, namespace, name); certificate != nil {
		name, _, _ = unstructured.NestedString(certificate.Object, "spec", "secretName")
		if secret := p.secret(namespace, name); secret != nil {
			return secret.Data["ca.crt"]
		}
	}
	namespace, name, _ = strings.Cut(object.GetAnnotations()[fromSecret], "/")
	if secret := p.secret(namespace, name); secret != nil && secret.Annotations[allowInjection] == "true" {
		return secret.Data["ca.crt"]
	}
	return nil
}

func (p *pass) inject(resource schema.GroupVersionResource, object *unstructured.Unstructured) error {
	bundle := base64.StdEncoding.EncodeToString(p.bundleFor(object))
	if bundle == "" || !slices.ContainsFunc(webhook.ClientConfigs(object), func(c map[string]any) bool { return c["caBundle"] != bundle }) {
		return nil
	}
	object = object.DeepCopy()
	for _, config := range webhook.ClientConfigs(object) {
		config["caBundle"] = bundle
	}
	_, err := p.client.Resource(resource).Update(p.ctx, object, metav1.UpdateOptions{})
	return err
}
