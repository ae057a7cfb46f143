package cluster

import (
	"context"
	"slices"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/reconform/reconform/fakes/cluster/internal/control"
	"github.com/reconform/reconform/fakes/cluster/internal/lifecycle"
)

// A Demand lets the fakes leave out what no client has asked for: endpoints, and
// the Pods, ReplicaSets and ControllerRevisions of workloads. The status of the
// workloads stays the same. It needs a proxy in front of the apiserver that
// calls [Demand.Await] for each request of those clients. It serves one [Start].
type Demand struct{ details *control.Demand }

// NewDemand returns a Demand under which nothing has been asked for. Nothing is left out in the excepted namespaces.
func NewDemand(except ...string) *Demand { return &Demand{control.NewDemand(except)} }

var (
	workloadDetails = []control.Detail{control.Pods, control.ReplicaSets, control.Revisions}
	allDetails      = append(slices.Clone(workloadDetails), control.Endpoints)
	// Endpoints name their Pods by UID, so those are stored first.
	endpointDetails = []control.Detail{control.Pods, control.Endpoints}

	quotas = schema.GroupResource{Resource: "resourcequotas"}
)

// detailsFor returns what a request could tell to be missing.
func detailsFor(resource schema.GroupResource, subresource string) []control.Detail {
	switch resource.String() {
	case "pods", "bindings":
		return []control.Detail{control.Pods}
	case "replicasets.apps":
		return []control.Detail{control.ReplicaSets}
	case "controllerrevisions.apps":
		return []control.Detail{control.Revisions}
	case "endpoints", "endpointslices.discovery.k8s.io":
		return endpointDetails
	case "services":
		if subresource == "proxy" {
			return endpointDetails
		}
	case quotas.String():
		return allDetails
	}
	return nil
}

// Await returns once the apiserver has all that a request could read or touch,
// or ctx has ended. From then on, that is left out nowhere. The empty namespace stands for all.
func (d *Demand) Await(ctx context.Context, resource schema.GroupResource, subresource, namespace string) {
	if d.details.Governs(namespace) {
		for _, detail := range detailsFor(resource, subresource) {
			d.details.Ask(ctx, detail)
		}
	}
}

// followAdmission stops hiding what admission may count or judge, since that sends no request.
func (d *Demand) followAdmission(store *control.Store, everyKind *lifecycle.Fakes) {
	everyKind.OnPresence(func(resource schema.GroupResource, namespace string) {
		isPolicy := resource.Group == admissionv1.GroupName && strings.HasSuffix(resource.Resource, "policybindings")
		if isPolicy || resource == quotas && d.details.Governs(namespace) {
			d.details.Expose(allDetails...)
		}
	})
	mutating := control.Resource{Name: "mutatingwebhookconfigurations", ClusterScoped: true}
	control.TableOf(store, &admissionv1.MutatingWebhookConfiguration{}, mutating).
		OnChange(func(_, after *admissionv1.MutatingWebhookConfiguration) {
			if after != nil {
				for _, hook := range after.Webhooks {
					d.exposeTo(hook.Rules)
				}
			}
		})
	validating := control.Resource{Name: "validatingwebhookconfigurations", ClusterScoped: true}
	control.TableOf(store, &admissionv1.ValidatingWebhookConfiguration{}, validating).
		OnChange(func(_, after *admissionv1.ValidatingWebhookConfiguration) {
			if after != nil {
				for _, hook := range after.Webhooks {
					d.exposeTo(hook.Rules)
				}
			}
		})
}

// exposeTo stops hiding what a webhook would be called for. It also stops hiding
// workloads' details from one that any write of their controllers might call:
// if it asked for them then, each would wait for the other.
func (d *Demand) exposeTo(rules []admissionv1.RuleWithOperations) {
	for _, rule := range rules {
		inGroup := func(groups ...string) bool {
			return slices.ContainsFunc(rule.APIGroups, func(group string) bool { return group == "*" || slices.Contains(groups, group) })
		}
		hasEndpoints := slices.ContainsFunc(rule.Resources, func(resource string) bool {
			return strings.HasPrefix(resource, "*") || strings.HasPrefix(resource, "endpoint")
		})
		switch {
		case hasEndpoints && inGroup("", "discovery.k8s.io"):
			d.details.Expose(allDetails...)
		case inGroup("", "apps", "batch", "policy"):
			d.details.Expose(workloadDetails...)
		}
	}
}
