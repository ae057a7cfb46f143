package cluster

import (
	"github.com/reconform/reconform/fakes/cluster/internal/node"
)

// A Runtime really runs some of the containers of Pods. The fake kubelet reports what it says of those, and plays the others.
//
// Sync(pod, changed) is called for each Pod that has been scheduled, whenever the Pod has changed or changed has been called.
// It must not block, and returns the statuses of the containers that the Runtime runs. It starts them once the Pod has an address,
// and stops them once the Pod is being deleted or has finished. Forget(uid) kills those of a Pod that has gone.
type Runtime = node.Runtime
