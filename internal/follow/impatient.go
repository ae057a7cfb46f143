package follow

import (
	"net/http"
	"time"
)

// Impatient wraps a transport so as to shorten the pause after a 429. The apiserver asks
// for a whole second while it fills its cache for a new CRD, which takes milliseconds.
func Impatient(next http.RoundTripper) http.RoundTripper { return impatient{next} }

type impatient struct{ next http.RoundTripper }

func (t impatient) RoundTrip(req *http.Request) (*http.Response, error) {
	resp, err := t.next.RoundTrip(req)
	if err == nil && resp.StatusCode == http.StatusTooManyRequests {
		resp.Header.Set("Retry-After", "0")
		select {
		case <-time.After(50 * time.Millisecond):
		case <-req.Context().Done():
		}
	}
	return resp, err
}
