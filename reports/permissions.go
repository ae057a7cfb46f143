package reports

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Name reads as "deployments.apps/status", as kubectl writes it.
func (p Permission) Name() string {
	resource, sub, hasSub := strings.Cut(p.Resource, "/")
	if p.Group != "" {
		resource += "." + p.Group
	}
	if hasSub {
		resource += "/" + sub
	}
	return resource
}

// joinPermissions leaves one rule for each resource and answer, in order.
func joinPermissions(rules []Permission) []Permission {
	joined := map[string]Permission{}
	for _, rule := range rules {
		key := fmt.Sprintf("%s %s %t", rule.Group, rule.Resource, rule.Denied)
		rule.Verbs = slices.Compact(slices.Sorted(slices.Values(slices.Concat(joined[key].Verbs, rule.Verbs))))
		rule.Verbs = orEmpty(rule.Verbs)
		joined[key] = rule
	}
	var list []Permission
	for _, key := range slices.Sorted(maps.Keys(joined)) {
		list = append(list, joined[key])
	}
	return list
}

// unusedPermissions returns the granted verbs that no allowed request needed.
// A grant with a wildcard counts as used by any request that it covers.
func unusedPermissions(granted, asked []Permission) []Permission {
	var unused []Permission
	for _, grant := range granted {
		grant.Verbs = slices.DeleteFunc(slices.Clone(grant.Verbs), func(verb string) bool {
			return slices.ContainsFunc(asked, func(request Permission) bool {
				return !request.Denied && grant.covers(request) && request.needs(verb)
			})
		})
		if len(grant.Verbs) > 0 {
			unused = append(unused, grant)
		}
	}
	return unused
}

// needs counts list as needed by a watch: an informer falls back on it, even if this run has only seen it watch.
func (p Permission) needs(verb string) bool {
	return verb == "*" || slices.Contains(p.Verbs, verb) || verb == "list" && slices.Contains(p.Verbs, "watch")
}

// covers matches the group and the resource as RBAC does, which knows "*" and "*/scale".
func (p Permission) covers(request Permission) bool {
	_, subresource, _ := strings.Cut(request.Resource, "/")
	return (p.Group == "*" || p.Group == request.Group) && slices.Contains([]string{"*", "*/" + subresource, request.Resource}, p.Resource)
}
