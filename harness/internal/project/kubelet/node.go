package kubelet

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/cache"

	"github.com/reconform/reconform/harness/internal/base/apiclient"
	"github.com/reconform/reconform/harness/internal/base/clock"
	"github.com/reconform/reconform/harness/internal/base/netns"
	"github.com/reconform/reconform/harness/internal/base/proc"
	"github.com/reconform/reconform/harness/internal/cluster/podnet"
	"github.com/reconform/reconform/harness/internal/cluster/services"
	"github.com/reconform/reconform/internal/follow"
)

// PodLimit is how many Pods of one cluster may run operands at a time.
const PodLimit = 24

// NodeOptions describes a Node.
type NodeOptions struct {
	// Operands are tried in their order. The first word of each Command is an absolute path, and Home is the project's folder.
	Operands []Operand
	Home     string
	// IsOperator tells the operator's Pods, in which no operand runs.
	IsOperator func(*corev1.Pod) bool

	// Client and Config are an administrator's.
	Client    *apiclient.Client
	Config    *rest.Config
	Workspace *proc.Workspace
	Clock     *clock.Clock
	// Services lets the apiserver reach the Pods.
	Services *services.Proxy
	// ServeAPI serves the listener at which they reach the apiserver, and Account returns the token of a user there.
	ServeAPI func(net.Listener)
	Account  func(user string) *rest.Config

	// Warn is told why a container cannot run or keeps failing. Fail is told instead if an Operand has no program at all.
	Warn func(string)
	Fail func(error)
}

// Node runs the containers that are operands. The fakes tell it of Pods, and write their status.
type Node struct {
	NodeOptions
	dir     string
	network *podnet.Network
	// calls are the operator's.
	calls   podnet.Calls
	ctx     context.Context
	cancel  context.CancelFunc
	running sync.WaitGroup

	mu      sync.Mutex
	workers map[types.UID]*worker
	// gone has the Pods that have been forgotten, as the fakes may still be looking at one.
	gone sets.Set[types.UID]
	// addresses are those of all its Pods so far, and proven has the Operands of which a container has started.
	addresses sets.Set[netip.Addr]
	proven    sets.Set[*Operand]
	warned    sets.Set[string]
	// sandboxes counts the Pods that run, and vacated is closed when one of them ends.
	sandboxes int
	vacated   chan struct{}
}

// StartNode returns a Node that runs until Close. ctx bounds only the start.
func StartNode(ctx context.Context, o NodeOptions) (_ *Node, err error) {
	n := &Node{
		NodeOptions: o, workers: map[types.UID]*worker{}, vacated: make(chan struct{}),
		gone: sets.New[types.UID](), addresses: sets.New[netip.Addr](), proven: sets.New[*Operand](), warned: sets.New[string](),
	}
	if n.dir, err = o.Workspace.NewDir("node"); err != nil {
		return nil, err
	}
	network := podnet.Options{Config: o.Config, Workspace: o.Workspace, Dir: n.dir, ServeAPI: o.ServeAPI, WillRun: n.hasAddress}
	if n.network, err = podnet.Start(ctx, network); err != nil {
		return nil, err
	}
	n.ctx, n.cancel = context.WithCancel(context.WithoutCancel(ctx))
	if err := n.serveStreams(); err != nil {
		return nil, errors.Join(err, n.Close())
	}
	everywhere := func(resource string) dynamic.ResourceInterface {
		return o.Client.Resource(corev1.SchemeGroupVersion.WithResource(resource))
	}
	n.running.Go(func() {
		follow.Changes(n.ctx, []dynamic.ResourceInterface{everywhere("secrets"), everywhere("configmaps")}, func([]cache.Store) error {
			for _, w := range n.workersIn("") {
				w.refresh()
			}
			return nil
		})
	})
	n.running.Go(func() {
		claims := everywhere("persistentvolumeclaims")
		follow.Changes(n.ctx, []dynamic.ResourceInterface{claims}, func([]cache.Store) error { return n.removeUnclaimed(claims) })
	})
	return n, nil
}

// Close kills every operand.
func (n *Node) Close() error {
	n.mu.Lock()
	n.cancel()
	n.mu.Unlock()
	n.running.Wait()
	return n.network.Close()
}

// Sync is that of cluster.Runtime.
func (n *Node) Sync(pod *corev1.Pod, changed func()) []corev1.ContainerStatus {
	n.mu.Lock()
	w := n.workers[pod.UID]
	if w == nil && n.ctx.Err() == nil && !n.gone.Has(pod.UID) && !n.IsOperator(pod) && !isOver(pod) {
		if w = n.newWorker(pod, changed); w != nil {
			n.workers[pod.UID] = w
			n.running.Go(w.run)
		}
	}
	if w != nil {
		n.addresses.Insert(addressOf(pod))
	}
	n.mu.Unlock()
	if w == nil {
		return nil
	}
	return w.sync(pod)
}

