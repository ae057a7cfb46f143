package explore

import (
	"cmp"
	"slices"
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apiserver/pkg/authentication/serviceaccount"

	"github.com/reconform/reconform/harness/internal/project"
	"github.com/reconform/reconform/reports"
)

// granted lists the rules of the roles that the manifests bind to the operator's ServiceAccount.
func granted(p *project.Project) (rules []reports.Permission) {
	if p.Bare != nil {
		return nil
	}
	bound := sets.New[string]()
	for _, o := range p.Manifests {
		var binding rbacv1.RoleBinding // A ClusterRoleBinding has the same fields.
		if strings.HasSuffix(o.GetKind(), "RoleBinding") && runtime.DefaultUnstructuredConverter.FromUnstructured(o.Object, &binding) == nil &&
			slices.ContainsFunc(binding.Subjects, func(s rbacv1.Subject) bool {
				return serviceaccount.MakeUsername(cmp.Or(s.Namespace, o.GetNamespace()), s.Name) == p.User()
			}) {
			bound.Insert(binding.RoleRef.Kind + " " + binding.RoleRef.Name)
		}
	}
	for _, o := range p.Manifests {
		var role rbacv1.ClusterRole
		if !bound.Has(o.GetKind()+" "+o.GetName()) || runtime.DefaultUnstructuredConverter.FromUnstructured(o.Object, &role) != nil {
			continue
		}
		for _, rule := range role.Rules {
			for _, group := range rule.APIGroups {
				for _, resource := range rule.Resources {
					rules = append(rules, reports.Permission{Group: group, Resource: resource, Verbs: slices.Clone(rule.Verbs)})
				}
			}
		}
	}
	return rules
}
