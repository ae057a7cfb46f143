package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/reconform/reconform/harness/internal/netns"
	"github.com/reconform/reconform/harness/internal/proc"
	"github.com/reconform/reconform/harness/internal/subject"
	"github.com/reconform/reconform/harness/internal/tap"
)

// provider makes what a subject file's templates ask for, for one start.
type provider struct {
	ctx context.Context
	c   *controller
	// network lists the ports to forward, if the subject has a network of its own.
	network netns.Config
}

// prepare renders the subject file for one start.
func (c *controller) prepare(ctx context.Context) (*launch, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	file := c.process.subject
	p := &provider{ctx: ctx, c: c, network: netns.Config{In: map[int]int{}}}
	values := subject.Values{Namespace: c.session.Namespace, Name: c.process.Name, Params: c.spec.Params, Provider: p}

	argv, argvErr := file.Argv(values)
	env, envErr := file.Environ(values)
	kubeconfig, kubeconfigErr := p.Kubeconfig()
	home, homeErr := p.path("home")
	readyURL, readyErr := p.endpoint(file.Ready.HTTP, values)
	metricsURL, metricsErr := p.endpoint(file.Metrics, values)
	if err := errors.Join(argvErr, envErr, kubeconfigErr, homeErr, readyErr, metricsErr, p.registerWebhooks(), c.install(ctx, values)); err != nil {
		return nil, err
	}
	c.metricsURL = metricsURL

	l := &launch{cmd: exec.Command(argv[0], argv[1:]...), ready: newReadiness(file.Ready, readyURL)}
	l.cmd.Dir = home
	l.cmd.Env = append(append(l.cmd.Environ(), "HOME="+home, "KUBECONFIG="+kubeconfig), env...)
	if file.PrivateNetwork {
		var err error
		if p.network.Dir, err = p.path("network"); err != nil {
			return nil, err
		}
		forwarder, err := netns.Wrap(l.cmd, p.network)
		if err != nil {
			return nil, err
		}
		l.cleanup = func() { _ = forwarder.Close() } // It has nothing left to carry.
	}
	return l, nil
}

// path makes a directory of the controller's.
func (p *provider) path(elements ...string) (string, error) {
	dir := filepath.Join(p.c.session.Dir, "controllers", p.c.process.Name, filepath.Join(elements...))
	return dir, os.MkdirAll(dir, 0o700)
}

func (p *provider) reach(port int) {
	if !slices.Contains(p.network.Out, port) {
		p.network.Out = append(p.network.Out, port)
	}
}

// hostPort is where the harness reaches a port that the subject listens on.
func (p *provider) hostPort(port int) (int, error) {
	if !p.c.process.subject.PrivateNetwork {
		return port, nil
	}
	host, err := p.Port("forwarded " + strconv.Itoa(port))
	p.network.In[host] = port
	return host, err
}

// endpoint renders a URL that the subject serves, as the harness reaches it.
func (p *provider) endpoint(template string, values subject.Values) (string, error) {
	text, err := p.c.process.subject.Render(template, values)
	if err != nil || text == "" || !p.c.process.subject.PrivateNetwork {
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
	cluster, err := p.c.session.hub.Cluster(name)
	if err != nil {
		return "", err
	}
	dir, err := p.path("clusters", name)
	if err != nil {
		return "", err
	}
	config := cluster.Tap.Config(p.c.process.Identity.Token)
	if cluster.Tap.WorkspacePaths {
		config.Host += "/clusters/" + p.c.session.Namespace
	}
	p.reach(cluster.Tap.Port())
	path := filepath.Join(dir, "kubeconfig")
	return path, tap.WriteKubeconfig(path, config)
}

func (p *provider) Kong() (subject.Kong, error) {
	kong, err := p.c.session.Kong(p.ctx, p.c.process.Name)
	if err != nil {
		return subject.Kong{}, err
	}
	p.reach(kong.Port())
	return subject.Kong{URL: kong.URL()}, nil
}

func (p *provider) Source() (subject.Source, error) {
	return p.c.session.sourcePaths(cmp.Or(p.c.spec.Source, p.c.process.Name))
}

func (p *provider) CertDir() (string, error) {
	dir, err := p.path("certificates")
	if err != nil {
		return "", err
	}
	credentials := p.c.session.hub.credentials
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
