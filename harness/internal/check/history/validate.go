package history

import (
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"
)

// Validate returns an error if the history cannot be run.
func (h History) Validate() error {
	created, injected := sets.New[Name](), false
	for i, s := range h.Steps {
		needsTarget := slices.Contains([]Verb{Create, Patch, Delete, Rewrite, Reconcile}, s.Verb)
		switch {
		case !needsTarget && !slices.Contains([]Verb{Restart, Downgrade, Upgrade, Inject, Recover, Impair, Heal, Wait}, s.Verb):
			return fmt.Errorf("steps[%d]: there is no verb %q", i, s.Verb)
		case needsTarget && h.Objects[s.Target] == nil:
			return fmt.Errorf("steps[%d]: there is no object %q", i, s.Target)
		case needsTarget && created.Has(s.Target) == (s.Verb == Create):
			return fmt.Errorf("steps[%d]: cannot %s %s here; an object is created once, and again only after its deletion", i, s.Verb, s.Target)
		case s.Verb == Inject && injected, s.Verb == Recover && !injected:
			return fmt.Errorf("steps[%d]: each inject needs one recover", i)
		case s.Verb == Impair && !s.Trouble.isKnown():
			return fmt.Errorf("steps[%d]: there is no trouble %q", i, s.Trouble)
		case s.Verb == Heal && (s.Trouble != "" || h.First(i).Trouble() == ""):
			return fmt.Errorf("steps[%d]: heal names no trouble, and ends that of the impair before it", i)
		case s.Owner != "" && !created.Has(s.Owner):
			return fmt.Errorf("steps[%d]: the owner %q does not exist here", i, s.Owner)
		case s.Hurry && i == len(h.Steps)-1:
			return fmt.Errorf("steps[%d]: the last step is judged, so it cannot hurry", i)
		case s.Verb == Create:
			created.Insert(s.Target)
		case s.Is(Delete, s.Target) && !s.Held:
			created.Delete(s.Target)
		case s.Verb == Inject, s.Verb == Recover:
			injected = !injected
		}
	}
	if h.Birth() < 0 {
		return fmt.Errorf("no step creates the object %q", Instance)
	}
	return nil
}
