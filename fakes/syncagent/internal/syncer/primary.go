package syncer

import (
	"cmp"
	"context"
	"crypto/sha1"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/reconform/reconform/fakes/syncagent/internal/api"
	"github.com/reconform/reconform/fakes/syncagent/internal/kube"
	"github.com/reconform/reconform/fakes/syncagent/internal/locate"
	"github.com/reconform/reconform/fakes/syncagent/internal/mirror"
	"github.com/reconform/reconform/fakes/syncagent/internal/problem"
)

var (
	// errHeld asks for a retry while a finalizer holds a deleted object.
	errHeld = errors.New("a finalizer holds it")
	// errSuperseded holds a primary back until its loop is replaced.
	errSuperseded = errors.New("the PublishedResource has changed")
	// errNoCopy says that a primary has no copy and cannot get one.
	errNoCopy = errors.New("no name for the copy")
)

// pass is one reconcile of one primary.
type pass struct {
	*loop

	primary  locate.Primary
	ref      kube.Ref
	clusters map[api.Side]*kube.Cluster
	state    *state
	// id stands for this agent and primary in names.
	id string
}

func (l *loop) reconcile(ctx context.Context, key primaryKey) error {
	p, err := l.begin(ctx, key)
	switch {
	case p == nil:
		return err
	case p.primary.Object.GetDeletionTimestamp() != nil:
		return p.report(ctx, p.finalize(ctx))
	}
	if err := p.syncPrimary(ctx); err != nil {
		return p.report(ctx, err)
	}
	return p.syncRelated(ctx)
}

// begin returns nil if there is nothing to do.
func (l *loop) begin(ctx context.Context, key primaryKey) (*pass, error) {
	workspace, err := l.workspace(key.Cluster)
	if workspace == nil || key.Name == "" {
		return nil, err
	}
	p := &pass{
		loop:     l,
		primary:  locate.Primary{ClusterName: key.Cluster},
		ref:      l.sides[api.Kcp].Ref(key.Namespace, key.Name),
		clusters: map[api.Side]*kube.Cluster{api.Kcp: workspace, api.Service: l.service},
	}
	p.id = api.Digest(l.Agent, key.Cluster, p.ref.String())
	if p.primary.Object, err = workspace.Get(ctx, p.ref); p.primary.Object == nil {
		return nil, err
	}
	// An edit of the PublishedResource counts from the moment it is stored, not
	// from when the manager hears of it and replaces this loop.
	if current, err := l.Catalog.Get(ctx, l.pr.Name); current == nil || current.UID != l.pr.UID || current.Generation != l.pr.Generation {
		return nil, cmp.Or(err, errSuperseded)
	}

	if l.pr.Spec.EnableWorkspacePaths {
		cluster, err := workspace.For(kube.Ref{Resource: api.LogicalClusters}).Get(ctx, "cluster", metav1.GetOptions{})
		if err != nil {
			return nil, fmt.Errorf("reading the path of workspace %s: %w", key.Cluster, err)
		}
		p.primary.ClusterPath = cluster.GetAnnotations()[api.Path]
	}
	if p.state, err = loadState(ctx, l.service, kube.Ref{Resource: api.Secrets, Namespace: l.Namespace, Name: "obj-state-" + key.Cluster + "-" + p.id}); err != nil {
		return nil, err
	}
	return p, nil
}

func (p *pass) report(ctx context.Context, err error) error {
	if err == nil {
		return nil
	}
	return p.Problems.Report(ctx, p.pr, "CannotSync", fmt.Errorf("%s in workspace %s: %w", p.ref, p.primary.ClusterName, err))
}

