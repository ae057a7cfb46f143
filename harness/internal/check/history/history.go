// Package history has the generated tests of `reconform check` as plain data: named objects, and steps that each have a target.
// It runs nothing, so a history can be stored, combined, shrunk and told in words.
package history

import (
	"maps"
	"path"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/reconform/reconform/harness/internal/base/limits"
)

// Name names an object within a history.
type Name string

const (
	// Instance is the custom resource under test.
	Instance Name = "instance"
	// Neighbour is a second one. Any other object is a companion, such as a Secret that the instance refers to.
	Neighbour Name = "neighbour"
)

const memberPrefix = "member "

// MemberName names a member, which is a companion that the operator works on too, such as the configuration that the instance names.
// The instance and its members are a set.
func MemberName(o *unstructured.Unstructured) Name { return memberPrefix + CompanionName(o) }

// IsMember reports whether the name is from MemberName.
func (n Name) IsMember() bool { return strings.HasPrefix(string(n), memberPrefix) }

// IsInstance reports whether the operator is expected to make children for the object.
func (n Name) IsInstance() bool { return n == Instance || n == Neighbour }

// History is a generated test. Its objects and patches may be shared, and must not be changed.
type History struct {
	// Objects has each object as it is first created. One that names no namespace goes into the sandbox's.
	Objects map[Name]*unstructured.Unstructured `json:"objects"`
	Steps   []Step                              `json:"steps"`
	// Linger is the time that passes after each write to an instance, for an operator that does a part of its work on a timer.
	// If it is longer than limits.Time.Horizon, it ends when the operator has next changed something.
	Linger metav1.Duration `json:"linger,omitzero"`
}

// New is the history that creates the companions, and then the instance.
func New(instance *unstructured.Unstructured, companions ...*unstructured.Unstructured) (h History) {
	for _, o := range companions {
		h = h.Creating(CompanionName(o), o)
	}
	return h.Creating(Instance, instance)
}

// CompanionName reads as "Secret shop/password".
func CompanionName(o *unstructured.Unstructured) Name {
	return Name(o.GetKind() + " " + path.Join(o.GetNamespace(), o.GetName()))
}

// With returns a History that has further steps.
func (h History) With(steps ...Step) History {
	h.Steps = slices.Concat(h.Steps, steps)
	return h
}

// WithObject returns a History in which an object is created with the given content.
func (h History) WithObject(name Name, o *unstructured.Unstructured) History {
	objects := map[Name]*unstructured.Unstructured{}
	maps.Copy(objects, h.Objects)
	objects[name] = o
	h.Objects = objects
	return h
}

// Creating returns a History that goes on to create a further object.
func (h History) Creating(name Name, o *unstructured.Unstructured) History {
	return h.WithObject(name, o).With(Step{Verb: Create, Target: name})
}

// Updating returns a History that goes on to give an object another content.
func (h History) Updating(name Name, to *unstructured.Unstructured) History {
	return h.With(Step{Verb: Patch, Target: name, Patch: mergePatch(h.Content(name), to)})
}

// Inserting returns a History with further steps before the one at an index.
func (h History) Inserting(at int, steps ...Step) History {
	h.Steps = slices.Concat(h.Steps[:at], steps, h.Steps[at:])
	return h
}

// First returns the History of the first n steps.
func (h History) First(n int) History {
	h.Steps = h.Steps[:n:n]
	return h
}

// Without returns a History that lacks some of the steps.
func (h History) Without(drop func(Step) bool) History {
	h.Steps = slices.DeleteFunc(slices.Clone(h.Steps), drop)
	return h
}

// Last is the last step.
func (h History) Last() Step { return h.Steps[len(h.Steps)-1] }

// Has reports whether any step has a verb.
func (h History) Has(verb Verb) bool {
	return slices.ContainsFunc(h.Steps, func(s Step) bool { return s.Verb == verb })
}

// IsScheduled reports whether the history is for an operator that acts at set times. Its state then depends on the time of day.
func (h History) IsScheduled() bool { return h.Linger.Duration > limits.Time.Horizon }

// Lingers reports whether Linger follows a step.
func (h History) Lingers(s Step) bool {
	return h.Linger.Duration > 0 && s.Target.IsInstance() && (s.Is(Create, s.Target) || s.Is(Patch, s.Target))
}

// Birth is the index of the step that first creates the instance, or -1.
func (h History) Birth() int {
	return slices.IndexFunc(h.Steps, func(s Step) bool { return s.Is(Create, Instance) })
}

// Companions lists those that the history creates, in that order.
func (h History) Companions() (names []Name) {
	for _, s := range h.Steps {
		if s.Verb == Create && !s.Target.IsInstance() && !slices.Contains(names, s.Target) {
			names = append(names, s.Target)
		}
	}
	return names
}

// Members lists those that the history creates, in that order.
func (h History) Members() []Name {
	return slices.DeleteFunc(h.Companions(), func(name Name) bool { return !name.IsMember() })
}

// IsForeign reports whether an object is created as another controller's.
func (h History) IsForeign(name Name) bool {
	return slices.ContainsFunc(h.Steps, func(s Step) bool { return s.Target == name && s.Owner != "" })
}

// IsJudged reports whether the operator is waited for and judged after the last step.
// It is not before there is an instance, nor when a fault has only been prepared.
func (h History) IsJudged() bool { return h.Birth() >= 0 && h.Last().Verb != Inject && !h.Last().Hurry }

// Trouble is the one that the cluster has after the last step, if any.
func (h History) Trouble() (trouble Trouble) {
	for _, s := range h.Steps {
		if s.Verb == Impair || s.Verb == Heal {
			trouble = s.Trouble
		}
	}
	return trouble
}

// IsUndisturbed reports whether the history only does what the instance's user would, in a healthy cluster.
func (h History) IsUndisturbed() bool {
	return !slices.ContainsFunc(h.Steps, func(s Step) bool {
		return s.Verb == Inject || s.Verb == Impair || s.Child != Child{} || s.Owner != "" || s.Held || s.Target == Neighbour
	})
}

// BeginsWith reports whether the history creates a namespace just like a live one, before it creates the instance.
func (h History) BeginsWith(live *unstructured.Unstructured) bool {
	name := CompanionName(live)
	if !slices.Contains(h.First(max(0, h.Birth())).Companions(), name) {
		return false
	}
	named := map[string]string{corev1.LabelMetadataName: live.GetName()}
	own := h.Objects[name]
	return maps.Equal(labels.Merge(own.GetLabels(), named), live.GetLabels()) && maps.Equal(own.GetAnnotations(), live.GetAnnotations())
}

// Afresh is the history that reaches the same end directly: it creates the companions and the instance as they are at the end of h.
func (h History) Afresh() (fresh History) {
	fresh.Linger = h.Linger
	for _, name := range append(h.Companions(), Instance) {
		fresh = fresh.Creating(name, h.Content(name))
	}
	return fresh
}
