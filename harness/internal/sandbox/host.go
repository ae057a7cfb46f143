// Package sandbox gives each run a place of its own, with its subjects, gate and trace.
//
// A Host is a control plane behind its taps. A Sandbox is a namespace of it, or all of it.
// A Provider leases sandboxes, and decides what is cleared away between them.
package sandbox

import (
	"context"
	"fmt"
	"maps"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/reconform/reconform/fakes/cluster"
	"github.com/reconform/reconform/harness/internal/base/clock"
	"github.com/reconform/reconform/harness/internal/base/proc"
	"github.com/reconform/reconform/harness/internal/base/redact"
	"github.com/reconform/reconform/harness/internal/observe/snapshot"
	"github.com/reconform/reconform/harness/internal/observe/tap"
	"github.com/reconform/reconform/harness/internal/observe/trace"
	"github.com/reconform/reconform/harness/internal/sandbox/subject"
	"github.com/reconform/reconform/reports"
)

// HostOptions describes a Host.
type HostOptions struct {
	Workspace *proc.Workspace
	// Assets is the directory of the control plane's programs.
	Assets string
	// Equip attaches to each new sandbox the parts that all have, such as the harness objects.
	Equip func(*Sandbox)
	// Supply, if set, may hold a request of a subject or a scenario until the cluster has what it asks for.
	Supply func(*tap.Exchange)
	// Trouble reaches the fakes of the main cluster.
	Trouble *cluster.Trouble
	// PublicKeys are keys of a Secret whose values are no secret.
	PublicKeys []string
	// NoGate lets every read pass at once.
	NoGate bool
	// Redactor knows the secrets of all sandboxes, since a subject may log one case's during another. By default it is a new one.
	Redactor *redact.Redactor
	// Quiet is the gate's period for a sandbox that has none of its own.
	Quiet time.Duration
}

// Host routes the requests of a control plane's taps to sandboxes.
type Host struct {
	HostOptions
	// Credentials are those of all its taps.
	Credentials *tap.Credentials
	// Clock is the time of its apiservers, its fakes and its shared subjects.
	Clock *clock.Clock

	ctx         context.Context
	fail        context.CancelCauseFunc
	permissions trace.Permissions
	operands    atomic.Pointer[Operands]

	mu        sync.Mutex
	clusters  map[string]*Cluster
	sandboxes map[*Sandbox]bool
	// past has the namespaces of the sandboxes that have ended.
	past      map[string]bool
	shared    []*subject.Process
	sharedErr error
	kubelets  tap.Chain
	// holders are the dependencies of the shared subjects, and idleEntities what they hold while there are no objects.
	holders      []snapshot.Holder
	idleEntities []snapshot.Entity
}

// NewHost makes a Host with no clusters. It lasts until Fail is called or ctx ends.
func NewHost(ctx context.Context, o HostOptions) (*Host, error) {
	credentials, err := tap.NewCredentials()
	if err != nil {
		return nil, err
	}
	if o.Redactor == nil {
		o.Redactor = redact.New()
	}
	h := &Host{
		HostOptions: o, Credentials: credentials, Clock: &clock.Clock{},
		clusters: map[string]*Cluster{}, sandboxes: map[*Sandbox]bool{}, past: map[string]bool{},
	}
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
