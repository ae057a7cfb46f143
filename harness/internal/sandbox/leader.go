package sandbox

import (
	"context"
	"encoding/json"
	"strings"
	"sync"

	jsonpatch "github.com/evanphx/json-patch/v5"
	coordinationv1 "k8s.io/api/coordination/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"

	"github.com/reconform/reconform/harness/internal/observe/tap"
)

// leaderLocks are the leader locks that one subject holds. Its zero value has none.
type leaderLocks struct {
	// renewing is held for reading while a write to a lock is under way.
	renewing sync.RWMutex
	// releases maps the tap.Ref of each lock to a JSON patch that frees it.
	releases sync.Map
}

// Intercept notes the locks that the subject takes or renews.
func (l *leaderLocks) Intercept(x *tap.Exchange) bool {
	if x.IsWrite() && x.IsLeaderLock() {
		x.Observe(tap.Observer{Sent: l.renewing.RLock, Ended: l.renewing.RUnlock, Answered: func(a *tap.Answer) {
			if patch := releasePatch(x.Resource, a); patch != nil {
				l.releases.Store(x.Ref(), patch)
			}
		}})
	}
	return false
}

// Expire frees each lock, unless someone else has taken it since.
func (l *leaderLocks) Expire(ctx context.Context, clientFor func(tap.Ref) dynamic.ResourceInterface) {
	l.renewing.Lock()
	defer l.renewing.Unlock()
	for key, patch := range l.releases.Range {
		ref := key.(tap.Ref)
		// The patch fails if the lock is gone or has another holder, and then there is nothing to free.
		_, _ = clientFor(ref).Patch(ctx, ref.Name, types.JSONPatchType, patch.([]byte), metav1.PatchOptions{})
	}
	l.releases.Clear()
}

// releasePatch is nil if the answer shows no holder.
func releasePatch(resource string, a *tap.Answer) []byte {
	if !a.Changed || a.Gone {
		return nil
	}
	if resource == "leases" {
		var lease coordinationv1.Lease
		if tap.Decode(a.Body, &lease) != nil || lease.Spec.HolderIdentity == nil {
			return nil
		}
		return replacement("/spec/holderIdentity", *lease.Spec.HolderIdentity, "")
	}
	held := a.Meta.Annotations[tap.LeaderAnnotation]
	free, err := jsonpatch.MergePatch([]byte(held), []byte(`{"holderIdentity":""}`))
	if err != nil {
		return nil
	}
	return replacement("/metadata/annotations/"+strings.ReplaceAll(tap.LeaderAnnotation, "/", "~1"), held, string(free))
}

func replacement(path, from, to string) []byte {
	patch, _ := json.Marshal([]map[string]string{{"op": "test", "path": path, "value": from}, {"op": "replace", "path": path, "value": to}}) // Strings always encode.
	return patch
}
