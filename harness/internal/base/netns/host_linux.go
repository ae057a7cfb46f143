package netns

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"net/netip"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"syscall"

	"golang.org/x/sys/unix"
)

func wrap(cmd *exec.Cmd, c Config) (io.Closer, error) {
	isolate, err := isolation()
	if err != nil {
		return nil, err
	}
	return startHost(cmd, c, job{}, isolate)
}

// startHost starts the outer end of the forwarding, and makes cmd start the helper with j.
func startHost(cmd *exec.Cmd, c Config, j job, isolate func(*syscall.SysProcAttr)) (none host, _ error) {
	// A directory of its own keeps a restarted command clear of old sockets.
	dir, err := os.MkdirTemp(c.Dir, "netns")
	if err != nil {
		return none, err
	}
	f, err := newForwarder(dir)
	if err != nil {
		return none, errors.Join(err, os.Remove(dir))
	}
	h := host{f}
	j.Path, j.Dir, j.Files, j.Home = cmd.Path, f.path, len(cmd.ExtraFiles), filepath.Clean(os.Getenv("HOME"))
	servers := h.servers(c)
	j.Out = slices.Collect(maps.Keys(servers))
	if c.Link != nil {
		j.Addresses = c.Link.Addresses
	}
	if err := h.serve(servers, c); err != nil {
		return none, errors.Join(err, h.Close())
	}
	if err := reexec(cmd, j); err != nil {
		return none, errors.Join(err, h.Close())
	}
	isolate(cmd.SysProcAttr)
	return h, nil
}

// host is the outer end of the forwarding.
type host struct{ *forwarder }

// servers says what serves each address on which the helper is to listen.
func (h host) servers(c Config) map[netip.AddrPort]func(net.Listener) {
	servers := map[netip.AddrPort]func(net.Listener){}
	for _, port := range c.Out {
		forward := h.joinTo(func() (net.Conn, error) { return h.dial(loopback(port)) })
		servers[Loopback(port)] = func(listener net.Listener) { h.accept(listener, forward) }
	}
	maps.Copy(servers, c.Serve)
	return servers
}

func (h host) serve(servers map[netip.AddrPort]func(net.Listener), c Config) error {
	for at, serve := range servers {
		if err := h.takeListener(at, serve); err != nil {
			return err
		}
	}
	for outer, inner := range c.In {
		forward := h.joinTo(func() (net.Conn, error) { return h.Dial(h.ctx, Loopback(inner)) })
		if err := h.listen(loopback(outer), forward); err != nil {
			return err
		}
	}
	if c.Link != nil {
		return h.takeLink(c.Link)
	}
	return nil
}

func (h host) Close() error {
	h.stop()
	return os.RemoveAll(h.path)
}

// reexec makes cmd start the helper, which finds the command's arguments as its own.
func reexec(cmd *exec.Cmd, j job) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	encoded, err := json.Marshal(j)
	if err != nil {
		return err
	}
	cmd.Path = self
	cmd.Env = append(cmd.Environ(), jobVariable+"="+string(encoded))
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{}
	}
	return nil
}

// isolation finds out which way into a network namespace the kernel allows.
// Only a trial tells: root in a container may lack the right, and AppArmor may
// grant a user namespace and then withhold its capabilities.
var isolation = sync.OnceValues(func() (func(*syscall.SysProcAttr), error) {
	var err error
	for _, isolate := range []func(*syscall.SysProcAttr){privileged, unprivileged} {
		if err = try(isolate, job{}); err == nil {
			return isolate, nil
		}
	}
	return nil, fmt.Errorf("the kernel refuses a network namespace (%w): run as root with CAP_SYS_ADMIN, or allow user namespaces "+
		"(sysctl user.max_user_namespaces and kernel.apparmor_restrict_unprivileged_userns)", err)
})

func privileged(attr *syscall.SysProcAttr) {
	attr.Cloneflags |= unix.CLONE_NEWNET
}

// unprivileged adds a user namespace in which the user stays who they are.
func unprivileged(attr *syscall.SysProcAttr) {
	attr.Cloneflags |= unix.CLONE_NEWNET | unix.CLONE_NEWUSER
	attr.UidMappings = []syscall.SysProcIDMap{{ContainerID: os.Geteuid(), HostID: os.Geteuid(), Size: 1}}
	attr.GidMappings = []syscall.SysProcIDMap{{ContainerID: os.Getegid(), HostID: os.Getegid(), Size: 1}}
	attr.AmbientCaps = append(attr.AmbientCaps, unix.CAP_NET_ADMIN)
}

func try(isolate func(*syscall.SysProcAttr), j job) error {
	cmd := &exec.Cmd{}
	if err := reexec(cmd, j); err != nil {
		return err
	}
	isolate(cmd.SysProcAttr)
	out, err := cmd.CombinedOutput()
	if err != nil && len(out) > 0 {
		return errors.New(string(bytes.TrimSpace(out)))
	}
	return err
}
