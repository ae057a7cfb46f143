package applyset

import (
	"context"
	"fmt"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/klog/v2"

	"github.com/reconform/reconform/fakes/applyset/internal/source"
)

// member is a declared object on its way through a pass.
type member struct {
	source.Object
	ref   ref
	live  *unstructured.Unstructured // nil if it does not exist
	state state
}

type state int

const (
	unplanned state = iota
	due             // to be applied
	settled         // as declared
	blocked         // not to be written in this pass
)

const kindGone = "the kind is no longer served"

// resolve finds the resource of each declared object. Faults are those of the
// commit itself.
func (p *pass) resolve() (members []*member, faults []problem) {
	if p.commit.problems != nil {
		return nil, p.commit.problems
	}
	for _, o := range p.commit.objects {
		m := &member{Object: o}
		members = append(members, m)
		mapping, err := p.mapper.RESTMapping(o.Key.GroupKind(), o.GroupVersionKind().Version)
		if err != nil {
			p.unserved(m, err)
			continue
		}
		m.ref = ref{mapping.Resource, o.Key.Namespace, o.Key.Name}
		switch namespaced := mapping.Scope.Name() == meta.RESTScopeNameNamespace; {
		case !namespaced && !p.isRoot():
			faults = append(faults, about(o, codeScope, "a RepoSync cannot manage a cluster-scoped object"))
		case !namespaced && o.Key.Namespace != "":
			faults = append(faults, about(o, codeScope, "a cluster-scoped object cannot have a namespace"))
		case namespaced && o.Key.Namespace == "":
			faults = append(faults, about(o, codeScope, "metadata.namespace is required in the source of a RootSync"))
		}
	}
	return members, faults
}

func (p *pass) unserved(m *member, err error) {
	m.state = blocked
	switch {
	case disabled(m.Object):
	case !meta.IsNoMatchError(err):
		p.fail(err, about(m.Object, "", err.Error()))
	case p.commit.defines.Has(m.Key.GroupKind()):
		p.errs = append(p.errs, err) // The CRD comes first, in this very commit.
	case p.recorded.Has(m.Key):
		p.fail(err, about(m.Object, codeResourceConflict, kindGone))
	default:
		p.fail(err, about(m.Object, codeUnknownKind, "the kind is not served"))
	}
}

// examine decides whether to apply a member.
func (p *pass) examine(ctx context.Context, m *member, contested map[source.Key]time.Time) {
	applied := p.applied[m.Key]
	if applied != "" && applied == p.watches.version(p.memberWatch(m.ref.resource), m.ref) {
		m.state = settled
		return
	}
	// That the watch does not show an object means little. It may be deleted,
	// but it may as well have lost its label, or belong to someone else.
	var err error
	switch m.live, err = p.lookup(ctx, m.ref); {
	case err != nil:
		m.state = blocked
		p.fail(err, about(m.Object, "", err.Error()))
	case m.live == nil:
		m.state = due
	case m.live.GetResourceVersion() == applied:
		m.state = settled
	default:
		m.state = p.arbitrate(m, contested)
	}
}

// arbitrate says whether a live object may be written, and reports it if not.
func (p *pass) arbitrate(m *member, contested map[source.Key]time.Time) state {
	switch p.mayTake(m.live) {
	case take:
		return due
	case contest:
		since, known := p.contested[m.Key]
		if !known {
			since = time.Now()
		}
		left := contestDelay - time.Since(since)
		if left <= 0 {
			return due
		}
		contested[m.Key] = since
		p.lookAgain(left)
	case refuse:
		p.lookAgain(lastRetry)
	}

	manager := m.live.GetAnnotations()[managerAnnotation]
	rival := fmt.Sprintf("the ApplySet %q", m.live.GetLabels()[partOfLabel])
	if manager != "" {
		// Our own watch will never show the object again, but the rival's
		// inventory changes when it lets go.
		p.watch(parseManager(manager).inventoryWatch())
		rival = fmt.Sprintf("another reconciler, %q", manager)
		if p.recorded.Has(m.Key) { // It was ours.
			rival = fmt.Sprintf("the %q reconciler", manager)
		}
	}
	p.note(about(m.Object, codeManagementConflict,
		fmt.Sprintf("the %q reconciler detected a management conflict with %s; declare the object in only one source", p.manager(), rival)))
	return blocked
}

// applyAll applies what is due. A member whose dependency is not in place is
// left for later: the dependency's own problem or retry stands for both.
func (p *pass) applyAll(ctx context.Context, members []*member) {
	inPlace := sets.New[source.Key]()
	for _, m := range members {
		if m.state == due && inPlace.HasAll(m.DependsOn...) {
			p.applyOne(ctx, m)
		}
		if m.state == settled {
			inPlace.Insert(m.Key)
		}
	}
}

func (p *pass) applyOne(ctx context.Context, m *member) {
	repo, _, _ := unstructured.NestedString(p.parent.Object, "spec", "git", "repo")
	desired := p.marked(m.Object, repo, p.commit.name)
	// The right to write was judged on this revision, so it holds for no other.
	desired.SetUID("")
	desired.SetResourceVersion("")
	if m.live != nil {
		desired.SetUID(m.live.GetUID())
		desired.SetResourceVersion(m.live.GetResourceVersion())
	}
	result, err := p.write(ctx, m.ref, desired)
	if err != nil {
		message := err.Error()
		if apierrors.IsNotFound(err) && apierrors.IsUnexpectedServerError(err) {
			message = kindGone // as a restart would say, which asks discovery anew
		}
		p.fail(err, about(m.Object, "", message))
		return
	}
	klog.FromContext(ctx).Info("Applied", "object", m.Key.String(), "commit", p.commit.name)
	p.applied[m.Key], m.state = result.GetResourceVersion(), settled
}

// drop prunes an object that has left the set, or abandons it if it is still
// declared, with management disabled.
func (p *pass) drop(ctx context.Context, key source.Key, members []*member) error {
	how := prune
	if slices.ContainsFunc(members, func(m *member) bool { return m.Key == key }) {
		how = abandon
	}
	_, err := p.remove(ctx, key, how)
	return err
}
