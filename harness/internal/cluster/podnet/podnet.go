// Package podnet is the network of the Pods that really run. It routes packets between their
// namespaces, leads Services to their endpoints, and answers for the cluster's DNS names.
//
// All of it happens in this process. Nothing is opened on the host, and no packet has a way out.
package podnet

import (
	"context"
	"errors"
	"io"
	"net"
	"net/netip"
	"sync"

	"k8s.io/client-go/rest"

	"github.com/reconform/reconform/harness/internal/base/netns"
	"github.com/reconform/reconform/harness/internal/base/proc"
)

var (
	// APIServer is the address of the Service kubernetes.
	APIServer = netip.MustParseAddrPort("10.0.0.1:443")
	// Nameserver lies outside the range of Services, so that none is given it.
	Nameserver = netip.MustParseAddrPort("169.254.20.10:53")
)

// Options describes a Network.
type Options struct {
	// Config is an administrator's.
	Config    *rest.Config
	Workspace *proc.Workspace
	// Dir is a private scratch directory.
	Dir string
	// ServeAPI serves the listener at APIServer, until that is closed.
	ServeAPI func(net.Listener)
	// WillRun reports whether an address is or was that of a Pod that really runs, though it may have no link just now.
	WillRun func(netip.Addr) bool
}

// Network serves one cluster.
type Network struct {
	Options
	services *services
	// node is the namespace in which the apiserver and the nameserver listen.
	node    netns.Pod
	cancel  context.CancelFunc
	running sync.WaitGroup

	mu    sync.Mutex
	ports map[netip.Addr]*port
	// rewrites gives the packets of a connection to a Service their new addresses, in both directions.
	rewrites map[flow]flow
	// turn counts those connections, so that the endpoints take turns.
	turn int
}

// Observer is told what the Pod behind a link does. The zero value is told nothing.
type Observer struct {
	// Reached is told of each attempt to reach something that does not run here, in the words of netns.Container.
	Reached func(target string)
	// Calls follows the connections that it opens.
	Calls *Calls
}

// port is the network's end of a link.
type port struct {
	Observer
	packets io.Writer
}

// Start returns when the network knows the cluster's Services. ctx bounds only the start.
func Start(ctx context.Context, o Options) (_ *Network, err error) {
	n := &Network{Options: o, ports: map[netip.Addr]*port{}, rewrites: map[flow]flow{}}
	life, cancel := context.WithCancel(context.WithoutCancel(ctx))
	n.cancel = cancel
	defer context.AfterFunc(ctx, cancel)()
	if n.services, err = followServices(life, o.Config, &n.running); err != nil {
		cancel()
		return nil, err
	}
	n.node, err = netns.StartPod(o.Workspace, "node", netns.Config{
		Dir: o.Dir, Link: n.Link(Observer{}, APIServer.Addr(), Nameserver.Addr()),
		Serve: map[netip.AddrPort]func(net.Listener){APIServer: o.ServeAPI, Nameserver: n.serveNamesOverTCP},
	})
	if err != nil {
		cancel()
		return nil, err
	}
	queries, err := n.node.ListenPacket(ctx, Nameserver)
	if err != nil {
		return nil, errors.Join(err, n.Close())
	}
	context.AfterFunc(life, func() { queries.Close() })
	n.running.Go(func() { n.serveNamesOverUDP(queries) })
	return n, nil
}

// Close is called once all other links are closed.
func (n *Network) Close() error {
	n.cancel()
	err := n.node.Close()
	n.running.Wait()
	return err
}

// Link connects a namespace, which gets the given addresses.
func (n *Network) Link(o Observer, addresses ...netip.Addr) *netns.Link {
	return &netns.Link{Addresses: addresses, Attach: func(packets io.ReadWriter) (detach func()) {
		p := &port{Observer: o, packets: packets}
		n.mu.Lock()
		defer n.mu.Unlock()
		for _, address := range addresses {
			n.ports[address] = p
		}
		go n.carry(p, packets)
		return func() { n.detach(p) }
	}}
}

func (n *Network) detach(p *port) {
	n.mu.Lock()
	defer n.mu.Unlock()
	for address, other := range n.ports {
		if other == p {
			delete(n.ports, address)
		}
	}
	for from, to := range n.rewrites {
		if n.ports[from.source.Addr()] == nil || n.ports[to.destination.Addr()] == nil {
			delete(n.rewrites, from)
		}
	}
	p.Calls.dropAll()
}

func (n *Network) portAt(address netip.Addr) *port {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.ports[address]
}

func (p *port) reach(target string) {
	if p != nil && p.Reached != nil {
		p.Reached(target)
	}
}
