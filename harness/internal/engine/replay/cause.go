package replay

import (
	"fmt"
	"slices"
	"strings"

	"github.com/reconform/reconform/harness/internal/engine/finding"
	"github.com/reconform/reconform/harness/internal/observe/snapshot"
	"github.com/reconform/reconform/harness/internal/sandbox"
	"github.com/reconform/reconform/reports"
)

// A cause is a guess at why a replay has failed. Failures that share one are reported as one finding.
type cause struct{ fault, place, symptom string }

// causes lists those of a replay that has failed. The symptom alone is not enough, since two bugs may well delete the same object.
// The kind of fault has to match too, and either the scenario or the sort of write.
func (v runResult) causes() []cause {
	id, kind := v.id, v.id.Kind
	if kind == "error" {
		kind = "crash" // Both cut a reconcile short.
	}
	firstLine, _, _ := strings.Cut(v.failure.Message, "\n")
	symptom := v.failure.Step + " " + sandbox.GeneratedNamespace.ReplaceAllString(firstLine, snapshot.NamespaceMask)
	if d := v.difference; d != nil {
		symptom = fmt.Sprint(d.Key, d.Type, d.Path)
	}
	if v.fault == "" || id.Class == "" {
		return []cause{{"", id.Scenario, symptom}}
	}
	return []cause{{kind, id.Scenario, symptom}, {kind, id.Subject + " " + id.Action(), symptom}}
}

// groups holds the findings so far, one for each cause.
type groups struct {
	findings []reports.Finding
	// byCause has the index of a finding, which is also its key in the ledger.
	byCause map[cause]int
	ledger  finding.Ledger[int]
}

// find returns the index of the finding that has any of the causes, or -1.
func (g *groups) find(causes []cause) int {
	for _, c := range causes {
		if i, known := g.byCause[c]; known {
			return i
		}
	}
	return -1
}

func (g *groups) isConfirmed(causes []cause) bool {
	standing, _ := g.ledger.Standing(g.find(causes))
	return standing == finding.Confirmed
}

// add reports whether a finding is news: the first of its cause, or the first that is confirmed.
func (g *groups) add(f reports.Finding, standing finding.Standing, causes []cause) (news bool) {
	i := g.find(causes)
	news = i < 0 || standing == finding.Confirmed && !g.isConfirmed(causes)
	switch {
	case i < 0:
		i = len(g.findings)
		g.findings = append(g.findings, f)
	case news:
		f.SameCause = append(g.findings[i].SameCause, g.findings[i].ID)
		g.findings[i] = f
	default:
		g.findings[i].SameCause = append(g.findings[i].SameCause, f.ID)
	}
	g.ledger.Settle(i, standing)
	slices.Sort(g.findings[i].SameCause)
	if g.byCause == nil {
		g.byCause = map[cause]int{}
	}
	for _, c := range causes {
		if _, known := g.byCause[c]; !known {
			g.byCause[c] = i
		}
	}
	return news
}
