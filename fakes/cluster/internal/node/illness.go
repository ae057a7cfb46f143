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
	// spared has the Pods that have started since a crash.
	spared sets.Set[types.UID]
	// namespaces are those in which a Pod has been seen, and wake asks for a pass over some of them.
	namespaces sets.Set[string]
	wake       func(namespaces ...string)
}

// Set replaces the illness. strikes is given the UID of a Pod's outermost workload, and is nil for none.
func (i *Illness) Set(crash, onlyNew bool, strikes func(types.UID) bool) {
	i.mu.Lock()
	defer i.mu.Unlock()
	i.fate, i.onlyNew, i.strikes, i.spared = fateUnready, onlyNew, strikes, sets.New[types.UID]()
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
	// An operator that replaces a crashed Pod would never rest if the next one crashed at once too.
	if i.fate == fateFailed && played == "" {
		i.spared.Insert(pod.UID)
	}
	if i.strikes == nil || i.spared.Has(pod.UID) || i.onlyNew && played == fateReady || !i.strikes(workload) {
		return fateReady
	}
	return i.fate
}
