package kong

import (
	"encoding/json"
	"errors"
	"reflect"
	"strings"
	"sync"

	"github.com/reconform/reconform/harness/internal/base/api/v1alpha1"
	"github.com/reconform/reconform/harness/internal/observe/snapshot"
)

// history keeps what Kong held before each push of the step that has the first rejection, up to that one.
//
// A rejection leaves Kong as it was. If it stays so for good, what Kong holds in the end depends on how many
// of that step's changes the subject got in before the broken one, so each of the earlier contents is as right.
type history struct {
	mu   sync.Mutex
	step string
	held []record
}

func (h *history) beforePush(step string, now record) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if now.rejections > 0 {
		return
	}
	if step != h.step {
		h.step, h.held = step, nil
	}
	h.held = append(h.held[max(0, len(h.held)+1-maxPushes):], now)
}

// addTo returns a state that also has what the named Kong holds now, with its earlier contents as alternatives.
func (h *history) addTo(state *snapshot.State, name string, now record) (*snapshot.State, error) {
	var errs []error
	with := func(state *snapshot.State, r record) *snapshot.State {
		state = state.Clone()
		errs = append(errs, addEntities(state, name, r.status()))
		return state
	}
	end := with(state, now)
	end.Blocked = end.Blocked || now.rejections > 0
	for _, alternative := range state.Alternatives {
		end.Alternatives = append(end.Alternatives, with(alternative, now))
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	if last := len(h.held) - 1; now.rejections > 0 && last >= 0 && reflect.DeepEqual(with(state, h.held[last]).Items, end.Items) {
		for _, earlier := range h.held[:last] {
			end.Alternatives = append(end.Alternatives, with(state, earlier))
		}
	}
	return end, errors.Join(errs...)
}

func addEntities(state *snapshot.State, name string, status v1alpha1.KongStatus) error {
	entities, err := entitiesOf(status, func(section string) string { return "Kong " + name + " " + section })
	for _, e := range entities {
		state.AddEntity(e.Kind, e.Name, e.Content, e.IsSecret)
	}
	return err
}

func entitiesOf(status v1alpha1.KongStatus, kindOf func(section string) string) (all []snapshot.Entity, _ error) {
	for section, entities := range status.Entities {
		for i, raw := range entities {
			e := snapshot.Entity{Kind: kindOf(section), Name: status.Names[section][i]}
			if err := json.Unmarshal(raw.Raw, &e.Content); err != nil {
				return nil, err
			}
			delete(e.Content, "created_at")
			delete(e.Content, "updated_at")
			e.IsSecret = secretFields[section] != nil || strings.HasSuffix(section, "_credentials") || strings.HasSuffix(section, "_secrets")
			all = append(all, e)
		}
	}
	return all, nil
}
