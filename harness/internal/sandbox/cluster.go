package sandbox

import (
	"fmt"
	"maps"
	"net/http"

	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"

	"github.com/reconform/reconform/harness/internal/base/apiclient"
	"github.com/reconform/reconform/harness/internal/observe/tap"
)

// Cluster is one apiserver, or one workspace of a real kcp.
type Cluster struct {
	Tap *tap.Tap
	// Direct bypasses the tap.
	Direct *apiclient.Client
	// Workspace is where the scenario's requests go, and Provider where a subject's kubeconfig points. A whole apiserver has neither.
	Workspace, Provider string
}

// Config reaches the cluster through its tap. It is for the harness's own clients, and for kubeconfigs.
func (c *Cluster) Config(token string) *rest.Config {
	config := c.Tap.LocalConfig(token)
	if c.Workspace != "" {
		config.Host += "/clusters/" + c.Workspace
	}
	return config
}

// Subscribe shows f each write to the cluster, until cancel is called.
func (c *Cluster) Subscribe(f func(*tap.Exchange)) (cancel func()) {
	return c.Tap.Subscribe(func(x *tap.Exchange) {
		if c.Workspace == "" || c.Workspace == x.Workspace {
			f(x)
		}
	})
}

// directWrites tells a cluster's tap of the writes that bypass it.
type directWrites struct {
	cluster *Cluster
	next    http.RoundTripper
}

func (d directWrites) RoundTrip(r *http.Request) (*http.Response, error) {
	if r.Method != http.MethodGet {
		d.cluster.Tap.NoteUnseenWrite()
		defer d.cluster.Tap.NoteUnseenWrite()
	}
	return d.next.RoundTrip(r)
}

// AddCluster puts a tap in front of an apiserver. The main one has the empty name.
func (h *Host) AddCluster(name string, upstream *rest.Config, workspaces tap.Workspaces) (_ *Cluster, err error) {
	c := &Cluster{}
	direct := rest.CopyConfig(upstream)
	direct.Wrap(func(next http.RoundTripper) http.RoundTripper { return directWrites{c, secretReader{h, next}} })
	if c.Direct, err = apiclient.New(direct); err != nil {
		return nil, err
	}
	if c.Tap, err = tap.Start(tap.Options{Cluster: name, Upstream: upstream, Credentials: h.Credentials, Workspaces: workspaces}); err != nil {
		return nil, err
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	h.clusters[name] = c
	return c, nil
}

// Cluster finds a cluster by name.
func (h *Host) Cluster(name string) (*Cluster, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if c := h.clusters[name]; c != nil {
		return c, nil
	}
	return nil, fmt.Errorf("no cluster %q is running: list it under clusters in profile.yaml", name)
}

func (h *Host) allClusters() map[string]*Cluster {
	h.mu.Lock()
	defer h.mu.Unlock()
	return maps.Clone(h.clusters)
}

// Main is the cluster that every host has.
func (h *Host) Main() *Cluster { return h.allClusters()[""] }

// Direct reaches the resource of an object that a tap has seen, past the tap.
func (h *Host) Direct(ref tap.Ref) dynamic.ResourceInterface {
	return h.allClusters()[ref.Cluster].Direct.Resource(ref.Resource).Namespace(ref.Namespace)
}

// AddWorkspace gives the sandbox a cluster of its own, which hides any of the host's by that name.
func (s *Sandbox) AddWorkspace(name string, c *Cluster) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.workspaces[name] = c
}

func (s *Sandbox) ownWorkspaces() map[string]*Cluster {
	s.mu.Lock()
	defer s.mu.Unlock()
	return maps.Clone(s.workspaces)
}

// Cluster finds one of the sandbox's workspaces, or else one of the host's clusters.
func (s *Sandbox) Cluster(name string) (*Cluster, error) {
	if c := s.ownWorkspaces()[name]; c != nil {
		return c, nil
	}
	return s.Host.Cluster(name)
}
