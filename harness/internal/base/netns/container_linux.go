package netns

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"sync"
	"syscall"

	"golang.org/x/sys/unix"
)

func contain(cmd *exec.Cmd, network Config, c Container) (Contained, error) {
	isolate, err := containment()
	if err != nil {
		return nil, err
	}
	workDir := cmp.Or(cmd.Dir, "/")
	cmd.Dir = ""
	return startHost(cmd, network, job{Container: &c, WorkDir: workDir}, isolate)
}

func canContain() error {
	_, err := containment()
	return err
}

// containment adds a mount and a UTS namespace to the way that isolation has found, and tries the result.
var containment = sync.OnceValues(func() (func(*syscall.SysProcAttr), error) {
	isolateNetwork, err := isolation()
	if err != nil {
		return nil, err
	}
	isolate := func(attr *syscall.SysProcAttr) {
		isolateNetwork(attr)
		attr.Cloneflags |= unix.CLONE_NEWNS | unix.CLONE_NEWUTS
		if attr.Cloneflags&unix.CLONE_NEWUSER != 0 {
			attr.AmbientCaps = append(attr.AmbientCaps, unix.CAP_SYS_ADMIN, unix.CAP_SYS_CHROOT, unix.CAP_NET_RAW)
		}
	}
	dir, err := os.MkdirTemp("", "reconform-trial")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	if err := try(isolate, job{Dir: dir, Container: &Container{Hostname: "trial"}}); err != nil {
		return nil, fmt.Errorf("the kernel refuses a mount namespace (%w)", err)
	}
	return isolate, nil
})

// Dial sends the helper a port number, and the helper answers with one byte once it has connected.
func (h host) Dial(ctx context.Context, port int) (net.Conn, error) {
	refused := fmt.Errorf("nothing listens on port %d", port)
	if h.ctx.Err() != nil {
		return nil, refused // The socket's name holds a descriptor that is closed by now.
	}
	to := h.socket("dial", 0)
	conn, err := new(net.Dialer).DialContext(ctx, to.network, to.address)
	if err != nil {
		return nil, refused
	}
	stop := context.AfterFunc(ctx, func() { conn.Close() })
	if err = binary.Write(conn, binary.BigEndian, uint16(port)); err == nil {
		_, err = io.ReadFull(conn, make([]byte, 1))
	}
	if !stop() || err != nil {
		conn.Close()
		return nil, refused
	}
	return conn, nil
}

// answerDials is the helper's end of Dial.
func (f *forwarder) answerDials() error {
	return f.serve(f.socket("dial", 0), func(near net.Conn) (net.Conn, error) {
		var port uint16
		if err := binary.Read(near, binary.BigEndian, &port); err != nil {
			return nil, err
		}
		far, err := f.dial(loopback(int(port)))
		if err != nil {
			return nil, err
		}
		if _, err := near.Write([]byte{1}); err != nil {
			return nil, errors.Join(err, far.Close())
		}
		return far, nil
	})
}
