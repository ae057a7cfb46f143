package project

import (
	"bytes"
	"cmp"
	"errors"
	"slices"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/utils/ptr"

	"github.com/reconform/reconform/fakes/certmanager"
	"github.com/reconform/reconform/harness/internal/base/apiclient"
	"github.com/reconform/reconform/harness/internal/base/manifest"
)

// complete adds to the manifests what they expect of the cluster or of their installer.
func (p *Project) complete(c *corev1.Container, suiteUsesCertManager bool) error {
	for _, o := range p.Manifests {
		// Roles have not changed since v1beta1, in which older scaffolds wrote some of them.
		if o.GroupVersionKind().Group == rbacv1.GroupName {
			o.SetAPIVersion(rbacv1.SchemeGroupVersion.String())
		}
		// The installer drops the namespace of an object whose kind has none.
		o.SetNamespace(cmp.Or(o.GetNamespace(), p.File.Project.Namespace, metav1.NamespaceDefault))
	}
	p.leaveOutAPIServices()
	p.addNamespaces()
	p.promoteRoles(c)
	asked := p.File.Project.CertManager
	defined := slices.ContainsFunc(p.CRDs, func(crd *apiextensionsv1.CustomResourceDefinition) bool {
		return crd.Spec.Group == certmanager.Group
	})
	if defined && ptr.Deref(asked, false) {
		return errors.New("--cert-manager: the stand-in brings its own CRDs, so the manifests may not have cert-manager's")
	}
	p.CertManager = !defined && ptr.Deref(asked, suiteUsesCertManager || slices.ContainsFunc(p.Manifests, mentionsCertManager))
	if err := p.findWebhookServers(c); err != nil {
		return err
	}
	return p.provideCertificate(c)
}

func (p *Project) add(object *unstructured.Unstructured) {
	p.Manifests = append(p.Manifests, addedObject(object))
}

func addedObject(object *unstructured.Unstructured) manifest.Object {
	return manifest.Object{File: "an object that reconform adds", Line: 1, Unstructured: object}
}

// leaveOutAPIServices drops the APIServices that have a Service. With nothing to answer for them,
// discovery would fail in part, and with it every operator that lists the kinds.
func (p *Project) leaveOutAPIServices() {
	p.Manifests = slices.DeleteFunc(p.Manifests, func(o manifest.Object) bool {
		service, _, _ := unstructured.NestedFieldNoCopy(o.Object, "spec", "service")
		if o.GetKind() != "APIService" || service == nil {
			return false
		}
		p.warnf("APIService %s is left out, since reconform does not serve aggregated APIs", o.GetName())
		return true
	})
}

func (p *Project) has(kind, namespace, name string) bool {
	return slices.ContainsFunc(p.Manifests, func(o manifest.Object) bool {
		return o.GetKind() == kind && o.GetName() == name && (kind == "Namespace" || o.GetNamespace() == namespace)
	})
}

func (p *Project) addNamespaces() {
	for _, o := range p.Manifests {
		if namespace := o.GetNamespace(); namespace != metav1.NamespaceDefault && !p.has("Namespace", "", namespace) {
			p.add(apiclient.Namespace(namespace))
		}
	}
}

func mentionsCertManager(o manifest.Object) bool {
	content := o.Unstructured
	if manifest.IsCRD(o) { // A schema may mention anything in a description.
		content = &unstructured.Unstructured{Object: map[string]any{"metadata": o.Object["metadata"]}}
	}
	text, _ := content.MarshalJSON() // It was read from JSON.
	return bytes.Contains(text, []byte(certmanager.Group))
}
