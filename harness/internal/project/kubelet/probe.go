package kubelet

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/reconform/reconform/harness/internal/base/netns"
)

const (
	probeTimeout = 2 * time.Second
	// restartGrace is how long a connection waits for a process that is starting again.
	restartGrace = 5 * time.Second
)

func (l *Launch) probe() *corev1.Probe {
	c := l.k.container(l.pod)
	return cmp.Or(c.ReadinessProbe, c.StartupProbe, c.LivenessProbe, &corev1.Probe{})
}

// HasProbe reports whether Probe can fail.
func (l *Launch) HasProbe() bool {
	probe := l.probe()
	return probe.HTTPGet != nil || probe.TCPSocket != nil || probe.GRPC != nil
}

// Probe runs the container's readiness probe once or, if it has none, its startup or liveness probe.
// A probe that runs a command, like none at all, succeeds.
func (l *Launch) Probe(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	if err := probeNetwork(ctx, l.probe().ProbeHandler, l.Dial); err != nil {
		return fmt.Errorf("its probe fails: %w", err)
	}
	return nil
}

// A dialer connects to a port of a container.
type dialer func(context.Context, intstr.IntOrString) (net.Conn, error)

// probeNetwork runs a probe that connects to its container. Any other succeeds. For gRPC, a connection is enough.
func probeNetwork(ctx context.Context, probe corev1.ProbeHandler, dial dialer) (err error) {
	var conn net.Conn
	switch {
	case probe.HTTPGet != nil:
		err = get(ctx, probe.HTTPGet, dial)
	case probe.TCPSocket != nil:
		conn, err = dial(ctx, probe.TCPSocket.Port)
	case probe.GRPC != nil:
		conn, err = dial(ctx, intstr.FromInt32(probe.GRPC.Port))
	}
	if conn != nil {
		conn.Close()
	}
	return err
}

func get(ctx context.Context, action *corev1.HTTPGetAction, dial dialer) error {
	path := "/" + strings.TrimPrefix(action.Path, "/")
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, strings.ToLower(string(action.Scheme))+"://localhost"+path, nil)
	if err != nil {
		return err
	}
	for _, header := range action.HTTPHeaders {
		request.Header.Add(header.Name, header.Value)
	}
	// Some servers, such as Knative's, tell a probe from other requests by this.
	request.Header.Set("User-Agent", cmp.Or(request.UserAgent(), "kube-probe/1"))
	request.Host = cmp.Or(request.Header.Get("Host"), request.Host)
	transport := &http.Transport{
		DialContext:       func(ctx context.Context, _, _ string) (net.Conn, error) { return dial(ctx, action.Port) },
		DisableKeepAlives: true,
		TLSClientConfig:   &tls.Config{InsecureSkipVerify: true}, // The kubelet does not verify a probe's certificate either.
	}
	response, err := transport.RoundTrip(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode >= http.StatusBadRequest {
		body, _ := io.ReadAll(io.LimitReader(response.Body, 300)) // The status is the answer; the body only adds to it.
		return fmt.Errorf("GET %s answers %s: %s", path, response.Status, strings.Join(strings.Fields(string(body)), " "))
	}
	return nil
}

// Dial connects to a port of this start's process.
func (l *Launch) Dial(ctx context.Context, port intstr.IntOrString) (net.Conn, error) {
	number, err := portNumber(port, l.k.container(l.pod))
	if err != nil {
		return nil, err
	}
	conn, err := l.network.Dial(ctx, netns.Loopback(int(number)))
	if own := addressOf(l.pod); err != nil && l.k.Node != nil {
		return l.network.Dial(ctx, netip.AddrPortFrom(own, number))
	}
	return conn, err
}

// portNumber looks a port's name up in some containers.
func portNumber(port intstr.IntOrString, containers ...*corev1.Container) (uint16, error) {
	if port.Type == intstr.Int {
		return uint16(port.IntVal), nil
	}
	for _, c := range containers {
		for _, declared := range c.Ports {
			if declared.Name == port.StrVal {
				return uint16(declared.ContainerPort), nil
			}
		}
	}
	return 0, fmt.Errorf("container %s has no port named %s", containers[0].Name, port.StrVal)
}

// MarkReady notes that the process has been fully ready. From then on, Dial waits out its restarts.
func (l *Launch) MarkReady() {
	l.k.mu.Lock()
	defer l.k.mu.Unlock()
	l.k.wasReady, l.k.away = true, time.Time{}
}

// Dial connects to a port of whichever process runs. While that is restarted, Dial waits
// for it, so that a crash which the harness has injected does not fail a test's own write.
func (k *Kubelet) Dial(ctx context.Context, port intstr.IntOrString) (conn net.Conn, err error) {
	for {
		k.mu.Lock()
		current, away := k.current, k.away
		k.mu.Unlock()
		if err = errors.New("the operator is not running"); current != nil {
			conn, err = current.Dial(ctx, port)
		}
		if err == nil || time.Since(away) > restartGrace {
			return conn, err
		}
		select {
		case <-ctx.Done():
			return nil, err
		case <-time.After(interval):
		}
	}
}
