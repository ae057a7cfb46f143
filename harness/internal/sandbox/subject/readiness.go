package subject

import (
	"cmp"
	"context"
	"crypto/tls"
	"fmt"
	"net/http"
	"regexp"
	"sync"
	"sync/atomic"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/reconform/reconform/harness/internal/base/limits"
)

const probeInterval = 20 * time.Millisecond

// The steps of hurry are too few and too short for any deadline to expire.
const (
	hurryStep  = 250 * time.Millisecond
	hurrySteps = 12
	// sleepSteps are for Ready.MaySleep. They cover a fixed wait of five seconds for the caches.
	sleepSteps = 24
)

// hurry moves the clock of a subject that sleeps before it is ready, as one does that polls for its certificate. It reports whether it did.
// An ordinary wait would not jump, since a request may be under way that waits for this very subject's webhook.
func (p *Process) hurry() bool {
	return p.clock.Skips() && p.Watching() && !p.Busy() && p.clock.Jump(hurryStep) == nil
}

// subjectClient reaches a subject's own endpoints, which may have certificates of their own making.
var subjectClient = &http.Client{Timeout: 5 * time.Second, Transport: &http.Transport{
	DisableKeepAlives: true, TLSClientConfig: &tls.Config{InsecureSkipVerify: true},
}}

// readiness waits for the sign that one start of a subject is complete. A nil readiness is reached at once.
type readiness struct {
	sign Ready
	log  *regexp.Regexp
	once sync.Once
	done chan struct{}
	// problem is what the sign's Probe last returned.
	problem atomic.Pointer[error]
}

func newReadiness(sign Ready) *readiness {
	if sign.AtOnce() {
		return nil
	}
	// The expression was checked when the file was loaded.
	return &readiness{sign: sign, log: regexp.MustCompile(sign.Log), done: make(chan struct{})}
}

func (r *readiness) reach() { r.once.Do(func() { close(r.done) }) }

func (r *readiness) reached() bool {
	if r == nil {
		return true
	}
	select {
	case <-r.done:
		return true
	default:
		return false
	}
}

func (r *readiness) sawLine(line string) {
	if !r.reached() && r.sign.Log != "" && r.log.MatchString(line) {
		r.reach()
	}
}

func (r *readiness) sawPush() {
	if r != nil && r.sign.KongPush {
		r.reach()
	}
}

func (r *readiness) sawWatch(resource string) {
	if r != nil && r.sign.Watch == resource {
		r.reach()
	}
}

// wait returns when the subject is ready or has exited, or else says what did not happen in time. It calls hurry between its first probes.
func (r *readiness) wait(exited <-chan struct{}, hurry func() bool) error {
	if r == nil {
		return nil
	}
	timeout := cmp.Or(r.sign.Timeout, limits.Time.Ready)
	ctx, cancel := context.WithTimeout(context.Background(), timeout)
	defer cancel()
	if r.sign.HTTP != "" {
		go wait.UntilWithContext(ctx, r.probe, probeInterval)
	}
	if r.sign.Probe != nil {
		go wait.UntilWithContext(ctx, func(ctx context.Context) {
			if r.problem.Store(new(r.sign.Probe(ctx))); *r.problem.Load() == nil {
				r.reach()
			}
		}, probeInterval)
	}
	for step := 0; ctx.Err() == nil; {
		var probed <-chan time.Time
		if step < hurrySteps && r.sign.Probe != nil || step < sleepSteps && r.sign.MaySleep {
			probed = time.After(probeInterval)
		}
		select {
		case <-r.done:
			return nil
		case <-exited:
			return nil
		case <-probed:
			if hurry() {
				step++
			}
		case <-ctx.Done():
		}
	}
	missing := "it did not push to Kong"
	switch problem := r.problem.Load(); {
	case problem != nil:
		missing = fmt.Sprint(*problem)
	case r.sign.Watch != "":
		missing = "it did not watch " + r.sign.Watch
	case r.sign.Log != "":
		missing = fmt.Sprintf("no line of its log matched %q", r.sign.Log)
	case r.sign.HTTP != "":
		missing = r.sign.HTTP + " did not answer 200"
	}
	return fmt.Errorf("was not ready within %s: %s", timeout, missing)
}

func (r *readiness) probe(ctx context.Context) {
	if response, err := Get(ctx, r.sign.HTTP); err == nil {
		response.Body.Close()
		r.reach()
	}
}

// Get asks one of a subject's own endpoints, and fails on any answer but 200.
func Get(ctx context.Context, url string) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return nil, err
	}
	response, err := subjectClient.Do(request)
	if err == nil && response.StatusCode != http.StatusOK {
		response.Body.Close()
		return nil, fmt.Errorf("%s answered %s", url, response.Status)
	}
	return response, err
}
