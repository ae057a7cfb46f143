package perturb

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"sync"

	"github.com/reconform/reconform/harness/internal/api/v1alpha1"
	"github.com/reconform/reconform/harness/internal/session"
)

// kongs is the status of each Kong, by name.
type kongs map[string]v1alpha1.KongStatus

func (k kongs) rejected() bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(k)), func(s v1alpha1.KongStatus) bool { return s.Rejected > 0 })
}

// withKong returns a state that also has Kong's entities.
func (s *state) withKong(k kongs) (*state, error) {
	with := *s
	with.things, with.rejected = maps.Clone(s.things), k.rejected()
	for name, status := range k {
		for section, entities := range status.Entities {
			for i, raw := range entities {
				var entity map[string]any
				if err := json.Unmarshal(raw.Raw, &entity); err != nil {
					return nil, err
				}
				with.addEntity("Kong "+name+" "+section, status.Names[section][i], entity)
			}
		}
	}
	return &with, nil
}

// approach keeps what Kong held before each push of the step that has the first rejection, up to that one.
// It disturbs nothing.
type approach struct {
	mu   sync.Mutex
	step string
	held []kongs
}

func (a *approach) Disturb(s *session.Session, c *session.Call) bool {
	if c.Kong != nil && c.Kong.Push && !c.Kong.Idle {
		a.beforePush(s.Step(), s.Kongs())
	}
	return false
}

func (a *approach) beforePush(step string, now kongs) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if now.rejected() {
		return
	}
	if step != a.step {
		a.step, a.held = step, nil
	}
	a.held = append(a.held, now)
}

// allowSooner sets blockedSooner in a clean run's end state. If a rejection left Kong as it was for good, then what it holds
// depends on how many of that step's changes the subject got in before the broken one, so the earlier contents are as right.
func (a *approach) allowSooner(r *recording) error {
	a.mu.Lock()
	defer a.mu.Unlock()
	if r.state == nil || !r.state.rejected {
		return nil
	}
	var states []*state
	for _, k := range a.held {
		s, err := r.objects.withKong(k)
		if err != nil {
			return err
		}
		states = append(states, s)
	}
	if last := len(states) - 1; last >= 0 && reflect.DeepEqual(states[last].things, r.state.things) {
		r.state.blockedSooner = states[:last]
	}
	return nil
}
