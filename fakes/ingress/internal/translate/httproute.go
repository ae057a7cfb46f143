package translate

import (
	"errors"
	"fmt"
	"net/http"

	"github.com/kong/go-kong/kong"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/reconform/reconform/fakes/ingress/internal/source"
)

// RouteReport is what an HTTPRoute's status says beyond whether it is programmed.
type RouteReport struct {
	// Parents are the route's references to Gateways of this controller.
	Parents []gatewayv1.ParentReference
	// Unresolved is the reason why a backend could not be used, if one could not, and Detail says which.
	Unresolved gatewayv1.RouteConditionReason
	Detail     string
}

func (t *translation) addHTTPRoutes() {
	for _, route := range All[*gatewayv1.HTTPRoute](t.objects) {
		// A route with no parent of this controller is claimed too, as its status may still name one.
		if !t.claim(route) {
			continue
		}
		report := &RouteReport{Parents: t.parentsOf(route)}
		t.Routes[source.Of(route)] = report
		if len(report.Parents) == 0 {
			continue
		}
		for i, rule := range route.Spec.Rules {
			if err := t.addRule(route, fmt.Sprintf("httproute.%s.%s.%d", route.Namespace, route.Name, i), rule, report); err != nil {
				t.fail(route, "%v", err)
			}
		}
	}
}

// parentsOf returns the references to this controller's Gateways in the route's own namespace.
func (t *translation) parentsOf(route *gatewayv1.HTTPRoute) []gatewayv1.ParentReference {
	var parents []gatewayv1.ParentReference
	for _, ref := range route.Spec.ParentRefs {
		if ptr.Deref(ref.Kind, "Gateway") != "Gateway" || elsewhere(ref.Namespace, route) {
			continue
		}
		gateway := Find[*gatewayv1.Gateway](t.objects, route.Namespace, string(ref.Name))
		if gateway == nil {
			continue
		}
		class := Find[*gatewayv1.GatewayClass](t.objects, "", string(gateway.Spec.GatewayClassName))
		if class != nil && class.Spec.ControllerName == t.GatewayController {
			parents = append(parents, ref)
		}
	}
	return parents
}

func elsewhere(namespace *gatewayv1.Namespace, route *gatewayv1.HTTPRoute) bool {
	return namespace != nil && string(*namespace) != route.Namespace
}

// addRule adds a service for the rule, with a route for each of its matches.
func (t *translation) addRule(route *gatewayv1.HTTPRoute, name string, rule gatewayv1.HTTPRouteRule, report *RouteReport) error {
	backends := t.backendsOf(route, rule, report)
	if err := unsupported(rule); err != nil {
		return err
	}
	plugins, err := t.pluginsOf(route, route)
	if err != nil {
		return err
	}
	draft, err := t.draftService(route, name, name, backends)
	if err != nil {
		return err
	}
	if len(backends) == 0 {
		// The Gateway API asks for a 500 from a rule that has nowhere to send a request.
		draft.plugins = append(draft.plugins, &Plugin{Service: *draft.service.ID, Plugin: kong.Plugin{
			Name: new("request-termination"), Config: kong.Configuration{"status_code": http.StatusInternalServerError}, Tags: tagsOf(route),
		}})
	}
	matches := rule.Matches
	if len(matches) == 0 {
		matches = []gatewayv1.HTTPRouteMatch{{}}
	}
	for i, match := range matches {
		t.addRoute(draft, matchRoute(route, fmt.Sprintf("%s.%d", name, i), match), plugins)
	}
	return nil
}

// unsupported refuses what would otherwise be dropped in silence, and so route more traffic than was meant.
func unsupported(rule gatewayv1.HTTPRouteRule) error {
	filters := len(rule.Filters)
	for _, ref := range rule.BackendRefs {
		filters += len(ref.Filters)
	}
	if filters > 0 {
		return errors.New("filters are not supported")
	}
	for _, match := range rule.Matches {
		if len(match.QueryParams) > 0 {
			return errors.New("query parameter matches are not supported")
		}
	}
	return nil
}

func (t *translation) backendsOf(route *gatewayv1.HTTPRoute, rule gatewayv1.HTTPRouteRule, report *RouteReport) []backend {
	var backends []backend
	for _, ref := range rule.BackendRefs {
		if ptr.Deref(ref.Group, "") != "" || ptr.Deref(ref.Kind, "Service") != "Service" {
			report.Unresolved, report.Detail = gatewayv1.RouteReasonInvalidKind, fmt.Sprintf("backend %s is not a Service", ref.Name)
			continue
		}
		if elsewhere(ref.Namespace, route) {
			report.Unresolved, report.Detail = gatewayv1.RouteReasonRefNotPermitted, fmt.Sprintf("backend %s is in another namespace", ref.Name)
			continue
		}
		b, err := t.findBackend(route, string(ref.Name), intstr.FromInt32(ptr.Deref(ref.Port, 0)))
		if err != nil {
			report.Unresolved, report.Detail = gatewayv1.RouteReasonBackendNotFound, err.Error()
			continue
		}
		b.weight = new(ptr.Deref(ref.Weight, 1))
		backends = append(backends, b)
	}
	return backends
}

func matchRoute(root *gatewayv1.HTTPRoute, name string, match gatewayv1.HTTPRouteMatch) *kong.Route {
	route := newRoute(root, name)
	for _, host := range root.Spec.Hostnames {
		route.Hosts = append(route.Hosts, new(string(host)))
	}
	if match.Method != nil {
		route.Methods = kong.StringSlice(string(*match.Method))
	}
	route.Headers = map[string][]string{}
	for _, header := range match.Headers {
		value := header.Value
		if ptr.Deref(header.Type, "") == gatewayv1.HeaderMatchRegularExpression {
			value = "~*" + value
		}
		route.Headers[string(header.Name)] = []string{value}
	}
	path := ptr.Deref(match.Path, gatewayv1.HTTPPathMatch{})
	switch value := ptr.Deref(path.Value, "/"); ptr.Deref(path.Type, gatewayv1.PathMatchPathPrefix) {
	case gatewayv1.PathMatchExact:
		route.Paths = kong.StringSlice(exactPath(value)...)
	case gatewayv1.PathMatchRegularExpression:
		route.Paths = kong.StringSlice("~" + value)
	default:
		route.Paths = kong.StringSlice(prefixPaths(value)...)
	}
	return route
}
