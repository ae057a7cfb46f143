package podnet

import (
	"io"
	"math"
	"net/netip"
	"slices"
)

// carry routes what a link sends, until that is closed.
func (n *Network) carry(from *port, packets io.Reader) {
	buffer := make([]byte, math.MaxUint16)
	for {
		size, err := packets.Read(buffer)
		if err != nil {
			return
		}
		if p, ok := parse(buffer[:size]); ok {
			n.route(from, p)
		}
	}
}

// route never reports an error. A packet that cannot be written is lost, as on any network.
func (n *Network) route(from *port, p packet) {
	sent := p.flow
	next, candidates, isService := n.translate(p)
	to := n.portAt(next.destination.Addr())
	if to != nil {
		if next != sent {
			p.rewrite(next)
		}
		from.Calls.noteSent(sent, p)
		to.Calls.noteReceived(next.reversed(), p)
		_, _ = to.packets.Write(p.bytes)
		return
	}
	if !p.hasPorts() {
		return
	}
	why := hostUnreachable
	if isService {
		why = portUnreachable // So kube-proxy answers for a Service with no endpoints.
	}
	isNew := p.opens() || p.protocol == protocolUDP
	// A Service that has no Pods at all may be about to get some that run.
	if isNew && candidates != nil && !slices.ContainsFunc(candidates, n.WillRun) {
		from.reach("the address " + sent.destination.String())
	}
	_, _ = from.packets.Write(p.refused(why))
}

// translate returns the flow as which a packet travels on. candidates are the Pods that it may be meant for.
func (n *Network) translate(p packet) (next flow, candidates []netip.Addr, isService bool) {
	n.mu.Lock()
	known, isKnown := n.rewrites[p.flow]
	isPod := n.ports[p.destination.Addr()] != nil
	n.mu.Unlock()
	if isKnown && !p.opens() {
		return known, nil, true
	}
	if isPod || !p.hasPorts() {
		return p.flow, nil, false
	}
	endpoints, isService := n.services.behind(p.protocol, p.destination)
	if !isService {
		return p.flow, []netip.Addr{p.destination.Addr()}, false
	}
	for _, e := range endpoints {
		candidates = append(candidates, e.address.Addr())
	}
	return n.balance(p.flow, endpoints), candidates, true
}

// balance chooses an endpoint that is ready and runs, and remembers it for the connection. If there is none, it returns f.
func (n *Network) balance(f flow, endpoints []endpoint) flow {
	n.mu.Lock()
	defer n.mu.Unlock()
	endpoints = slices.DeleteFunc(endpoints, func(e endpoint) bool { return !e.isReady || n.ports[e.address.Addr()] == nil })
	if len(endpoints) == 0 {
		return f
	}
	n.turn++
	next := flow{f.protocol, f.source, endpoints[n.turn%len(endpoints)].address}
	// A kernel drops a packet that comes from its own address, so a Pod that reaches itself sees the Service's.
	if next.source.Addr() == next.destination.Addr() {
		next.source = netip.AddrPortFrom(f.destination.Addr(), f.source.Port())
	}
	n.rewrites[f], n.rewrites[next.reversed()] = next, f.reversed()
	return next
}
