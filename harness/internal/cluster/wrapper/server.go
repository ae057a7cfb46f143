package wrapper

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/util/cert"

	"github.com/reconform/reconform/fakes/cluster"
)

// fakesUser is the garbage collector of a real cluster, as many webhooks let only that one delete what they guard.
const fakesUser = `system:serviceaccount:kube-system:generic-garbage-collector,,` +
	`"system:serviceaccounts,system:serviceaccounts:kube-system,system:masters"`

const readyInterval = 50 * time.Millisecond

// server is the real apiserver, as the suite has configured it.
type server struct {
	args arguments
	// public is the address that the suite expects, and private is where the apiserver listens.
	public, private string
	// token is that of the fakes.
	token string
}

func newServer(args arguments, port, token string) *server {
	host := cmp.Or(args.get("bind-address"), "127.0.0.1")
	public := net.JoinHostPort(host, cmp.Or(args.get("secure-port"), "6443"))
	args.set("bind-address", host)
	args.set("secure-port", port)
	return &server{args: args, public: public, private: net.JoinHostPort(host, port), token: token}
}

// admitFakes adds the fakes' token to the suite's own, in a new file in dir, and enables the admission that they ask for.
func (s *server) admitFakes(dir string, fakes cluster.Options) error {
	if fakes.Enabled().Has(cluster.Admission) {
		s.args.removeItem("disable-admission-plugins", "ServiceAccount")
	}
	tokens := fmt.Appendf(nil, "%s,%s\n", s.token, fakesUser)
	if file := s.args.get("token-auth-file"); file != "" {
		theirs, err := os.ReadFile(file)
		if err != nil {
			return fmt.Errorf("--token-auth-file: %w", err)
		}
		tokens = append(tokens, theirs...)
	}
	file := filepath.Join(dir, "tokens.csv")
	s.args.set("token-auth-file", file)
	return os.WriteFile(file, tokens, 0o600)
}

// awaitReady returns the fakes' way to the apiserver, once that is ready. How long to wait is for the suite to say.
func (s *server) awaitReady(ctx context.Context) (config *rest.Config, _ error) {
	err := wait.PollUntilContextCancel(ctx, readyInterval, true, func(ctx context.Context) (bool, error) {
		var err error
		if config, err = s.config(); err != nil {
			return false, nil //nolint:nilerr // An apiserver that is given no certificate writes one as it starts.
		}
		client, err := discovery.NewDiscoveryClientForConfig(config)
		if err != nil {
			return false, err
		}
		return client.RESTClient().Get().AbsPath("/readyz").MaxRetries(0).Do(ctx).Error() == nil, nil
	})
	return config, err
}

// config trusts the serving certificate itself, since envtest keeps its authority in memory.
func (s *server) config() (*rest.Config, error) {
	certDir := cmp.Or(s.args.get("cert-dir"), "/var/run/kubernetes")
	text, err := os.ReadFile(cmp.Or(s.args.get("tls-cert-file"), filepath.Join(certDir, "apiserver.crt")))
	if err != nil {
		return nil, err
	}
	chain, err := cert.ParseCertsPEM(text)
	if err != nil {
		return nil, err
	}
	config := &rest.Config{Host: "https://" + s.private, BearerToken: s.token, TLSClientConfig: rest.TLSClientConfig{CAData: text}}
	if names := chain[0].DNSNames; names != nil {
		config.ServerName = names[0]
	}
	return config, nil
}