func (p *pass) syncPrimary(ctx context.Context) error {
	workspace, copies := p.clusters[api.Kcp], p.sides[api.Service].Type
	ref, live, err := p.findCopy(ctx)
	if err != nil {
		return err
	}
	// The finalizer comes first, so that no copy is ever left without a primary.
	if err := kube.AddFinalizer(ctx, workspace, p.ref, p.primary.Object, api.Finalizer); err != nil {
		return err
	}
	want, err := mirror.ContentOf(p.primary.Object, copies.HasStatus)
	if err != nil {
		return err
	}
	annotations := map[string]string{api.RemoteName: p.ref.Name}
	if p.ref.Namespace != "" {
		annotations[api.RemoteNamespace] = p.ref.Namespace
	}
	p.primary.Copy, err = p.Mirror(ctx, mirror.Job{
		Want: want, Cluster: p.service, Type: copies, Ref: ref, Live: live,
		Labels: labels.Merge(p.linkLabels(), labels.Set{api.AgentName: p.Agent}), Annotations: annotations,
		Memory: &p.state.Primary, Save: p.state.save,
	})
	if err != nil || !copies.HasStatus {
		return err
	}
	p.primary.Object, err = mirror.Status(ctx, workspace, p.ref, p.primary.Object, p.primary.Copy)
	return err
}

// linkLabels select the copy. Names can be too long for a label, so they are hashed.
func (p *pass) linkLabels() labels.Set {
	hash := func(text string) string {
		sum := sha1.Sum([]byte(text))
		return hex.EncodeToString(sum[:])
	}
	set := labels.Set{api.RemoteCluster: p.primary.ClusterName, api.RemoteNameHash: hash(p.ref.Name)}
	if p.ref.Namespace != "" {
		set[api.RemoteNamespaceHash] = hash(p.ref.Namespace)
	}
	return set
}

// findCopy returns the object with the link labels. Failing that, it returns the
// name for a new copy and any object there, to be adopted.
func (p *pass) findCopy(ctx context.Context) (kube.Ref, *unstructured.Unstructured, error) {
	copies, link := p.sides[api.Service].Type, p.linkLabels()
	found, err := p.service.List(ctx, copies.Resource, "", link.String())
	switch {
	case err != nil:
		return kube.Ref{}, nil, err
	case len(found) == 1:
		return copies.Ref(found[0].GetNamespace(), found[0].GetName()), &found[0], nil
	case len(found) > 1:
		return kube.Ref{}, nil, problem.Errorf("%d objects have the labels of its copy, %s", len(found), link)
	}

	ref, err := p.primary.CopyRef(p.pr.Spec, copies)
	if err != nil {
		return ref, nil, fmt.Errorf("%w: %w", errNoCopy, err)
	}
	live, err := p.service.Get(ctx, ref)
	if live != nil && labels.Conflicts(live.GetLabels(), link) {
		return ref, nil, problem.Errorf("%w: %s belongs to another primary", errNoCopy, ref)
	}
	return ref, live, err
}

// finalize removes the related objects, then the copy, and then lets the primary go.
func (p *pass) finalize(ctx context.Context) error {
	if !slices.Contains(p.primary.Object.GetFinalizers(), api.Finalizer) {
		return nil
	}
	var errs []error
	for _, l := range p.state.Links {
		errs = append(errs, p.unlink(ctx, l))
	}
	if err := errors.Join(errs...); err != nil {
		return err
	}

	ref, live, err := p.findCopy(ctx)
	if err != nil && !errors.Is(err, errNoCopy) {
		return err
	}
	if live != nil {
		if err := p.remove(ctx, api.Service, ref); err != nil {
			return err
		}
	}
	if err := p.state.discard(ctx); err != nil {
		return err
	}
	return p.Release(ctx, p.clusters[api.Kcp], p.ref, p.primary.Object, api.Finalizer)
}

func (p *pass) remove(ctx context.Context, side api.Side, ref kube.Ref) error {
	gone, err := p.Remove(ctx, p.clusters[side], ref)
	if !gone {
		return fmt.Errorf("deleting %s: %w", ref, cmp.Or(err, errHeld))
	}
	return nil
}
