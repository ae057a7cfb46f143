package syncer

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/reconform/reconform/fakes/syncagent/internal/api"
	"github.com/reconform/reconform/fakes/syncagent/internal/kube"
	"github.com/reconform/reconform/fakes/syncagent/internal/locate"
	"github.com/reconform/reconform/fakes/syncagent/internal/mirror"
)

const stateKey = "state.json"

// state is all that the agent remembers of one primary. It lives in a Secret,
// because it holds the content of related Secrets.
type state struct {
	Primary mirror.Memory `json:"primary"`
	Links   []*link       `json:"links,omitempty"`

	cluster *kube.Cluster
	ref     kube.Ref
	version string // the Secret's resourceVersion; empty while there is none
	saved   []byte
}

// link records a related object before the agent touches it. Cleanup goes by
// the links, so it also reaches what the primary no longer refers to.
type link struct {
	route
	mirror.Memory

	Identifier string `json:"identifier"`
	Cleanup    bool   `json:"cleanup,omitempty"`
}

// route identifies a link: by side, resource, namespace and name.
type route struct {
	locate.Pair

	From api.Side `json:"from"`
}

func loadState(ctx context.Context, cluster *kube.Cluster, ref kube.Ref) (*state, error) {
	s := &state{cluster: cluster, ref: ref}
	secret, err := cluster.Get(ctx, ref)
	if secret == nil {
		return s, err
	}
	s.version = secret.GetResourceVersion()
	encoded, _, _ := unstructured.NestedString(secret.Object, "data", stateKey)
	if s.saved, err = base64.StdEncoding.DecodeString(encoded); err == nil {
		err = json.Unmarshal(s.saved, s)
	}
	if err != nil {
		return nil, fmt.Errorf("%s is damaged; delete it to sync afresh: %w", ref, err)
	}
	return s, nil
}

// link returns the link for a route, and adds it if it is new.
func (s *state) link(r route) *link {
	for _, l := range s.Links {
		if l.route == r {
			return l
		}
	}
	l := &link{route: r}
	s.Links = append(s.Links, l)
	return l
}

// save writes the Secret if the state has changed.
func (s *state) save(ctx context.Context) error {
	encoded, err := json.Marshal(s)
	if err != nil || bytes.Equal(encoded, s.saved) {
		return err
	}
	secret := &unstructured.Unstructured{Object: map[string]any{
		"data": map[string]any{stateKey: base64.StdEncoding.EncodeToString(encoded)},
	}}
	secret.SetGroupVersionKind(api.Secrets.GroupVersion().WithKind("Secret"))
	secret.SetName(s.ref.Name)
	secret.SetLabels(map[string]string{api.Prefix + "object-state": "true"})
	secret.SetResourceVersion(s.version)
	if s.version == "" {
		secret, err = s.cluster.For(s.ref).Create(ctx, secret, metav1.CreateOptions{})
	} else {
		secret, err = s.cluster.For(s.ref).Update(ctx, secret, metav1.UpdateOptions{})
	}
	if err != nil {
		return fmt.Errorf("saving %s: %w", s.ref, err)
	}
	s.version, s.saved = secret.GetResourceVersion(), encoded
	return nil
}

func (s *state) discard(ctx context.Context) error {
	if s.version == "" {
		return nil
	}
	return s.cluster.For(s.ref).Delete(ctx, s.ref.Name, metav1.DeleteOptions{})
}
