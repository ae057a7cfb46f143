package checks

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/reconform/reconform/harness/internal/base/fieldpath"
	"github.com/reconform/reconform/harness/internal/check/execute"
	"github.com/reconform/reconform/harness/internal/check/history"
	"github.com/reconform/reconform/harness/internal/observe/diagnose"
	"github.com/reconform/reconform/harness/internal/observe/snapshot"
)

const (
	neighbourName      = "neighbour"
	neighbourNamespace = "rc-nextdoor"
)

var neighboursCheck = Check{
	Name:        "neighbours",
	Requirement: "Two instances, of one name in two namespaces or of two names in one, do not disturb each other, nor does deleting one.",
	Unplanned:   "the operator makes no children",
	Plan: func(in Input) []Planned {
		if len(in.created().Products) == 0 {
			return nil
		}
		leave := history.Step{Verb: history.Delete, Target: history.Neighbour}
		renamed := in.Objects[history.Instance].DeepCopy()
		renamed.SetName(neighbourName)
		plan := []Planned{{History: in.creation().Creating(history.Neighbour, renamed).With(leave), Aspect: "name", Rank: 2}}
		if in.SeesAllNamespaces && len(in.Members()) == 0 {
			h := in.inNamespace(in.creation(), neighbourNamespace, history.Neighbour)
			plan = append(plan, Planned{History: h.With(leave), Aspect: "namespace"})
			// Both may want the same cluster-scoped child, so that the second has to wait for it.
			if slices.ContainsFunc(in.unchecked(), isSharedName) {
				plan = append(plan, Planned{History: h.With(deleteIt), Aspect: "successor", Rank: 1, LastOnly: true})
			}
		}
		return plan
	},
	judge: func(c *Case) Verdict {
		if c.Last().Is(history.Delete, history.Instance) && c.Objects[history.Neighbour] != nil {
			return judgeSuccessor(c.Record)
		}
		if c.Last().Target != history.Neighbour {
			return Verdict{}
		}
		if c.Now().Refusal != nil {
			return inapplicable("a second instance is refused: " + brief(c.Now().Refusal))
		}
		first := c.Frames[c.Birth()]
		identity := first.Target.Name
		if c.Now().Target.Namespace != first.Target.Namespace {
			identity = first.Target.Namespace
		}
		var problems []Problem
		named := c.Values()
		for _, own := range first.Products {
			// Two instances that ask for the same object by name are their user's mistake.
			if own.Of == history.Instance && !own.Shared && (own.Name == first.Target.Name || !named.Has(own.Name)) {
				problems = append(problems, loss(own, c.Now().Products, identity, "is "+string(c.Last().Verb)+"d")...)
			}
		}
		return judged(problems...)
	},
}

func isSharedName(p execute.Product) bool { return p.Namespace == "" }

// judgeSuccessor is about a neighbour that has reported a conflict, which the deletion of the instance ends.
func judgeSuccessor(r execute.Record) Verdict {
	complaints := func(f *execute.Frame) []diagnose.Complaint {
		var all diagnose.Complaints
		if neighbour := f.Named[history.Neighbour].Content; neighbour != nil {
			all.Object(neighbour)
		}
		return all.Ranked()
	}
	if len(complaints(r.Before().Now())) == 0 || len(statements(r.Frames[r.Birth()])) > 0 || r.Now().Instance() != nil {
		return inapplicable("a second instance does not wait for the first")
	}
	if said := complaints(r.Now()); len(said) > 0 {
		p := newProblem("conflict stays", "a second instance that waits for it does not go on when it is deleted", quoted(said)...)
		return judged(p.seenAs(Symptom{Expect: Changed, Object: r.Now().Named[history.Neighbour].Ref, Field: "{.status}"}))
	}
	return judged()
}

// loss finds that an instance's object is gone, or no longer names the instance where it did.
// An object that several instances share may change in any other way, as when it lists them all.
func loss(old execute.Product, now []execute.Product, identity, event string) []Problem {
	kind := old.Content.GetKind()
	i := slices.IndexFunc(now, func(p execute.Product) bool { return p.Ref == old.Ref })
	if i < 0 && old.Content.GetGenerateName() != "" {
		return nil
	}
	if i < 0 {
		summary := fmt.Sprintf("it loses its %s when another instance %s", kind, event)
		// The usual fix gives the object another name, and then it is as absent before the step as after it.
		kept := Symptom{Expect: AsBefore, Object: old.Ref}
		return []Problem{newProblem(kind+" gone", summary, nameOf(old.Object)+" is gone").seenAs(kept)}
	}
	lost := sets.List(mentions(old.Content, identity).Difference(mentions(now[i].Content, identity)))
	if len(lost) == 0 {
		return nil
	}
	return []Problem{newProblem(
		kind+" "+snapshot.Setting(lost[0]), fmt.Sprintf("its %s is taken over when another instance %s", kind, event),
		fmt.Sprintf("%s, %s: it no longer names the first instance (%s)", nameOf(old.Object), lost[0], identity),
	).seenAs(Symptom{Expect: Has, Object: old.Ref, Field: jsonPath(upToList(old.Content, lost[0])), Text: identity})}
}

// upToList cuts a path that has no items at the first list on it.
func upToList(o *unstructured.Unstructured, path fieldpath.Path) fieldpath.Path {
	keys := path.Keys()
	for n := range keys {
		value, _, _ := unstructured.NestedFieldNoCopy(o.Object, keys[:n]...)
		if _, isList := value.([]any); isList {
			return fieldpath.Of(keys[:n]...)
		}
	}
	return path
}

// mentions lists the paths, without items, of the values that contain a text. Labels and annotations often only tell who wrote last.
func mentions(o *unstructured.Unstructured, text string) sets.Set[fieldpath.Path] {
	paths := sets.New[fieldpath.Path]()
	fieldpath.Leaves(o.Object, nil, func(at fieldpath.Path, value any) {
		isNote := at.Under("metadata", "status") && !at.Under("metadata.ownerReferences")
		if !isNote && strings.Contains(fmt.Sprint(value), text) {
			paths.Insert(fieldpath.Of(at.Keys()...))
		}
	})
	return paths
}
