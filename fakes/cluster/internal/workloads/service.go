package workloads

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/intstr"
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

func selectsPods(service *corev1.Service) bool {
	return service != nil && len(service.Spec.Selector) > 0 && service.Spec.Type != corev1.ServiceTypeExternalName
}

// publishService keeps a Service's EndpointSlices and Endpoints.
func (p *pass) publishService(service *corev1.Service) error {
	if service.DeletionTimestamp != nil {
		return nil
	}
	var wanted []*discoveryv1.EndpointSlice
	if selectsPods(service) {
		wanted = slicesFor(service, p.pods.In(p.namespace))
	}
	existing := slices.DeleteFunc(childrenOf(p.slices, service), func(s *discoveryv1.EndpointSlice) bool {
		return s.Labels[discoveryv1.LabelManagedBy] != sliceManager
	})
	slices.SortFunc(existing, func(a, b *discoveryv1.EndpointSlice) int { return len(b.Endpoints) - len(a.Endpoints) })
	for i, want := range wanted {
		var err error
		if i >= len(existing) {
			err = p.slices.create(p, want)
		} else {
			next := existing[i].DeepCopy()
			next.Labels, next.Ports, next.Endpoints = want.Labels, want.Ports, want.Endpoints
			if !equality.Semantic.DeepEqual(existing[i], next) {
				err = p.slices.update(p, next)
			}
		}
		if err != nil {
			return err
		}
	}
	if err := p.slices.delete(p, existing[min(len(wanted), len(existing)):]...); err != nil || len(wanted) == 0 {
		return err
	}

	have := p.endpoints.Get(p.namespace, service.Name)
	next := &endpoints{ObjectMeta: metav1.ObjectMeta{Name: service.Name}}
	if have != nil {
		next = have.DeepCopy()
	}
	next.Labels, next.Subsets = with(inheritedLabels(service), endpointsManagerLabel, endpointsManager), subsetsOf(wanted)
	switch {
	case have == nil:
		return p.endpoints.create(p, next)
	case have.Labels[endpointsManagerLabel] != endpointsManager || equality.Semantic.DeepEqual(have, next):
		return nil
	}
	return p.endpoints.update(p, next)
}

// withdrawEndpoints removes Endpoints whose Service has gone. They have no owner reference.
func (p *pass) withdrawEndpoints(e *endpoints) error {
	if e.Labels[endpointsManagerLabel] != endpointsManager || e.DeletionTimestamp != nil || p.services.Get(p.namespace, e.Name) != nil {
		return nil
	}
	return p.endpoints.delete(p, e)
}

func inheritedLabels(service *corev1.Service) map[string]string {
	if service.Spec.ClusterIP == corev1.ClusterIPNone {
		return with(service.Labels, corev1.IsHeadlessService, "")
	}
	return service.Labels
}

// slicesFor returns one slice for each set of ports that the Service's Pods
// have, the fullest first, or one empty slice.
func slicesFor(service *corev1.Service, pods []*corev1.Pod) []*discoveryv1.EndpointSlice {
	newSlice := func(ports []discoveryv1.EndpointPort) *discoveryv1.EndpointSlice {
		return &discoveryv1.EndpointSlice{
			ObjectMeta: metav1.ObjectMeta{
				GenerateName:    service.Name + "-",
				Labels:          with(with(inheritedLabels(service), discoveryv1.LabelServiceName, service.Name), discoveryv1.LabelManagedBy, sliceManager),
				OwnerReferences: controlledBy(service, corev1.SchemeGroupVersion.WithKind("Service")),
			},
			AddressType: discoveryv1.AddressTypeIPv4, Ports: ports,
		}
	}
	selector := labels.SelectorFromValidatedSet(service.Spec.Selector)
	byPorts := map[string]*discoveryv1.EndpointSlice{}
	for _, pod := range pods {
		if pod.Status.PodIP == "" || finished(pod) || !selector.Matches(labels.Set(pod.Labels)) {
			continue
		}
		ports := portsOf(service, pod)
		key := hashOf(ports)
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
	serving, terminating := ready(pod), pod.DeletionTimestamp != nil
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
