//go:build browser

package reports_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/reconform/reconform/reports"
)

// withLongReplay has a finding whose fault stands far from either end of its timeline.
func withLongReplay() *reports.Report {
	r := explained()
	writes := slices.Repeat([]reports.Moment{{Kind: reports.MomentWrite, Actor: "/home/someone/src/example.com/operator/bin/manager", Text: "update configmaps shop/settings"}}, 60)
	r.Perturbation.Findings[0].Failure.Timeline = slices.Concat(
		[]reports.Moment{{Kind: reports.MomentStep, Text: "1-create"}}, writes, []reports.Moment{{Kind: reports.MomentFault, Text: "killed"}}, writes)
	return r
}

func TestFindingsInBrowser(t *testing.T) {
	const whereRun = "# Run this in the folder where reconform was run\n"
	inBrowser(t, map[string]func(b *tab){
		"a replay's finding comes first, as a story": func(b *tab) {
			b.show(withLongReplay(), "")
			b.want(`document.querySelector("main > section").id`, "findings")
			b.want(visible("details.finding h3"), "The input,The fault,What differed,To repeat it,Timeline")
			b.wantText("details.finding", "with the steps 1-create. Consumer turns true.")
			b.wantText("#replays", "9 of 12 such replays ran", "ran out before 2 of them", "In 1, the moment for the fault never came", "confirmed if the replay failed again")
			b.want(within(".finding tr.fault", ".finding .scroll"), "true")
		},
		"a scenario with findings is no plain pass, and links to them": func(b *tab) {
			b.show(stored(), "programmed/consumer-turns-true")
			b.want(visible("[data-result=finding] .name"), "consumer-turns-true")
			b.want(`[...document.querySelectorAll("#profiles tr:last-child rect")].map(r => r.className.baseVal)`, "fail,finding")
			b.click("details.finding > summary")
			b.click(".scenario a.finding")
			b.want(visible("details.finding[open] > summary .tag"), "confirmed")
		},
		"the keyboard reaches Copy": func(b *tab) {
			b.show(checked(), "")
			b.eval(`document.querySelector("summary").focus()`)
			b.eval(`navigator.clipboard.writeText = async (text) => { window.copied = text }`)
			b.press("Tab", "") // The log comes first.
			b.press("Tab", "")
			b.press("Enter", "\r")
			b.want("window.copied", whereRun+checked().Findings[0].Command)
			b.want("document.activeElement.textContent", "Copied")
		},
		"without a clipboard, Copy selects": func(b *tab) {
			b.show(checked(), "")
			b.eval(`navigator.clipboard.writeText = undefined`)
			b.click(".copy button")
			b.want("getSelection().toString().trim()", whereRun+checked().Findings[0].Command)
		},
		"a check shows its findings, its map and the unused permissions": func(b *tab) {
			b.show(checked(), "")
			b.want(visible("#findings .tag"), "bug,advice,known")
			b.want(visible("details.finding:first-child h3"),
				"The input,What went wrong,The operator's log in the last step,To run it as a test,To accept it")
			b.click("#coverage summary")
			b.want(visible(".fields th"), "spec,spec.service,spec,spec")
			b.want(`[...document.querySelectorAll(".fields .field")].map(f => f.firstChild.data.trim() + ":" + f.classList[1])`,
				"paused:advice,annotations:bug,size:tried,image:not-reached")
			b.want(visible("#unused tbody :is(th, td)"), "nodes,*,services,delete")
			b.want(visible(".requirement .tag"), "known-failure,pass,pass,fail,skip")
			b.click(".fields a.advice")
			b.want("location.hash", "#finding:effect-cache-paused")
			b.want(visible("#scenarios")+".length", "0")
		},
		"a partial check says what it has left undecided": func(b *tab) {
			r := undecided()
			r.Findings = r.Findings[1:]
			b.show(r, "")
			b.wantText("#why", "1 finding is unproven", "the kind Queue was not reached")
			b.want(visible("#findings .tag"), "unproven,advice,known")
			b.want(visible("details.finding:first-child :is(h3, button)")+".length", "0")
			b.want(visible("#errors pre, #limits .row"), "etcd died,Only 12 samples were used.")
			b.click("#coverage summary")
			b.wantText("#coverage details", "1 of 5 fields judged", "waits for: Pod demo-0", "2 fields not reached: the operator waits")
			b.want(`[...document.querySelectorAll(".fields .field")].map(f => f.classList[1])`,
				"unproven,judged,no-effect,not-reached,not-reached")
			b.want(`document.querySelector(".fields .not-reached").title`, "not reached: the operator waits")
			b.want(visible(".requirement:has(a.unproven) .tag"), "unproven")
		},
		"only a field that was judged is green": func(b *tab) {
			const green = `[...document.querySelectorAll(".fields .field")].filter(f =>
				getComputedStyle(f).getPropertyValue("--tone") === getComputedStyle(f).getPropertyValue("--green")).map(f => f.textContent)`
			b.show(undecided(), "")
			b.want(green, "a")
			b.show(checked(), "")
			b.want(green+".length", "0")
		},
		"warnings, shared causes and long values are shown": func(b *tab) {
			b.show(explained(), "")
			b.want(visible("#warnings strong"), "isolation,hot-loop")
			b.want(visible(".scenario .tag.warning")+".length", "2")
			b.want(visible("#causes :is(strong, pre)"), "2 failures,no such image")
			b.wantText("[data-result=fail]", "Its log is shared with other cases")
			b.click(".value summary")
			b.want(visible(".value pre"), "all that was expected,all that was there")
		},
	})
}

