package netns

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net"
	"net/netip"
	"os/exec"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/reconform/reconform/harness/internal/base/proc"
)

// pod is the host's end of a Pod.
type pod struct {
	host
	helper *proc.Process
}

func startPod(w *proc.Workspace, hostname string, network Config) (Pod, error) {
	isolate, err := containment()
	if err != nil {
		return nil, err
	}
	cmd := &exec.Cmd{Args: []string{"reconform-pod", hostname}, Env: []string{}}
	h, err := startHost(cmd, network, job{Hostname: hostname, IsPod: true}, isolate)
	if err != nil {
		return nil, err
	}
	cmd.SysProcAttr.Cloneflags |= unix.CLONE_NEWPID
	ready, log := make(chan struct{}), &proc.Log{}
	err = h.listen(h.socket("lifeline"), func(helper net.Conn) {
		close(ready)
		_, _ = io.Copy(io.Discard, helper)
	})
	p := pod{host: h}
	if err == nil {
		p.helper, err = w.Start(cmd, log)
	}
	if err != nil {
		return nil, errors.Join(err, h.Close())
	}
	select {
	case <-ready:
		return p, nil
	case <-p.helper.Done():
		return nil, errors.Join(errors.New(strings.Join(log.Last(3), "; ")), h.Close())
	}
}

func (p pod) Close() error {
	p.helper.Kill()
	return p.host.Close()
}

func (p pod) Busy() bool { return p.helper.Busy() }

func (p pod) ListenPacket(ctx context.Context, at netip.AddrPort) (net.PacketConn, error) {
	return askForSocket(ctx, p.host, socketRequest{Address: at, Packets: true}, net.FilePacketConn)
}

// Each process has a connection of its own. The host sends the standard files, the Command, and then signals.
// The helper answers with the error of the start, which may be empty, and then with the exit code.

type process struct {
	conn    net.Conn
	answers *json.Decoder
}

func (p pod) Start(c Command) (Process, error) {
	conn, err := p.call(p.ctx, "start")
	if err != nil {
		return nil, err
	}
	for _, file := range c.Stdio {
		err = errors.Join(err, send(conn, file))
	}
	started := process{conn: conn, answers: json.NewDecoder(conn)}
	var failure string
	if err == nil {
		err = errors.Join(json.NewEncoder(conn).Encode(c), started.answers.Decode(&failure))
	}
	if failure != "" {
		err = errors.New(failure)
	}
	if err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	return started, nil
}

func (p process) Signal(s syscall.Signal) {
	_ = json.NewEncoder(p.conn).Encode(s) // It fails only if the process has ended.
}

// signalled is added to the number of the signal that has ended a process.
const signalled = 128

func (p process) Wait() int {
	defer p.conn.Close()
	code := signalled + int(unix.SIGKILL)
	_ = p.answers.Decode(&code) // If the helper is gone, the kernel has killed the process.
	return code
}
