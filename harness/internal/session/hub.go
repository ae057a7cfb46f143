// Package session gives each scenario its own subjects, Kong, gate and trace on
// shared apiservers, and carries out the harness objects that it creates.
package session

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"

	"github.com/reconform/reconform/harness/internal/apiclient"
	"github.com/reconform/reconform/harness/internal/kongtap"
	"github.com/reconform/reconform/harness/internal/proc"
	"github.com/reconform/reconform/harness/internal/subject"
	"github.com/reconform/reconform/harness/internal/tap"
)

// HubOptions describes a Hub.
type HubOptions struct {
	Workspace *proc.Workspace
	Kong      kongtap.Backend
	// SubjectFor picks the subject of a Controller whose session has none.
	SubjectFor func(profile string) (*subject.Subject, error)
	// NoGate lets every read pass at once.
	NoGate bool
}

// Hub routes the requests of all taps to sessions.
type Hub struct {
	HubOptions
	ctx         context.Context
	credentials *tap.Credentials
	permissions permissions

	mu       sync.Mutex
	clusters map[string]*Cluster
	sessions map[*Session]bool
	// past has the namespaces of the sessions that have ended.
	past        map[string]bool
	shared      []*Process
	sharedErr   error
	kongVersion string
}

// Cluster is one apiserver.
type Cluster struct {
	Tap *tap.Tap
	// Direct bypasses the tap.
	Direct *apiclient.Client
}

// NewHub makes a Hub with no clusters. Its sessions fail with the cause when ctx ends.
func NewHub(ctx context.Context, o HubOptions) (*Hub, error) {
	credentials, err := tap.NewCredentials()
	if err != nil {
		return nil, err
	}
	if o.Kong == nil {
		o.Kong = kongtap.Mock
	}
	return &Hub{HubOptions: o, ctx: ctx, credentials: credentials, clusters: map[string]*Cluster{}, sessions: map[*Session]bool{}, past: map[string]bool{}}, nil
}

// AddCluster puts a tap in front of an apiserver. The main one has the empty name.
func (h *Hub) AddCluster(name string, upstream *rest.Config, workspacePaths bool) (_ *Cluster, err error) {
	c := &Cluster{}
	if c.Direct, err = apiclient.New(upstream); err != nil {
		return nil, err
	}
	if c.Tap, err = tap.Start(tap.Options{Cluster: name, Upstream: upstream, Credentials: h.credentials, WorkspacePaths: workspacePaths}); err != nil {
		return nil, err
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	h.clusters[name] = c
	return c, nil
}

// Cluster finds a cluster by name.
func (h *Hub) Cluster(name string) (*Cluster, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if c := h.clusters[name]; c != nil {
		return c, nil
	}
	return nil, fmt.Errorf("no cluster %q is running: list it under clusters in profile.yaml", name)
}

func (h *Hub) allClusters() map[string]*Cluster {
	h.mu.Lock()
	defer h.mu.Unlock()
	return maps.Clone(h.clusters)
}

func (h *Hub) main() *Cluster { return h.allClusters()[""] }

// KongVersion is the newest version that any Kong has reported, or empty.
func (h *Hub) KongVersion() string {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.kongVersion
}

// Driver returns an identity for a test driver that is bound to no session.
// Its harness objects open a session in their namespace, and deleting the namespace closes it.
func (h *Hub) Driver() *Identity { return h.identity(&actor{role: driving, name: "kuttl"}) }

// Bystander returns an identity whose requests are never held or disturbed.
// Its writes count as activity in the session that they touch.
func (h *Hub) Bystander(name string) *Identity {
	return h.identity(&actor{role: standingBy, name: name})
}

// open returns the open sessions.
func (h *Hub) open() []*Session {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.Collect(maps.Keys(h.sessions))
}

func (h *Hub) isPast(namespace string) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.past[namespace]
}

// concerned finds the sessions that a request is about, by its namespace or
// else by a namespace's name within the object's.
func (h *Hub) concerned(x *tap.Exchange) (found []*Session) {
	open := h.open()
	for _, belongs := range []func(*Session) bool{
		func(s *Session) bool { return s.Namespace == x.Namespace },
		func(s *Session) bool { return strings.Contains(x.Namespace+"/"+x.Name, s.Namespace) },
	} {
		for _, s := range open {
			if !s.Everything && belongs(s) {
				found = append(found, s)
			}
		}
		if found != nil {
			break
		}
	}
	return found
}

// StopSubjects stops every session and every shared process.
func (h *Hub) StopSubjects() {
	var wg sync.WaitGroup
	for _, s := range h.open() {
		wg.Go(s.Stop)
	}
	for _, p := range h.Shared() {
		wg.Go(p.Stop)
	}
	wg.Wait()
}

// CloseTaps ends every connection.
func (h *Hub) CloseTaps() {
	for _, c := range h.allClusters() {
		c.Tap.Close()
	}
}

// DeleteNamespace begins to delete a namespace in every cluster that has it.
func (h *Hub) DeleteNamespace(ctx context.Context, name string) {
	for _, c := range h.allClusters() {
		// What stays goes with the control plane.
		_ = c.Direct.Resource(corev1.SchemeGroupVersion.WithResource("namespaces")).Delete(ctx, name, metav1.DeleteOptions{})
	}
}
