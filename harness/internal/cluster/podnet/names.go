package podnet

import (
	"cmp"
	"net"
	"net/netip"
	"slices"
	"strings"

	"github.com/miekg/dns"
	corev1 "k8s.io/api/core/v1"
)

// Domain is the cluster's.
const Domain = "cluster.local"

func (n *Network) serveNamesOverTCP(l net.Listener) {
	_ = (&dns.Server{Listener: l, Handler: dns.HandlerFunc(n.answer)}).ActivateAndServe() // It ends when the listener is closed.
}

func (n *Network) serveNamesOverUDP(c net.PacketConn) {
	_ = (&dns.Server{PacketConn: c, Handler: dns.HandlerFunc(n.answer)}).ActivateAndServe()
}

func (n *Network) answer(w dns.ResponseWriter, query *dns.Msg) {
	question := query.Question[0] // The server has refused a query with another number of them.
	reply := new(dns.Msg).SetReply(query)
	reply.Authoritative, reply.RecursionAvailable = true, true
	name := strings.ToLower(question.Name)
	records := n.services.recordsOf(name)
	if len(records) > 0 {
		if alias, isAlias := records[0].(*dns.CNAME); isAlias {
			name = alias.Target
			records = append(records, n.services.recordsOf(name)...)
		}
	}
	for _, record := range records {
		if kind := record.Header().Rrtype; kind == question.Qtype || kind == dns.TypeCNAME {
			reply.Answer = append(reply.Answer, record)
		}
	}
	if !slices.ContainsFunc(records, func(r dns.RR) bool { return r.Header().Rrtype != dns.TypeCNAME }) {
		reply.Rcode = dns.RcodeNameError
		if sender, err := netip.ParseAddrPort(w.RemoteAddr().String()); err == nil && n.services.isOutside(name) {
			n.portAt(sender.Addr()).reach("the host " + strings.TrimSuffix(name, "."))
		}
	}
	if _, isDatagram := w.RemoteAddr().(*net.UDPAddr); isDatagram {
		reply.Truncate(int(cmp.Or(query.IsEdns0(), &dns.OPT{}).UDPSize()))
	}
	_ = w.WriteMsg(reply) // The sender may be gone.
}

// isOutside reports whether a name that has no records stands for something beyond the cluster. A resolver asks for
// a short name as it is once the search domains have failed, so one with a Service's name in it is not that.
func (s *services) isOutside(name string) bool {
	labels := dns.SplitDomainName(name)
	isService := func(service *corev1.Service) bool {
		return slices.Contains(labels[:min(2, len(labels))], service.Name) && (len(labels) <= 2 || slices.Contains(labels, service.Namespace))
	}
	return !dns.IsSubDomain(Domain+".", name) && !dns.IsSubDomain("arpa.", name) && !slices.ContainsFunc(s.all(), isService)
}

// recordsOf returns the records of every type that a name has, by Kubernetes' specification for DNS.
func (s *services) recordsOf(name string) []dns.RR {
	var all []dns.RR
	inCluster, _ := strings.CutSuffix(name, "."+Domain+".")
	switch labels := dns.SplitDomainName(inCluster); {
	case dns.IsSubDomain("in-addr.arpa.", name):
		for _, service := range s.all() {
			all = append(all, s.records(service)...)
		}
	case inCluster == name || len(labels) < 3:
	case labels[len(labels)-1] == "pod" && len(labels) == 3:
		if address, err := netip.ParseAddr(strings.ReplaceAll(labels[0], "-", ".")); err == nil {
			all = hostRecords(name, address)
		}
	case labels[len(labels)-1] == "svc":
		if service, err := s.Services(labels[len(labels)-2]).Get(labels[len(labels)-3]); err == nil {
			all = s.records(service)
		}
	}
	return slices.DeleteFunc(all, func(r dns.RR) bool { return r.Header().Name != name })
}

// records lists all that a Service gives rise to.
func (s *services) records(service *corev1.Service) (all []dns.RR) {
	name := service.Name + "." + service.Namespace + ".svc." + Domain + "."
	if service.Spec.Type == corev1.ServiceTypeExternalName {
		return []dns.RR{&dns.CNAME{Hdr: header(name, dns.TypeCNAME), Target: dns.Fqdn(service.Spec.ExternalName)}}
	}
	clusterIP, err := netip.ParseAddr(service.Spec.ClusterIP)
	isHeadless := err != nil
	nameOf := func(e endpoint) string {
		return cmp.Or(e.hostname, strings.ReplaceAll(e.address.Addr().String(), ".", "-")) + "." + name
	}
	ready := func(port *corev1.ServicePort) []endpoint {
		return slices.DeleteFunc(s.endpoints(service, port), func(e endpoint) bool { return !e.isReady })
	}
	if !isHeadless {
		all = hostRecords(name, clusterIP)
	}
	for _, e := range ready(nil) {
		all = append(all, hostRecords(nameOf(e), e.address.Addr())...)
		if isHeadless {
			all = append(all, addressRecord(name, e.address.Addr()))
		}
	}
	for _, port := range service.Spec.Ports {
		for _, owner := range []string{name, "_" + port.Name + "._" + strings.ToLower(string(port.Protocol)) + "." + name} {
			if !isHeadless {
				all = append(all, &dns.SRV{Hdr: header(owner, dns.TypeSRV), Port: uint16(port.Port), Target: name})
				continue
			}
			for _, e := range ready(&port) {
				all = append(all, &dns.SRV{Hdr: header(owner, dns.TypeSRV), Port: e.address.Port(), Target: nameOf(e)})
			}
		}
	}
	return all
}

// hostRecords lead from a name to an address, and back.
func hostRecords(name string, address netip.Addr) []dns.RR {
	reverse, _ := dns.ReverseAddr(address.String()) // It is an address.
	return []dns.RR{addressRecord(name, address), &dns.PTR{Hdr: header(reverse, dns.TypePTR), Ptr: name}}
}

func addressRecord(name string, address netip.Addr) dns.RR {
	return &dns.A{Hdr: header(name, dns.TypeA), A: address.AsSlice()}
}

// header lets nobody cache a record, as Pods come and go faster here than in a cluster.
func header(name string, kind uint16) dns.RR_Header {
	return dns.RR_Header{Name: name, Rrtype: kind, Class: dns.ClassINET}
}
