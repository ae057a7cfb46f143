// Package network fakes the controllers of EndpointSlices and Endpoints, and a
// cloud's load balancers.
package network

import (
	"context"
	"maps"
	"slices"
	"sync/atomic"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/reconform/reconform/fakes/cluster/internal/control"
	"github.com/reconform/reconform/fakes/cluster/internal/pods"
)

// The labels by which Kubernetes' controllers know their own objects. Those
// without them are a test's, and are left alone.
const (
	sliceManager          = "endpointslice-controller.k8s.io"
	endpointsManagerLabel = "endpoints.kubernetes.io/managed-by"
	endpointsManager      = "endpoint-controller"
)

//nolint:staticcheck // Deprecated, but every cluster has them and controllers still read them.
type (
	endpoints      = corev1.Endpoints
	endpointSubset = corev1.EndpointSubset
)

type publisher struct {
	services  *control.Table[*corev1.Service]
	pods      *control.Table[*corev1.Pod]
	slices    *control.Table[*discoveryv1.EndpointSlice]
	endpoints *control.Table[*endpoints]

	demand   *control.Demand
	caughtUp atomic.Bool
}

// AddEndpoints puts the controllers of both kinds into a loop.
func AddEndpoints(s *control.Store, loop *control.Loop) {
	f := &publisher{
		services: s.Services(), pods: s.Pods(), demand: s.Demand,
		slices:    control.TableOf(s, &discoveryv1.EndpointSlice{}, control.Resource{Name: "endpointslices"}),
		endpoints: control.TableOf(s, &endpoints{}, control.Resource{Name: "endpoints"}),
	}
	control.Follow(loop, f.pods)
	control.Follow(loop, f.slices)
	control.Report(loop, f.services, func(p *control.Pass, service *corev1.Service) error {
		if f.demand.Governs(p.Namespace) && !f.caughtUp.Load() {
			return nil
		}
		return f.publishService(p, service)
	})
	control.Report(loop, f.endpoints, f.withdrawEndpoints)
	f.demand.OnAsk(control.Endpoints, func(ctx context.Context) { f.catchUp(ctx, loop) })
}

// catchUp publishes what has been left out. It waits for no pass, since a pass may be waiting for the webhook that is asking.
func (f *publisher) catchUp(ctx context.Context, loop *control.Loop) {
	for _, service := range f.services.All() {
		if f.demand.Governs(service.Namespace) {
			// After an error, the pass below tries again.
			loop.Aside(ctx, service.Namespace, func(p *control.Pass) { _ = f.publishService(p, service) })
		}
	}
	f.caughtUp.Store(true)
	loop.Wake(f.services.Namespaces()...)
}

func selectsPods(service *corev1.Service) bool {
	return service != nil && len(service.Spec.Selector) > 0 && service.Spec.Type != corev1.ServiceTypeExternalName
}

// publishService keeps a Service's EndpointSlices and Endpoints.
func (f *publisher) publishService(p *control.Pass, service *corev1.Service) error {
	if service.DeletionTimestamp != nil {
		return nil
	}
	var wanted []*discoveryv1.EndpointSlice
	if selectsPods(service) {
		wanted = slicesFor(service, f.pods.In(p.Namespace))
	}
	existing := slices.DeleteFunc(f.slices.ChildrenOf(service), func(s *discoveryv1.EndpointSlice) bool {
		return s.Labels[discoveryv1.LabelManagedBy] != sliceManager
	})
	slices.SortFunc(existing, func(a, b *discoveryv1.EndpointSlice) int { return len(b.Endpoints) - len(a.Endpoints) })
	for i, want := range wanted {
		var err error
		if i >= len(existing) {
			err = f.slices.Create(p, want)
		} else {
			next := existing[i].DeepCopy()
			next.Labels, next.Ports, next.Endpoints = want.Labels, want.Ports, want.Endpoints
			err = f.slices.Update(p, existing[i], next)
		}
		if err != nil {
			return err
		}
	}
	if err := f.slices.Delete(p, existing[min(len(wanted), len(existing)):]...); err != nil || len(wanted) == 0 {
		return err
	}

	have := f.endpoints.Get(p.Namespace, service.Name)
	next := &endpoints{ObjectMeta: metav1.ObjectMeta{Name: service.Name}}
	if have != nil {
		next = have.DeepCopy()
	}
	next.Labels, next.Subsets = control.With(inheritedLabels(service), endpointsManagerLabel, endpointsManager), subsetsOf(wanted)
	switch {
	case have == nil:
		return f.endpoints.Create(p, next)
	case have.Labels[endpointsManagerLabel] != endpointsManager:
		return nil
	}
	return f.endpoints.Update(p, have, next)
}

// withdrawEndpoints removes Endpoints whose Service has gone. They have no owner reference.
func (f *publisher) withdrawEndpoints(p *control.Pass, e *endpoints) error {
	if e.Labels[endpointsManagerLabel] != endpointsManager || e.DeletionTimestamp != nil || f.services.Get(p.Namespace, e.Name) != nil {
		return nil
	}
	return f.endpoints.Delete(p, e)
}

