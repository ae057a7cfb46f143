package applyset

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/reconform/reconform/fakes/applyset/internal/source"
)

// pass holds what one comparison of the commit with the cluster has found.
type pass struct {
	*reconciler
	watchCtx context.Context

	parent   *unstructured.Unstructured
	record   *unstructured.Unstructured // the ResourceGroup; nil if there is none
	recorded inventory
	watched  sets.Set[target]

	problems []problem
	errs     []error // what a retry may cure
	again    time.Duration
}

func (p *pass) run(ctx context.Context) error {
	var err error
	p.watched = sets.New(p.parentWatch())
	if p.parent, err = p.get(ctx, p.parentRef()); p.parent == nil {
		return err
	}
	deleting := p.parent.GetDeletionTimestamp() != nil
	if reason := p.foreign(p.parent); reason != "" {
		if deleting {
			return p.releaseParent(ctx)
		}
		return p.updateStatus(ctx, func(s *status) { s.stall(reason) })
	}
	if err := p.readInventory(ctx); err != nil {
		return err
	}
	if deleting {
		return p.finalize(ctx)
	}
	return p.sync(ctx)
}

func (p *pass) sync(ctx context.Context) error {
	p.readSource()
	members, faults := p.resolve()
	if faults != nil {
		if err := p.claimParent(ctx, p.recorded); err != nil {
			return err
		}
		p.lookAgain(lastRetry)
		return p.updateStatus(ctx, func(s *status) { s.rejected(p.commit.name, faults) })
	}

	// Whatever may be a member is on record before it is written, and stays
	// there until it is gone, so that no crash leaks an object.
	wanted := p.plan(ctx, members)
	dropped := p.recorded.Difference(wanted)
	if err := p.writeInventory(ctx, p.ahead(p.recorded, wanted)); err != nil {
		return err
	}
	p.applyAll(ctx, members)
	for _, key := range sorted(dropped) {
		if err := p.drop(ctx, key, members); err != nil {
			p.fail(err, problem{Message: fmt.Sprintf("removing %s: %v", key, err)})
			wanted.Insert(key)
		}
	}
	if err := p.writeInventory(ctx, wanted); err != nil {
		return err
	}
	p.watches.keep(p.watched)

	failed := errors.Join(p.errs...)
	if failed != nil && p.failures < quietFailures {
		return failed
	}
	// A failure without a problem is a wait for a new CRD to be served.
	syncing := failed != nil && p.problems == nil
	// The order in which they were found depends on what this process knew already.
	slices.SortStableFunc(p.problems, func(a, b problem) int { return strings.Compare(a.Message, b.Message) })
	return errors.Join(failed, p.updateStatus(ctx, func(s *status) { s.synced(p.commit.name, p.report(p.problems), syncing) }))
}

// plan decides about each member, and returns the inventory that will result.
func (p *pass) plan(ctx context.Context, members []*member) inventory {
	wanted := inventory{}
	contested := map[source.Key]time.Time{}
	for _, m := range members {
		if disabled(m.Object) {
			m.state = settled
			continue
		}
		if m.state == unplanned {
			p.watch(p.memberWatch(m.ref.resource))
			p.examine(ctx, m, contested)
		}
		if m.state != blocked || p.recorded.Has(m.Key) {
			wanted.Insert(m.Key)
		}
	}
	p.contested = contested
	return wanted
}

func (p *pass) watch(t target) {
	p.watched.Insert(t)
	p.watches.start(p.watchCtx, t)
}

func (p *pass) lookAgain(after time.Duration) {
	if p.again == 0 || after < p.again {
		p.again = after
	}
}

// fail notes a failed request. It gives the problem its code, if it has none.
func (p *pass) fail(err error, found problem) {
	if found.Code == "" {
		found.Code = p.classify(err)
	}
	p.note(found)
	p.errs = append(p.errs, err)
}

func (p *pass) note(found problem) {
	p.metrics.count(found.Code)
	p.problems = append(p.problems, found)
}
