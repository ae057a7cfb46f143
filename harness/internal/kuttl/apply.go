package kuttl

import (
	"net/http"
	"strings"
	"sync/atomic"

	"github.com/reconform/reconform/harness/internal/base/api/v1alpha1"
)

// checkHeader marks the reads of kuttl's own checks, where spec.ApplyToken is set. A step's commands do not send it.
const checkHeader = "Reconform-Check"

// backToBack sends the read that begins an apply under a token that the gate does not hold.
// Of kuttl's reads, only that one and the waits for a deletion have a deadline; checks have none.
// A spec in package env fails if a release of kuttl changes that.
type backToBack struct {
	next  http.RoundTripper
	token string
	// deleting is shared by all clients, and says that the last write was a deletion.
	deleting *atomic.Bool
}

func (b backToBack) RoundTrip(r *http.Request) (*http.Response, error) {
	_, bounded := r.Context().Deadline()
	switch {
	case r.Method != http.MethodGet:
		b.deleting.Store(r.Method == http.MethodDelete)
	// A harness object is answered by its sandbox, which knows only kuttl's own token.
	case bounded && !b.deleting.Load() && !strings.HasPrefix(r.URL.Path, "/apis/"+v1alpha1.Group+"/"):
		r = r.Clone(r.Context())
		r.Header.Set("Authorization", "Bearer "+b.token)
	case !bounded:
		r = r.Clone(r.Context())
		r.Header.Set(checkHeader, "true")
	}
	return b.next.RoundTrip(r)
}
