package node

import (
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
)

// An Illness keeps Pods from being ready that otherwise would be. Its zero value strikes none.
type Illness struct {
	mu      sync.Mutex
	fate    fate
	onlyNew bool
	strikes func(types.UID) bool
	// namespaces are those in which a Pod has been seen, and wake asks for a pass over some of them.
	namespaces sets.Set[string]
	wake       func(namespaces ...string)
}

// Set replaces the illness. strikes is given the UID of a Pod's outermost workload, and is nil for none.
func (i *Illness) Set(crash, onlyNew bool, strikes func(types.UID) bool) {
	i.mu.Lock()
	defer i.mu.Unlock()
	i.fate, i.onlyNew, i.strikes = fateUnready, onlyNew, strikes
	if crash {
		i.fate = fateFailed
	}
	if i.wake != nil {
		i.wake(i.namespaces.UnsortedList()...)
		i.namespaces.Clear()
	}
}

func (i *Illness) serve(wake func(...string)) {
	i.mu.Lock()
	defer i.mu.Unlock()
	i.namespaces, i.wake = sets.New[string](), wake
}

// fateOf is the fate of a Pod that would be ready. played is the fate that it has had so far, if it has started.
func (i *Illness) fateOf(pod *corev1.Pod, workload types.UID, played fate) fate {
	i.mu.Lock()
	defer i.mu.Unlock()
	i.namespaces.Insert(pod.Namespace)
	if i.strikes == nil || i.onlyNew && played == fateReady || !i.strikes(workload) {
		return fateReady
	}
	return i.fate
}
