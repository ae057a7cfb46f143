package applyset

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync/atomic"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/client-go/tools/cache"

	"github.com/reconform/reconform/fakes/reference"
)

type defect struct {
	reference.Defect
	inject func(*reconciler)
}

func defects() []defect {
	at := func(name, scenario, step string, inject func(*reconciler)) defect {
		return defect{reference.Defect{Name: name, Scenario: "applyset/" + scenario, Step: step}, inject}
	}
	under := func(name, scenario, fault string, inject func(*reconciler)) defect {
		return defect{reference.Defect{Name: name, Scenario: "applyset/" + scenario, Perturb: fault}, inject}
	}
	return []defect{
		at("unfiltered-watch", "member-watches-select-on-the-set", "1", watchEverything),
		at("label-removal-taken-for-deletion", "removed-label-is-put-back", "1", trustTheFilter),
		at("deletion-during-apply-lost", "member-deleted-during-apply-comes-back", "3", ignoreDeletionsWhileApplying),
		at("label-kept-on-abandonment", "disabled-object-is-abandoned", "1", keepTheLabel),
		at("duplicate-conflict-entries", "one-object-gives-one-conflict-entry", "2", repeatConflicts),
		at("conflict-never-clears", "conflict-clears-when-newcomer-withdraws", "2", rememberConflicts),
		at("version-conflict-taken-for-dispute", "version-conflict-is-retried", "1", confuseConflicts),
		at("repo-overwrites-root", "repo-cannot-take-from-root", "1", takeEverything),
		at("prunes-adopted-object", "moved-object-survives-old-owners-prune", "3", trustTheInventory),
		under("inventory-forgets-before-prune", "dropped-object-is-pruned", "crash", forgetFirst),
		under("relist-goes-unnoticed", "deleted-member-is-recreated", "watch", ignoreRelists),
	}
}

func inject(r *reconciler, name string) error {
	if name == "" {
		return nil
	}
	for _, d := range defects() {
		if d.Name == name {
			d.inject(r)
			return nil
		}
	}
	return fmt.Errorf("applyset has no defect %q", name)
}

func watchEverything(r *reconciler) { r.selector = "" }

// trustTheFilter takes what has left the filtered view for gone, and creates it.
func trustTheFilter(r *reconciler) {
	r.lookup = func(ctx context.Context, at ref) (*unstructured.Unstructured, error) {
		live, err := r.get(ctx, at)
		if live == nil || live.GetLabels()[partOfLabel] != r.id() {
			return nil, err
		}
		return live, nil
	}
	r.write = func(ctx context.Context, at ref, desired *unstructured.Unstructured) (*unstructured.Unstructured, error) {
		if desired.GetUID() == "" {
			return r.at(at).Create(ctx, desired, metav1.CreateOptions{FieldManager: fieldManager})
		}
		return r.apply(ctx, at, desired)
	}
}

// ignoreDeletionsWhileApplying takes them for the reconciler's own doing.
func ignoreDeletionsWhileApplying(r *reconciler) {
	var applying atomic.Bool
	r.write = func(ctx context.Context, at ref, desired *unstructured.Unstructured) (*unstructured.Unstructured, error) {
		applying.Store(true)
		defer applying.Store(false)
		return r.apply(ctx, at, desired)
	}
	r.watches.feed = func(v *view) cache.ReflectorStore { return pausedView{v, &applying} }
}

type pausedView struct {
	*view
	paused *atomic.Bool
}

func (v pausedView) Delete(object any) error {
	if v.paused.Load() {
		return nil
	}
	return v.view.Delete(object)
}

func keepTheLabel(r *reconciler) {
	r.strip = func(live *unstructured.Unstructured) {
		r.unmark(live)
		live.SetLabels(labels.Merge(live.GetLabels(), labels.Set{partOfLabel: r.id()}))
	}
}

// repeatConflicts tells one conflict from another by its commit too, so an
// object gains an entry with each commit that still declares it.
func repeatConflicts(r *reconciler) {
	byCommit := map[string][]problem{}
	r.report = func(found []problem) (all []problem) {
		if len(found) == 0 {
			clear(byCommit)
		}
		byCommit[r.commit.name] = found
		for _, commit := range slices.Sorted(maps.Keys(byCommit)) {
			all = append(all, byCommit[commit]...)
		}
		return all
	}
}

// rememberConflicts clears a conflict only by applying its object, which never
// happens to one that has left the source.
func rememberConflicts(r *reconciler) {
	open := map[string]problem{}
	r.write = func(ctx context.Context, at ref, desired *unstructured.Unstructured) (*unstructured.Unstructured, error) {
		delete(open, at.name)
		return r.apply(ctx, at, desired)
	}
	r.report = func(found []problem) (all []problem) {
		for _, p := range found {
			if p.Code == codeManagementConflict {
				open[p.Resources[0].Name] = p
			} else {
				all = append(all, p)
			}
		}
		for _, name := range slices.Sorted(maps.Keys(open)) {
			all = append(all, open[name])
		}
		return all
	}
}

func confuseConflicts(r *reconciler) {
	r.classify = func(err error) string {
		if apierrors.IsConflict(err) {
			return codeManagementConflict
		}
		return codeOf(err)
	}
}

func takeEverything(r *reconciler) {
	r.mayTake = func(*unstructured.Unstructured) right { return take }
}

func trustTheInventory(r *reconciler) {
	r.mayRemove = func(*unstructured.Unstructured) bool { return true }
}

// forgetFirst saves a write by recording the final inventory at once. A crash
// before the prune then leaks the object.
func forgetFirst(r *reconciler) {
	r.ahead = func(_, wanted inventory) inventory { return wanted }
}

// ignoreRelists acts on events only, and takes a later list for old news.
func ignoreRelists(r *reconciler) {
	r.watches.feed = func(v *view) cache.ReflectorStore { return eventsOnlyView{v} }
}

type eventsOnlyView struct{ *view }

func (v eventsOnlyView) Replace(objects []any, version string) error {
	if v.versions == nil {
		return v.view.Replace(objects, version)
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	v.reset(objects)
	return nil
}
