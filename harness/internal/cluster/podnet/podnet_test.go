package podnet

import (
	"encoding/binary"
	"math/rand/v2"
	"net/netip"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	corelisters "k8s.io/client-go/listers/core/v1"
	discoverylisters "k8s.io/client-go/listers/discovery/v1"
	"k8s.io/client-go/tools/cache"
)

// sumOf is the one's complement sum of some bytes, of which there is an even number.
func sumOf(bytes []byte) (sum uint32) {
	for pair := range slices.Chunk(bytes, 2) {
		sum += uint32(binary.BigEndian.Uint16(pair))
	}
	return sum % 0xffff
}

func TestRewritingKeepsTheChecksums(t *testing.T) {
	random := rand.NewChaCha8([32]byte{})
	anywhere := func() netip.AddrPort {
		n := random.Uint64()
		return netip.AddrPortFrom(netip.AddrFrom4([4]byte(binary.BigEndian.AppendUint64(nil, n))), uint16(n)|1)
	}
	for i := range 1000 {
		bytes := make([]byte, 60)
		_, _ = random.Read(bytes)
		kind := []protocol{protocolTCP, protocolUDP}[i%2]
		bytes[0], bytes[ipFragment], bytes[ipFragment+1], bytes[ipProtocol] = 0x45, 0, 0, byte(kind)
		// The transport's checksum covers the addresses, which come just before it.
		header, transport := sumOf(bytes[:20]), sumOf(bytes[ipSource:])
		p, _ := parse(bytes)
		to := flow{kind, anywhere(), anywhere()}
		p.rewrite(to)
		if again, _ := parse(bytes); again.flow != to || sumOf(bytes[:20]) != header || sumOf(bytes[ipSource:]) != transport {
			t.Fatalf("packet %d has become %x", i, bytes)
		}
	}
}

func TestRecords(t *testing.T) {
	indexer := cache.NewIndexer(cache.MetaNamespaceKeyFunc, cache.Indexers{cache.NamespaceIndex: cache.MetaNamespaceIndexFunc})
	sliceIndexer := cache.NewIndexer(cache.MetaNamespaceKeyFunc, indexer.GetIndexers())
	ports := []corev1.ServicePort{{Name: "peer", Protocol: corev1.ProtocolTCP, Port: 80}}
	for name, spec := range map[string]corev1.ServiceSpec{
		"db": {ClusterIP: "None", Ports: ports}, "web": {ClusterIP: "10.0.0.9", Ports: ports},
		"alias": {Type: corev1.ServiceTypeExternalName, ExternalName: "web.shop.svc.cluster.local"},
	} {
		_ = indexer.Add(&corev1.Service{ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: name}, Spec: spec})
	}
	_ = sliceIndexer.Add(&discoveryv1.EndpointSlice{
		ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: "db-x", Labels: map[string]string{discoveryv1.LabelServiceName: "db"}},
		Ports:      []discoveryv1.EndpointPort{{Name: new("peer"), Port: new(int32(2380))}},
		Endpoints: []discoveryv1.Endpoint{
			{Addresses: []string{"198.18.0.1"}, Hostname: new("db-0")},
			{Addresses: []string{"198.18.0.2"}, Hostname: new("db-1"), Conditions: discoveryv1.EndpointConditions{Ready: new(false)}},
		},
	})
	s := &services{corelisters.NewServiceLister(indexer), discoverylisters.NewEndpointSliceLister(sliceIndexer)}
	for name, want := range map[string]string{
		"web.shop.svc.cluster.local.":             "A 10.0.0.9, SRV 0 0 80 web.shop.svc.cluster.local.",
		"db.shop.svc.cluster.local.":              "A 198.18.0.1, SRV 0 0 2380 db-0.db.shop.svc.cluster.local.",
		"_peer._tcp.db.shop.svc.cluster.local.":   "SRV 0 0 2380 db-0.db.shop.svc.cluster.local.",
		"db-0.db.shop.svc.cluster.local.":         "A 198.18.0.1",
		"db-1.db.shop.svc.cluster.local.":         "",
		"198-18-0-2.shop.pod.cluster.local.":      "A 198.18.0.2",
		"1.0.18.198.in-addr.arpa.":                "PTR db-0.db.shop.svc.cluster.local.",
		"alias.shop.svc.cluster.local.":           "CNAME web.shop.svc.cluster.local.",
		"web.shop.svc.cluster.local.cluster.org.": "",
	} {
		var got []string
		for _, record := range s.recordsOf(name) {
			got = append(got, strings.Join(strings.Fields(record.String())[3:], " "))
		}
		if strings.Join(got, ", ") != want {
			t.Errorf("%s has %q, want %q", name, got, want)
		}
	}
}
