package kubelet

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"net"
	"net/netip"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/rest"

	"github.com/reconform/reconform/harness/internal/base/netns"
)

// Launch is one start of the container.
type Launch struct {
	// Cmd has yet to be started.
	Cmd *exec.Cmd
	// Args is the container's command line.
	Args []string

	k       *Kubelet
	pod     *corev1.Pod
	dir     string
	network netns.Contained
}

// plan is what the process is to get, in the container's own paths.
type plan struct {
	args    []string
	env     variables
	workDir string
	mounts  []netns.Mount
	data    podData
}

// Launch prepares a start, in which the process reaches the apiserver by api's host, authority and token.
func (k *Kubelet) Launch(ctx context.Context, api *rest.Config) (_ *Launch, err error) {
	k.mu.Lock()
	k.api = api
	l := &Launch{k: k, pod: k.pod}
	k.mu.Unlock()
	if l.dir, err = os.MkdirTemp(k.Dir, "start"); err != nil {
		return nil, err
	}
	p, err := l.plan(ctx)
	if err == nil && k.Isolated {
		err = l.isolate(p)
	} else if err == nil {
		err = l.onHost(p, api)
	}
	if err != nil {
		return nil, errors.Join(err, os.RemoveAll(l.dir))
	}
	k.setCurrent(nil, l)
	return l, nil
}

func (l *Launch) plan(ctx context.Context) (p plan, err error) {
	k, c := l.k, l.k.container(l.pod)
	var declared variables
	if err := eventually(ctx, func() (err error) {
		if p.data, err = k.addressedData(ctx); err != nil {
			return err
		}
		declared, err = p.data.environment(ctx, c, k.Env)
		return cmp.Or(err, k.writeVolumes(ctx))
	}); err != nil {
		return p, err
	}
	if p.args, err = k.arguments(c, declared); err != nil {
		return p, err
	}
	l.Args, l.pod = p.args, p.data.pod
	p.workDir, p.env = cmp.Or(c.WorkingDir, k.WorkDir, "/"), runtimeVariables(l.pod, systemPath).with(k.imageVariables()).with(declared)
	if p.mounts, err = p.data.mounts(ctx, c, declared, l.dir); err != nil {
		return p, err
	}
	p.mounts, err = l.supply(p.mounts)
	return p, err
}

// Cleanup is called once the process has ended, or if it was never started.
func (l *Launch) Cleanup() {
	l.k.setCurrent(l, nil)
	_ = l.network.Close()   // It has nothing left to carry.
	_ = os.RemoveAll(l.dir) // The workspace removes whatever is left.
}

// setCurrent makes next the running launch, unless another has taken over from the one that has ended.
func (k *Kubelet) setCurrent(ended, next *Launch) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if next != nil || k.current == ended {
		if k.current = next; k.wasReady {
			k.away = time.Now()
		}
	}
}

// supply adds the files that the image, an init container or the harness gives the operator.
func (l *Launch) supply(mounts []netns.Mount) (_ []netns.Mount, err error) {
	if l.k.ServingCert != nil {
		certs := filepath.Join(l.dir, "certs")
		mounts = append(mounts, netns.Mount{Source: certs, Target: DefaultCertDir, Writable: true})
		err = files(l.k.ServingCert).write(certs, plainMode)
	}
	if dir := l.k.Env["GOCOVERDIR"]; filepath.IsAbs(dir) {
		mounts = append(mounts, netns.Mount{Source: dir, Target: dir, Writable: true})
	}
	return l.k.withFiles(mounts), err
}

func (k Container) withFiles(mounts []netns.Mount) []netns.Mount {
	for _, target := range slices.Sorted(maps.Keys(k.Files)) {
		mounts = slices.DeleteFunc(mounts, func(m netns.Mount) bool { return m.Target == filepath.Clean(target) })
		mounts = append(mounts, netns.Mount{Source: k.Files[target], Target: target})
	}
	return mounts
}

func (k Container) imageVariables() variables {
	v := variables{}
	for _, entry := range k.ImageEnv {
		name, value, _ := strings.Cut(entry, "=")
		v[name] = value
	}
	return v
}

func (l *Launch) isolate(p plan) (err error) {
	k := l.k
	program := show(k.Program, p.args[1:], k.Home)
	p.env["PATH"] = strings.Join(append(program.path, p.env["PATH"]), ":")
	l.Cmd = &exec.Cmd{Path: program.inside, Args: program.commandLine(p.args[0]), Env: p.env.entries(), Dir: p.workDir}
	network := netns.Config{Dir: l.dir, Serve: map[netip.AddrPort]func(net.Listener){p.data.apiAddress: k.ServeAPI}}
	container := netns.Container{Hostname: hostname(l.pod), Files: p.data.files(k.container(l.pod), append(p.mounts, program.mounts...))}
	if k.Node != nil {
		network.Link = k.Node.linkOperator(addressOf(l.pod), k.Reached)
	} else {
		container.Reached, container.ServeAPI = k.Reached, k.ServeAPI
	}
	l.network, err = netns.Contain(l.Cmd, network, container)
	return err
}

// hostNetwork is the network of a process that is not isolated.
type hostNetwork struct{}

func (hostNetwork) Dial(ctx context.Context, to netip.AddrPort) (net.Conn, error) {
	return new(net.Dialer).DialContext(ctx, "tcp", to.String())
}

func (hostNetwork) Close() error { return nil }
