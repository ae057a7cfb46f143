package kubelet

import (
	"context"
	"crypto/tls"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"strconv"
	"time"

	"k8s.io/apimachinery/pkg/types"
	protocols "k8s.io/apimachinery/pkg/util/remotecommand"

	"k8s.io/cri-streaming/pkg/streaming/portforward"
	"k8s.io/cri-streaming/pkg/streaming/remotecommand"
	utilexec "k8s.io/utils/exec"

	"github.com/reconform/reconform/harness/internal/base/certificate"
	"github.com/reconform/reconform/harness/internal/base/netns"
)

// streamIdle is the kubelet's default.
const streamIdle = 4 * time.Hour

// serveStreams serves the part of a kubelet's API to which the apiserver passes exec, logs and port-forward.
// So the apiserver judges each such request, as it would in a cluster.
func (n *Node) serveStreams() error {
	// The apiserver verifies no kubelet's certificate unless it is told to.
	public, key, err := certificate.SelfSigned()
	if err != nil {
		return err
	}
	pair, err := tls.X509KeyPair(public, key)
	if err != nil {
		return err
	}
	mux := http.NewServeMux()
	handle := func(pattern string, serve func(*container, http.ResponseWriter, *http.Request)) {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			pod := types.NamespacedName{Namespace: r.PathValue("namespace"), Name: r.PathValue("pod")}
			if c := n.find(pod, r.PathValue("container")); c != nil {
				serve(c, w, r)
			} else {
				http.Error(w, fmt.Sprintf("container %s of Pod %s is no operand, so it does not run", r.PathValue("container"), pod), http.StatusNotImplemented)
			}
		})
	}
	handle("/exec/{namespace}/{pod}/{container}", (*container).serveExec)
	handle("/containerLogs/{namespace}/{pod}/{container}", (*container).serveLog)
	handle("/portForward/{namespace}/{pod}", (*container).servePorts)
	server := &http.Server{
		Handler: mux, ErrorLog: log.New(io.Discard, "", 0), ReadHeaderTimeout: time.Minute,
		TLSConfig: &tls.Config{Certificates: []tls.Certificate{pair}},
	}
	listener := n.Services.ListenAsKubelet()
	context.AfterFunc(n.ctx, func() { server.Close() })
	n.running.Go(func() { _ = server.ServeTLS(listener, "", "") }) // The error only says that it was closed.
	return nil
}

func (c *container) serveExec(w http.ResponseWriter, r *http.Request) {
	options, err := remotecommand.NewOptions(r)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	remotecommand.ServeExec(w, r, c, "", "", "", r.URL.Query()["command"], options,
		streamIdle, protocols.DefaultStreamCreationTimeout, protocols.SupportedStreamingProtocols)
}

// ExecInContainer is that of remotecommand.Executor.
func (c *container) ExecInContainer(ctx context.Context, _, _, _ string, command []string,
	in io.Reader, out, errs io.WriteCloser, terminal bool, sizes <-chan remotecommand.TerminalSize, _ time.Duration,
) error {
	code, err := c.exec(ctx, command, streams{in: in, out: out, errs: errs, terminal: terminal, sizes: sizes})
	if err == nil && code != 0 {
		return utilexec.CodeExitError{Err: fmt.Errorf("command terminated with exit code %d", code), Code: code}
	}
	return err
}

func (c *container) servePorts(w http.ResponseWriter, r *http.Request) {
	options, err := portforward.NewV4Options(r)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	portforward.ServePortForward(w, r, c.w, c.w.name.String(), "", options, streamIdle, protocols.DefaultStreamCreationTimeout, portforward.SupportedProtocols)
}

// PortForward is that of portforward.PortForwarder.
func (w *worker) PortForward(ctx context.Context, _, _ string, port int32, stream io.ReadWriteCloser) error {
	conn, err := w.dial(ctx, netns.Loopback(int(port)))
	if err != nil {
		return err
	}
	defer conn.Close()
	go func() {
		_, _ = io.Copy(conn, stream) // The other direction says how the connection has ended.
		_ = conn.(*net.TCPConn).CloseWrite()
	}()
	_, err = io.Copy(stream, conn)
	return err
}

func (c *container) serveLog(w http.ResponseWriter, r *http.Request) {
	query := r.URL.Query()
	c.w.mu.Lock()
	in := c.current
	// While it waits for its restart, the kubelet shows the same log either way.
	if query.Get("previous") == "true" && c.status.State.Waiting == nil {
		in = c.previous
	}
	c.w.mu.Unlock()
	if in == nil {
		http.Error(w, c.String()+" has no such log yet", http.StatusBadRequest)
		return
	}
	wanted := logRequest{tail: -1, follow: query.Get("follow") == "true", timestamps: query.Get("timestamps") == "true"}
	if tail, err := strconv.Atoi(query.Get("tailLines")); err == nil {
		wanted.tail = tail
	}
	if since, err := time.Parse(time.RFC3339, query.Get("sinceTime")); err == nil {
		wanted.since = since
	}
	if seconds, err := strconv.Atoi(query.Get("sinceSeconds")); err == nil {
		wanted.since = time.Now().Add(-time.Duration(seconds) * time.Second)
	}
	in.log.copyTo(r.Context(), w, w.(http.Flusher).Flush, wanted)
}
