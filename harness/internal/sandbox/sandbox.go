package sandbox

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"math"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/reconform/reconform/harness/internal/base/apiclient"
	"github.com/reconform/reconform/harness/internal/base/clock"
	"github.com/reconform/reconform/harness/internal/base/limits"
	"github.com/reconform/reconform/harness/internal/base/redact"
	"github.com/reconform/reconform/harness/internal/observe/diagnose"
	"github.com/reconform/reconform/harness/internal/observe/gate"
	"github.com/reconform/reconform/harness/internal/observe/tap"
	"github.com/reconform/reconform/harness/internal/observe/trace"
	"github.com/reconform/reconform/harness/internal/sandbox/subject"
)

// ErrClosed is the cause of a sandbox that ended in the ordinary way.
var ErrClosed = errors.New("the scenario has ended")

// SkipError is the cause of a sandbox whose scenario asks for something that this run cannot give.
type SkipError struct{ Reason string }

func (e *SkipError) Error() string { return e.Reason }

// GeneratedNamespace matches the names that sandboxes make up for their namespaces.
var GeneratedNamespace = regexp.MustCompile(`\brc-[a-z2-7]{8}\b`)

// Scope says which requests of shared subjects and bystanders a sandbox sees.
type Scope int

const (
	// OwnNamespace is those about its namespace, and those of subjects that concern no namespace.
	OwnNamespace Scope = iota
	// WholeHost is all of them.
	WholeHost
	// onDemand is OwnNamespace for a sandbox that a harness object has opened, and that the namespace's deletion closes.
	onDemand
)

// Options describes a Sandbox.
type Options struct {
	// Namespace need not exist yet. By default a name is made up.
	Namespace string
	Scope     Scope
	// Subject is what its Controllers run; by default their profile decides.
	Subject *subject.Subject
	// Reuses, if set, says of an empty namespace that an earlier run has created whether this one would create the same.
	// A pool then leaves it in place, as deleting and creating a namespace takes about ten requests.
	Reuses func(namespace *unstructured.Unstructured) bool
	// Quiet is the gate's period while no subject file gives one.
	Quiet time.Duration
}

// A Part is something that lives and ends with a sandbox. If it is also a tap.Interceptor,
// it sees the requests of the sandbox's driver and subjects.
type Part interface{ Close() }

// Sandbox is the place of one run of one scenario.
type Sandbox struct {
	Options
	Host *Host
	// Clock is the host's for a sandbox that has all of it. Any other has a local one, which moves only the timers of its own subjects.
	Clock *clock.Clock
	Gate  *gate.Gate
	Trace *trace.Trace
	// Driver is the identity of the test, and Harness that of the writes made on its behalf.
	Driver, Harness *Identity
	// Redactor is the host's.
	Redactor *redact.Redactor
	// Dir is removed by Close.
	Dir string

	ctx         context.Context
	fail        context.CancelCauseFunc
	permissions trace.Permissions
	caseLog     *diagnose.CaseLog
	// marked says that a webhook needs to know the sandbox's requests.
	marked atomic.Bool
	// hasAdvanced says that it has moved the wall time, which later sandboxes are not to notice.
	hasAdvanced atomic.Bool
	stopOnce    sync.Once
	isBackstage bool

	mu    sync.Mutex
	parts []Part
	own   []*subject.Process
	// workspaces are its own clusters, by name.
	workspaces map[string]*Cluster
	// finalLogs is set by Stop.
	finalLogs map[*subject.Process][]string
}

// Open starts a Sandbox.
func (h *Host) Open(o Options) (*Sandbox, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.openLocked(o)
}

