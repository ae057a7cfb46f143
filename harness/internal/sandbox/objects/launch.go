package objects

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/reconform/reconform/harness/internal/base/manifest"
	"github.com/reconform/reconform/harness/internal/base/netns"
	"github.com/reconform/reconform/harness/internal/base/proc"
	"github.com/reconform/reconform/harness/internal/observe/tap"
	"github.com/reconform/reconform/harness/internal/sandbox/install"
	"github.com/reconform/reconform/harness/internal/sandbox/subject"
)

// provider makes what a subject file's templates ask for, for one start.
type provider struct {
	ctx context.Context
	c   *controller
	// network lists the ports to forward, if the subject has a network of its own.
	network netns.Config
}

// Launch renders the subject file for one start.
func (c *controller) Launch(ctx context.Context, _ *subject.Process) (subject.Launch, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	p := &provider{ctx: ctx, c: c, network: netns.Config{In: map[int]int{}}}
	values := subject.Values{Namespace: c.set.Namespace, Name: c.name, Params: c.spec.Params, Provider: p}

	argv, argvErr := c.file.Argv(values)
	env, envErr := c.file.Environ(values)
	kubeconfig, kubeconfigErr := p.Kubeconfig()
	home, homeErr := p.path("home")
	readyURL, readyErr := p.endpoint(c.file.Ready.HTTP, values)
	metricsURL, metricsErr := p.endpoint(c.file.Metrics, values)
	if err := errors.Join(argvErr, envErr, kubeconfigErr, homeErr, readyErr, metricsErr, p.registerWebhooks(), c.install(ctx, values)); err != nil {
		return subject.Launch{}, err
	}
	c.metricsURL = metricsURL

	l := subject.Launch{Cmd: exec.Command(argv[0], argv[1:]...), Ready: c.file.Ready}
	l.Ready.HTTP, l.Cmd.Dir = readyURL, home
	l.StartsNothing = c.file.IsReference() && !c.file.PrivateNetwork
	l.Cmd.Env = append(append(proc.Environ(l.Cmd), "HOME="+home, "KUBECONFIG="+kubeconfig), env...)
	if c.file.PrivateNetwork {
		var err error
		if p.network.Dir, err = p.path("network"); err != nil {
			return l, err
		}
		var forwarder io.Closer
		if c.isContained {
			forwarder, err = c.contain(l.Cmd, p.network)
		} else {
			forwarder, err = netns.Wrap(l.Cmd, p.network)
		}
		if err != nil {
			return l, err
		}
		l.Cleanup = func() { _ = forwarder.Close() } // It has nothing left to carry.
	}
	return l, nil
}

// install applies the subject file's manifests and RBAC files, before the first start.
func (c *controller) install(ctx context.Context, values subject.Values) error {
	if c.installed || c.file.Manifests == "" && c.file.ServiceAccount == nil {
		return nil
	}
	text, err := c.file.Render(c.file.Manifests, values)
	if err != nil {
		return err
	}
	manifests, err := manifest.Parse("manifests", []byte(text))
	if err != nil {
		return err
	}
	installer := install.Installer{Namespace: c.set.Namespace}
	if installer.Client, err = c.set.Client(""); err != nil {
		return err
	}
	if err = installer.Install(ctx, manifests); err == nil && c.file.ServiceAccount != nil {
		installer.Client = c.set.Host.Main().Direct // What the trace does not have is not cleared away.
		err = installer.RBAC(ctx, *c.file.ServiceAccount, c.file.Path)
	}
	c.installed = err == nil
	return err
}

// registerWebhooks registers the subject's webhooks before the first start, and notes their ports at each start.
func (p *provider) registerWebhooks() error {
	c, s := p.c, p.c.set
	for i, hook := range c.file.Webhooks {
		port, err := hook.Port, error(nil)
		if port == 0 {
			port, err = p.Port("webhook")
		}
		if err == nil {
			port, err = p.hostPort(port)
		}
		if err != nil {
			return err
		}
		if i < len(c.webhooks) {
			continue
		}
		s.MarkRequests()
		remove, err := install.Webhook{
			Webhook: hook, Name: fmt.Sprintf("%s-%s-%d", s.Namespace, c.name, i), Namespace: s.Namespace, HostPort: port, Authority: s.Host.Credentials.Authority.Certificate,
		}.Register(p.ctx, s.Host.Main().Direct)
		if err != nil {
			return fmt.Errorf("webhooks: %w", err)
		}
		c.webhooks = append(c.webhooks, remove)
	}
	return nil
}

