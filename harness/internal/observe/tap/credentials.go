package tap

import (
	"crypto/rand"
	"crypto/tls"
	"encoding/pem"
	"maps"
	"net/http"
	"strings"
	"sync"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

	"github.com/reconform/reconform/harness/internal/base/certificate"
)

// serviceNames are those under which a Pod finds its apiserver.
var serviceNames = []string{"kubernetes", "kubernetes.default", "kubernetes.default.svc", "kubernetes.default.svc.cluster.local", "10.0.0.1"}

// Credentials are shared by the taps of one environment.
type Credentials struct {
	// Authority has signed the Pair, with which the taps serve, and the certificates of their clients.
	Authority *certificate.Authority
	certificate.Pair

	serving tls.Certificate
	mu      sync.RWMutex
	senders map[string]*Sender
	// borrowers maps a ServiceAccount's token to our token of whoever requested it.
	borrowers map[string]string
	// clients has the client certificate that stands for a token, and holders the token of such a certificate in DER.
	clients map[string]certificate.Pair
	holders map[string]string
}

// NewCredentials makes an authority and a serving certificate, and no tokens yet. rustls accepts no certificate that is both.
func NewCredentials() (_ *Credentials, err error) {
	c := &Credentials{
		senders: map[string]*Sender{}, borrowers: map[string]string{},
		clients: map[string]certificate.Pair{}, holders: map[string]string{},
	}
	if c.Authority, err = certificate.NewAuthority(); err != nil {
		return nil, err
	}
	if c.Pair, err = c.Authority.Server(serviceNames...); err != nil {
		return nil, err
	}
	c.serving, err = tls.X509KeyPair(c.Certificate, c.Key)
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

// Revoke ends a token, and its client certificate.
func (c *Credentials) Revoke(token string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.senders, token)
	delete(c.clients, token)
	isRevoked := func(_, own string) bool { return own == token }
	maps.DeleteFunc(c.borrowers, isRevoked)
	maps.DeleteFunc(c.holders, isRevoked)
}

// lend notes who has requested a ServiceAccount's token.
func (c *Credentials) lend(token, borrower string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.borrowers[token] = borrower
}

// A caller is who has sent a request.
type caller struct {
	// sender is nil for a stranger.
	sender *Sender
	// own is the token that we gave it, and borrowed says that it has sent one of a ServiceAccount instead.
	own      string
	borrowed bool
	// certified says that it has connected with one of our client certificates.
	certified bool
}

// identify goes by the request's token or, if we do not know that, by its client certificate.
func (c *Credentials) identify(r *http.Request) (who caller) {
	c.mu.RLock()
	defer c.mu.RUnlock()
	if r.TLS != nil && len(r.TLS.PeerCertificates) > 0 {
		// The handshake has shown that the client has this certificate's key.
		who.own, who.certified = c.holders[string(r.TLS.PeerCertificates[0].Raw)]
	}
	token := bearerToken(r)
	if borrower, ok := c.borrowers[token]; ok {
		who.own, who.borrowed = borrower, true
	} else if c.senders[token] != nil {
		who.own = token
	}
	who.sender = c.senders[who.own]
	return who
}

func bearerToken(r *http.Request) string {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "bearer") {
		return ""
	}
	return token
}

// client returns the certificate that stands for a token. One that we have not issued gets none.
func (c *Credentials) client(token string) certificate.Pair {
	c.mu.Lock()
	defer c.mu.Unlock()
	pair, known := c.clients[token]
	if known || c.senders[token] == nil {
		return pair
	}
	pair, err := c.Authority.Client("reconform")
	if err != nil {
		panic(err) // The same steps have made the serving certificate.
	}
	block, _ := pem.Decode(pair.Certificate)
	c.clients[token], c.holders[string(block.Bytes)] = pair, token
	return pair
}

// Config reaches the tap with a token, and with no rate limit. Like those of kind and envtest, it has a client
// certificate. That alone identifies the sender, and with it a client that swaps in a ServiceAccount's token stays an administrator.
func (t *Tap) Config(token string) *rest.Config {
	client := t.Credentials.client(token)
	return &rest.Config{
		Host: "https://" + t.port.Address(), BearerToken: token, QPS: -1,
		TLSClientConfig: rest.TLSClientConfig{CAData: t.Credentials.Authority.Certificate, CertData: client.Certificate, KeyData: client.Key},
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
