package sandbox

import (
	"slices"

	"github.com/reconform/reconform/harness/internal/observe/snapshot"
)

// OpenBackstage opens a sandbox in which nothing is run or recorded. It has the harness objects that shared subjects depend on.
// The caller closes it.
func (h *Host) OpenBackstage(o Options) (*Sandbox, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	o.Scope = WholeHost
	s, err := h.openLocked(o)
	if err != nil {
		return nil, err
	}
	delete(h.sandboxes, s)
	s.isBackstage = true
	return s, nil
}

// Audience returns the sandboxes in which the requests to this one's dependencies count as activity.
func (s *Sandbox) Audience() []*Sandbox {
	if s.isBackstage {
		return s.Host.Sandboxes()
	}
	return []*Sandbox{s}
}

// AddHolder registers a dependency of the shared subjects, which must be idle. What it holds now is no object's doing,
// and Holdings leaves it out: a controller may send a placeholder in place of an empty configuration.
func (h *Host) AddHolder(holder snapshot.Holder) error {
	idle, err := holder.Holdings()
	h.mu.Lock()
	defer h.mu.Unlock()
	h.holders, h.idleEntities = append(h.holders, holder), append(h.idleEntities, idle.Entities...)
	return err
}

// HasHolders reports whether the shared subjects have a dependency.
func (h *Host) HasHolders() bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return len(h.holders) > 0
}

// Holdings returns what the dependencies of the shared subjects hold.
func (h *Host) Holdings() (all snapshot.Holdings, _ error) {
	h.mu.Lock()
	holders, idle := h.holders, h.idleEntities
	h.mu.Unlock()
	for _, holder := range holders {
		held, err := holder.Holdings()
		if err != nil {
			return all, err
		}
		all.Entities = append(all.Entities, held.Entities...)
		all.Rejections += held.Rejections
		all.IsBehind = all.IsBehind || held.IsBehind
	}
	all.Entities = slices.DeleteFunc(all.Entities, func(e snapshot.Entity) bool {
		return slices.ContainsFunc(idle, func(other snapshot.Entity) bool { return other.Kind == e.Kind && other.Name == e.Name })
	})
	return all, nil
}
