package translate

import (
	"fmt"
	"maps"
	"net"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/kong/go-kong/kong"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// backend is one port of a Service.
type backend struct {
	service *corev1.Service
	port    corev1.ServicePort
	// weight is shared among its endpoints. Nil leaves each with Kong's default.
	weight *int32
}

// findBackend looks up a port of a Service in the root's namespace.
func (t *translation) findBackend(root client.Object, name string, port intstr.IntOrString) (backend, error) {
	service := Find[*corev1.Service](t.objects, root.GetNamespace(), name)
	if service == nil {
		return backend{}, fmt.Errorf("Service %s/%s not found", root.GetNamespace(), name) //nolint:staticcheck // Service is a kind.
	}
	t.use(root, service)
	for _, p := range service.Spec.Ports {
		if port == intstr.FromInt32(p.Port) || port == intstr.FromString(p.Name) {
			return backend{service: service, port: p}, nil
		}
	}
	return backend{}, fmt.Errorf("no port %s in Service %s/%s", port.String(), root.GetNamespace(), name)
}

// serviceDraft is a Kong service with all that goes with it, not yet in the document.
type serviceDraft struct {
	service  *Service
	upstream *Upstream
	plugins  []*Plugin
}

// serviceAnnotations are the annotations of a Service that shape its Kong service. Backends that share one must agree on them.
var serviceAnnotations = []string{"protocol", "path", "host-header", "plugins", "retries", "connect-timeout", "read-timeout", "write-timeout"}

// draftService makes the service and upstream that lead to the backends.
func (t *translation) draftService(root client.Object, name, host string, backends []backend) (serviceDraft, error) {
	// An error in a service of several backends is no single backend's fault.
	origin, settings := root, &corev1.Service{}
	if len(backends) == 1 {
		origin = backends[0].service
	}
	for i, b := range backends {
		for _, key := range serviceAnnotations {
			if i > 0 && annotation(b.service, key) != annotation(settings, key) {
				return serviceDraft{}, fmt.Errorf("backends %s and %s differ in the annotation konghq.com/%s", settings.Name, b.service.Name, key)
			}
		}
		settings = b.service
	}

	service := &Service{Service: kong.Service{
		ID: idOf("service", name), Name: &name, Host: &host, Port: new(80), Tags: tagsOf(origin),
		Protocol: optional(annotation(settings, "protocol")), Path: optional(annotation(settings, "path")),
	}}
	numbers := map[string]**int{
		"retries": &service.Retries, "connect-timeout": &service.ConnectTimeout,
		"read-timeout": &service.ReadTimeout, "write-timeout": &service.WriteTimeout,
	}
	for _, key := range slices.Sorted(maps.Keys(numbers)) {
		if text := annotation(settings, key); text != "" {
			n, err := strconv.Atoi(text)
			if err != nil {
				return serviceDraft{}, fmt.Errorf("the annotation konghq.com/%s of Service %s is not a number: %q", key, settings.Name, text)
			}
			*numbers[key] = &n
		}
	}
	plugins, err := t.pluginsOf(root, settings)
	if err != nil {
		return serviceDraft{}, err
	}
	for _, plugin := range plugins {
		plugin.Service = *service.ID
	}
	upstream := &Upstream{
		Upstream: kong.Upstream{ID: idOf("upstream", host), Name: &host, Tags: tagsOf(origin), HostHeader: optional(annotation(settings, "host-header"))},
		Targets:  t.targets(backends, tagsOf(origin)),
	}
	return serviceDraft{service, upstream, plugins}, nil
}

// targets returns the ready endpoints of the backends. They are tagged like any entity, because Kong can reject a weight.
func (t *translation) targets(backends []backend, tags []*string) []*kong.Target {
	byAddress := map[string]*kong.Target{}
	for _, b := range backends {
		addresses := t.endpoints(b)
		for address := range addresses {
			if byAddress[address] == nil {
				byAddress[address] = &kong.Target{Target: &address, Tags: tags}
			}
			if target := byAddress[address]; b.weight != nil {
				share := (int(*b.weight) + len(addresses) - 1) / len(addresses)
				target.Weight = new(ptr.Deref(target.Weight, 0) + share)
			}
		}
	}
	var targets []*kong.Target
	for _, address := range slices.Sorted(maps.Keys(byAddress)) {
		targets = append(targets, byAddress[address])
	}
	return targets
}

func (t *translation) endpoints(b backend) sets.Set[string] {
	addresses := sets.New[string]()
	if b.service.Spec.Type == corev1.ServiceTypeExternalName {
		return addresses.Insert(net.JoinHostPort(b.service.Spec.ExternalName, fmt.Sprint(b.port.Port)))
	}
	for _, slice := range t.slices[client.ObjectKeyFromObject(b.service)] {
		for _, port := range slice.Ports {
			if ptr.Deref(port.Name, "") != b.port.Name || port.Port == nil {
				continue
			}
			for _, endpoint := range slice.Endpoints {
				if ptr.Deref(endpoint.Conditions.Ready, true) && len(endpoint.Addresses) > 0 {
					addresses.Insert(net.JoinHostPort(endpoint.Addresses[0], fmt.Sprint(*port.Port)))
				}
			}
		}
	}
	return addresses
}

// slicesByService groups the EndpointSlices under the names of their Services.
func slicesByService(objects Snapshot) map[client.ObjectKey][]*discoveryv1.EndpointSlice {
	grouped := map[client.ObjectKey][]*discoveryv1.EndpointSlice{}
	for _, slice := range All[*discoveryv1.EndpointSlice](objects) {
		service := client.ObjectKey{Namespace: slice.Namespace, Name: slice.Labels[discoveryv1.LabelServiceName]}
		grouped[service] = append(grouped[service], slice)
	}
	return grouped
}

// newRoute makes a route with the settings that the annotations of an Ingress or HTTPRoute give it.
func newRoute(root client.Object, name string) *kong.Route {
	return &kong.Route{
		ID: idOf("route", name), Name: &name, Tags: tagsOf(root),
		PreserveHost: new(annotation(root, "preserve-host") != "false"),
		StripPath:    new(annotation(root, "strip-path") == "true"),
		Protocols:    kong.StringSlice(annotationList(root, "protocols")...),
		Methods:      kong.StringSlice(annotationList(root, "methods")...),
	}
}

// addRoute puts a route and its plugins into the document, and its service too unless another route has.
func (t *translation) addRoute(draft serviceDraft, route *kong.Route, plugins []*Plugin) {
	service := t.services[*draft.service.Name]
	if service == nil {
		service = draft.service
		t.services[*service.Name] = service
		t.Document.Services = append(t.Document.Services, service)
		t.Document.Upstreams = append(t.Document.Upstreams, draft.upstream)
		t.Document.Plugins = append(t.Document.Plugins, draft.plugins...)
	}
	service.Routes = append(service.Routes, route)
	for _, plugin := range plugins {
		t.Document.Plugins = append(t.Document.Plugins, &Plugin{Plugin: plugin.Plugin, Route: *route.ID})
	}
}

// exactPath matches the path and nothing below it.
func exactPath(path string) []string {
	return []string{"~" + regexp.QuoteMeta(path) + "$"}
}

// prefixPaths matches whole segments, as Kubernetes defines a prefix: /a matches /a and /a/b, but not /ab.
func prefixPaths(path string) []string {
	path = strings.TrimRight(path, "/")
	if path == "" {
		return []string{"/"}
	}
	return append([]string{path + "/"}, exactPath(path)...)
}
