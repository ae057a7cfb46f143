package env

import (
	"sync/atomic"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/reconform/reconform/fakes/cluster"
	"github.com/reconform/reconform/harness/internal/sandbox"
)

// Node runs operands.
type Node interface {
	cluster.Runtime
	sandbox.Operands
}

// RunOperands hands the Pods that are scheduled from now on to a Node.
func (e *Env) RunOperands(n Node) {
	e.runtime.node.Store(&n)
	e.SetOperands(n)
}

// lateRuntime is a cluster.Runtime for the fakes, which start before there can be a Node.
type lateRuntime struct{ node atomic.Pointer[Node] }

func (r *lateRuntime) Sync(pod *corev1.Pod, changed func()) []corev1.ContainerStatus {
	if n := r.node.Load(); n != nil {
		return (*n).Sync(pod, changed)
	}
	return nil
}

func (r *lateRuntime) Forget(uid types.UID) {
	if n := r.node.Load(); n != nil {
		(*n).Forget(uid)
	}
}
