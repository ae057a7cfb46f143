package kubelet

import (
	"context"
	"fmt"
	"maps"
	"net"
	"net/netip"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apiserver/pkg/authentication/serviceaccount"
	"k8s.io/utils/ptr"

	"github.com/reconform/reconform/harness/internal/base/limits"
	"github.com/reconform/reconform/harness/internal/base/netns"
	"github.com/reconform/reconform/harness/internal/cluster/podnet"
)

// worker runs the operands of one Pod.
type worker struct {
	node       *Node
	name       types.NamespacedName
	dir        string
	containers []*container
	// changed has the fakes look at the Pod again.
	changed func()
	// alive ends when the containers are to be killed, and wanted as soon as they are to stop.
	alive, wanted context.Context
	kill, stop    context.CancelFunc
	// addressed is closed once the Pod has its address.
	addressed     chan struct{}
	noteAddressed func()
	// writing is held while volumes are written.
	writing sync.Mutex

	// mu also guards the containers.
	mu  sync.Mutex
	pod *corev1.Pod
	// sandbox is nil until the Pod has been started.
	sandbox netns.Pod
	// tasks has the real time until which each thing that is under way counts as work, and stirred is when a status last changed.
	tasks   map[*time.Time]bool
	stirred time.Time
	// refreshed is closed when an object that the Pod may need has changed.
	refreshed chan struct{}
}

// newWorker returns nil for a Pod that has no operand.
func (n *Node) newWorker(pod *corev1.Pod, changed func()) *worker {
	w := &worker{
		node: n, name: types.NamespacedName{Namespace: pod.Namespace, Name: pod.Name}, dir: filepath.Join(n.dir, string(pod.UID)),
		changed: changed, pod: pod, addressed: make(chan struct{}), tasks: map[*time.Time]bool{}, refreshed: make(chan struct{}),
	}
	for i, c := range containersOf(pod) {
		if operand := n.operandFor(c); operand != nil {
			w.containers = append(w.containers, newContainer(w, c, operand, i < len(pod.Spec.InitContainers)))
		}
	}
	if w.containers == nil {
		return nil
	}
	w.noteAddressed = sync.OnceFunc(func() { close(w.addressed) })
	w.alive, w.kill = context.WithCancel(n.ctx)
	w.wanted, w.stop = context.WithCancel(w.alive)
	w.beginWork(limits.Time.Settled) // Its goroutine takes over.
	return w
}

func isOver(pod *corev1.Pod) bool {
	return pod.DeletionTimestamp != nil || pod.Status.Phase == corev1.PodSucceeded || pod.Status.Phase == corev1.PodFailed
}

// sync takes note of the Pod as it is now, and returns the statuses of the containers.
func (w *worker) sync(pod *corev1.Pod) (statuses []corev1.ContainerStatus) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if !maps.Equal(pod.Labels, w.pod.Labels) || !maps.Equal(pod.Annotations, w.pod.Annotations) {
		go w.refresh() // The downward API follows them.
	}
	w.pod = pod
	if isOver(pod) {
		w.stop()
	} else if addressOf(pod).IsValid() {
		w.noteAddressed()
	}
	for _, c := range w.containers {
		statuses = append(statuses, *c.status.DeepCopy())
	}
	return statuses
}

func (w *worker) currentPod() *corev1.Pod {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.pod
}

func (w *worker) data() podData {
	pod := w.currentPod()
	return podData{
		client: w.node.Client, pod: pod, dir: filepath.Join(w.dir, "volumes"), claims: w.node.claimsDir(), isLinked: true,
		api: w.node.Account(serviceaccount.MakeUsername(pod.Namespace, accountOf(pod))), apiAddress: podnet.APIServer,
	}
}

// run is the Pod's life.
func (w *worker) run() {
	w.runSandbox()
	<-w.alive.Done() // The logs stay for as long as the Pod does.
	w.writing.Lock()
	defer w.writing.Unlock()
	_ = os.RemoveAll(w.dir) // The workspace removes whatever is left.
}

func (w *worker) runSandbox() {
	prepared := w.beginWork(limits.Time.OperandStart)
	defer prepared()
	if !await(w.wanted, w.addressed) {
		return
	}
	for full := w.node.admit(); full != nil; full = w.node.admit() {
		why := fmt.Sprintf("at most %d Pods can run operands at a time", PodLimit)
		w.node.warnOnce(why, fmt.Sprintf("Pod %s waits, as %s", w.name, why))
		w.block(why)
		prepared()
		if !await(w.wanted, full) {
			return
		}
	}
	defer w.node.vacate()
	sandbox, err := w.startSandbox()
	if err != nil {
		w.block(err.Error())
		w.node.Fail(fmt.Errorf("starting Pod %s: %w", w.name, err))
		return
	}
	defer sandbox.Close()
	defer w.node.Services.Attach(w)()
	w.runContainers(prepared)
}