func inheritedLabels(service *corev1.Service) map[string]string {
	if service.Spec.ClusterIP == corev1.ClusterIPNone {
		return control.With(service.Labels, corev1.IsHeadlessService, "")
	}
	return service.Labels
}

// slicesFor returns one slice for each set of ports that the Service's Pods
// have, the fullest first, or one empty slice.
func slicesFor(service *corev1.Service, all []*corev1.Pod) []*discoveryv1.EndpointSlice {
	newSlice := func(ports []discoveryv1.EndpointPort) *discoveryv1.EndpointSlice {
		return &discoveryv1.EndpointSlice{
			ObjectMeta: metav1.ObjectMeta{
				GenerateName:    service.Name + "-",
				Labels:          control.With(control.With(inheritedLabels(service), discoveryv1.LabelServiceName, service.Name), discoveryv1.LabelManagedBy, sliceManager),
				OwnerReferences: control.OwnedBy(service, corev1.SchemeGroupVersion.WithKind("Service")),
			},
			AddressType: discoveryv1.AddressTypeIPv4, Ports: ports,
		}
	}
	selector := labels.SelectorFromValidatedSet(service.Spec.Selector)
	byPorts := map[string]*discoveryv1.EndpointSlice{}
	for _, pod := range all {
		if pod.Status.PodIP == "" || pods.Finished(pod) || !selector.Matches(labels.Set(pod.Labels)) {
			continue
		}
		ports := portsOf(service, pod)
		key := control.Hash(ports)
		if byPorts[key] == nil {
			byPorts[key] = newSlice(ports)
		}
		byPorts[key].Endpoints = append(byPorts[key].Endpoints, endpointOf(service, pod))
	}
	if len(byPorts) == 0 {
		return []*discoveryv1.EndpointSlice{newSlice(nil)}
	}
	var result []*discoveryv1.EndpointSlice
	for _, key := range slices.Sorted(maps.Keys(byPorts)) {
		result = append(result, byPorts[key])
	}
	slices.SortStableFunc(result, func(a, b *discoveryv1.EndpointSlice) int { return len(b.Endpoints) - len(a.Endpoints) })
	return result
}

func endpointOf(service *corev1.Service, pod *corev1.Pod) discoveryv1.Endpoint {
	serving, terminating := pods.Has(pod, corev1.PodReady), pod.DeletionTimestamp != nil
	endpoint := discoveryv1.Endpoint{
		Addresses: []string{pod.Status.PodIP},
		Conditions: discoveryv1.EndpointConditions{
			Ready: new(service.Spec.PublishNotReadyAddresses || serving && !terminating), Serving: &serving, Terminating: &terminating,
		},
		TargetRef: &corev1.ObjectReference{Kind: "Pod", Namespace: pod.Namespace, Name: pod.Name, UID: pod.UID},
	}
	if pod.Spec.NodeName != "" {
		endpoint.NodeName = &pod.Spec.NodeName
	}
	if pod.Spec.Hostname != "" && pod.Spec.Subdomain == service.Name {
		endpoint.Hostname = &pod.Spec.Hostname
	}
	return endpoint
}

// portsOf resolves a Service's target ports in a Pod, leaving out names that the Pod lacks.
func portsOf(service *corev1.Service, pod *corev1.Pod) []discoveryv1.EndpointPort {
	var ports []discoveryv1.EndpointPort
	for _, port := range service.Spec.Ports {
		number := port.TargetPort.IntVal
		if port.TargetPort.Type == intstr.String {
			for _, container := range slices.Concat(pod.Spec.Containers, pod.Spec.InitContainers) {
				for _, offered := range container.Ports {
					if number == 0 && offered.Name == port.TargetPort.StrVal && offered.Protocol == port.Protocol {
						number = offered.ContainerPort
					}
				}
			}
		}
		if number != 0 {
			ports = append(ports, discoveryv1.EndpointPort{Name: &port.Name, Port: &number, Protocol: &port.Protocol, AppProtocol: port.AppProtocol})
		}
	}
	return ports
}

// subsetsOf says in the terms of Endpoints what the slices say.
func subsetsOf(all []*discoveryv1.EndpointSlice) []endpointSubset {
	var subsets []endpointSubset
	for _, slice := range all {
		var subset endpointSubset
		for _, port := range slice.Ports {
			subset.Ports = append(subset.Ports, corev1.EndpointPort{Name: *port.Name, Port: *port.Port, Protocol: *port.Protocol, AppProtocol: port.AppProtocol})
		}
		for _, e := range slice.Endpoints {
			address := corev1.EndpointAddress{IP: e.Addresses[0], NodeName: e.NodeName, TargetRef: e.TargetRef}
			if e.Hostname != nil {
				address.Hostname = *e.Hostname
			}
			if *e.Conditions.Ready {
				subset.Addresses = append(subset.Addresses, address)
			} else if !*e.Conditions.Terminating {
				subset.NotReadyAddresses = append(subset.NotReadyAddresses, address)
			}
		}
		if len(subset.Addresses)+len(subset.NotReadyAddresses) > 0 {
			subsets = append(subsets, subset)
		}
	}
	return subsets
}
