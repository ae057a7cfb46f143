package cluster

import (
	"k8s.io/apimachinery/pkg/types"

	"github.com/reconform/reconform/fakes/cluster/internal/lifecycle"
	"github.com/reconform/reconform/fakes/cluster/internal/node"
)

// A Trouble lets a test make the running fakes misbehave as a cluster may, without a write to the objects under test.
// Its zero value makes no trouble. It serves one [Start].
type Trouble struct {
	pods    node.Illness
	garbage lifecycle.Delay
}

// PodTrouble says what is wrong with some Pods.
type PodTrouble struct {
	// Crash makes the containers of those that have started crash, and spares new ones. Otherwise they run and are not ready.
	Crash bool
	// OnlyNew spares those that have already started.
	OnlyNew bool
	// Strikes is asked with the UID of each Pod's outermost workload, or of the Pod if it has none. The Pods of Jobs are spared.
	Strikes func(types.UID) bool
}

// StrikePods replaces the trouble of Pods. With the zero PodTrouble, they all recover.
func (t *Trouble) StrikePods(p PodTrouble) { t.pods.Set(p.Crash, p.OnlyNew, p.Strikes) }

// DelayGarbage keeps the objects whose owners are gone, until it is called with false.
func (t *Trouble) DelayGarbage(delay bool) { t.garbage.Set(delay) }
