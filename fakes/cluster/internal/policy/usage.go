package policy

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	resourcehelper "k8s.io/component-helpers/resource"
	"k8s.io/component-helpers/storage/volume"
	"k8s.io/utils/ptr"

	"github.com/reconform/reconform/fakes/cluster/internal/control"
	"github.com/reconform/reconform/fakes/cluster/internal/pods"
)

const perClass = ".storageclass.storage.k8s.io/"

// A usage is what objects use, by the names that a quota may limit.
type usage corev1.ResourceList

// measured reports whether a name in a quota is one that a usage has. Kubernetes ignores one that nothing counts.
func measured(name string) bool {
	return !strings.Contains(name, "/") || name == "count/pods" || strings.HasPrefix(name, corev1.DefaultResourceRequestsPrefix) || strings.Contains(name, perClass)
}

func (u usage) add(name corev1.ResourceName, amount resource.Quantity) {
	sum := u[name].DeepCopy()
	sum.Add(amount)
	u[name] = sum
}

func (u usage) count(name corev1.ResourceName, n int32) {
	u.add(name, *resource.NewQuantity(int64(n), resource.DecimalSI))
}

func (u usage) addPod(pod *corev1.Pod) {
	u.count("count/pods", 1)
	if pods.Finished(pod) {
		return
	}
	u.count(corev1.ResourcePods, 1)
	for name, amount := range resourcehelper.PodRequests(pod, resourcehelper.PodResourcesOptions{}) {
		u.add(name, amount)
		u.add("requests."+name, amount)
	}
	for name, amount := range resourcehelper.PodLimits(pod, resourcehelper.PodResourcesOptions{}) {
		u.add("limits."+name, amount)
	}
}

func (u usage) addService(service *corev1.Service) {
	u.count(corev1.ResourceServices, 1)
	u.count(corev1.ResourceServicesNodePorts, control.Count(service.Spec.Ports, func(port corev1.ServicePort) bool { return port.NodePort != 0 }))
	if service.Spec.Type == corev1.ServiceTypeLoadBalancer {
		u.count(corev1.ResourceServicesLoadBalancers, 1)
	}
}

func (u usage) addClaim(claim *corev1.PersistentVolumeClaim) {
	for _, prefix := range []corev1.ResourceName{"", corev1.ResourceName(volume.GetPersistentVolumeClaimClass(claim) + perClass)} {
		u.count(prefix+corev1.ResourcePersistentVolumeClaims, 1)
		u.add(prefix+corev1.ResourceRequestsStorage, *claim.Spec.Resources.Requests.Storage())
	}
}

// inScope reports whether a Pod meets all of a quota's scopes.
func inScope(quota *corev1.ResourceQuota, pod *corev1.Pod) bool {
	scopes := slices.Clone(ptr.Deref(quota.Spec.ScopeSelector, corev1.ScopeSelector{}).MatchExpressions)
	for _, name := range quota.Spec.Scopes {
		scopes = append(scopes, corev1.ScopedResourceSelectorRequirement{ScopeName: name, Operator: corev1.ScopeSelectorOpExists})
	}
	return !slices.ContainsFunc(scopes, func(scope corev1.ScopedResourceSelectorRequirement) bool { return !meets(pod, scope) })
}

func meets(pod *corev1.Pod, scope corev1.ScopedResourceSelectorRequirement) bool {
	switch scope.ScopeName {
	case corev1.ResourceQuotaScopeTerminating, corev1.ResourceQuotaScopeNotTerminating:
		return (pod.Spec.ActiveDeadlineSeconds != nil) == (scope.ScopeName == corev1.ResourceQuotaScopeTerminating)
	case corev1.ResourceQuotaScopeBestEffort, corev1.ResourceQuotaScopeNotBestEffort:
		return (pod.Status.QOSClass == corev1.PodQOSBestEffort) == (scope.ScopeName == corev1.ResourceQuotaScopeBestEffort)
	case corev1.ResourceQuotaScopePriorityClass:
		if scope.Operator == corev1.ScopeSelectorOpExists || scope.Operator == corev1.ScopeSelectorOpDoesNotExist {
			return (pod.Spec.PriorityClassName != "") == (scope.Operator == corev1.ScopeSelectorOpExists)
		}
		return slices.Contains(scope.Values, pod.Spec.PriorityClassName) == (scope.Operator == corev1.ScopeSelectorOpIn)
	}
	return false
}
