package trace

import (
	"cmp"
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/reconform/reconform/harness/internal/observe/tap"
	"github.com/reconform/reconform/reports"
)

const maxPermissions = 2000

type permission struct {
	group, resource string
	denied          bool
}

// Permissions collects the RBAC rules that requests needed. Its zero value is empty, and it is safe for concurrent use.
type Permissions struct {
	mu    sync.Mutex
	verbs map[permission]sets.Set[string]
}

// Add notes rules that were used, and rules that were lacking.
func (p *Permissions) Add(used, lacking []tap.Rule) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.verbs == nil {
		p.verbs = map[permission]sets.Set[string]{}
	}
	for i, rule := range slices.Concat(used, lacking) {
		key := permission{rule.Group, rule.Resource, i >= len(used)}
		if verbs, ok := p.verbs[key]; ok {
			verbs.Insert(rule.Verb)
		} else if len(p.verbs) < maxPermissions {
			p.verbs[key] = sets.New(rule.Verb)
		}
	}
}

// hasFallenBack reports whether a denial is that of a stream over WebSocket, after which client-go has opened it over SPDY.
// The first is a get and the second a create, and an operator that may do only that lacks nothing.
func (p *Permissions) hasFallenBack(key permission) bool {
	isStream := key.group == "" && (key.resource == "pods/exec" || key.resource == "pods/portforward")
	return key.denied && isStream && !p.verbs[key].Has("create") && p.verbs[permission{resource: key.resource}].Has("create")
}

// List returns the rules, sorted.
func (p *Permissions) List() []reports.Permission {
	p.mu.Lock()
	defer p.mu.Unlock()
	var all []reports.Permission
	for key, verbs := range p.verbs {
		if !p.hasFallenBack(key) {
			all = append(all, reports.Permission{Group: key.group, Resource: key.resource, Verbs: sets.List(verbs), Denied: key.denied})
		}
	}
	slices.SortFunc(all, func(a, b reports.Permission) int {
		return cmp.Or(cmp.Compare(a.Group, b.Group), cmp.Compare(a.Resource, b.Resource), slices.Compare(a.Verbs, b.Verbs))
	})
	return all
}
