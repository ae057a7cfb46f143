package syncer

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/reconform/reconform/fakes/syncagent/internal/api"
	"github.com/reconform/reconform/fakes/syncagent/internal/kube"
	"github.com/reconform/reconform/fakes/syncagent/internal/locate"
	"github.com/reconform/reconform/fakes/syncagent/internal/mirror"
	"github.com/reconform/reconform/fakes/syncagent/internal/problem"
)

// related is an origin object that exists, and where it goes.
type related struct {
	route

	entry api.Entry
	// index counts the entry's objects from 0.
	index    int
	origin   *unstructured.Unstructured
	from, to kube.Type
}

// syncRelated syncs every entry that it can: a failing one holds up no other.
func (p *pass) syncRelated(ctx context.Context) error {
	var errs []error
	failed := func(identifier string, err error) bool {
		if err != nil {
			errs = append(errs, p.report(ctx, fmt.Errorf("related entry %q: %w", identifier, err)))
		}
		return err != nil
	}

	var wanted []related
	unknown := sets.New[string]()
	for _, entry := range p.pr.Spec.Related {
		found, err := p.find(ctx, entry)
		if failed(entry.Identifier, err) {
			unknown.Insert(entry.Identifier)
		}
		wanted = append(wanted, found...)
	}

	// Stale links go first, as a new one may have the same destination.
	p.state.Links = slices.DeleteFunc(p.state.Links, func(l *link) bool {
		if unknown.Has(l.Identifier) || slices.ContainsFunc(wanted, func(r related) bool { return r.route == l.route }) {
			return false
		}
		// The destination may get other content now, so what it was sent says nothing any more.
		l.Memory = mirror.Memory{}
		if l.From == api.Service {
			// What came up to kcp stays while the primary does.
			return !l.Cleanup
		}
		return !failed(l.Identifier, p.unlink(ctx, l))
	})

	notes := map[string]string{}
	for i, r := range wanted {
		first := slices.IndexFunc(wanted, func(other related) bool { return other.From == r.From && other.Destination == r.Destination })
		if first < i && wanted[first].Origin != r.Origin {
			failed(r.entry.Identifier, problem.Errorf("%s and %s would both become %s", wanted[first].Origin, r.Origin, r.Destination))
		} else if !failed(r.entry.Identifier, p.syncOne(ctx, r)) && r.From == api.Service {
			notes[fmt.Sprintf("%s%s.%d", api.RelatedPrefix, r.entry.Identifier, r.index)] = r.note()
		}
	}
	_, err := mirror.Mark(ctx, p.clusters[api.Kcp], p.ref, p.primary.Object, metav1.ObjectMeta{Annotations: notes})
	return errors.Join(append(errs, p.report(ctx, err), p.state.save(ctx))...)
}

// find returns the entry's origin objects. A missing one is no error.
func (p *pass) find(ctx context.Context, entry api.Entry) ([]related, error) {
	if _, err := p.watchRule(entry); err != nil {
		return nil, err
	}
	origins := p.clusters[entry.Origin]
	from, err := p.typeOn(ctx, entry, entry.Origin)
	if err != nil {
		return nil, err
	}
	to, err := p.typeOn(ctx, entry, entry.Origin.Other())
	if err != nil {
		return nil, err
	}
	pairs, err := p.Locate(ctx, locate.Search{Primary: p.primary, Entry: entry, Origin: from, Destination: to, List: origins.List})
	if err != nil {
		return nil, err
	}
	var found []related
	for _, pair := range pairs {
		origin, err := origins.Get(ctx, pair.Origin)
		if err != nil {
			return nil, err
		}
		if origin != nil && origin.GetDeletionTimestamp() == nil {
			found = append(found, related{route: route{pair, entry.Origin}, entry: entry, index: len(found), origin: origin, from: from, to: to})
		}
	}
	return found, nil
}

func (p *pass) typeOn(ctx context.Context, entry api.Entry, side api.Side) (kube.Type, error) {
	t, err := p.clusters[side].Type(ctx, entry.On(side))
	if err != nil {
		return t, fmt.Errorf("on the %s side, %w", side, err)
	}
	return t, nil
}

func (p *pass) syncOne(ctx context.Context, r related) error {
	l := p.state.link(r.route)
	l.Identifier, l.Cleanup = r.entry.Identifier, r.entry.Cleanup
	if r.From == api.Kcp {
		if err := p.state.save(ctx); err != nil {
			return err
		}
		if err := kube.AddFinalizer(ctx, p.clusters[api.Kcp], r.Origin, r.origin, p.holdPrefix(r.route)+p.id); err != nil {
			return err
		}
	}

	destinations := p.clusters[r.From.Other()]
	want, err := mirror.ContentOf(r.origin, r.from.HasStatus || r.to.HasStatus)
	if err != nil {
		return err
	}
	live, err := destinations.Get(ctx, r.Destination)
	if err != nil {
		return err
	}
	live, err = p.Mirror(ctx, mirror.Job{
		Want: want, Cluster: destinations, Type: r.to, Ref: r.Destination, Live: live,
		Memory: &l.Memory, Save: p.state.save,
	})
	switch {
	case err != nil:
	case live.GetDeletionTimestamp() != nil:
		err = fmt.Errorf("replacing %s: %w", r.Destination, errHeld)
	case r.entry.SyncStatus && r.to.HasStatus:
		_, err = mirror.Status(ctx, destinations, r.Destination, live, r.origin)
	}
	return err
}

// holdPrefix starts the finalizer that a primary puts on an origin object in kcp;
// the primary's id ends it. So no agent or primary takes off another's
// finalizer, and each can see whether another still needs the same copy.
func (p *pass) holdPrefix(r route) string {
	return api.Prefix + "related-" + api.Digest(p.Agent, r.Destination.String()) + "-"
}

// unlink undoes syncOne. It never deletes the origin.
func (p *pass) unlink(ctx context.Context, l *link) error {
	if l.From == api.Service {
		if !l.Cleanup {
			return nil
		}
		return p.remove(ctx, api.Kcp, l.Destination)
	}

	workspace, prefix := p.clusters[api.Kcp], p.holdPrefix(l.route)
	origin, err := workspace.Get(ctx, l.Origin)
	if err != nil {
		return err
	}
	if origin == nil {
		return p.remove(ctx, api.Service, l.Destination)
	}
	// If two primaries let go at once, the second Release meets a conflict, and its retry removes the copy.
	shared := slices.ContainsFunc(origin.GetFinalizers(), func(f string) bool { return strings.HasPrefix(f, prefix) && f != prefix+p.id })
	if !shared {
		if err := p.remove(ctx, api.Service, l.Destination); err != nil {
			return err
		}
	}
	return p.Release(ctx, workspace, l.Origin, origin, prefix+p.id)
}

// note tells the primary's owner where a related object has arrived.
func (r related) note() string {
	encoded, _ := json.Marshal(struct { // Strings always encode.
		Namespace  string `json:"namespace,omitempty"`
		Name       string `json:"name"`
		APIVersion string `json:"apiVersion"`
		Kind       string `json:"kind"`
	}{r.Destination.Namespace, r.Destination.Name, r.to.Resource.GroupVersion().String(), r.to.Kind})
	return string(encoded)
}
