package ingress

import (
	"net/netip"
	"slices"

	kongv1 "github.com/kong/kubernetes-configuration/api/configuration/v1"
	kongv1alpha1 "github.com/kong/kubernetes-configuration/api/configuration/v1alpha1"
	kongv1beta1 "github.com/kong/kubernetes-configuration/api/configuration/v1beta1"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/reconform/reconform/fakes/ingress/internal/source"
	"github.com/reconform/reconform/fakes/ingress/internal/translate"
)

const conditionProgrammed = string(kongv1.ConditionProgrammed)

// verdict is what a pass has learnt about an object.
type verdict int

const (
	// unheard: Kong gave no answer about objects, so what the status says still stands.
	unheard verdict = iota
	// blocked: nothing is wrong with the object, but Kong rejected the document for another one.
	blocked
	programmed
	untranslatable
	rejected
)

// statuses turns the outcome of a pass into the status of each object.
type statuses struct {
	address           netip.Addr
	gatewayController gatewayv1.GatewayController
}

// changed returns copies of the objects whose status is out of date, with the new status. They keep the resourceVersion
// that was translated, so the apiserver refuses a verdict on an object that has since been edited or recreated.
func (s statuses) changed(wanted *translate.Result, out outcome) []client.Object {
	failed, blamed := wanted.Affected(wanted.Problems), wanted.Affected(out.blamed)
	var changed []client.Object
	for _, root := range wanted.Roots {
		ref, v := source.Of(root), unheard
		switch {
		case failed.Has(ref):
			v = untranslatable
		case blamed.Has(ref):
			v = rejected
		case out.accepted:
			v = programmed
		case len(out.blamed) > 0:
			v = blocked
		}
		obj := root.DeepCopyObject().(client.Object)
		switch obj := obj.(type) {
		case *networkingv1.Ingress:
			if v == programmed {
				obj.Status.LoadBalancer.Ingress = []networkingv1.IngressLoadBalancerIngress{{IP: s.address.String()}}
			}
		case *gatewayv1.HTTPRoute:
			s.setParents(obj, wanted.Routes[ref], v)
		default:
			if conditions := conditionsOf(obj); conditions != nil {
				setProgrammed(conditions, obj.GetGeneration(), v)
			}
		}
		if !equality.Semantic.DeepEqual(root, obj) {
			changed = append(changed, obj)
		}
	}
	return changed
}

// conditionsOf returns nil for the kinds that get no Programmed condition, such as plugins.
func conditionsOf(obj client.Object) *[]metav1.Condition {
	switch obj := obj.(type) {
	case *kongv1.KongConsumer:
		return &obj.Status.Conditions
	case *kongv1beta1.KongConsumerGroup:
		return &obj.Status.Conditions
	case *kongv1alpha1.KongVault:
		return &obj.Status.Conditions
	}
	return nil
}

func setProgrammed(conditions *[]metav1.Condition, generation int64, v verdict) {
	set := func(status metav1.ConditionStatus, reason kongv1.ConditionReason, message string) {
		meta.SetStatusCondition(conditions, metav1.Condition{
			Type: conditionProgrammed, Status: status, Reason: string(reason), Message: message, ObservedGeneration: generation,
		})
	}
	switch {
	case v == programmed:
		set(metav1.ConditionTrue, kongv1.ReasonProgrammed, "Object was successfully configured in Kong.")
	case v == untranslatable || v == rejected:
		set(metav1.ConditionFalse, kongv1.ReasonInvalid, "Object failed to be configured in Kong - see its attached Events for more information.")
	case v == blocked && meta.IsStatusConditionFalse(*conditions, conditionProgrammed):
		// It has been mended, and now waits for another object.
		set(metav1.ConditionFalse, kongv1.ReasonPending, "Object is pending configuration in Kong.")
	}
}

// setParents rewrites this controller's entries in the route's status, and leaves those of other controllers.
func (s statuses) setParents(route *gatewayv1.HTTPRoute, report *translate.RouteReport, v verdict) {
	sameParent := func(p gatewayv1.RouteParentStatus, ref gatewayv1.ParentReference) bool {
		return p.ControllerName == s.gatewayController && equality.Semantic.DeepEqual(p.ParentRef, ref)
	}
	parents := slices.DeleteFunc(route.Status.Parents, func(p gatewayv1.RouteParentStatus) bool {
		return p.ControllerName == s.gatewayController &&
			!slices.ContainsFunc(report.Parents, func(ref gatewayv1.ParentReference) bool { return sameParent(p, ref) })
	})
	for _, ref := range report.Parents {
		i := slices.IndexFunc(parents, func(p gatewayv1.RouteParentStatus) bool { return sameParent(p, ref) })
		if i < 0 {
			i, parents = len(parents), append(parents, gatewayv1.RouteParentStatus{ParentRef: ref, ControllerName: s.gatewayController})
		}
		setRouteConditions(&parents[i].Conditions, route.Generation, report, v)
	}
	route.Status.Parents = parents
}

func setRouteConditions(conditions *[]metav1.Condition, generation int64, report *translate.RouteReport, v verdict) {
	set := func(conditionType string, status metav1.ConditionStatus, reason, message string) {
		meta.SetStatusCondition(conditions, metav1.Condition{Type: conditionType, Status: status, Reason: reason, Message: message, ObservedGeneration: generation})
	}
	set("Accepted", metav1.ConditionTrue, "Accepted", "")
	if report.Unresolved == "" {
		set("ResolvedRefs", metav1.ConditionTrue, "ResolvedRefs", "")
	} else {
		set("ResolvedRefs", metav1.ConditionFalse, string(report.Unresolved), report.Detail)
	}
	switch {
	case v == programmed:
		set(conditionProgrammed, metav1.ConditionTrue, "ConfiguredInGateway", "")
	case v == untranslatable:
		set(conditionProgrammed, metav1.ConditionFalse, "TranslationError", "")
	case v == rejected:
		set(conditionProgrammed, metav1.ConditionFalse, "Invalid", "")
	case v == blocked && meta.IsStatusConditionFalse(*conditions, conditionProgrammed):
		set(conditionProgrammed, metav1.ConditionFalse, "Pending", "")
	}
}
