//go:build browser

package reports_test

import (
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/reconform/reconform/reports"
)

// everyStanding is a run with --base that has a finding of each standing, and a panic whose ID would sort last.
func everyStanding() *reports.Report {
	r := undecided()
	r.Folder = "shop/cache operator"
	r.Coverage.Base = "origin/main"
	r.Coverage.Stale = []reports.KnownFinding{{ID: "drift-cache-secret", Reason: "The Secret is the user's."}}
	bug := &r.Findings[0]
	bug.Origin, bug.Field = reports.New, "spec.service.annotations"
	bug.Location = &reports.Location{File: "api/v1/cache_types.go", Line: 42}
	bug.Writes = []string{"patch services demo", "update caches/status demo"}
	bug.Script = bug.Case + "/" + reports.ScriptName
	r.Findings[1].Kind = "Cache"
	r.Findings[2].Log = []string{"DEBUG nothing to do", `\x1b[31mWARN first\nsecond`}
	r.Findings = append(r.Findings,
		reports.CheckFinding{ID: "z-queue", Check: "panic", Level: reports.Bug, Kind: "Queue", Summary: "Queue: it panics"},
		reports.CheckFinding{
			ID: "update-cache-size", Check: "update", Level: reports.Bug, Origin: reports.Existing, Kind: "Cache",
			Summary: "Cache: a smaller size is ignored",
		},
	)
	r.Tally()
	return r
}

// alone is a report with only the bug that has every detail.
func alone(change func(*reports.CheckFinding)) *reports.Report {
	r := everyStanding()
	r.Findings = r.Findings[1:2]
	change(&r.Findings[0])
	return r
}

func unchanged(*reports.CheckFinding) {}

// copied presses the Copy button of the last command on the page, and returns what it has copied.
func (b *tab) copied() string {
	b.eval(`navigator.clipboard.writeText = async (text) => { window.copied = text }`)
	b.eval(`[...document.querySelectorAll(".copy button")].at(-1).click()`)
	return b.eval("window.copied")
}

func TestFiltersInBrowser(t *testing.T) {
	standings := visible("details.finding > summary > .tag:first-child")
	inBrowser(t, map[string]func(b *tab){
		"a panic comes first, and then each standing": func(b *tab) {
			b.show(everyStanding(), "")
			b.want(visible("details.finding .name")+"[0]", "Queue: it panics")
			b.want(standings, "bug,bug,unproven,advice,existing,known")
		},
		"each level can be shown alone": func(b *tab) {
			all := []string{"bug", "unproven", "advice", "existing", "known"}
			for _, chosen := range all {
				b.show(everyStanding(), "")
				for _, other := range all {
					if other != chosen {
						b.click("[name=standing][value=" + other + "]")
					}
				}
				b.want("[...new Set("+standings+")]", chosen)
			}
		},
		"check and kind narrow the findings and their counts": func(b *tab) {
			b.show(everyStanding(), "")
			b.set("check", "panic")
			b.want(standings, "bug,unproven")
			b.set("kind", "Cache")
			b.want(visible("details.finding .name, #findings .count"), "1 of 6,Cache: it hangs")
			b.want(visible("label span"), "0,1,0,0,0")
			b.set("check", "drift")
			b.want(visible("#findings .nothing"), "No finding to show.")
		},
		"a link shows a finding that a filter has hidden": func(b *tab) {
			b.show(everyStanding(), "")
			b.set("kind", "Queue")
			b.click("#requirements a.existing")
			b.want("document.activeElement.parentElement.id", "finding:update-cache-size")
			b.navigate("history.back()")
			b.want(standings, "bug")
		},
		"a word matches only at the start of a word": func(b *tab) {
			b.show(everyStanding(), "")
			b.set("words", "bug")
			b.want(standings, "bug,bug,existing,known")
			for _, words := range []string{"debu", "warn", "second"} {
				b.set("words", words)
				b.want(standings, "advice")
			}
			b.set("words", ".annotations.alpha")
			b.want(standings, "bug")
		},
		"the focus follows a link to a section": func(b *tab) {
			b.show(everyStanding(), "")
			b.eval(`document.querySelector('nav [href="#requirements"]').focus()`)
			b.press("Enter", "\r")
			b.want(`document.activeElement.closest("section")?.id`, "requirements")
			b.press("Tab", "")
			b.want(`document.activeElement.closest("section")?.id`, "requirements")
		},
	})
}

