package tap

import (
	"bytes"
	"encoding/json"
	"hash/maphash"
	"slices"

	coordinationv1 "k8s.io/api/coordination/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// LeaderAnnotation marks a ConfigMap or Endpoints that client-go uses as its leader lock.
const LeaderAnnotation = "control-plane.alpha.kubernetes.io/leader"

// IsLeaderLock reports whether the request is about a leader lock or a Node's Lease. A Lease that is an operator's child is neither.
func (x *Exchange) IsLeaderLock() bool { return x.lock }

// IsHeartbeat reports whether a controller with nothing to do may send the request:
// it is about a leader lock, renews a Lease, or repeats an Event.
func (x *Exchange) IsHeartbeat() bool {
	return x.lock || x.renewal || x.Is("leasecandidates.coordination.k8s.io") || x.Ref().IsEvent() && x.Verb != "create"
}

// recognizeLock decides whether the request is about a lock, from its body and from the earlier writes to its object.
func (x *Exchange) recognizeLock() {
	key := x.Ref().Unversioned()
	switch {
	case x.Is("leases.coordination.k8s.io"):
		x.recognizeLease(key)
	case x.Is("configmaps") || x.Is("endpoints"):
		if bytes.Contains(x.body, []byte(LeaderAnnotation)) && metadata(x.body).Annotations[LeaderAnnotation] != "" {
			x.tap.locks.Store(key, true)
		}
		_, x.lock = x.tap.locks.Load(key)
	}
}

// leaseUse is what the writes to a Lease have shown of it.
type leaseUse struct {
	held, renewed bool
	// child says that it has an owner other than what runs a process, such as a Node, a Pod or a Deployment.
	child bool
	// content is a digest of the latest write, apart from what a renewal changes.
	content uint64
}

func (x *Exchange) recognizeLease(key Ref) {
	var before leaseUse
	stored, known := x.tap.leases.Load(key)
	if known && x.Verb != "create" {
		before = stored.(leaseUse)
	}
	if !x.IsWrite() {
		// A candidate reads its lock before anyone has written it, and a list or a watch shows locks too.
		x.lock, x.renewal = !known || before.held && !before.child, before.renewed
		return
	}
	now := leaseUseIn(x.body)
	x.renewal = now.renewed && before.renewed && now.content == before.content
	now.held, now.renewed, now.child = now.held || before.held, now.renewed || before.renewed, now.child || before.child
	x.lock = now.held && !now.child
	if x.Name != "" {
		x.tap.leases.Store(key, now)
	}
}

// leaseUseIn reads the body of one write.
func leaseUseIn(body []byte) (use leaseUse) {
	var lease coordinationv1.Lease
	if Decode(body, &lease) != nil { // It is a JSON patch, or YAML.
		use.renewed = bytes.Contains(body, []byte("renewTime"))
		use.held = use.renewed || bytes.Contains(body, []byte("holderIdentity"))
		use.child = bytes.Contains(body, []byte("ownerReferences"))
		return use
	}
	use.renewed = lease.Spec.RenewTime != nil
	use.held = use.renewed || lease.Spec.HolderIdentity != nil
	use.child = slices.ContainsFunc(lease.OwnerReferences, func(owner metav1.OwnerReference) bool {
		return !slices.Contains([]string{"Node", "Pod", "ReplicaSet", "Deployment", "StatefulSet", "DaemonSet"}, owner.Kind)
	})
	lease.Spec.RenewTime = nil
	lasting := []any{lease.Labels, lease.Annotations, lease.Finalizers, lease.OwnerReferences, lease.Spec}
	content, _ := json.Marshal(lasting) // API types always encode.
	use.content = maphash.Bytes(digestSeed, content)
	return use
}
