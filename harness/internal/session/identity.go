package session

import (
	"os"
	"path/filepath"
	"strings"

	"k8s.io/client-go/rest"

	"github.com/reconform/reconform/harness/internal/tap"
)

// Identity is a token that every tap accepts, and the part that its holder plays.
type Identity struct {
	hub   *Hub
	Token string
}

func (h *Hub) identity(a *actor) *Identity {
	a.hub = h
	return &Identity{hub: h, Token: h.credentials.Issue(a)}
}

// Config reaches the main cluster.
func (id *Identity) Config() *rest.Config { return id.hub.main().Tap.Config(id.Token) }

// ConfigFor reaches a cluster by name.
func (id *Identity) ConfigFor(cluster string) (*rest.Config, error) {
	c, err := id.hub.Cluster(cluster)
	if err != nil {
		return nil, err
	}
	return c.Tap.Config(id.Token), nil
}

// Kubeconfigs writes a kubeconfig for each cluster into dir, and returns their
// paths by the variables that name them: KUBECONFIG and RECONFORM_KUBECONFIG_<NAME>.
func (id *Identity) Kubeconfigs(dir string) (map[string]string, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	paths := map[string]string{}
	for name, c := range id.hub.allClusters() {
		variable, path := "KUBECONFIG", filepath.Join(dir, "kubeconfig")
		if name != "" {
			variable, path = "RECONFORM_KUBECONFIG_"+strings.ToUpper(name), path+"-"+name
		}
		if err := tap.WriteKubeconfig(path, c.Tap.Config(id.Token)); err != nil {
			return nil, err
		}
		paths[variable] = path
	}
	return paths, nil
}

func (id *Identity) revoke() { id.hub.credentials.Revoke(id.Token) }
