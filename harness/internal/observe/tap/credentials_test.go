package tap

import (
	"crypto/tls"
	"net/http"
	"net/http/httptest"
	"testing"

	"k8s.io/client-go/rest"
)

func (r *rig) get(config *rest.Config) *http.Response {
	r.t.Helper()
	client, err := rest.HTTPClientFor(config)
	if err != nil {
		r.t.Fatal(err)
	}
	response, err := client.Get(config.Host + configMaps)
	if err != nil {
		r.t.Fatal(err)
	}
	response.Body.Close()
	return response
}

func TestAClientCertificateAloneNamesItsSender(t *testing.T) {
	r := newRig(t, "{}")
	certificateOf := func(code int) (token string, _ *rest.Config) {
		token = r.token(func(x *Exchange) bool {
			x.Refuse(code, "")
			return true
		})
		config := r.Config(token)
		config.BearerToken = ""
		return token, config
	}
	token, first := certificateOf(http.StatusConflict)
	_, second := certificateOf(http.StatusGone)
	if a, b := r.get(first).StatusCode, r.get(second).StatusCode; a != http.StatusConflict || b != http.StatusGone {
		t.Errorf("the two senders got %d and %d", a, b)
	}

	r.Credentials.Revoke(token)
	// A subject's webhook is given the serving certificate.
	second.CertData, second.KeyData = r.Credentials.Certificate, r.Credentials.Key
	for name, config := range map[string]*rest.Config{"a revoked certificate": first, "the serving certificate": second} {
		if code := r.get(config).StatusCode; code != http.StatusUnauthorized {
			t.Errorf("%s got %d", name, code)
		}
	}
}

// rustls refuses an authority as a server's certificate, and a certificate that is its own trust anchor.
func TestTheServingCertificateIsALeaf(t *testing.T) {
	r := newRig(t, "{}")
	config := r.Config(r.token())
	config.ServerName = "kubernetes.default.svc"
	settings, err := rest.TLSConfigFor(config)
	if err != nil {
		t.Fatal(err)
	}
	connection, err := tls.Dial("tcp", r.port.Address(), settings)
	if err != nil {
		t.Fatal(err)
	}
	defer connection.Close()
	if chain := connection.ConnectionState().VerifiedChains[0]; len(chain) != 2 || chain[0].IsCA {
		t.Errorf("the chain has %d certificates, and the first has IsCA=%t", len(chain), chain[0].IsCA)
	}
}

// Python's client writes it so within a Pod, and the apiserver accepts that.
func TestBearerMayBeInLowerCase(t *testing.T) {
	r := newRig(t, "{}")
	request := httptest.NewRequest(http.MethodGet, configMaps, nil)
	request.Header.Set("Authorization", "bearer "+r.token())
	answer := httptest.NewRecorder()
	r.ServeHTTP(answer, request)
	if answer.Code != http.StatusOK {
		t.Errorf("got %d", answer.Code)
	}
}
