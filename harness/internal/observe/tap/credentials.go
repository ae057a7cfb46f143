package tap

import (
	"crypto/rand"
	"crypto/tls"
	"maps"
	"strings"
	"sync"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

	"github.com/reconform/reconform/harness/internal/base/certificate"
)

// Credentials are shared by the taps of one environment.
type Credentials struct {
	// Certificate and Key are for 127.0.0.1, in PEM. The certificate is its own authority.
	Certificate, Key []byte

	certificate tls.Certificate
	mu          sync.RWMutex
	senders     map[string]*Sender
	// borrowers maps a ServiceAccount's token to our token of whoever requested it.
	borrowers map[string]string
}

// NewCredentials makes a certificate, and no tokens yet.
func NewCredentials() (*Credentials, error) {
	cert, key, err := certificate.SelfSigned()
	if err != nil {
		return nil, err
	}
	c := &Credentials{Certificate: cert, Key: key, senders: map[string]*Sender{}, borrowers: map[string]string{}}
	c.certificate, err = tls.X509KeyPair(c.Certificate, c.Key)
	return c, err
}

// Issue returns a new token for sender.
func (c *Credentials) Issue(sender *Sender) string {
	token := rand.Text()
	c.mu.Lock()
	defer c.mu.Unlock()
	c.senders[token] = sender
	return token
}

// Revoke ends a token.
func (c *Credentials) Revoke(token string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.senders, token)
	maps.DeleteFunc(c.borrowers, func(_, borrower string) bool { return borrower == token })
}

// lend notes who has requested a ServiceAccount's token.
func (c *Credentials) lend(token, borrower string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.borrowers[token] = borrower
}

// sender finds the sender of a request, and its own token, which is not the one sent if that is borrowed.
func (c *Credentials) sender(authorization string) (_ *Sender, own string, borrowed bool) {
	c.mu.RLock()
	defer c.mu.RUnlock()
	token := strings.TrimPrefix(authorization, "Bearer ")
	if own, borrowed = c.borrowers[token]; !borrowed {
		own = token
	}
	return c.senders[own], own, borrowed
}

// presented reports whether a connection was made with our client certificate.
func (c *Credentials) presented(state *tls.ConnectionState) bool {
	return state != nil && len(state.PeerCertificates) > 0 && state.PeerCertificates[0].Equal(c.certificate.Leaf)
}

// Config reaches the tap with a token, and with no rate limit. Like those of kind and envtest, it has a client
// certificate, with which a client that swaps in a ServiceAccount's token stays an administrator.
func (t *Tap) Config(token string) *rest.Config {
	return &rest.Config{
		Host: "https://" + t.port.Address(), BearerToken: token, QPS: -1,
		TLSClientConfig: rest.TLSClientConfig{CAData: t.Credentials.Certificate, CertData: t.Credentials.Certificate, KeyData: t.Credentials.Key},
	}
}

// WriteKubeconfig stores a Config in a file that only the user can read.
func WriteKubeconfig(path string, config *rest.Config) error {
	const name = "reconform"
	return clientcmd.WriteToFile(clientcmdapi.Config{
		Clusters:       map[string]*clientcmdapi.Cluster{name: {Server: config.Host, CertificateAuthorityData: config.CAData}},
		AuthInfos:      map[string]*clientcmdapi.AuthInfo{name: {Token: config.BearerToken, ClientCertificateData: config.CertData, ClientKeyData: config.KeyData}},
		Contexts:       map[string]*clientcmdapi.Context{name: {Cluster: name, AuthInfo: name}},
		CurrentContext: name,
	}, path)
}
