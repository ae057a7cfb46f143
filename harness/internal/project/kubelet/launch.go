package kubelet

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"maps"
	"net"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/rest"

	"github.com/reconform/reconform/harness/internal/base/netns"
)

// programDir is where the program appears in the container.
const programDir = "/reconform"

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
}

// Launch prepares a start, in which the process reaches the apiserver by api's host, authority and token.
func (k *Kubelet) Launch(ctx context.Context, api *rest.Config) (_ *Launch, err error) {
	k.mu.Lock()
	k.api = api
	l := &Launch{k: k, pod: k.pod}
	k.mu.Unlock()
	server, err := url.Parse(api.Host)
	if err != nil {
		return nil, err
	}
	base := variables{"PATH": systemPath, "HOME": "/home/nonroot", "HOSTNAME": hostname(l.pod)}
	for _, entry := range k.ImageEnv {
		name, value, _ := strings.Cut(entry, "=")
		base[name] = value
	}
	if k.Isolated {
		base["KUBERNETES_SERVICE_HOST"], base["KUBERNETES_SERVICE_PORT"] = server.Hostname(), server.Port()
	}
	c := k.container(l.pod)
	p := plan{workDir: cmp.Or(c.WorkingDir, k.WorkDir, "/")}
	if err := eventually(ctx, func() (err error) {
		p.env, err = k.environment(ctx, l.pod, base)
		return cmp.Or(err, k.writeVolumes(ctx))
	}); err != nil {
		return nil, err
	}
	if p.args, err = k.arguments(c, p.env); err != nil {
		return nil, err
	}
	l.Args = p.args
	if l.dir, err = os.MkdirTemp(k.Dir, "start"); err != nil {
		return nil, err
	}
	if p.mounts, err = l.mounts(api, p.env); err == nil && k.Isolated {
		err = l.isolate(p, server)
	} else if err == nil {
		err = l.onHost(p, api)
	}
	if err != nil {
		return nil, errors.Join(err, os.RemoveAll(l.dir))
	}
	k.setCurrent(nil, l)
	return l, nil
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

// hostname is the Pod's name, cut to the length of a DNS label.
func hostname(pod *corev1.Pod) string {
	name := cmp.Or(pod.Spec.Hostname, pod.Name)
	return strings.TrimRight(name[:min(len(name), 63)], "-.")
}

func (l *Launch) mounts(api *rest.Config, env variables) ([]netns.Mount, error) {
	account, certs := filepath.Join(l.dir, "account"), filepath.Join(l.dir, "certs")
	mounts := []netns.Mount{{Source: account, Target: accountDir}}
	errs := []error{files{"token": []byte(api.BearerToken), "ca.crt": api.CAData, "namespace": []byte(l.pod.Namespace)}.write(account)}
	for _, m := range l.k.mounts(l.pod) {
		volume := l.pod.Spec.Volumes[slices.IndexFunc(l.pod.Spec.Volumes, func(v corev1.Volume) bool { return v.Name == m.Name })]
		source := filepath.Join(l.k.podDir(l.pod), m.Name, filepath.Join("/", cmp.Or(m.SubPath, env.expand(m.SubPathExpr))))
		if _, err := os.Stat(source); errors.Is(err, fs.ErrNotExist) {
			errs = append(errs, os.MkdirAll(source, 0o755)) // So does the kubelet, for a subPath that is not there.
		}
		mounts = append(mounts, netns.Mount{Source: source, Target: filepath.Join("/", m.MountPath), Writable: !m.ReadOnly && projections(volume) == nil})
	}
	if l.k.ServingCert != nil {
		mounts = append(mounts, netns.Mount{Source: certs, Target: DefaultCertDir, Writable: true})
		errs = append(errs, files(l.k.ServingCert).write(certs))
	}
	if dir := l.k.Env["GOCOVERDIR"]; filepath.IsAbs(dir) {
		mounts = append(mounts, netns.Mount{Source: dir, Target: dir, Writable: true})
	}
	for _, target := range slices.Sorted(maps.Keys(l.k.Files)) {
		mounts = slices.DeleteFunc(mounts, func(m netns.Mount) bool { return m.Target == filepath.Clean(target) })
		mounts = append(mounts, netns.Mount{Source: l.k.Files[target], Target: target})
	}
	return mounts, errors.Join(errs...)
}

func (l *Launch) isolate(p plan, server *url.URL) error {
	port, err := strconv.Atoi(server.Port())
	if err != nil {
		return err
	}
	program := l.k.Program
	inside := filepath.Join(programDir, filepath.Base(program))
	shown := netns.Mount{Source: program, Target: inside}
	// A script needs the files beside it.
	if home, _ := os.UserHomeDir(); isScript(program) && !strings.HasPrefix(home+"/", strings.TrimSuffix(filepath.Dir(program), "/")+"/") {
		shown = netns.Mount{Source: filepath.Dir(program), Target: programDir}
	}
	l.Cmd = &exec.Cmd{Path: inside, Args: p.args, Env: p.env.entries(), Dir: p.workDir}
	l.network, err = netns.Contain(l.Cmd, netns.Config{Dir: l.dir, Serve: map[int]func(net.Listener){port: l.k.ServeAPI}},
		netns.Container{Hostname: hostname(l.pod), Mounts: append(p.mounts, shown), Reached: l.k.Reached})
	return err
}

func isScript(program string) bool {
	file, err := os.Open(program)
	if err != nil {
		return false
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, 2))
	return bytes.Equal(start, []byte("#!"))
}

// hostNetwork is the network of a process that is not isolated.
type hostNetwork struct{}

func (hostNetwork) Dial(ctx context.Context, port int) (net.Conn, error) {
	return new(net.Dialer).DialContext(ctx, "tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(port)))
}

func (hostNetwork) Close() error { return nil }