func await(ctx context.Context, event <-chan struct{}) bool {
	select {
	case <-event:
		return true
	case <-ctx.Done():
		return false
	}
}

// block says why no container has started.
func (w *worker) block(why string) {
	for _, c := range w.containers {
		c.wait(reasonCannotCreate, why)
	}
}

func (w *worker) startSandbox() (netns.Pod, error) {
	if err := os.MkdirAll(w.dir, 0o700); err != nil {
		return nil, err
	}
	pod := w.currentPod()
	network := netns.Config{Dir: w.dir, Link: w.node.network.Link(podnet.Observer{}, addressOf(pod))}
	sandbox, err := netns.StartPod(w.node.Workspace, hostname(pod), network)
	w.mu.Lock()
	defer w.mu.Unlock()
	w.sandbox = sandbox
	return sandbox, err
}

// runContainers runs the init containers one after another, and then the rest. begun is called once the first is under way.
func (w *worker) runContainers(begun func()) {
	var running sync.WaitGroup
	for _, c := range w.containers {
		c.beginStart()
		begun()
		running.Go(c.run)
		if c.isInit && !await(w.wanted, c.passed) {
			break
		}
	}
	running.Wait()
	// The Pod's other containers are fakes, and it is theirs to end.
	<-w.wanted.Done()
}

// refresh follows a change to the objects that the Pod's variables and volumes come from.
func (w *worker) refresh() {
	var started []*corev1.Container
	w.mu.Lock()
	close(w.refreshed)
	w.refreshed = make(chan struct{})
	for _, c := range w.containers {
		if c.status.State.Running != nil {
			started = append(started, c.Container)
		}
	}
	w.mu.Unlock()
	// A volume whose source has gone keeps its files.
	if changed, _ := w.writeVolumes(started...); changed {
		w.beginWork(limits.Time.OperandReaction)
	}
}

func (w *worker) writeVolumes(containers ...*corev1.Container) (changed bool, _ error) {
	w.writing.Lock()
	defer w.writing.Unlock()
	if err := w.alive.Err(); err != nil {
		return false, err
	}
	return w.data().writeVolumes(w.alive, containers...)
}

// beginWork notes something that is under way, until done is called or for a real limit at most.
func (w *worker) beginWork(limit time.Duration) (done func()) {
	end := new(time.Now().Add(limit))
	w.mu.Lock()
	defer w.mu.Unlock()
	w.tasks[end] = true
	return func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		delete(w.tasks, end)
	}
}

func (w *worker) isChanging() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	maps.DeleteFunc(w.tasks, func(end *time.Time, _ bool) bool { return time.Now().After(*end) })
	// The fakes need a moment to pick up a new status.
	return len(w.tasks) > 0 || time.Since(w.stirred) < limits.Time.Quiet
}

// computes reports whether one of its threads is running, soon after a change of status or a call by the operator.
func (w *worker) computes(called time.Time) bool {
	w.mu.Lock()
	sandbox, stirred := w.sandbox, w.stirred
	w.mu.Unlock()
	return sandbox != nil && min(time.Since(called), time.Since(stirred)) < limits.Time.OperandAnswer && sandbox.Busy()
}

// grace is how long the containers may take to stop.
func (w *worker) grace() time.Duration {
	w.mu.Lock()
	defer w.mu.Unlock()
	seconds := ptr.Deref(w.pod.Spec.TerminationGracePeriodSeconds, corev1.DefaultTerminationGracePeriodSeconds)
	return time.Duration(ptr.Deref(w.pod.DeletionGracePeriodSeconds, seconds)) * time.Second
}

// SelectedBy is that of services.Backend. Like a cluster's Services, it goes by readiness.
func (w *worker) SelectedBy(service *corev1.Service) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	isReady := !slices.ContainsFunc(w.containers, func(c *container) bool { return !c.status.Ready })
	return (isReady || service.Spec.PublishNotReadyAddresses) && Selects(service, w.pod.Namespace, w.pod.Labels)
}

// Address is that of services.Backend.
func (w *worker) Address() netip.Addr { return addressOf(w.currentPod()) }

// Dial connects to a port at the Pod's address.
func (w *worker) Dial(ctx context.Context, port intstr.IntOrString) (net.Conn, error) {
	number, err := portNumber(port, containersOf(w.currentPod())...)
	if err != nil {
		return nil, err
	}
	return w.dial(ctx, netip.AddrPortFrom(w.Address(), number))
}

func (w *worker) dial(ctx context.Context, to netip.AddrPort) (net.Conn, error) {
	w.mu.Lock()
	sandbox := w.sandbox
	w.mu.Unlock()
	if sandbox == nil {
		return nil, fmt.Errorf("no container of Pod %s is running", w.name)
	}
	return sandbox.Dial(ctx, to)
}
