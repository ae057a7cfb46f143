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

// olmNamespaces is the annotation by which the Operator Lifecycle Manager tells an operator what to watch.
const olmNamespaces = "olm.targetNamespaces"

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
	return p.provideCertificate(c)
}

func (p *Project) add(object *unstructured.Unstructured) {
	p.Manifests = append(p.Manifests, manifest.Object{File: "an object that reconform adds", Line: 1, Unstructured: object})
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

// promoteRoles does what the Operator Lifecycle Manager does for an operator that is to
// watch all namespaces: the Roles of its ServiceAccount hold in the whole cluster, and it may read Namespaces.
func (p *Project) promoteRoles(c *corev1.Container) {
	i := slices.IndexFunc(c.Env, func(v corev1.EnvVar) bool {
		return v.ValueFrom != nil && v.ValueFrom.FieldRef != nil && v.ValueFrom.FieldRef.FieldPath == "metadata.annotations['"+olmNamespaces+"']"
	})
	if i < 0 || p.Workload.Spec.Template.Annotations[olmNamespaces] != "" || p.File.Env[c.Env[i].Name] != "" {
		return
	}
	for _, o := range p.Manifests {
		if o.GetKind() != "RoleBinding" {
			continue
		}
		binding, err := apiclient.To[rbacv1.RoleBinding](o.Unstructured)
		if err != nil || !slices.ContainsFunc(binding.Subjects, func(s rbacv1.Subject) bool { return s.Name == accountOf(p.Workload) }) {
			continue // The apiserver says what is wrong with a binding.
		}
		for _, role := range p.Manifests {
			if role.GetKind() == "Role" && role.GetName() == binding.RoleRef.Name && role.GetNamespace() == binding.Namespace {
				rules, _, _ := unstructured.NestedSlice(role.Object, "rules") // The apiserver says what is wrong with a Role.
				viewsNamespaces := map[string]any{"apiGroups": []any{""}, "resources": []any{"namespaces"}, "verbs": []any{"get", "list", "watch"}}
				p.add(clusterWide(role, map[string]any{"rules": append(rules, viewsNamespaces)}))
				p.add(clusterWide(o, map[string]any{
					"roleRef":  map[string]any{"apiGroup": rbacv1.GroupName, "kind": "ClusterRole", "name": role.GetName() + "-all-namespaces"},
					"subjects": []any{map[string]any{"kind": "ServiceAccount", "namespace": p.Workload.Namespace, "name": accountOf(p.Workload)}},
				}))
				p.notef("%s is left to the Operator Lifecycle Manager, so the operator watches all namespaces and, as under that, its Roles hold in all", c.Env[i].Name)
			}
		}
	}
}

func clusterWide(o manifest.Object, content map[string]any) *unstructured.Unstructured {
	object := &unstructured.Unstructured{Object: content}
	object.SetGroupVersionKind(rbacv1.SchemeGroupVersion.WithKind("Cluster" + o.GetKind()))
	object.SetName(o.GetName() + "-all-namespaces")
	return object
}
