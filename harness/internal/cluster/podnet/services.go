package podnet

import (
	"context"
	"errors"
	"net/netip"
	"slices"
	"sync"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	"k8s.io/apimachinery/pkg/labels"
	coreinformers "k8s.io/client-go/informers/core/v1"
	discoveryinformers "k8s.io/client-go/informers/discovery/v1"
	"k8s.io/client-go/kubernetes"
	corelisters "k8s.io/client-go/listers/core/v1"
	discoverylisters "k8s.io/client-go/listers/discovery/v1"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/cache"
	"k8s.io/utils/ptr"
)

// services is a cache of the cluster's Services and EndpointSlices. Its listers never fail.
type services struct {
	corelisters.ServiceLister
	slices discoverylisters.EndpointSliceLister
}

func followServices(ctx context.Context, config *rest.Config, running *sync.WaitGroup) (*services, error) {
	client, err := kubernetes.NewForConfig(config)
	if err != nil {
		return nil, err
	}
	byNamespace := cache.Indexers{cache.NamespaceIndex: cache.MetaNamespaceIndexFunc}
	all := coreinformers.NewServiceInformer(client, "", 0, byNamespace)
	theirSlices := discoveryinformers.NewEndpointSliceInformer(client, "", 0, byNamespace)
	// client-go would report each watch that ends with the apiserver.
	ctx = logr.NewContext(ctx, logr.Discard())
	running.Go(func() { all.RunWithContext(ctx) })
	running.Go(func() { theirSlices.RunWithContext(ctx) })
	if !cache.WaitFor(ctx, "", all.HasSyncedChecker(), theirSlices.HasSyncedChecker()) {
		return nil, errors.Join(errors.New("listing the Services"), context.Cause(ctx))
	}
	return &services{corelisters.NewServiceLister(all.GetIndexer()), discoverylisters.NewEndpointSliceLister(theirSlices.GetIndexer())}, nil
}

func (s *services) all() []*corev1.Service {
	all, _ := s.List(labels.Everything())
	return all
}

// endpoint is one port of a Pod behind a Service.
type endpoint struct {
	address  netip.AddrPort
	hostname string
	isReady  bool
}

// endpoints lists those of one of a Service's ports or, for nil, each address with port zero.
func (s *services) endpoints(service *corev1.Service, port *corev1.ServicePort) (found []endpoint) {
	own, _ := s.slices.EndpointSlices(service.Namespace).List(labels.SelectorFromSet(labels.Set{discoveryv1.LabelServiceName: service.Name}))
	for _, slice := range own {
		var number int32
		if port != nil {
			i := slices.IndexFunc(slice.Ports, func(p discoveryv1.EndpointPort) bool { return ptr.Deref(p.Name, "") == port.Name })
			if i < 0 {
				continue
			}
			number = ptr.Deref(slice.Ports[i].Port, 0)
		}
		for _, e := range slice.Endpoints {
			if address, err := netip.ParseAddr(e.Addresses[0]); err == nil && address.Is4() {
				at := netip.AddrPortFrom(address, uint16(number))
				found = append(found, endpoint{address: at, hostname: ptr.Deref(e.Hostname, ""), isReady: ptr.Deref(e.Conditions.Ready, true)})
			}
		}
	}
	slices.SortFunc(found, func(a, b endpoint) int { return a.address.Compare(b.address) })
	return found
}

var protocols = map[corev1.Protocol]protocol{corev1.ProtocolTCP: protocolTCP, corev1.ProtocolUDP: protocolUDP}

// behind lists the endpoints at a port of a cluster IP.
func (s *services) behind(by protocol, to netip.AddrPort) (_ []endpoint, isService bool) {
	for _, service := range s.all() {
		if service.Spec.ClusterIP != to.Addr().String() {
			continue
		}
		for _, port := range service.Spec.Ports {
			if port.Port == int32(to.Port()) && protocols[port.Protocol] == by {
				return s.endpoints(service, &port), true
			}
		}
		return nil, true
	}
	return nil, false
}
