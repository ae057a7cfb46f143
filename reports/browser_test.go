//go:build browser

package reports_test

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/reconform/reconform/reports"
)

func (b *tab) show(r *reports.Report, fragment string) {
	b.open(filepath.Join(written(b.t, r), "index.html"), fragment)
}

func (b *tab) want(expression, want string) {
	b.t.Helper()
	if got := b.eval(expression); got != want {
		b.t.Errorf("%s\nis   %s\nwant %s", expression, got, want)
	}
}

// visible lists the texts of the matching elements that a reader can see.
func visible(selector string) string {
	return fmt.Sprintf("[...document.querySelectorAll(%q)].filter(e => e.checkVisibility()).map(e => e.textContent)", selector)
}

func (b *tab) click(selector string) {
	b.eval(fmt.Sprintf("document.querySelector(%q).click()", selector))
}

func (b *tab) set(field, value string) {
	b.eval(fmt.Sprintf(`(e => (e.value = %q, e.dispatchEvent(new Event("input", {bubbles: true}))))(document.querySelector("[name=%s]"))`, value, field))
}

// wantQuiet checks that the page loaded nothing, threw nothing and broke no policy.
func (b *tab) wantQuiet() {
	b.t.Helper()
	for method, want := range map[string]int{"Network.requestWillBeSent": 1, "Runtime.exceptionThrown": 0, "Log.entryAdded": 0} {
		if got := b.seen(method); len(got) != want {
			b.t.Errorf("want %d of %s, got %s", want, method, asJSON(got))
		}
	}
}

func (b *tab) wantText(selector string, parts ...string) {
	b.t.Helper()
	wantAll(b.t, b.eval(fmt.Sprintf("document.querySelector(%q).innerText", selector)), parts...)
}

// within tells whether the first element of one selector lies wholly inside that of another.
func within(inner, outer string) string {
	return fmt.Sprintf(`((a, b) => a.top >= b.top && a.bottom <= b.bottom && a.left >= b.left && a.right <= b.right)(...[%q, %q].map(s => document.querySelector(s).getBoundingClientRect()))`, inner, outer)
}

func (b *tab) press(key, text string) {
	code := map[string]int{"Tab": 9, "Enter": 13}[key]
	b.call("Input.dispatchKeyEvent", params{"type": "keyDown", "key": key, "text": text, "windowsVirtualKeyCode": code}, new(any))
	b.call("Input.dispatchKeyEvent", params{"type": "keyUp", "key": key, "windowsVirtualKeyCode": code}, new(any))
}

// navigate runs a statement that moves in the history, and waits until the page has followed.
func (b *tab) navigate(statement string) {
	b.call("Runtime.evaluate", params{"awaitPromise": true, "expression": fmt.Sprintf(
		`new Promise(done => { addEventListener("popstate", () => setTimeout(done), {once: true}); %s })`, statement)}, new(any))
}

func (b *tab) resize(width int) {
	b.call("Emulation.setDeviceMetricsOverride", params{"width": width, "height": 700, "deviceScaleFactor": 1, "mobile": false}, new(any))
}

func inBrowser(t *testing.T, tests map[string]func(b *tab)) {
	browser := startChromium(t)
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			browser.t = t
			browser.resize(1000)
			test(browser)
			browser.wantQuiet()
		})
	}
}

