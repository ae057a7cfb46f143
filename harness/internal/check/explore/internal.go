package explore

import (
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/reconform/reconform/harness/internal/check/execute"
	"github.com/reconform/reconform/harness/internal/project/samples"
)

// This file recognises a kind that the operator makes for a parent, and trusts to be filled in.

// markDependants finds the kinds that have no sample although their parent has one.
func markDependants(all []*kind) {
	for _, k := range all {
		hasParent := slices.ContainsFunc(all, func(other *kind) bool { return other != k && other.given > 0 && k.mayBelongTo(other) })
		k.isDependant = hasParent && !slices.ContainsFunc(k.samples[:k.given], hasContent)
	}
}

// mayBelongTo reports whether a kind has a link to another, or is named after it, as CacheRevision is after Cache.
func (k *kind) mayBelongTo(parent *kind) bool {
	isLinked := slices.ContainsFunc(k.links, func(l link) bool { return slices.Contains(l.targets, parent) })
	return isLinked || !parent.isForeign && strings.HasPrefix(k.name(), parent.name())
}

// hasContent is false for a stub, which a project may ship only so that each of its kinds has an example.
func hasContent(s samples.Sample) bool {
	return !sets.New("apiVersion", "kind", "metadata", "status").HasAll(slices.Collect(maps.Keys(s.Object.Object))...)
}

// learnWhetherInternal takes a dependant for internal if the operator fails even on the best object that was made up for it.
func (k *kind) learnWhetherInternal(best execute.Record) {
	now := best.Now()
	k.mu.Lock()
	defer k.mu.Unlock()
	k.isInternal = k.isDependant && (now.Crashed() || len(now.Failures) > 0 && !now.HasMade())
}
