package noise

import (
	"slices"

	"github.com/reconform/reconform/harness/internal/base/fieldpath"
	"github.com/reconform/reconform/harness/internal/observe/snapshot"
)

// immutable lists, by resource, the fields that the apiserver does not let anyone change.
var immutable = map[string][]fieldpath.Path{
	"statefulsets.apps": {"spec.volumeClaimTemplates", "spec.serviceName", "spec.selector", "spec.podManagementPolicy"},
	"deployments.apps":  {"spec.selector"},
	"daemonsets.apps":   {"spec.selector"},
	"jobs.batch": {
		"spec.template", "spec.selector", "spec.completions", "spec.completionMode",
		"spec.podFailurePolicy", "spec.successPolicy", "spec.backoffLimitPerIndex", "spec.managedBy",
	},
	"pods":                   {"spec"},
	"secrets":                {"type"},
	"persistentvolumeclaims": {"spec.accessModes", "spec.storageClassName", "spec.volumeMode", "spec.selector"},
	"services":               {"spec.ipFamilies", "spec.loadBalancerClass", "spec.clusterIP", "spec.clusterIPs"},

	"rolebindings.rbac.authorization.k8s.io":        {"roleRef"},
	"clusterrolebindings.rbac.authorization.k8s.io": {"roleRef"},
	"storageclasses.storage.k8s.io":                 {"parameters", "provisioner", "reclaimPolicy", "volumeBindingMode"},
	"priorityclasses.scheduling.k8s.io":             {"value", "preemptionPolicy"},
	"ingressclasses.networking.k8s.io":              {"spec.controller"},
}

// isImmutable is true if the operator could fix the difference only by making the object again.
func isImmutable(d snapshot.Difference, c Context) bool {
	if d.Type != snapshot.Field {
		return false
	}
	isSealed := (d.Key.Kind == "configmaps" || d.Key.Kind == "secrets") && slices.Contains(c.State.Items[d.Key]["immutable"], "true")
	return d.Path.Under(immutable[d.Key.Kind]...) || isSealed && d.Path.Under("data", "binaryData", "immutable")
}
