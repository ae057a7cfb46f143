package kcp

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/rest"

	"github.com/reconform/reconform/harness/internal/base/apiclient"
	"github.com/reconform/reconform/harness/internal/base/memory"
	"github.com/reconform/reconform/harness/internal/base/proc"
	"github.com/reconform/reconform/harness/internal/engine/runner"
	"github.com/reconform/reconform/harness/internal/observe/tap"
	"github.com/reconform/reconform/harness/internal/sandbox"
	"github.com/reconform/reconform/harness/internal/sandbox/env"
)

const (
	startTimeout = 5 * time.Minute
	// pollInterval is for the waits on kcp's own controllers, whose writes pass no tap.
	pollInterval = 50 * time.Millisecond
	// agentUser is who a subject is to kcp. It is no administrator, so that its claims are all that let it into a consumer's workspace.
	agentUser = "agent"
)

// Setup is a runner.Setup that adds a running kcp to the environment. kcp ends with the environment.
type Setup struct {
	runner.Bare
	Program *Program
	// Log is told when kcp is up.
	Log io.Writer
}

// Start returns once workspaces can be made.
func (s Setup) Start(ctx context.Context, e *env.Env) (err error) {
	began := time.Now()
	e.Clock.Obstruct(errors.New("the clock of real kcp is not moved"))
	if s.Program.running, err = start(ctx, s.Program.path, e); err == nil {
		fmt.Fprintf(s.Log, "kcp %s is up after %s.\n", s.Program.Version, time.Since(began).Round(100*time.Millisecond))
	}
	return err
}

// server is a running kcp with its etcd.
type server struct {
	host *sandbox.Host
	tap  *tap.Tap
	// admin reaches kcp past the tap, and names no workspace.
	admin      *rest.Config
	agentToken string
	root       *apiclient.Client
	log        *proc.Log
}

func start(ctx context.Context, path string, e *env.Env) (_ *server, err error) {
	var ports [3]*proc.Port
	for i := range ports {
		if ports[i], err = proc.ReservePort(); err != nil {
			return nil, err
		}
		context.AfterFunc(e.Context(), ports[i].Release)
	}
	secure, etcdURL, peerURL := ports[0], "http://"+ports[1].Address(), "http://"+ports[2].Address()
	k := &server{host: e.Host, agentToken: rand.Text(), log: &proc.Log{}, admin: &rest.Config{
		Host: "https://" + secure.Address(), BearerToken: rand.Text(), TLSClientConfig: rest.TLSClientConfig{CAData: e.Credentials.Authority.Certificate},
		QPS: -1, DisableCompression: true, WarningHandler: rest.NoWarnings{},
		WrapTransport: func(next http.RoundTripper) http.RoundTripper { return router{next} },
	}}
	e.Redactor.Add(k.admin.BearerToken)
	e.Redactor.Add(k.agentToken)
	tapped, err := e.AddCluster(Cluster, k.admin, tap.RealWorkspaces)
	if err != nil {
		return nil, err
	}
	k.tap = tapped.Tap
	if k.root, err = k.client(rootWorkspace, k.admin.BearerToken); err != nil {
		return nil, err
	}
	dir, err := k.writeFiles()
	if err != nil {
		return nil, err
	}

	// kcp's embedded etcd would sync each write to the disk.
	err = run(e, "kcp's etcd", &proc.Log{}, dir, filepath.Join(e.Assets, "etcd"), "--data-dir=etcd", "--unsafe-no-fsync", "--log-level=warn",
		"--listen-client-urls="+etcdURL, "--advertise-client-urls="+etcdURL, "--listen-peer-urls="+peerURL, "--heartbeat-interval=20", "--election-timeout=100")
	if err != nil {
		return nil, err
	}
	err = run(e, "kcp", k.log, dir, path, "start", "--root-directory="+filepath.Join(dir, "root"), "--etcd-servers="+etcdURL,
		"--bind-address=127.0.0.1", "--secure-port="+strconv.Itoa(secure.Number), "--tls-cert-file=tls.crt", "--tls-private-key-file=tls.key",
		"--token-auth-file=tokens.csv", "--profiling=false", "--v=0",
		// Endpoint slices then lead a subject through the tap.
		"--shard-virtual-workspace-url="+k.tap.Config("").Host)
	if err != nil {
		return nil, err
	}
	return k, k.awaitReady(ctx)
}

func (k *server) writeFiles() (dir string, err error) {
	if dir, err = k.host.Workspace.NewDir("kcp"); err != nil {
		return "", err
	}
	tokens := fmt.Appendf(nil, "%s,reconform,reconform,system:masters\n%s,%s,%[3]s\n", k.admin.BearerToken, k.agentToken, agentUser)
	for name, content := range map[string][]byte{"tls.crt": k.host.Credentials.Certificate, "tls.key": k.host.Credentials.Key, "tokens.csv": tokens} {
		err = errors.Join(err, os.WriteFile(filepath.Join(dir, name), content, 0o600))
	}
	return dir, err
}

// run starts a program that lasts as long as the environment, and fails the environment if it ends sooner.
func run(e *env.Env, name string, log *proc.Log, dir, path string, args ...string) error {
	cmd := exec.Command(path, args...)
	cmd.Dir = dir
	cmd.Env = append(proc.Environ(cmd), "HOME="+dir, "KUBECONFIG=")
	kills := memory.WatchKills()
	process, err := e.Workspace.Start(cmd, log)
	if err != nil {
		return fmt.Errorf("starting %s: %w", name, err)
	}
	// Its data is scratch, and a graceful stop would wait for every open watch.
	context.AfterFunc(e.Context(), process.Kill)
	go func() {
		// Once the environment has ended, it keeps its first cause.
		e.Fail(cmp.Or(kills.Explain(name, process.State()), lastLines(fmt.Sprintf("%s died (%s)", name, process.State()), log)))
	}()
	return nil
}

func (k *server) awaitReady(ctx context.Context) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(k.host.Context(), cancel)()
	client, err := rest.HTTPClientFor(k.admin)
	if err != nil {
		return err
	}
	err = await(ctx, startTimeout, func(ctx context.Context) error {
		request, _ := http.NewRequestWithContext(ctx, http.MethodGet, k.admin.Host+"/readyz", nil) // The URL is our own.
		response, err := client.Do(request)
		if err != nil {
			return err
		}
		defer response.Body.Close()
		if response.StatusCode != http.StatusOK {
			return errors.New("/readyz answers " + response.Status)
		}
		return k.addWorkspaceType(ctx)
	})
	switch {
	case k.host.Err() != nil:
		return k.host.Err()
	case err != nil && ctx.Err() == nil:
		return lastLines(fmt.Sprintf("kcp was not ready after %s (%v)", startTimeout, err), k.log)
	}
	return context.Cause(ctx)
}

// await calls check until it returns nil. If the time runs out, it returns check's last objection.
func await(ctx context.Context, limit time.Duration, check func(context.Context) error) error {
	var last error
	err := wait.PollUntilContextTimeout(ctx, pollInterval, limit, true, func(ctx context.Context) (bool, error) {
		err := check(ctx)
		if ctx.Err() == nil || last == nil {
			last = err
		}
		return err == nil, nil
	})
	if err == nil {
		return nil
	}
	return last
}

// client reaches a workspace past the tap.
func (k *server) client(workspace, token string) (*apiclient.Client, error) {
	return k.clientAt("/clusters/"+workspace, token)
}

func (k *server) clientAt(path, token string) (*apiclient.Client, error) {
	config := rest.CopyConfig(k.admin)
	config.Host, config.BearerToken = config.Host+path, token
	return apiclient.New(config)
}
