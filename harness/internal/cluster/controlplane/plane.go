package controlplane

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"time"

	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/envtest"

	"github.com/reconform/reconform/harness/internal/base/clock"
	"github.com/reconform/reconform/harness/internal/base/memory"
	"github.com/reconform/reconform/harness/internal/base/proc"
	"github.com/reconform/reconform/harness/internal/cluster/services"
)

const startTimeout = 3 * time.Minute

// Plane is a running kube-apiserver with its etcd.
type Plane struct {
	// Config reaches the apiserver directly, as an administrator.
	Config *rest.Config
	// SigningKey is the file with the key that signs ServiceAccount tokens.
	SigningKey string
	// Services carries the apiserver's calls to Services, such as those of webhooks.
	Services *services.Proxy

	etcd, apiserver *proc.Launcher
	ports           [3]*proc.Port
	kills           memory.Kills
	stopOnce        sync.Once
	stopping        chan struct{}
}

// Options describes a Plane.
type Options struct {
	// Assets is the directory of its programs.
	Assets string
	// DisabledPlugins are admission plugins.
	DisabledPlugins []string
	// Memory, if set, is what the apiserver tries to stay within. It never aims for more than half of what is available.
	Memory memory.Bytes
	// History, if set, is for how long old revisions are kept at least, in place of the apiserver's five minutes.
	History time.Duration
}

// runtimeSettings let the apiserver spend memory to save time, as far as there is memory to spend.
func (o Options) runtimeSettings() map[string]uint64 {
	half := memory.Available().Bytes / 2
	return map[string]uint64{"GOGC": 300, "GOMEMLIMIT": uint64(min(half, cmp.Or(o.Memory, half)))}
}

// Start runs a control plane. If one of its programs dies before Stop, died is called with the reason or its last lines.
func Start(ctx context.Context, w *proc.Workspace, o Options, died func(error)) (_ *Plane, err error) {
	p := &Plane{kills: memory.WatchKills(), stopping: make(chan struct{})}
	if p.etcd, err = w.NewLauncher(filepath.Join(o.Assets, "etcd"), nil); err != nil {
		return nil, err
	}
	if p.apiserver, err = w.NewLauncher(filepath.Join(o.Assets, "kube-apiserver"), o.runtimeSettings()); err != nil {
		p.etcd.Launched()
		return nil, err
	}
	err = p.launch(ctx, w, o)
	p.etcd.Launched()
	p.apiserver.Launched()
	if err != nil {
		p.Stop()
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		if killed := p.kills.Explain("the control plane", nil); killed != nil {
			return nil, killed
		}
		if len(p.apiserver.Log.Last(1)) > 0 {
			return nil, lastLines("kube-apiserver did not start", p.apiserver)
		}
		return nil, errors.Join(fmt.Errorf("the control plane did not start: %w", err), lastLines("etcd", p.etcd))
	}
	go p.watch(died)
	return p, nil
}

func (p *Plane) launch(ctx context.Context, w *proc.Workspace, o Options) (err error) {
	for i := range p.ports {
		if p.ports[i], err = proc.ReservePort(); err != nil {
			return err
		}
	}
	dir, err := w.NewDir("plane")
	if err != nil {
		return err
	}
	etcd := &envtest.Etcd{
		Path: p.etcd.Path, Out: p.etcd.Output, Err: p.etcd.Output, StartTimeout: startTimeout,
		DataDir: filepath.Join(dir, "etcd"), URL: &url.URL{Scheme: "http", Host: p.ports[0].Address()},
	}
	configureEtcd(etcd)
	etcd.Configure().Set("listen-peer-urls", "http://"+p.ports[1].Address())
	apiserver := &envtest.APIServer{
		Path: p.apiserver.Path, Out: p.apiserver.Output, Err: p.apiserver.Output, StartTimeout: startTimeout, CertDir: dir,
	}
	apiserver.Address, apiserver.Port = "127.0.0.1", strconv.Itoa(p.ports[2].Number)
	configureAPIServer(apiserver)
	apiserver.Configure().Set("disable-admission-plugins", strings.Join(o.DisabledPlugins, ","))
	if o.History > 0 {
		apiserver.Configure().Set("etcd-compaction-interval", o.History.String())
	}
	p.SigningKey = filepath.Join(dir, "sa-signer.key") // envtest's name for it
	if p.Services, err = services.Listen(dir); err != nil {
		return err
	}
	apiserver.Configure().Set("egress-selector-config-file", p.Services.ConfigFile)
	// The apiserver would verify a client certificate again for each request, at 7% of its time.
	token, tokenFile := rand.Text(), filepath.Join(dir, "tokens.csv")
	if err := os.WriteFile(tokenFile, []byte(token+",reconform,,system:masters\n"), 0o600); err != nil {
		return err
	}
	apiserver.Configure().Set("token-auth-file", tokenFile)

	// envtest takes no context, but gives up when a program ends.
	defer context.AfterFunc(ctx, func() { p.etcd.Kill(); p.apiserver.Kill() })()
	if err := errors.Join(ctx.Err(), etcd.Start()); err != nil {
		return err
	}
	apiserver.EtcdURL = etcd.URL
	if err := ctx.Err(); err != nil {
		return err
	}
	if err := apiserver.Start(); err != nil {
		return err
	}
	p.Config = &rest.Config{
		Host: "https://" + p.ports[2].Address(), BearerToken: token, QPS: -1, DisableCompression: true, WarningHandler: rest.NoWarnings{},
		// HTTP/2 hands each request from goroutine to goroutine, which takes about a tenth of the apiserver's time.
		TLSClientConfig: rest.TLSClientConfig{CAData: apiserver.CA, NextProtos: []string{"http/1.1"}},
	}
	return p.Services.Serve(p.Config)
}

// Follow makes the timestamps of the apiserver follow a clock.
func (p *Plane) Follow(c *clock.Clock) {
	c.AddServer(p.etcd.PID(), false)
	c.AddServer(p.apiserver.PID(), true)
}

func (p *Plane) watch(died func(error)) {
	var cause error
	select {
	case <-p.etcd.Done():
		cause = cmp.Or(p.kills.Explain("etcd", nil), lastLines("etcd died", p.etcd))
	case <-p.apiserver.Done():
		cause = cmp.Or(p.kills.Explain("kube-apiserver", nil), lastLines("kube-apiserver died", p.apiserver))
	}
	select {
	case <-p.stopping:
	default:
		died(cause)
	}
}

func lastLines(what string, l *proc.Launcher) error {
	return fmt.Errorf("%s; its last lines:\n  %s", what, strings.Join(l.Log.Last(10), "\n  "))
}

// Stop kills both programs. Their data is scratch, and a graceful stop would
// wait for every open watch.
func (p *Plane) Stop() {
	p.stopOnce.Do(func() {
		close(p.stopping)
		for _, l := range []*proc.Launcher{p.apiserver, p.etcd} {
			l.Kill()
			<-l.Done()
		}
		if p.Services != nil {
			p.Services.Close()
		}
		for _, port := range p.ports {
			if port != nil {
				port.Release()
			}
		}
	})
}