func (h *Host) openLocked(o Options) (_ *Sandbox, err error) {
	o.Namespace = cmp.Or(o.Namespace, "rc-"+strings.ToLower(rand.Text()[:8]))
	s := &Sandbox{Options: o, Host: h, Redactor: h.Redactor, caseLog: diagnose.NewCaseLog(o.Namespace, GeneratedNamespace), workspaces: map[string]*Cluster{}}
	if s.Dir, err = h.Workspace.NewDir("sandbox"); err != nil {
		return nil, err
	}
	s.ctx, s.fail = context.WithCancelCause(h.ctx)
	if s.Clock = h.Clock; o.Scope != WholeHost {
		s.Clock = h.Clock.Local()
	}
	s.Gate = gate.New(s.Clock, cmp.Or(o.Quiet, h.Quiet, limits.Time.Quiet), s.busy)
	s.Trace = trace.New(s.Clock, s.Redactor.String)
	s.Driver, s.Harness = h.newIdentity("kuttl", tap.Driver, s), h.newIdentity("harness", tap.Harness, s)
	s.Redactor.Add(s.Driver.Token)
	if h.sharedErr != nil {
		s.fail(h.sharedErr)
	}
	h.Equip(s)
	h.sandboxes[s] = true
	return s, nil
}

// IsOnDemand reports whether a harness object has opened it, for a driver that no runner watches over.
func (s *Sandbox) IsOnDemand() bool { return s.Scope == onDemand }

// Context ends when the sandbox cannot go on.
func (s *Sandbox) Context() context.Context { return s.ctx }

// Fail ends the run in the sandbox. The first cause counts.
func (s *Sandbox) Fail(cause error) { s.fail(cause) }

// Err says why the sandbox could not go on: a *subject.Error, a *SkipError, or a fault of the harness or the environment.
func (s *Sandbox) Err() error {
	if err := context.Cause(s.ctx); !errors.Is(err, ErrClosed) {
		return err
	}
	return nil
}

// Attach adds a part. Parts intercept in the order in which they were attached.
func (s *Sandbox) Attach(p Part) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.parts = append(s.parts, p)
}

// Detach ends a part before the sandbox ends.
func (s *Sandbox) Detach(p Part) {
	s.mu.Lock()
	s.parts = slices.DeleteFunc(s.parts, func(other Part) bool { return other == p })
	s.mu.Unlock()
	p.Close()
}

// Parts returns the parts of a sandbox that are of a type.
func Parts[T any](s *Sandbox) (found []T) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, p := range s.parts {
		if part, ok := p.(T); ok {
			found = append(found, part)
		}
	}
	return found
}

// MarkRequests makes the sandbox's writes to cluster-scoped objects recognisable to its webhooks.
func (s *Sandbox) MarkRequests() { s.marked.Store(true) }

// Client writes on the scenario's behalf. Its reads are not held.
func (s *Sandbox) Client(cluster string) (*apiclient.Client, error) {
	c, err := s.Cluster(cluster)
	if err != nil {
		return nil, err
	}
	return c.Direct.As(c.Config(s.Harness.Token))
}

// BeginStep notes the step that the driver has reached.
func (s *Sandbox) BeginStep(name string, step gate.Step) {
	s.Gate.BeginStep(step)
	s.Trace.BeginStep("kuttl", name)
}

// Stop ends the subjects and every part. What was recorded stays readable.
func (s *Sandbox) Stop() {
	s.stopOnce.Do(func() {
		logs := map[*subject.Process][]string{}
		for _, p := range s.Processes() {
			logs[p] = p.Log(math.MaxInt)
		}
		s.mu.Lock()
		s.finalLogs = logs
		s.mu.Unlock()
		for _, p := range slices.Backward(Parts[Part](s)) {
			p.Close()
		}
		s.fail(ErrClosed)
		s.Driver.revoke()
		s.Harness.revoke()
		s.Clock.Close()
		s.Host.mu.Lock()
		defer s.Host.mu.Unlock()
		delete(s.Host.sandboxes, s)
		s.Host.past[s.Namespace] = true
	})
}

// Close stops the sandbox and removes its files.
func (s *Sandbox) Close() {
	s.Stop()
	if s.hasAdvanced.Swap(false) && s.Host.Err() == nil {
		s.Host.rewind(s.Host.Context())
	}
	_ = os.RemoveAll(s.Dir) // What stays goes with the workspace.
}
