//go:build browser

package reports_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/reconform/reconform/reports"
)

// large has 22 kinds, of which every fourth was judged, and 40 findings.
func large() *reports.Report {
	r := everyStanding()
	const kinds = `Alertmanager Backup BackupSchedule Cache ClusterIssuer Connector Database Gateway Grant Keyspace Mirror
		Monitor Pooler Probe Publication Queue Restore Rule ScrapeConfiguration Subscription Topic User`
	r.Coverage.Kinds = nil
	for i, name := range strings.Fields(kinds) {
		kind := reports.KindCoverage{Kind: name, Group: "storage.example.com", Planned: 400, Ran: 90, Evidence: reports.Judged}
		if i%4 != 3 {
			kind.Evidence, kind.Ran = reports.NotReached, 1
			kind.Note = `its sample was refused: admission webhook "validate.example.com" denied the request: spec.cluster is required`
		}
		for n := range []int{1000, 40, 300}[i%3] {
			field := reports.FieldCoverage{Path: fmt.Sprintf("spec.template.part%d.setting%d", n/8, n), Evidence: reports.NotReached}
			switch {
			case kind.Evidence != reports.Judged:
				field.Reason = "the operator makes nothing for this kind"
			case n%5 < 2:
				field.Evidence, field.Tried = reports.Judged, true
			case n%5 == 2:
				field.Evidence, field.Tried = reports.NoEffect, true
			default:
				field.Reason = "the budget of 3m0s ran out"
			}
			kind.Fields = append(kind.Fields, field)
		}
		r.Coverage.Kinds = append(r.Coverage.Kinds, kind)
	}
	for i := 0; len(r.Findings) < 40; i++ {
		kind := &r.Coverage.Kinds[3+4*(i%5)]
		f := r.Findings[1+i%5]
		f.ID, f.Kind = fmt.Sprint(f.ID, "-", i), kind.Kind
		f.Summary = fmt.Sprintf("%s: a key removed from %s stays on the StatefulSet", kind.Kind, kind.Fields[i].Path)
		kind.Fields[i].Findings = []string{f.ID}
		r.Findings = append(r.Findings, f)
	}
	r.Tally()
	return r
}

// allGreen lists what a reader sees in the colour of a pass, apart from the legend.
const allGreen = `[...document.querySelectorAll(".tag, rect, .card .field")].filter(e => e.checkVisibility() &&
	getComputedStyle(e).getPropertyValue("--tone") === getComputedStyle(e).getPropertyValue("--green")).map(e => e.textContent || "bar")`

func TestProofInBrowser(t *testing.T) {
	inBrowser(t, map[string]func(b *tab){
		"what was proved stands beside the verdict": func(b *tab) {
			b.show(undecided(), "")
			b.want(visible("h1 + #proof"),
				"This run judged 1 of 2 kinds and 1 of 5 fields, with 4 of 5 checks. It proves nothing about the rest.")
			b.show(stored(), "")
			b.want(visible("#proof")+".length", "0")
		},
		"a run that judged no kind has nothing green, and no unused permission": func(b *tab) {
			earlier := checked()
			earlier.Findings, earlier.Incomplete = nil, "no sample made the operator write"
			for _, r := range []*reports.Report{refused(), earlier} {
				b.show(r, "")
				b.want(allGreen, "")
				b.want(visible(".requirement .tag"), "skip,skip,skip,skip,skip")
				b.want(visible(`#unused, [href="#unused"]`)+".length", "0")
				b.wantText("#profiles", "0/4 passed, 4 skipped")
				b.want(visible("#profiles .tag"), "skipped")
				b.wantText("header", "Nothing was proved")
			}
		},
		"a bug fails its check although no kind was judged": func(b *tab) {
			r := refused()
			r.Incomplete, r.Findings = "", checked().Findings
			b.show(r, "")
			b.want(visible(".requirement .tag"), "known-failure,skip,skip,fail,skip")
		},
		"list is not unused where the operator watches": func(b *tab) {
			b.show(watching(), "")
			b.want(visible("#unused tbody :is(th, td)"), "secrets,list,services,get")
		},
	})
}

func TestKindsInBrowser(t *testing.T) {
	inBrowser(t, map[string]func(b *tab){
		"each kind is one row, and those that were judged come first": func(b *tab) {
			b.show(large(), "")
			b.want(visible(".kinds > details > summary")+".length", "22")
			b.want(visible(".kinds .field")+".length", "0")
			b.want(`document.querySelector("#coverage").offsetHeight < 1500`, "true")
			b.wantText("#coverage .card", "judged\nCache storage.example.com", "400 of 1000 fields judged", "its sample was refused")
			b.want(visible(".kinds strong")+".slice(0, 6)", "Cache,Gateway,Monitor,Queue,Subscription,Alertmanager")
		},
		"a kind unfolds to its findings, and then to its many fields": func(b *tab) {
			b.show(large(), "")
			b.want(visible(".kinds > :first-child > summary .tag"), "judged,8 bugs,1 unproven,1 existing")
			b.click("#coverage summary")
			b.want(visible(".kinds .field")+".length", "7")
			b.want(visible(".kinds details details > summary"), "393 judged,200 with no effect,400 not reached")
			b.click(".kinds details details > summary")
			b.want(visible(".kinds .field.judged")+".length", "393")
		},
		"kinds of one name are told apart by their group": func(b *tab) {
			r := undecided()
			r.Coverage.Kinds[0].Group = "a.example.com"
			r.Coverage.Kinds[1] = reports.KindCoverage{Kind: "Cache", Group: "b.example.com", Note: "the operator does not watch it"}
			b.show(r, "")
			b.want(visible(".kinds .name"), "Cache a.example.com,Cache b.example.com")
			b.want(visible(".kinds .tag"), "judged,not checked")
		},
		"printing leaves the kinds folded": func(b *tab) {
			b.show(large(), "")
			b.call("Emulation.setEmulatedMedia", params{"media": "print"}, new(any))
			defer b.call("Emulation.setEmulatedMedia", params{"media": ""}, new(any))
			b.want(visible(".card .field")+".length", "0")
		},
	})
}
