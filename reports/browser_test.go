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

func TestPageInBrowser(t *testing.T) {
	browser := startChromium(t)
	names, ids := visible(".scenario .name"), visible(".requirement th")
	for name, test := range map[string]func(b *tab){
		"failures come first, unfolded": func(b *tab) {
			b.show(stored(), "")
			b.want(visible(".scenario .tag"), "error,fail,known-failure,skip,pass,pass,pass")
			b.want(visible(".place, .expected, .actual"), "02-assert.yaml:6\n"+`,"Programmed","Invalid","True","False"`)
			b.want(visible(".timeline .kind"), "step,process,write,event,push,fault")
			b.want(visible(".log")+".length", "1")
			b.want(visible(".command"), stored().Perturbation.Findings[0].Command)
			b.want(visible(".requirement .tag"), "error,pass,known-failure,skip,fail,not run")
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
		"a link unfolds its scenario, even a hidden one": func(b *tab) {
			b.show(stored(), "flattened-errors/tags-name-the-source")
			b.click("[value=pass]")
			b.click("#requirements a.pass")
			b.want(visible("[data-result=pass][open] .name"), "removed-object-is-pruned,tags-name-the-source")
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
		"it fits a phone": func(b *tab) {
			b.call("Emulation.setDeviceMetricsOverride", params{"width": 380, "height": 700, "deviceScaleFactor": 1, "mobile": false}, new(any))
			defer b.call("Emulation.clearDeviceMetricsOverride", params{}, new(any))
			b.show(stored(), "")
			b.want("document.documentElement.scrollWidth <= 380", "true")
			b.want(`document.querySelector("#profiles .tag").getBoundingClientRect().right <= 380`, "true")
		},
	} {
		t.Run(name, func(t *testing.T) {
			browser.t = t
			test(browser)
			browser.wantQuiet()
		})
	}
}
