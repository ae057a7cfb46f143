package netns

import (
	"cmp"
	"errors"
	"fmt"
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
	if c.ServeAPI != nil {
		c.Hosts += apiserverHosts
	}
	h, err := startHost(cmd, network, job{Hostname: c.Hostname, Root: &c.Files, WorkDir: workDir}, isolate)
	if err != nil {
		return nil, err
	}
	if err = h.hearReaches(c.Reached); err == nil && c.ServeAPI != nil {
		err = h.takeListener(apiserverAlias, c.ServeAPI)
	}
	if err != nil {
		return nil, errors.Join(err, h.Close())
	}
	return h, nil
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
	if err := try(isolate, job{Dir: dir, Hostname: "trial", Root: &Files{}}); err != nil {
		return nil, fmt.Errorf("the kernel refuses a mount namespace (%w)", err)
	}
	return isolate, nil
})
