// Package kubelet plays the kubelet: it gives a local program the arguments, environment, files and ports that its Pod would have.
//
// A [Kubelet] does so for the operator's container, and a [Node] for those of its operands.
package kubelet

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/cache"

	"github.com/reconform/reconform/harness/internal/base/apiclient"
	"github.com/reconform/reconform/internal/follow"
)

const (
	// DefaultCertDir is where controller-runtime looks for a webhook server's certificate.
	DefaultCertDir = "/tmp/k8s-webhook-server/serving-certs"
	// patience bounds the wait for the Pod, and for the objects that its volumes and variables need.
	patience = 10 * time.Second
	interval = 10 * time.Millisecond
)

// Container names a container, and holds what its image would supply.
type Container struct {
	Namespace, WorkloadKind, WorkloadName, Name string
	// Program runs in place of the first word of the container's command.
	Program string
	// Home is the project's folder, from which an interpreter's script is named.
	Home string
	// Entrypoint, Cmd, WorkDir and ImageEnv are the image's. The Pod overrides them as in Kubernetes.
	Entrypoint, Cmd []string
	WorkDir         string
	ImageEnv        []string
	// Files maps paths in the container to files or folders of the host. They replace a volume at the same path.
	Files map[string]string
	// Command, if set, replaces both the container's command and its arguments.
	Command []string
	// Args follow the container's arguments, and Env overrides its variables.
	Args []string
	Env  map[string]string
	// ServingCert holds files for DefaultCertDir, by name. It may be nil.
	ServingCert map[string][]byte
}

// Options describes a Kubelet.
type Options struct {
	Container
	// Client is an administrator's.
	Client *apiclient.Client
	// Dir is a private scratch directory.
	Dir string
	// Isolated gives the process mount and network namespaces of its own.
	Isolated bool
	// Reached, if set, is told of each host and address that an isolated process tries to reach.
	Reached func(target string)
	// ServeAPI serves the listener at which an isolated process reaches the apiserver, until that is closed.
	ServeAPI func(net.Listener)
	// MakePod is for a cluster in which nothing turns a Deployment into Pods.
	MakePod bool
	// Node, if set, has the operands that an isolated process can reach.
	Node *Node
}

// Kubelet prepares each start of one container. It starts no process itself.
type Kubelet struct {
	Options
	ctx     context.Context
	cancel  context.CancelFunc
	running sync.WaitGroup

	// writing is held while volumes are written.
	writing sync.Mutex

	mu  sync.Mutex
	pod *corev1.Pod
	// api is how the process reaches the apiserver; it is nil before the first start.
	api     *rest.Config
	current *Launch
	// away is when the process last ended or was started again, if it had been ready before.
	away     time.Time
	wasReady bool
}

// Start waits for the Deployment's Pod, and keeps its volumes up to date until Close. ctx bounds only the start.
func Start(ctx context.Context, o Options) (*Kubelet, error) {
	k := &Kubelet{Options: o}
	if err := eventually(ctx, func() (err error) { k.pod, err = k.findPod(ctx); return err }); err != nil {
		return nil, err
	}
	k.ctx, k.cancel = context.WithCancel(context.WithoutCancel(ctx))
	k.running.Go(func() {
		follow.Changes(k.ctx, []dynamic.ResourceInterface{k.core("secrets"), k.core("configmaps")}, func([]cache.Store) error {
			return k.writeVolumes(k.ctx)
		})
	})
	return k, nil
}

// Close stops following the cluster. The process must have ended.
func (k *Kubelet) Close() {
	k.cancel()
	k.running.Wait()
	_ = os.RemoveAll(k.Dir) // The workspace removes whatever is left.
}

// Pod is the Pod that the process runs as. It must not be changed.
func (k *Kubelet) Pod() *corev1.Pod {
	k.mu.Lock()
	defer k.mu.Unlock()
	return k.pod
}

// SelectedBy reports whether a Service selects the Pod.
func (k *Kubelet) SelectedBy(service *corev1.Service) bool {
	return Selects(service, k.Namespace, k.Pod().Labels)
}

// Selects reports whether a Service selects Pods with these labels.
func Selects(service *corev1.Service, namespace string, podLabels map[string]string) bool {
	selector := service.Spec.Selector
	return service.Namespace == namespace && len(selector) > 0 && labels.SelectorFromSet(selector).Matches(labels.Set(podLabels))
}

func (k *Kubelet) core(resource string) dynamic.ResourceInterface {
	return k.Client.Resource(corev1.SchemeGroupVersion.WithResource(resource)).Namespace(k.Namespace)
}

// data describes the present Pod. Its api is nil before the first start.
func (k *Kubelet) data() podData {
	k.mu.Lock()
	defer k.mu.Unlock()
	d := podData{client: k.Client, pod: k.pod, dir: filepath.Join(k.Dir, string(k.pod.UID)), api: k.api, isOperator: true, isLinked: k.Node != nil}
	if k.Isolated && k.api != nil {
		d.apiAddress = netip.MustParseAddrPort(strings.TrimPrefix(k.api.Host, "https://"))
	}
	return d
}

// addressedData is data for a start. A Pod that is to have a link must have been given its address.
func (k *Kubelet) addressedData(ctx context.Context) (d podData, err error) {
	if d = k.data(); !d.isLinked || addressOf(d.pod).IsValid() {
		return d, nil
	}
	if d.pod, err = apiclient.Get[corev1.Pod](ctx, k.core("pods"), d.pod.Name); err == nil && !addressOf(d.pod).IsValid() {
		err = errors.New("the operator's Pod has no address")
	}
	return d, err
}

func (k *Kubelet) writeVolumes(ctx context.Context) (err error) {
	k.writing.Lock()
	defer k.writing.Unlock()
	if d := k.data(); d.api != nil {
		_, err = d.writeVolumes(ctx, k.container(d.pod))
	}
	return err
}

// container finds the container in a Pod that findPod has accepted.
func (k *Kubelet) container(pod *corev1.Pod) *corev1.Container {
	for i, c := range pod.Spec.Containers {
		if c.Name == k.Name {
			return &pod.Spec.Containers[i]
		}
	}
	return nil
}

// permanent marks an error that no waiting will mend.
type permanent struct{ error }

func (p permanent) Unwrap() error { return p.error }

func permanentf(format string, args ...any) error { return permanent{fmt.Errorf(format, args...)} }

// eventually repeats try until it succeeds or patience runs out, and then returns its last error.
func eventually(ctx context.Context, try func() error) error {
	for end, pause := time.Now().Add(patience), interval; ; pause += interval / 5 {
		err := try()
		if _, final := errors.AsType[permanent](err); err == nil || final || time.Now().After(end) {
			return err
		}
		select {
		case <-ctx.Done():
			return errors.Join(err, context.Cause(ctx))
		case <-time.After(pause):
		}
	}
}

// Address is that of services.Backend.
func (k *Kubelet) Address() netip.Addr { return addressOf(k.Pod()) }
