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
	// isOurs says that its clients are parts of the harness. A user's code gets a real connection.
	isOurs bool
}

// newIdentity issues a token whose requests go to home or, if that is nil, to whichever sandboxes they concern.
func (h *Host) newIdentity(name string, role tap.Role, home *Sandbox) *Identity {
	token := h.Credentials.Issue(&tap.Sender{Name: name, Role: role, Chain: tap.Chain{router{host: h, home: home}}})
	return &Identity{host: h, home: home, Token: token, isOurs: role == tap.Harness || role == tap.Bystander}
}

// Driver returns an identity for a test driver that is bound to no sandbox.
// Its harness objects open a sandbox in their namespace, and deleting the namespace closes it.
func (h *Host) Driver() *Identity { return h.newIdentity("kuttl", tap.Driver, nil) }

// Bystander returns an identity whose requests are never held or disturbed.
// Its writes count as activity in the sandbox that they touch.
func (h *Host) Bystander(name string) *Identity { return h.newIdentity(name, tap.Bystander, nil) }

// Operand returns an identity for containers that really run. It is a bystander's, with the rights of a user.
func (h *Host) Operand(user string) *Identity {
	restrict := tap.InterceptorFunc(func(x *tap.Exchange) bool {
		x.ActAs(user)
		return false
	})
	token := h.Credentials.Issue(&tap.Sender{Name: "operand", Role: tap.Bystander, Chain: tap.Chain{restrict, router{host: h}}})
	h.Redactor.Add(token)
	return &Identity{host: h, Token: token}
}

// IdentityOf returns the identity of one of the host's processes.
func (h *Host) IdentityOf(p *subject.Process) *Identity { return &Identity{host: h, Token: p.Token} }

// Config reaches the main cluster.
func (id *Identity) Config() *rest.Config { return id.configAt(id.host.Main().Tap) }

// ConfigFor reaches a cluster by name.
func (id *Identity) ConfigFor(cluster string) (*rest.Config, error) {
	c, err := id.host.Cluster(cluster)
	if err != nil {
		return nil, err
	}
	return id.configAt(c.Tap), nil
}

func (id *Identity) configAt(t *tap.Tap) *rest.Config {
	if id.isOurs {
		return t.LocalConfig(id.Token)
	}
	return t.Config(id.Token)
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