// Forget is that of cluster.Runtime.
func (n *Node) Forget(uid types.UID) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if w := n.workers[uid]; w != nil {
		w.kill()
		delete(n.workers, uid)
	}
	n.gone.Insert(uid)
}

func (n *Node) operandFor(c *corev1.Container) *Operand {
	if i := slices.IndexFunc(n.Operands, func(o Operand) bool { return o.Matches(c) }); i >= 0 {
		return &n.Operands[i]
	}
	return nil
}

// workersIn lists those of a namespace or, for the empty one, all.
func (n *Node) workersIn(namespace string) (found []*worker) {
	n.mu.Lock()
	defer n.mu.Unlock()
	for _, w := range n.workers {
		if namespace == "" || w.name.Namespace == namespace {
			found = append(found, w)
		}
	}
	slices.SortFunc(found, func(a, b *worker) int { return strings.Compare(a.name.String(), b.name.String()) })
	return found
}

// find returns a container that is an operand, or nil. With no name it is the first of its Pod.
func (n *Node) find(pod types.NamespacedName, name string) *container {
	for _, w := range n.workersIn(pod.Namespace) {
		for _, c := range w.containers {
			if w.name == pod && (name == "" && !c.isInit || c.Name == name) {
				return c
			}
		}
	}
	return nil
}

// Runs reports whether a container of a Pod is an operand. With no name, any may be.
func (n *Node) Runs(pod types.NamespacedName, container string) bool {
	return n.find(pod, container) != nil
}

// Has reports whether a namespace has operands, the project's own containers aside. The empty one stands for all, as in AtWork and Failure.
func (n *Node) Has(namespace string) bool {
	return slices.ContainsFunc(n.workersIn(namespace), func(w *worker) bool { return w.containers[0].operand.Own == nil })
}

// AtWork reports whether an operand is starting or stopping, owes the operator an answer, or computes after either.
func (n *Node) AtWork(namespace string) bool {
	workers := n.workersIn(namespace)
	isDue, called := n.calls.Unanswered()
	if isDue && len(workers) > 0 || slices.ContainsFunc(workers, (*worker).isChanging) {
		return true
	}
	// One that computes all the time must not hold everything up for good.
	return slices.ContainsFunc(workers, func(w *worker) bool { return w.computes(called) })
}

// Failure says why an operand does not run or is not ready, or is empty.
func (n *Node) Failure(namespace string) string {
	for _, w := range n.workersIn(namespace) {
		for _, c := range w.containers {
			if why := c.failure(); why != "" {
				return fmt.Sprintf("%s %s", c, why)
			}
		}
	}
	return ""
}

// Progress counts the sorts of line in the logs of the operands that run.
func (n *Node) Progress(namespace string) (count int) {
	for _, w := range n.workersIn(namespace) {
		for _, c := range w.containers {
			if in := c.latest(); in != nil {
				count += in.log.countShapes()
			}
		}
	}
	return count
}

func (n *Node) hasAddress(address netip.Addr) bool {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.addresses.Has(address)
}

func (n *Node) linkOperator(address netip.Addr, reached func(string)) *netns.Link {
	return n.network.Link(podnet.Observer{Reached: reached, Calls: &n.calls}, address)
}

// admit takes one of the places for Pods. If there is none, it returns a channel that is closed when there may be.
func (n *Node) admit() (full <-chan struct{}) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.sandboxes == PodLimit {
		return n.vacated
	}
	n.sandboxes++
	return nil
}

func (n *Node) vacate() {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.sandboxes--
	close(n.vacated)
	n.vacated = make(chan struct{})
}

// noteStart is told how the start of a container has gone. An Operand that has had a program before lacks one only for this Pod.
func (n *Node) noteStart(c *container, err error) {
	n.mu.Lock()
	isProven := n.proven.Has(c.operand) || c.operand.Own != nil
	if err == nil {
		n.proven.Insert(c.operand)
	}
	n.mu.Unlock()
	if _, lacksProgram := errors.AsType[programError](err); lacksProgram && !isProven {
		n.Fail(fmt.Errorf("%s cannot run: %w", c, err))
	} else if lacksProgram {
		n.warnOnce(err.Error(), fmt.Sprintf("%s cannot run: %s", c, err))
	}
}

func (n *Node) warnOnce(cause, text string) {
	n.mu.Lock()
	isNew := !n.warned.Has(cause)
	n.warned.Insert(cause)
	n.mu.Unlock()
	if isNew {
		n.Warn(text)
	}
}
