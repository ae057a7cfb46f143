package ingress

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/reconform/reconform/fakes/ingress/internal/admin"
)

// adminAPI is what the controller needs of Kong.
type adminAPI interface {
	Push(ctx context.Context, document string) error
	Hash(ctx context.Context) (string, error)
	Export(ctx context.Context) (string, error)
}

// rejectionLifetime is how long Kong's verdict on a document is believed. After that the document
// is tried again, because Kong may have changed: it may have the plugin now that it lacked.
const rejectionLifetime = 10 * time.Second

// keeper keeps Kong on the last valid document, and spares it pushes whose answer is known.
// Only watch may run beside its other methods.
type keeper struct {
	kong adminAPI

	// held is the document that Kong is known to hold, and lastValid the one to give it if it loses that.
	held, lastValid string
	readBackDone    bool
	rejections      map[string]*admin.Rejection
	rejectionsEnd   time.Time

	// loaded is set while Kong should hold something. watch moves it to lost on finding Kong empty.
	loaded, lost atomic.Bool
}

// push makes Kong hold the document, or says why it does not.
func (k *keeper) push(ctx context.Context, document string) error {
	if k.lost.Swap(false) {
		k.held, k.rejections = "", nil
	}
	if time.Now().After(k.rejectionsEnd) {
		k.rejections = nil
	}
	if document == k.held {
		return nil
	}
	if rejection := k.rejections[document]; rejection != nil {
		return rejection
	}
	if err := k.readBack(ctx); err != nil {
		return err
	}
	err := k.kong.Push(ctx, document)
	rejection, rejected := errors.AsType[*admin.Rejection](err)
	switch {
	case err == nil:
		k.held, k.lastValid = document, document
		k.loaded.Store(true)
	case !rejected:
		k.held = "" // Kong may have taken the document, and only the answer been lost.
	case len(rejection.Problems) > 0 || len(rejection.Sections) > 0:
		if k.rejections == nil {
			k.rejections, k.rejectionsEnd = map[string]*admin.Rejection{}, time.Now().Add(rejectionLifetime)
		}
		k.rejections[document] = rejection
	}
	return err
}

// readBack learns, before the first push, the last valid document of the process that ran before this one.
func (k *keeper) readBack(ctx context.Context) error {
	if k.readBackDone {
		return nil
	}
	// The hash comes second, so that the export of a Kong that has just restarted is not taken for a configuration.
	exported, exportErr := k.kong.Export(ctx)
	hash, err := k.kong.Hash(ctx)
	if err != nil {
		return err
	}
	k.readBackDone = true
	if hash == admin.EmptyHash {
		return nil
	}
	if exportErr != nil {
		log.FromContext(ctx).Error(exportErr, "Cannot read Kong's configuration back; carrying on without it")
	}
	k.lastValid = exported
	return nil
}

// restore gives the last valid document to a Kong that is empty.
func (k *keeper) restore(ctx context.Context) error {
	if k.lastValid == "" {
		return nil
	}
	hash, err := k.kong.Hash(ctx)
	if err != nil {
		return err
	}
	if hash != admin.EmptyHash {
		k.loaded.Store(true)
		return nil
	}
	return k.push(ctx, k.lastValid)
}

// watch calls onLoss each time that Kong restarts empty, until ctx ends. Kong has no way to announce that.
func (k *keeper) watch(ctx context.Context, interval time.Duration, onLoss func()) {
	wait.UntilWithContext(ctx, func(ctx context.Context) {
		if !k.loaded.Load() {
			return
		}
		if hash, err := k.kong.Hash(ctx); err == nil && hash == admin.EmptyHash {
			k.loaded.Store(false)
			k.lost.Store(true)
			onLoss()
		}
	}, interval)
}
