package checks

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/reconform/reconform/harness/internal/check/checks/difference"
	"github.com/reconform/reconform/harness/internal/check/checks/finding"
	"github.com/reconform/reconform/harness/internal/check/probe"
	"github.com/reconform/reconform/harness/internal/observe/snapshot"
)

const neighbourName = "neighbour"

var neighboursCheck = Check{
	Name: "neighbours", Aspects: []string{"namespace", "name"},
	Requirement: "Two instances, of one name in two namespaces or of two names in one, do not disturb each other, nor does deleting one.",
	judge: func(p *probe.Probe, aspect string) []finding.Problem {
		p.Settle()
		spec, _ := p.Current().MarshalJSON() // It came from JSON.
		// Two instances that ask for the same object by name are their user's mistake.
		own := slices.DeleteFunc(p.Products(), func(o snapshot.Object) bool {
			return o.Name != p.Instance.Name && bytes.Contains(spec, []byte(strconv.Quote(o.Name)))
		})
		neighbour, identity := p.Current(), p.Instance.Name
		if aspect == "name" {
			neighbour.SetName(neighbourName)
		} else if identity = p.Instance.Namespace; p.Need(p.SeesAllNamespaces(), "the operator does not watch all namespaces") {
			_, neighbour = p.CopyToNamespace()
		}
		if !p.Need(len(own) > 0, "the operator makes no children") {
			return nil
		}
		ref := p.Create(neighbour)
		if problems := probe.Await(p, func() []finding.Problem { return losses(own, p.Products(), identity, "is created") }); problems != nil {
			return problems
		}
		p.Delete(ref, metav1.DeletePropagationBackground)
		return probe.Await(p, func() []finding.Problem { return losses(own, p.Products(), identity, "is deleted") })
	},
}

// losses finds the first of an instance's objects that is gone, or no longer names the instance where it did.
// An object that several instances share may change in any other way, as when it lists them all.
func losses(before, now []snapshot.Object, identity, event string) []finding.Problem {
	for _, old := range before {
		kind := old.Content.GetKind()
		i := slices.IndexFunc(now, func(o snapshot.Object) bool { return o.Ref == old.Ref })
		if i < 0 && old.Content.GetGenerateName() == "" {
			return []finding.Problem{{Cause: kind + " gone", Summary: fmt.Sprintf("it loses its %s when another instance %s", kind, event), Details: []string{nameOf(old) + " is gone"}}}
		} else if i < 0 {
			continue
		}
		had, has := difference.Mentions(old.Content.Object, identity), difference.Mentions(now[i].Content.Object, identity)
		if lost := sets.List(had.Difference(has)); len(lost) > 0 {
			return []finding.Problem{{
				Cause: kind + " " + difference.Field(lost[0]), Summary: fmt.Sprintf("its %s is taken over when another instance %s", kind, event),
				Details: []string{fmt.Sprintf("%s, %s: it no longer names the first instance (%s)", nameOf(old), lost[0], identity)},
			}}
		}
	}
	return nil
}
