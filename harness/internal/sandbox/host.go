// Package sandbox gives each run a place of its own, with its subjects, gate and trace.
//
// A Host is a control plane behind its taps. A Sandbox is a namespace of it, or all of it.
// A Provider leases sandboxes, and decides what is cleared away between them.
package sandbox

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"os"
	"slices"
	"sync"

	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"

	"github.com/reconform/reconform/harness/internal/apiclient"
	"github.com/reconform/reconform/harness/internal/proc"
	"github.com/reconform/reconform/harness/internal/redact"
	"github.com/reconform/reconform/harness/internal/subject"
	"github.com/reconform/reconform/harness/internal/tap"
	"github.com/reconform/reconform/harness/internal/trace"
	"github.com/reconform/reconform/reports"
)

// HostOptions describes a Host.
type HostOptions struct {
	Workspace *proc.Workspace
	// Assets is the directory of the control plane's programs.
	Assets string
	// Equip attaches to each new sandbox the parts that all have, such as the harness objects.
	Equip func(*Sandbox)
	// PublicKeys are keys of a Secret whose values are no secret.
	PublicKeys []string
	// NoGate lets every read pass at once.
	NoGate bool
}

// Host routes the requests of a control plane's taps to sandboxes.
type Host struct {
	HostOptions
	// Credentials are those of all its taps.
	Credentials *tap.Credentials
	// Redactor knows the secrets of all its sandboxes, since a subject may log one case's during another.
	Redactor *redact.Redactor

	ctx         context.Context
	fail        context.CancelCauseFunc
	permissions trace.Permissions

	mu        sync.Mutex
	clusters  map[string]*Cluster
	sandboxes map[*Sandbox]bool
	// past has the namespaces of the sandboxes that have ended.
	past      map[string]bool
	shared    []*subject.Process
	sharedErr error
}

// Cluster is one apiserver.
type Cluster struct {
	Tap *tap.Tap
	// Direct bypasses the tap.
	Direct *apiclient.Client
}

// NewHost makes a Host with no clusters. It lasts until Fail is called or ctx ends.
func NewHost(ctx context.Context, o HostOptions) (*Host, error) {
	credentials, err := tap.NewCredentials()
	if err != nil {
		return nil, err
	}
	h := &Host{HostOptions: o, Credentials: credentials, Redactor: redact.New(), clusters: map[string]*Cluster{}, sandboxes: map[*Sandbox]bool{}, past: map[string]bool{}}
	h.ctx, h.fail = context.WithCancelCause(ctx)
	return h, nil
}

// Context ends when the host is of no more use.
func (h *Host) Context() context.Context { return h.ctx }

// Fail ends the host and its sandboxes. The first cause counts.
func (h *Host) Fail(cause error) { h.fail(cause) }

// Err says why the host is of no more use, or is nil.
func (h *Host) Err() error { return context.Cause(h.ctx) }

// Health is Err, after a look at the disk. A full one shows up as all kinds of failures.
func (h *Host) Health() error {
	dir, err := h.Workspace.NewDir("probe")
	if err == nil {
		defer os.RemoveAll(dir)
		err = os.WriteFile(dir+"/probe", make([]byte, 256<<10), 0o600)
	}
	if err != nil {
		h.Fail(fmt.Errorf("the scratch directory cannot be written: %w", err))
	}
	return h.Err()
}

// AddCluster puts a tap in front of an apiserver. The main one has the empty name.
func (h *Host) AddCluster(name string, upstream *rest.Config, workspacePaths bool) (_ *Cluster, err error) {
	c := &Cluster{}
	direct := rest.CopyConfig(upstream)
	direct.Wrap(func(next http.RoundTripper) http.RoundTripper { return secretReader{h, next} })
	if c.Direct, err = apiclient.New(direct); err != nil {
		return nil, err
	}
	if c.Tap, err = tap.Start(tap.Options{Cluster: name, Upstream: upstream, Credentials: h.Credentials, WorkspacePaths: workspacePaths}); err != nil {
		return nil, err
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	h.clusters[name] = c
	return c, nil
}

// Cluster finds a cluster by name.
func (h *Host) Cluster(name string) (*Cluster, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if c := h.clusters[name]; c != nil {
		return c, nil
	}
	return nil, fmt.Errorf("no cluster %q is running: list it under clusters in profile.yaml", name)
}

func (h *Host) allClusters() map[string]*Cluster {
	h.mu.Lock()
	defer h.mu.Unlock()
	return maps.Clone(h.clusters)
}

// Main is the cluster that every host has.
func (h *Host) Main() *Cluster { return h.allClusters()[""] }

// Direct reaches the resource of an object that a tap has seen, past the tap.
func (h *Host) Direct(ref tap.Ref) dynamic.ResourceInterface {
	return h.allClusters()[ref.Cluster].Direct.Resource(ref.Resource).Namespace(ref.Namespace)
}

// Permissions lists what the subjects have asked of the apiservers.
func (h *Host) Permissions() []reports.Permission { return h.permissions.List() }

// Sandboxes returns those that are open.
func (h *Host) Sandboxes() []*Sandbox {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.Collect(maps.Keys(h.sandboxes))
}

// StopSubjects stops every sandbox and every shared process.
func (h *Host) StopSubjects() {
	var wg sync.WaitGroup
	for _, s := range h.Sandboxes() {
		wg.Go(s.Stop)
	}
	for _, p := range h.Shared() {
		wg.Go(p.Stop)
	}
	wg.Wait()
}

// CloseTaps ends every connection.
func (h *Host) CloseTaps() {
	for _, c := range h.allClusters() {
		c.Tap.Close()
	}
}
