package history

import (
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"
)

// Shrink returns the smallest History that it finds for which shows is still true. It asks that at most tries times.
// It takes out steps, then the fields of the instance that no patch touches, and then the companions.
func (h History) Shrink(tries int, shows func(History) bool) History {
	s := &shrinker{best: h, tries: tries, shows: shows, tried: sets.New(h.Digest())}
	s.foldPatches()
	s.dropSteps(func(step Step) bool { return step.Verb != Create && step.Child == Child{} })
	// One try is kept for the companions, which mostly go all at once.
	s.tries--
	s.dropFields("spec")
	s.tries++
	s.dropNotes()
	s.dropSteps(func(step Step) bool { return step.Verb == Create && !step.Target.IsInstance() })
	return s.best.Trimmed()
}

type shrinker struct {
	best  History
	tries int
	shows func(History) bool
	tried sets.Set[Digest]
}

// try keeps a smaller history if it still shows the problem.
func (s *shrinker) try(h History) bool {
	if s.tries <= 0 || h.Validate() != nil || s.tried.Has(h.Digest()) {
		return false
	}
	s.tries--
	s.tried.Insert(h.Digest())
	if !s.shows(h) {
		return false
	}
	s.best = h
	return true
}

// foldPatches creates the instance with its first patches in it already: all of them, or else all but the last.
func (s *shrinker) foldPatches() {
	h := s.best
	var patches []int
	for i, step := range h.Steps {
		if step.Is(Patch, Instance) {
			patches = append(patches, i)
		}
	}
	for n := len(patches); n >= max(1, len(patches)-1); n-- {
		content := h.First(patches[n-1] + 1).Content(Instance)
		if s.try(h.withoutSteps(patches[:n]).WithObject(Instance, content)) {
			return
		}
	}
}

// dropNotes takes out the instance's labels and annotations. That try is not counted, since few inputs have any.
func (s *shrinker) dropNotes() {
	bare := s.best.Objects[Instance].DeepCopy()
	if bare.GetLabels() == nil && bare.GetAnnotations() == nil || s.best.Patches([]string{"metadata"}) {
		return
	}
	bare.SetLabels(nil)
	bare.SetAnnotations(nil)
	s.tries++
	s.try(s.best.WithObject(Instance, bare))
}

func (h History) withoutSteps(indexes []int) History {
	i := -1
	return h.Without(func(Step) bool { i++; return slices.Contains(indexes, i) })
}

// dropSteps leaves the last step alone, as that is the one that is judged.
func (s *shrinker) dropSteps(may func(Step) bool) {
	h := s.best
	var candidates, dropped []int
	for i, step := range h.Steps[:len(h.Steps)-1] {
		if may(step) {
			candidates = append(candidates, i)
		}
	}
	bisect(candidates, func(part []int) bool {
		ok := s.try(h.withoutSteps(slices.Concat(dropped, part)))
		if ok {
			dropped = append(dropped, part...)
		}
		return ok
	})
}

// dropFields takes out the fields of the object at a path, and then looks inside those that have to stay.
func (s *shrinker) dropFields(at ...string) {
	fields := func() []string {
		object, _, _ := unstructured.NestedFieldNoCopy(s.best.Objects[Instance].Object, at...)
		content, _ := object.(map[string]any)
		return slices.Sorted(maps.Keys(content))
	}
	untouched := slices.DeleteFunc(fields(), func(field string) bool { return s.best.Patches(append(slices.Clip(at), field)) })
	bisect(untouched, func(part []string) bool {
		smaller := s.best.Objects[Instance].DeepCopy()
		for _, field := range part {
			unstructured.RemoveNestedField(smaller.Object, append(slices.Clip(at), field)...)
		}
		return s.try(s.best.WithObject(Instance, smaller))
	})
	for _, field := range fields() {
		s.dropFields(append(slices.Clip(at), field)...)
	}
}

// Patches reports whether a patch of the instance sets or removes the field at a path, something inside it, or something around it.
func (h History) Patches(path []string) bool {
	return slices.ContainsFunc(h.Steps, func(s Step) bool {
		var value any = s.Patch
		for _, key := range path {
			object, isObject := value.(map[string]any)
			if !isObject {
				break
			}
			inner, found := object[key]
			if !found {
				return false
			}
			value = inner
		}
		return s.Is(Patch, Instance)
	})
}

// bisect is delta debugging: it asks to drop all the items and, where that fails, each half of them in the same way.
func bisect[T any](items []T, drop func([]T) bool) {
	if len(items) == 0 || drop(items) || len(items) == 1 {
		return
	}
	bisect(items[:len(items)/2], drop)
	bisect(items[len(items)/2:], drop)
}
