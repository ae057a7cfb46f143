package gate

import (
	"testing"
	"testing/synctest"
	"time"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apiserver/pkg/endpoints/request"

	"github.com/reconform/reconform/harness/internal/base/clock"
	"github.com/reconform/reconform/harness/internal/observe/tap"
)

func about(namespace, resource string) *tap.Exchange {
	return &tap.Exchange{RequestInfo: &request.RequestInfo{Namespace: namespace, Resource: resource}}
}

func TestTheGateWaitsForADelivery(t *testing.T) {
	const quiet, late = 40 * time.Millisecond, 100 * time.Millisecond
	for name, c := range map[string]struct {
		watch    *tap.Exchange
		selector labels.Selector
		want     time.Duration
	}{
		"to a watch of the object":       {about("shop", "configmaps"), labels.Everything(), late + quiet},
		"to one across namespaces":       {about("", "configmaps"), labels.Everything(), late + quiet},
		"not to another namespace's":     {about("other", "configmaps"), labels.Everything(), quiet},
		"not to another resource's":      {about("shop", "secrets"), labels.Everything(), quiet},
		"not to one that selects others": {about("shop", "configmaps"), labels.Set{"a": "b"}.AsSelector(), quiet},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				g, w, began := New(&clock.Clock{}, quiet, func() bool { return false }), &watch{request: c.watch, selector: c.selector}, time.Now()
				all := Watches{open: map[*watch]bool{w: true}}
				all.AwaitDelivery(g, about("shop", "configmaps"), &tap.Answer{}, began)
				g.NoteInput()
				defer time.AfterFunc(late, func() { all.deliver(w) }).Stop()
				g.Pass(t.Context())
				if got := time.Since(began); got != c.want {
					t.Errorf("it held for %s, want %s", got, c.want)
				}
			})
		})
	}
}

func TestTheRenewalOfALockIsNoNews(t *testing.T) {
	w := &watch{request: about("shop", "configmaps")}
	all := Watches{open: map[*watch]bool{w: true}}
	all.IgnoreDelivery(about("shop", "configmaps"))
	if renewal, next := all.deliver(w), all.deliver(w); renewal || !next {
		t.Errorf("the renewal is news: %t; the next delivery is: %t", renewal, next)
	}
}
