package checks

import (
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/reconform/reconform/harness/internal/base/apiclient"
	"github.com/reconform/reconform/harness/internal/check/execute"
	"github.com/reconform/reconform/harness/internal/check/history"
	"github.com/reconform/reconform/harness/internal/observe/tap"
	"github.com/reconform/reconform/harness/internal/sandbox/subject"
)

// Input is an object that the operator has worked on, for which a check may plan histories.
type Input struct {
	// Record is of a history that begins by creating it.
	execute.Record
	// Novel, unless it is nil, has the children that no earlier input has had. The others have been checked before.
	Novel []execute.Product
	// IsNew notes a sort of behaviour, and reports whether no earlier input has shown it.
	IsNew func(behaviour string) bool
	// Field is the one that the history has varied. Unordered says that it is a map with several keys.
	Field     string
	Unordered bool
	// Update, if it has steps, creates the sample at its full size, and changes it to the variant.
	Update history.History
	// Aspect, if set, is what a Check object has asked for.
	Aspect string
	Facts
}

// Facts are what is known of an operator and a kind before any history runs.
type Facts struct {
	// Versions are those in which the kind is served.
	Versions []string
	// SeesAllNamespaces says that the kind is namespaced, and that the operator watches it everywhere.
	SeesAllNamespaces bool
	// HasOlder says that there is a release to upgrade from.
	HasOlder bool
	// ClockMoves says that a history can let days pass.
	ClockMoves bool
	// DetectsRaces says that the program has been built with the race detector.
	DetectsRaces bool
	// OptionalGroups are API groups that the operator watches, and that neither its manifests nor its samples use.
	OptionalGroups []string
}

// FactsOf reads them from a kind's definition and from the running operator.
func FactsOf(crd *apiextensionsv1.CustomResourceDefinition, operator *subject.Process) Facts {
	watched := operator.WatchedNamespaces(schema.GroupResource{Group: crd.Spec.Group, Resource: crd.Spec.Names.Plural})
	facts := Facts{
		SeesAllNamespaces: crd.Spec.Scope == apiextensionsv1.NamespaceScoped && slices.Contains(watched, ""),
		HasOlder:          operator.UseRelease != nil,
		DetectsRaces:      operator.DetectsRaces,
	}
	for _, version := range crd.Spec.Versions {
		if version.Served {
			facts.Versions = append(facts.Versions, version.Name)
		}
	}
	return facts
}

// Planned is a history that a check wants to judge.
type Planned struct {
	history.History
	// Aspect tells it from the check's others, as "foreground" does. A Check object can ask for it by its first words.
	Aspect string
	// Rank puts the histories in the order of their yield for their cost, the lowest first.
	Rank int
	// LastOnly says that only the last step is to be judged.
	LastOnly bool
	// Then, if set, plans further histories from what has come of this one, which only prepares for them.
	Then func(execute.Record) []Planned
}

// Matches reports whether a Check object with an aspect asks for this history.
func (p Planned) Matches(aspect string) bool {
	return aspect == "" || p.Then != nil || strings.HasPrefix(p.Aspect+" ", aspect+" ")
}

// creation is the history up to the creation of the instance.
func (in Input) creation() history.History { return in.History.First(in.Birth() + 1) }

// created is what came of that.
func (in Input) created() *execute.Frame { return in.Frames[in.Birth()] }

// unchecked returns the children that have not been checked yet.
func (in Input) unchecked() []execute.Product {
	if in.Novel != nil {
		return in.Novel
	}
	return in.created().OwnChildren()
}

// namespacedCompanions returns those of the creation's companions that are in a namespace.
func (in Input) namespacedCompanions() map[history.Name]tap.Ref {
	refs := map[history.Name]tap.Ref{}
	for i, step := range in.Steps[:in.Birth()] {
		if frame := in.Frames[i]; frame.Refusal == nil && frame.Target.Namespace != "" {
			refs[step.Target] = frame.Target
		}
	}
	return refs
}

// inNamespace adds to a history the creation of a namespace, of copies of the instance's companions in it, and of the instance as name.
func (in Input) inNamespace(h history.History, namespace string, name history.Name) history.History {
	move := func(o *unstructured.Unstructured) *unstructured.Unstructured {
		o = o.DeepCopy()
		o.SetNamespace(namespace)
		return o
	}
	made := apiclient.Namespace(namespace)
	// The operator may serve only namespaces with a label.
	if own := in.Objects[history.CompanionName(apiclient.Namespace(in.created().Target.Namespace))]; own != nil {
		made.SetLabels(own.GetLabels())
	}
	h = h.Creating(history.CompanionName(made), made)
	refs := in.namespacedCompanions()
	for _, companion := range in.creation().Companions() {
		if ref, isNamespaced := refs[companion]; isNamespaced && ref.Namespace == in.created().Target.Namespace {
			copied := move(in.Objects[companion])
			h = h.Creating(history.CompanionName(copied), copied)
		}
	}
	return h.Creating(name, move(in.Objects[history.Instance]))
}

func impair(trouble history.Trouble) history.Step {
	return history.Step{Verb: history.Impair, Trouble: trouble}
}

var (
	deleteIt = history.Step{Verb: history.Delete, Target: history.Instance}
	createIt = history.Step{Verb: history.Create, Target: history.Instance}
	healIt   = history.Step{Verb: history.Heal}
)