func TestPageInBrowser(t *testing.T) {
	names, ids := visible(".scenario .name"), visible(".requirement th")
	inBrowser(t, map[string]func(b *tab){
		"failures come first, unfolded": func(b *tab) {
			b.show(stored(), "")
			b.want(visible(".scenario .tag"), "error,fail,finding,known-failure,skip,pass,pass")
			b.want(visible(".place, .expected, .actual"), "02-assert.yaml:6\n"+`,"Programmed","Invalid","True","False"`)
			b.want(visible(".timeline .kind"), "step,process,write,event,push,fault")
			b.want(visible(".log")+".length", "1")
			b.want(visible(".command"), "# Run this in the folder where reconform was run\n"+stored().Perturbation.Findings[0].Command)
			b.want(visible(".requirement .tag"), "error,pass,known-failure,skip,fail,not run")
		},
		"the totals and a link to each section stand at the top": func(b *tab) {
			for _, r := range []*reports.Report{checked(), everyStanding(), refused(), explained()} {
				b.show(r, "")
				b.want(`[...document.querySelectorAll("header nav a")].map(a => a.hash)`, b.eval(`[...document.querySelectorAll("section")].map(s => "#" + s.id)`))
			}
			b.wantText("header #totals", "3/7 passed, 1 failed", "1 finding; 2 warnings")
		},
		"filters narrow scenarios and requirements": func(b *tab) {
			b.show(stored(), "")
			b.set("profile", "flattened-errors")
			b.want(ids, "FE-2,FE-10,FE-18")
			b.set("level", "core")
			b.click("[value=skip]")
			b.want(names, "tags-name-the-source")
			b.want(ids, "FE-2,FE-10")
			b.want(visible("#shown"), "1 of 7")
		},
		"search reads logs and requirements": func(b *tab) {
			b.show(stored(), "")
			b.set("words", " pc-4  ALICE-KEY")
			b.want(names, "late-secret-programs-consumer")
			b.set("words", "restart")
			b.want(ids, "PC-9")
			b.want(visible("#nothing"), "No scenario to show.")
		},
		"search marks and opens its matches, and updates the counts": func(b *tab) {
			b.show(stored(), "")
			b.set("words", "%!S(missing")
			b.want(visible("mark"), "%!s(MISSING")
			b.want(visible(".count"), "0 of 1,1 of 7")
			b.want(visible("label span"), "0,0,0,1,0,0")
			b.set("words", "")
			b.want(visible("mark, .scenario[open] .tag"), "error,fail")
		},
		"search covers findings": func(b *tab) {
			b.show(checked(), "")
			b.set("words", "fixed")
			b.want(visible("details.finding .tag, #findings mark, .count"), "1 of 3,known,Fixed")
		},
		"FE-1 does not match FE-10": func(b *tab) {
			b.show(stored(), "")
			b.set("words", "FE-1")
			b.want(names+".concat("+ids+")", "")
			b.set("words", "FE-10")
			b.want(ids, "FE-10")
		},
		"a link unfolds its scenario, even a hidden one": func(b *tab) {
			b.show(stored(), "flattened-errors/tags-name-the-source")
			b.click("[value=pass]")
			b.click("#requirements a.pass")
			b.want(visible("[data-result=pass][open] .name"), "removed-object-is-pruned,tags-name-the-source")
		},
		"opening a scenario puts its link in the address": func(b *tab) {
			r := run("pass")
			r.Scenarios[0].Name = "100% é"
			b.show(r, "")
			b.click(".scenario summary")
			b.want("location.hash", "#p/100%25%20%C3%A9")
			b.click(".scenario summary")
			b.want("location.hash", "")
			b.show(r, "p/100% é")
			b.want(visible(".scenario[open] .name"), "100% é")
		},
		"Back returns to where one was": func(b *tab) {
			b.show(stored(), "")
			b.click("[value=fail]")
			b.eval(`document.querySelector("#requirements").scrollIntoView()`)
			where := "[scrollY > 0, scrollY, location.hash, " + visible("[open] .name") + "]"
			before := b.eval(where)
			b.click("#requirements a.fail")
			b.want("location.hash", "#programmed/late-secret-programs-consumer")
			b.want(visible("[data-result=fail][open]")+".length", "1")
			b.navigate("history.back()")
			b.want(where, before)
		},
		"a broken address throws nothing": func(b *tab) {
			b.show(stored(), "")
			b.navigate(`location.hash = "#100%"`)
			b.want("location.hash", "#100%")
		},
		"markup stays text": func(b *tab) {
			b.show(marked(), "")
			b.set("words", "onerror")
			b.want(`document.querySelectorAll("img, [onerror]").length`, "0")
			b.want(names+`.filter(name => name.includes("<img id=injected")).length`, "7")
			b.want(visible(".banner.incomplete")+".length", "1")
		},
		"an empty report opens": func(b *tab) {
			b.show(&reports.Report{}, "")
			b.want(visible("h1 .tag, #nothing"), "skipped,No scenario to show.")
		},
	})
}
