package sandbox

import (
	"io"
	"net/http"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/reconform/reconform/harness/internal/observe/tap"
)

// AddSecret keeps a Secret's values out of the reports.
func (h *Host) AddSecret(secret *corev1.Secret) {
	for key, value := range secret.Data {
		if !slices.Contains(h.PublicKeys, key) {
			h.Redactor.Add(string(value))
		}
	}
	for key, value := range secret.StringData {
		if !slices.Contains(h.PublicKeys, key) {
			h.Redactor.Add(value)
		}
	}
}

func (h *Host) addEncodedSecret(body []byte) {
	var secret corev1.Secret
	_ = tap.Decode(body, &secret) // A JSON patch or a Status leaves it empty.
	h.AddSecret(&secret)
}

// learnFrom tells the Redactor of the names and the Secrets in a request, whoever has sent it.
func (h *Host) learnFrom(x *tap.Exchange) {
	if !x.IsResourceRequest || x.Ref().IsEvent() {
		return
	}
	h.Redactor.KeepKinds(x.GroupResource().String())
	h.Redactor.Keep(x.Namespace, x.Name)
	if x.Is("secrets") && x.IsWrite() {
		// The request counts too: it may be rejected and logged, or be seen by a controller before its answer is.
		h.addEncodedSecret(x.Body())
		x.Observe(tap.Observer{Answered: func(a *tap.Answer) { h.addEncodedSecret(a.Body) }})
	}
}

// secretReader is learnFrom for the harness's own writes, such as a suite's manifests, which bypass the tap.
type secretReader struct {
	host *Host
	next http.RoundTripper
}

func (s secretReader) RoundTrip(r *http.Request) (*http.Response, error) {
	if strings.Contains(r.URL.Path, "/secrets") && r.GetBody != nil {
		body, err := r.GetBody()
		if err != nil {
			return nil, err
		}
		text, _ := io.ReadAll(body) // It is a copy in memory.
		s.host.addEncodedSecret(text)
	}
	return s.next.RoundTrip(r)
}
