// Package services stands in for the network between an apiserver and the
// Services of its cluster.
//
// The apiserver is told, by an egress selector, to open each connection to the
// cluster through an HTTP CONNECT proxy. Webhook configurations and CRDs can
// therefore stay as they were written, also those that an operator registers
// while it runs, and TLS is verified against the Service's name. No connection
// to a cluster IP or to a webhook's URL reaches the machine's own network.
package services

import (
	"bufio"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/client-go/rest"

	"github.com/reconform/reconform/harness/internal/base/apiclient"
	"github.com/reconform/reconform/internal/socket"
)

// A webhook that names a Service leaves by "cluster", and one with a URL by "controlplane".
const egressConfig = `apiVersion: apiserver.k8s.io/v1beta1
kind: EgressSelectorConfiguration
egressSelections:
- name: cluster
  connection: {proxyProtocol: HTTPConnect, transport: {uds: {udsName: %[1]q}}}
- name: controlplane
  connection: {proxyProtocol: HTTPConnect, transport: {uds: {udsName: %[1]q}}}
`

// A Backend is a running program that Services may select.
type Backend interface {
	// SelectedBy reports whether the program stands behind the Service.
	SelectedBy(*corev1.Service) bool
	// Address is its Pod's.
	Address() netip.Addr
	// Dial connects to one of its ports, given by number or by name.
	Dial(ctx context.Context, port intstr.IntOrString) (net.Conn, error)
}

// Proxy serves one apiserver.
type Proxy struct {
	// ConfigFile is the value for the apiserver's --egress-selector-config-file.
	ConfigFile string

	listener net.Listener
	client   *apiclient.Client
	ctx      context.Context
	cancel   context.CancelFunc
	running  sync.WaitGroup

	mu       sync.Mutex
	backends []Backend
	kubelet  *kubeletListener
}

// Listen opens the proxy's socket, and writes ConfigFile into dir.
func Listen(dir string) (_ *Proxy, err error) {
	// A socket's path may have about 100 bytes. Linux also has sockets without a path.
	address := filepath.Join(dir, "egress")
	if runtime.GOOS == "linux" && len(address) > 100 {
		address = "@reconform-" + rand.Text()
	}
	p := &Proxy{ConfigFile: filepath.Join(dir, "egress.yaml")}
	if err := os.WriteFile(p.ConfigFile, fmt.Appendf(nil, egressConfig, address), 0o600); err != nil {
		return nil, err
	}
	if p.listener, err = socket.Listen("unix", address); err != nil {
		return nil, err
	}
	p.ctx, p.cancel = context.WithCancel(context.Background())
	return p, nil
}

// Serve begins to answer, until Close. It looks Services up at config.
func (p *Proxy) Serve(config *rest.Config) (err error) {
	if p.client, err = apiclient.New(config); err != nil {
		return err
	}
	p.running.Go(func() {
		for {
			conn, err := p.listener.Accept()
			if err != nil {
				return
			}
			p.running.Go(func() { p.tunnel(conn) })
		}
	})
	return nil
}

// Close ends every connection.
func (p *Proxy) Close() {
	p.cancel()
	p.listener.Close()
	p.running.Wait()
}

// Attach puts a program behind the Services that select it, until detach is called. A later one wins.
func (p *Proxy) Attach(b Backend) (detach func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.backends = append([]Backend{b}, p.backends...)
	return func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.backends = slices.DeleteFunc(slices.Clone(p.backends), func(other Backend) bool { return other == b })
	}
}

const established = "HTTP/1.1 200 OK\r\n\r\n"

func (p *Proxy) tunnel(near net.Conn) {
	defer context.AfterFunc(p.ctx, func() { near.Close() })()
	// The apiserver sends nothing more until it has our answer, so the buffer holds nothing of the tunnel's.
	request, err := http.ReadRequest(bufio.NewReader(near))
	if err == nil && p.passToKubelet(near, request.Host) {
		return
	}
	defer near.Close()
	if err != nil {
		return
	}
	far, err := p.dial(p.ctx, request.Host)
	if err != nil {
		// The apiserver quotes the status line to whoever made the request.
		fmt.Fprintf(near, "HTTP/1.1 503 %s\r\nContent-Length: 0\r\n\r\n", strings.Join(strings.Fields(err.Error()), " "))
		return
	}
	fmt.Fprint(near, established)
	socket.Join(p.ctx, near, far)
}

func (p *Proxy) dial(ctx context.Context, address string) (net.Conn, error) {
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		return nil, err
	}
	// A webhook's URL or an ExternalName Service can lead to a program on this machine.
	if host == "localhost" || net.ParseIP(host).IsLoopback() {
		return new(net.Dialer).DialContext(ctx, "tcp", address)
	}
	if pod := p.find(func(b Backend) bool { return b.Address().String() == host }); pod != nil {
		return pod.Dial(ctx, intstr.Parse(port))
	}
	all, err := apiclient.List[corev1.Service](ctx, p.client.Resource(corev1.SchemeGroupVersion.WithResource("services")), "")
	if err != nil {
		return nil, err
	}
	i := slices.IndexFunc(all, func(s *corev1.Service) bool { return s.Spec.ClusterIP == host })
	if i < 0 {
		return nil, errors.New("no container runs at that address, and the apiserver reaches no other machine")
	}
	service := all[i]
	backend := p.behind(service)
	if backend == nil {
		return nil, fmt.Errorf("nothing runs behind Service %s/%s; reconform starts an operator there with --project DIR", service.Namespace, service.Name)
	}
	for _, servicePort := range service.Spec.Ports {
		if strconv.Itoa(int(servicePort.Port)) == port {
			return backend.Dial(ctx, servicePort.TargetPort)
		}
	}
	return nil, fmt.Errorf("there is no port %s in Service %s/%s", port, service.Namespace, service.Name)
}

func (p *Proxy) behind(service *corev1.Service) Backend {
	return p.find(func(b Backend) bool { return b.SelectedBy(service) })
}

func (p *Proxy) find(matches func(Backend) bool) Backend {
	p.mu.Lock()
	backends := p.backends
	p.mu.Unlock()
	for _, b := range backends {
		if matches(b) {
			return b
		}
	}
	return nil
}
