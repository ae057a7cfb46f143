package project

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/reconform/reconform/harness/internal/base/apiclient"
	"github.com/reconform/reconform/harness/internal/base/manifest"
)

// ownBindings returns the RoleBindings and ClusterRoleBindings of the operator's ServiceAccount. The two have the same fields.
func (p *Project) ownBindings() (all []*rbacv1.RoleBinding) {
	isOwn := func(s rbacv1.Subject) bool { return s.Name == accountOf(p.Workload) }
	for _, o := range p.Manifests {
		if !isBinding(o) {
			continue
		}
		// The apiserver says what is wrong with a binding.
		if binding, err := apiclient.To[rbacv1.RoleBinding](o.Unstructured); err == nil && slices.ContainsFunc(binding.Subjects, isOwn) {
			all = append(all, binding)
		}
	}
	return all
}

// roleOf finds the role of a binding in the manifests.
func (p *Project) roleOf(binding *rbacv1.RoleBinding) (_ manifest.Object, found bool) {
	for _, o := range p.Manifests {
		isInScope := o.GetKind() == "ClusterRole" || o.GetNamespace() == binding.Namespace
		if o.GetKind() == binding.RoleRef.Kind && o.GetName() == binding.RoleRef.Name && isInScope {
			return o, true
		}
	}
	return manifest.Object{}, false
}

// strayBinding finds a RoleBinding that leaves its namespace to an overlay, although the operator has one.
func (p *Project) strayBinding() error {
	if p.Workload.Namespace == "" || p.Workload.Namespace == metav1.NamespaceDefault || p.File.Project.Namespace != "" {
		return nil
	}
	for _, binding := range p.ownBindings() {
		if binding.Kind == "RoleBinding" && binding.Namespace == "" {
			return fmt.Errorf("the operator is in the namespace %s, and its RoleBinding %s is in none", p.Workload.Namespace, binding.Name)
		}
	}
	return nil
}

// bootstrapRoles are the ClusterRoles that every cluster has, and that can cover a custom resource.
var bootstrapRoles = []string{"cluster-admin", "admin", "edit", "view"}

// mayUseAny reports whether some role of the operator is about the API group of one of the CRDs.
func (p *Project) mayUseAny(crds []manifest.Object) bool {
	isTheirGroup := func(group string) bool {
		return group == rbacv1.APIGroupAll || slices.ContainsFunc(crds, func(crd manifest.Object) bool {
			_, its, _ := strings.Cut(crd.GetName(), ".")
			return its == group
		})
	}
	covers := func(rule rbacv1.PolicyRule) bool { return slices.ContainsFunc(rule.APIGroups, isTheirGroup) }
	return slices.ContainsFunc(p.ownBindings(), func(binding *rbacv1.RoleBinding) bool {
		o, found := p.roleOf(binding)
		if !found {
			return slices.Contains(bootstrapRoles, binding.RoleRef.Name)
		}
		// A Role has a part of a ClusterRole's fields. The apiserver says what is wrong with either.
		role, err := apiclient.To[rbacv1.ClusterRole](o.Unstructured)
		return err != nil || role.AggregationRule != nil || slices.ContainsFunc(role.Rules, covers)
	})
}

// olmNamespaces is the annotation by which the Operator Lifecycle Manager tells an operator what to watch.
const olmNamespaces = "olm.targetNamespaces"

// promoteRoles does what the Operator Lifecycle Manager does for an operator that is to
// watch all namespaces: the Roles of its ServiceAccount hold in the whole cluster, and it may read Namespaces.
func (p *Project) promoteRoles(c *corev1.Container) {
	i := slices.IndexFunc(c.Env, func(v corev1.EnvVar) bool {
		return v.ValueFrom != nil && v.ValueFrom.FieldRef != nil && v.ValueFrom.FieldRef.FieldPath == "metadata.annotations['"+olmNamespaces+"']"
	})
	if i < 0 || p.Workload.Spec.Template.Annotations[olmNamespaces] != "" || p.File.Env[c.Env[i].Name] != "" {
		return
	}
	for _, binding := range p.ownBindings() {
		if role, found := p.roleOf(binding); found && role.GetKind() == "Role" {
			rules, _, _ := unstructured.NestedSlice(role.Object, "rules") // The apiserver says what is wrong with a Role.
			p.Manifests = append(p.Manifests, p.clusterWide(role.GetName()+"-all-namespaces", append(rules, viewsNamespaces()))...)
			p.notef("%s is left to the Operator Lifecycle Manager, so the operator watches all namespaces and, as under that, its Roles hold in all", c.Env[i].Name)
		}
	}
}

func viewsNamespaces() map[string]any {
	return map[string]any{"apiGroups": []any{""}, "resources": []any{"namespaces"}, "verbs": []any{"get", "list", "watch"}}
}

// clusterWide returns a ClusterRole with these rules, and its binding to the operator's ServiceAccount.
func (p *Project) clusterWide(name string, rules []any) []manifest.Object {
	object := func(kind string, content map[string]any) manifest.Object {
		o := addedObject(&unstructured.Unstructured{Object: content})
		o.SetGroupVersionKind(rbacv1.SchemeGroupVersion.WithKind(kind))
		o.SetName(name)
		return o
	}
	return []manifest.Object{
		object("ClusterRole", map[string]any{"rules": rules}),
		object("ClusterRoleBinding", map[string]any{
			"roleRef":  map[string]any{"apiGroup": rbacv1.GroupName, "kind": "ClusterRole", "name": name},
			"subjects": []any{map[string]any{"kind": "ServiceAccount", "namespace": p.Workload.Namespace, "name": accountOf(p.Workload)}},
		}),
	}
}