// path makes a directory of the controller's.
func (p *provider) path(elements ...string) (string, error) {
	dir := filepath.Join(p.c.set.Dir, "controllers", p.c.name, filepath.Join(elements...))
	return dir, os.MkdirAll(dir, 0o700)
}

func (p *provider) reach(port int) {
	if !slices.Contains(p.network.Out, port) {
		p.network.Out = append(p.network.Out, port)
	}
}

// hostPort is where the harness reaches a port that the subject listens on.
func (p *provider) hostPort(port int) (int, error) {
	if !p.c.file.PrivateNetwork {
		return port, nil
	}
	host, err := p.Port("forwarded " + strconv.Itoa(port))
	p.network.In[host] = port
	return host, err
}

// endpoint renders a URL that the subject serves, as the harness reaches it.
func (p *provider) endpoint(template string, values subject.Values) (string, error) {
	text, err := p.c.file.Render(template, values)
	if err != nil || text == "" || !p.c.file.PrivateNetwork {
		return text, err
	}
	u, err := url.Parse(text)
	if err != nil {
		return "", err
	}
	port, err := strconv.Atoi(u.Port())
	if err != nil {
		return "", fmt.Errorf("%s needs a port", text)
	}
	port, err = p.hostPort(port)
	u.Host = "127.0.0.1:" + strconv.Itoa(port)
	return u.String(), err
}

func (p *provider) Kubeconfig() (string, error) { return p.KubeconfigFor("") }

func (p *provider) KubeconfigFor(name string) (string, error) {
	cluster, err := p.c.set.Cluster(name)
	if err != nil {
		return "", err
	}
	dir, err := p.path("clusters", name)
	if err != nil {
		return "", err
	}
	config := cluster.Tap.Config(p.c.process.Token)
	if cluster.Tap.Workspaces != tap.NoWorkspaces {
		config.Host += "/clusters/" + cmp.Or(cluster.Provider, p.c.set.Namespace)
	}
	p.reach(cluster.Tap.Port())
	path := filepath.Join(dir, "kubeconfig")
	return path, tap.WriteKubeconfig(path, config)
}

func (p *provider) Dependency(kind string) (subject.Endpoint, error) {
	dependency, ok := p.c.set.config.dependency(kind)
	if !ok {
		return subject.Endpoint{}, fmt.Errorf("this environment has no %s", kind)
	}
	address, port, err := dependency.Endpoint(p.ctx, p.c.set, p.c.name)
	p.reach(port)
	return subject.Endpoint{URL: address}, err
}

func (p *provider) Source() (subject.Source, error) {
	return p.c.set.sourcePaths(cmp.Or(p.c.spec.Source, p.c.name))
}

func (p *provider) CertDir() (string, error) {
	dir, err := p.path("certificates")
	if err != nil {
		return "", err
	}
	credentials := p.c.set.Host.Credentials
	return dir, errors.Join(
		os.WriteFile(filepath.Join(dir, "tls.crt"), credentials.Certificate, 0o600),
		os.WriteFile(filepath.Join(dir, "tls.key"), credentials.Key, 0o600))
}

func (p *provider) Port(name string) (int, error) {
	if p.c.ports[name] == nil {
		port, err := proc.ReservePort()
		if err != nil {
			return 0, err
		}
		p.c.ports[name] = port
	}
	return p.c.ports[name].Number, nil
}

func (p *provider) Dir(name string) (string, error) {
	if !filepath.IsLocal(name) {
		return "", fmt.Errorf("%q cannot name a directory", name)
	}
	return p.path("dirs", name)
}
