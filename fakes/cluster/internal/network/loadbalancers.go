package network

import (
	"cmp"
	"fmt"
	"net"
	"sync/atomic"

	corev1 "k8s.io/api/core/v1"

	"github.com/reconform/reconform/fakes/cluster/internal/control"
)

// AddLoadBalancers gives an address to each Service of type LoadBalancer that
// has none. One with a loadBalancerClass is another controller's.
func AddLoadBalancers(s *control.Store, loop *control.Loop) {
	services := s.Services()
	var given atomic.Uint32
	control.Act(loop, services, func(p *control.Pass, service *corev1.Service) error {
		if service.Spec.Type != corev1.ServiceTypeLoadBalancer || service.Spec.LoadBalancerClass != nil ||
			len(service.Status.LoadBalancer.Ingress) > 0 || service.DeletionTimestamp != nil {
			return nil
		}
		// 198.19.128.0/17 is reserved for tests, and neither Pods nor Nodes take addresses from it.
		const hosts = 254
		n := given.Add(1) - 1
		var requested string
		if ip := net.ParseIP(service.Spec.LoadBalancerIP); ip != nil {
			requested = ip.String()
		}
		next := service.DeepCopy()
		next.Status.LoadBalancer.Ingress = []corev1.LoadBalancerIngress{{IP: cmp.Or(requested, fmt.Sprintf("198.19.%d.%d", 128+n/hosts%128, n%hosts+1))}}
		return services.UpdateStatus(p, service, next)
	})
}
