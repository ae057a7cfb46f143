package services

import (
	"context"
	"fmt"
	"net"
	"net/netip"
	"strings"
)

// kubeletPort is where the apiserver looks for the kubelet of a Node that names no other.
const kubeletPort = "10250"

// kubeletListener accepts the apiserver's connections to the kubelets of all Nodes.
type kubeletListener struct {
	addr  net.Addr
	conns chan net.Conn
	open  context.Context
	close context.CancelFunc
}

// ListenAsKubelet returns the listener at which the apiserver reaches any Node's kubelet.
func (p *Proxy) ListenAsKubelet() net.Listener {
	l := &kubeletListener{addr: p.listener.Addr(), conns: make(chan net.Conn)}
	l.open, l.close = context.WithCancel(p.ctx)
	p.mu.Lock()
	defer p.mu.Unlock()
	p.kubelet = l
	return l
}

// passToKubelet reports whether a tunnel is for a kubelet. If so, the connection is no longer the caller's.
func (p *Proxy) passToKubelet(near net.Conn, address string) bool {
	p.mu.Lock()
	l := p.kubelet
	p.mu.Unlock()
	host, isKubeletPort := strings.CutSuffix(address, ":"+kubeletPort)
	// A Node is called by its host name. At an address, that port may be a webhook's.
	if _, notAddress := netip.ParseAddr(host); l == nil || !isKubeletPort || notAddress == nil || host == "localhost" {
		return false
	}
	fmt.Fprint(near, established)
	select {
	case l.conns <- near:
	case <-l.open.Done():
		near.Close()
	}
	return true
}

func (l *kubeletListener) Accept() (net.Conn, error) {
	select {
	case conn := <-l.conns:
		return conn, nil
	case <-l.open.Done():
		return nil, net.ErrClosed
	}
}

func (l *kubeletListener) Close() error {
	l.close()
	return nil
}

func (l *kubeletListener) Addr() net.Addr { return l.addr }
