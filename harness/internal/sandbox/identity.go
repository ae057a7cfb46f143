package sandbox

import (
	"maps"
	"os"
	"path/filepath"
	"strings"

	"k8s.io/client-go/rest"

	"github.com/reconform/reconform/harness/internal/observe/tap"
	"github.com/reconform/reconform/harness/internal/sandbox/subject"
)

// Identity is a token that every tap accepts, and the part that its holder plays.
type Identity struct {
	host *Host
	// home is nil for one that is bound to no sandbox.
	home  *Sandbox
	Token string
}

// newIdentity issues a token whose requests go to home or, if that is nil, to whichever sandboxes they concern.
func (h *Host) newIdentity(name string, role tap.Role, home *Sandbox) *Identity {
	return &Identity{h, home, h.Credentials.Issue(&tap.Sender{Name: name, Role: role, Chain: tap.Chain{router{host: h, home: home}}})}
}

// Driver returns an identity for a test driver that is bound to no sandbox.
// Its harness objects open a sandbox in their namespace, and deleting the namespace closes it.
func (h *Host) Driver() *Identity { return h.newIdentity("kuttl", tap.Driver, nil) }

// Bystander returns an identity whose requests are never held or disturbed.
// Its writes count as activity in the sandbox that they touch.
func (h *Host) Bystander(name string) *Identity { return h.newIdentity(name, tap.Bystander, nil) }

// IdentityOf returns the identity of one of the host's processes.
func (h *Host) IdentityOf(p *subject.Process) *Identity { return &Identity{host: h, Token: p.Token} }

// Config reaches the main cluster.
func (id *Identity) Config() *rest.Config { return id.host.Main().Tap.Config(id.Token) }

// ConfigFor reaches a cluster by name.
func (id *Identity) ConfigFor(cluster string) (*rest.Config, error) {
	c, err := id.host.Cluster(cluster)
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
	paths, clusters := map[string]string{}, id.host.allClusters()
	if id.home != nil {
		maps.Copy(clusters, id.home.ownWorkspaces())
	}
	for name, c := range clusters {
		variable, path := "KUBECONFIG", filepath.Join(dir, "kubeconfig")
		if name != "" {
			variable, path = "RECONFORM_KUBECONFIG_"+strings.ToUpper(name), path+"-"+name
		}
		if err := tap.WriteKubeconfig(path, c.Config(id.Token)); err != nil {
			return nil, err
		}
		paths[variable] = path
	}
	return paths, nil
}

func (id *Identity) revoke() { id.host.Credentials.Revoke(id.Token) }
