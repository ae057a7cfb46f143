package session

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/reconform/reconform/harness/internal/tap"
	"github.com/reconform/reconform/reports"
)

const maxPermissions = 2000

type rule struct {
	group, resource string
	denied          bool
}

// permissions collects the RBAC rules that requests needed.
type permissions struct {
	mu    sync.Mutex
	verbs map[rule]sets.Set[string]
}

func (p *permissions) add(x *tap.Exchange, denied bool) {
	r := rule{x.APIGroup, path.Join(x.Resource, x.Subresource), denied}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.verbs == nil {
		p.verbs = map[rule]sets.Set[string]{}
	}
	if verbs, ok := p.verbs[r]; ok {
		verbs.Insert(x.Verb)
	} else if len(p.verbs) < maxPermissions {
		p.verbs[r] = sets.New(x.Verb)
	}
}

func (p *permissions) list() []reports.Permission {
	p.mu.Lock()
	defer p.mu.Unlock()
	var all []reports.Permission
	for r, verbs := range p.verbs {
		all = append(all, reports.Permission{Group: r.group, Resource: r.resource, Verbs: sets.List(verbs), Denied: r.denied})
	}
	slices.SortFunc(all, func(a, b reports.Permission) int {
		return cmp.Or(cmp.Compare(a.Group, b.Group), cmp.Compare(a.Resource, b.Resource), slices.Compare(a.Verbs, b.Verbs))
	})
	return all
}

func deniedByRBAC(message string) bool { return strings.Contains(message, `forbidden: User "`) }

// Permissions lists what the subjects have asked of the apiservers.
func (h *Hub) Permissions() []reports.Permission { return h.permissions.list() }

// MissingRules states each RBAC rule that the session's subjects lacked.
func (s *Session) MissingRules() (lines []string) {
	for _, p := range s.trace.denied.list() {
		lines = append(lines, fmt.Sprintf("the subject was denied; it lacks the rule {apiGroups: [%q], resources: [%s], verbs: [%s]}",
			p.Group, p.Resource, strings.Join(p.Verbs, ", ")))
	}
	return lines
}