func TestFindingDetailsInBrowser(t *testing.T) {
	inBrowser(t, map[string]func(b *tab){
		"a finding has its place, and the writes and the log of the last step": func(b *tab) {
			b.show(alone(unchanged), "")
			b.wantText("details.finding", "api/v1/cache_types.go:42",
				"The operator's writes in the last step", "patch services demo\nupdate caches/status demo",
				"The operator's log in the last step", "reconciled demo")
			b.show(alone(func(f *reports.CheckFinding) { f.Log = nil }), "")
			b.wantText("details.finding", "The operator's log in the last step is empty.")
		},
		"a finding says whether the base has it": func(b *tab) {
			b.show(everyStanding(), "finding:update-cache-size")
			b.wantText(".facts", "Base", "origin/main")
			b.want(visible("details.finding:has(.tag.new)")+".length", "1")
			b.want(visible(".banner.existing"), "The base, origin/main, has it too, so it does not fail the run.")
		},
		"stale entries of knownFindings are listed, but not by a shard": func(b *tab) {
			r := everyStanding()
			b.show(r, "")
			b.want(visible(`nav [href="#stale"], #stale .row > *`), "Stale entries,drift-cache-secret,The Secret is the user's.")
			r.Shard = &reports.Shard{Count: 2}
			b.show(r, "")
			b.want(visible("#stale")+".length", "0")
		},
		"only a bug that fails the run can be accepted": func(b *tab) {
			b.show(everyStanding(), "")
			b.want(`[...document.querySelectorAll(".command")].map(c => c.textContent.split("\n")[1]).filter(c => c?.includes("accept"))`,
				"reconform accept z-queue --reason TEXT,reconform accept update-cache-annotations --reason TEXT")
		},
		"a copied command says where to run it": func(b *tab) {
			b.show(alone(unchanged), "")
			b.want("document.querySelector('.command').textContent", "# Run this in 'shop/cache operator'\n"+checked().Findings[0].Command)
			b.show(stored(), "")
			wantAll(b.t, b.copied(), "# Run this in the folder where reconform was run\nreconform run --replay")
		},
		"a shell takes the folder and the ID for text": func(b *tab) {
			r := alone(func(f *reports.CheckFinding) { f.ID = "a; echo $HOME" })
			r.Folder = "shop\necho first\recho second\r\necho 'third \\"
			b.show(r, "")
			out, err := exec.Command("sh", "-c", `reconform() { printf '[%s]' "$@"; }`+"\n"+b.copied()).CombinedOutput()
			if want := "[accept][a; echo $HOME][--reason][TEXT]"; err != nil || string(out) != want {
				b.t.Errorf("the shell printed %q (%v), want %q", out, err, want)
			}
		},
		"markup in the details stays text": func(b *tab) {
			r := alone(func(f *reports.CheckFinding) {
				f.Writes, f.Location.File, f.Origin = []string{markup}, markup, reports.Existing
			})
			r.Coverage.Base, r.Coverage.Stale = markup, []reports.KnownFinding{{ID: markup, Reason: markup}}
			b.show(r, "")
			b.want(`document.querySelectorAll("img, [onerror]").length`, "0")
			b.want(`document.body.textContent.split("<img id=injected").length - 1`, "6")
		},
		"the links lead to the files beside the case": func(b *tab) {
			const name = "100% #1?"
			dir := written(b.t, alone(func(f *reports.CheckFinding) { f.Script = "findings/" + name + "/" + reports.ScriptName }))
			files := map[string][]byte{reports.ScriptName: []byte(reports.ScriptName), reports.IssueName: []byte(reports.IssueName)}
			if err := reports.WriteCase(dir, name, files); err != nil {
				b.t.Fatal(err)
			}
			b.open(filepath.Join(dir, "index.html"), "")
			// This listener runs after the page's. It notes where the browser would go, and keeps it here.
			b.eval(`addEventListener("click", e => { window.followed = e.defaultPrevented ? "" : e.target.href; e.preventDefault() })`)
			for file := range files {
				b.click(`a[href$="` + file + `"]`)
				if text, err := os.ReadFile(must(url.Parse(b.eval("window.followed"))).Path); string(text) != file {
					b.t.Errorf("the link to %s leads to %q (%v)", file, text, err)
				}
			}
		},
		"no link leaves the folder of the reports": func(b *tab) {
			const outside = `[...document.links].map(a => a.href).filter(href => !href.startsWith(new URL(".", location).href))`
			for _, script := range []string{
				"javascript:void(0)", "https://example.invalid/a.sh", "//example.invalid/a.sh", `\\example.invalid\a.sh`,
				"/a.sh", "../a.sh", "%2e%2e/a.sh", `..\a.sh`, "\t//example.invalid/a.sh", ".\n./a.sh",
			} {
				b.show(alone(func(f *reports.CheckFinding) { f.Script = script }), "")
				b.want(outside, "")
			}
		},
	})
}