func TestStatesInBrowser(t *testing.T) {
	inBrowser(t, map[string]func(b *tab){
		"error and denied": func(b *tab) {
			b.show(stored(), "")
			b.want(visible("h1 .tag, [data-result=error] .banner"), "error,etcd exited: no space left on device")
			b.want(visible("#permissions tr:has(.denied) > *"), "events,create,denied")
		},
		"incomplete": func(b *tab) {
			r := checked()
			r.Findings, r.Incomplete, r.Log = nil, "no sample made the operator write", []string{"waiting for the lease"}
			b.show(r, "")
			b.want(visible("h1 .tag, header .log, .nothing"), "incomplete,waiting for the lease,No finding to show.")
			b.wantText("[role=alert]", r.Incomplete)
		},
		"sharded": func(b *tab) {
			r := run("pass")
			r.Shard = &reports.Shard{Index: 1, Count: 3}
			b.show(r, "")
			b.wantText("header", "partial", "This is shard 1/3")
		},
	})
}

func TestLayoutInBrowser(t *testing.T) {
	inBrowser(t, map[string]func(b *tab){
		"it fits a phone": func(b *tab) {
			b.resize(390)
			r := withLongReplay()
			r.Subject.Name = r.Perturbation.Findings[0].Failure.Timeline[1].Actor
			for _, r := range []*reports.Report{checked(), undecided(), refused(), large(), r} {
				b.show(r, "")
				b.want("document.documentElement.scrollWidth <= 390", "true")
				b.want(`[...document.querySelectorAll(".card, .scroll")].filter(e => e.scrollWidth > e.clientWidth).map(e => e.closest("section").id)`, "")
			}
			b.want(`document.querySelector(".timeline .write td:last-child").clientWidth > 250`, "true")
			b.want(within("#permissions tr:last-child td", "#permissions .card"), "true")
		},
		"a phone gives each profile's name and counts a line of their own": func(b *tab) {
			b.resize(390)
			b.show(stored(), "")
			b.want(`[...document.querySelectorAll("#profiles tbody :is(th, .counts)")].filter(e => e.offsetWidth < 240).length`, "0")
			b.want(`[...document.querySelectorAll("#profiles tr:first-child .counts")]
				.map(e => getComputedStyle(e, "::before").content)`, `"Core","Extended"`)
		},
		"printing shows closed failures and findings": func(b *tab) {
			r := run(strings.Repeat("fail ", 5))
			r.Findings = checked().Findings
			for i := range r.Scenarios {
				r.Scenarios[i].Failure = &reports.Failure{Message: fmt.Sprint(i)}
			}
			b.show(r, "")
			b.want(visible(".scenario .message"), "0,1,2")
			b.call("Emulation.setEmulatedMedia", params{"media": "print"}, new(any))
			defer b.call("Emulation.setEmulatedMedia", params{"media": ""}, new(any))
			b.want(visible(".scenario .message, .banner.known"), "Accepted: Fixed in 2.0.,0,1,2,3,4")
		},
	})
}
