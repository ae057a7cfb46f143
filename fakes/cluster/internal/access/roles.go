package access

import (
	"slices"

	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/reconform/reconform/fakes/cluster/internal/control"
)

// AggregateRoles gives each ClusterRole with an aggregationRule the rules of
// the roles that it selects. view, edit and admin have no others.
func AggregateRoles(s *control.Store) {
	roles := control.TableOf(s, &rbacv1.ClusterRole{}, control.Resource{Name: "clusterroles", ClusterScoped: true})
	control.Act(control.NewLoop(s, "aggregating ClusterRoles"), roles, func(p *control.Pass, role *rbacv1.ClusterRole) (err error) {
		if role.AggregationRule == nil {
			return nil
		}
		next := role.DeepCopy()
		if next.Rules, err = gather(roles.In(""), role, nil); err != nil {
			return err
		}
		return roles.Update(p, role, next)
	})
}

// gather returns a role's rules. It works out those of the aggregated roles
// within it too, so that a chain of them takes one write for each.
func gather(all []*rbacv1.ClusterRole, role *rbacv1.ClusterRole, above []string) (rules []rbacv1.PolicyRule, err error) {
	if role.AggregationRule == nil {
		return role.Rules, nil
	}
	above = append(above, role.Name)
	for _, selector := range role.AggregationRule.ClusterRoleSelectors {
		matcher, err := metav1.LabelSelectorAsSelector(&selector)
		if err != nil {
			return nil, err
		}
		for _, part := range all {
			if slices.Contains(above, part.Name) || !matcher.Matches(labels.Set(part.Labels)) {
				continue
			}
			more, err := gather(all, part, above)
			if err != nil {
				return nil, err
			}
			for _, rule := range more {
				if !slices.ContainsFunc(rules, func(have rbacv1.PolicyRule) bool { return sameRule(have, rule) }) {
					rules = append(rules, rule)
				}
			}
		}
	}
	return rules, nil
}

func sameRule(a, b rbacv1.PolicyRule) bool {
	return slices.Equal(a.Resources, b.Resources) && slices.Equal(a.Verbs, b.Verbs) && slices.Equal(a.APIGroups, b.APIGroups) &&
		slices.Equal(a.ResourceNames, b.ResourceNames) && slices.Equal(a.NonResourceURLs, b.NonResourceURLs)
}
