package e2e

import (
	"debug/buildinfo"
	"encoding/base64"
	"fmt"
	"net/url"
	"os"
	"path"
	"runtime/debug"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/reconform/reconform/reports"
)

// The middle of the password reads the same in every spelling but base64.
const (
	password = `p@ss "Zq81xw7Lm3" <&>`
	keyLine  = "MIIEvQIBADANBgkqhkiG9w0BAQEFAASC"
	kongKey  = "kong-key-5f3a9c71"
)

func inBase64(s string) string { return base64.StdEncoding.EncodeToString([]byte(s)) }

func leaks() files {
	secret := "apiVersion: v1\nkind: Secret\nmetadata: {name: vault}\n"
	return scenario("leaks", "leak", files{
		"00-start.yaml": secret + fmt.Sprintf("stringData: {password: %q, key: %q}\n---\n", password, "-----BEGIN KEY-----\n"+keyLine+"\n-----END KEY-----\n") +
			controller(`act: leak, kong: "yes"`),
		"01-assert.yaml": briefly + configMap("answer") + "data: {value: other}\n---\n" + secret + "data: {password: d3Jvbmc=}\n",
	})
}

// asSaved rewrites files as an editor on Windows would, with a comment and empty documents.
func asSaved(clean files) files {
	saved := files{}
	for name, text := range clean {
		saved[name] = "\ufeff" + strings.ReplaceAll("# Saved by hand.\n---\n"+text+"---\n# The end.\n", "\n", "\r\n")
	}
	return saved
}

const knownFailures = `knownFailures:
- {scenario: known, step: "1", reason: &why It cannot answer.}
- {scenario: known-but-passes, step: "1", reason: *why}
- {scenario: known-but-moved, step: "2", reason: *why}
`

var _ = Describe("A run with unruly subjects", Ordered, ContinueOnFailure, func() {
	var r *run
	var report *reports.Report

	BeforeAll(func() {
		anchored := files{"01-label.yaml": configMap("copy") + "data: {a: &same text, b: *same}\n", "01-assert.yaml": configMap("copy") + "data: {b: text}\n"}
		r = prepare(suite(
			asSaved(files{
				"my subject.yaml":                         subjectFile + knownFailures,
				"my scenarios/shop/profile.yaml":          "requirements: {S-1: Questions are answered.}\n",
				"my scenarios/shop/freezes/scenario.yaml": "requirements: [S-1]\n",
			}),
			asSaved(scenario("saved-passes", "answer", anchored)),
			asSaved(scenario("saved-fails", "answer", failsAt(1))),
			scenario("known", "answer", failsAt(1)),
			scenario("known-but-passes", "answer"),
			scenario("known-but-moved", "answer", failsAt(1)),
			scenario("exits", "exit"),
			scenario("freezes", "freeze", failsAt(1)),
			scenario("clings", "cling"),
			scenario("floods-log", "flood-log"),
			scenario("floods-api", "flood-api"),
			leaks(),
		), runSuite("--parallel", "4")...).start()
		r.wait()
		report = r.report()
	})

	It("exits 1 and names what it ran", func() {
		Expect(r.ExitCode()).To(Equal(1))
		Expect(report.Verdict).To(Equal(reports.VerdictFailure))
		Expect(report.Scenarios).To(HaveLen(11))
		Expect(report.Subject).To(Equal(reports.Subject{Name: "puppet", Version: "1.0.0"}))
		Expect(report.Versions.Kubernetes).To(HavePrefix("v1."))
		Expect(report.Versions.Kong).To(ContainSubstring("3."))
		Expect(report.Versions.Reconform).NotTo(BeEmpty())
	})

	It("takes files as people save them", func() {
		Expect(named(report, "saved-passes").Result).To(Equal(reports.Pass))
		Expect(named(report, "saved-fails")).To(And(HaveField("Result", reports.Fail), HaveField("Failure.Step", "1-ask")))
	})

	It("excuses a known failure only at its step", func() {
		Expect(named(report, "known")).To(And(HaveField("Result", reports.KnownFailure), HaveField("Reason", ContainSubstring("It cannot answer."))))
		for _, name := range []string{"known-but-passes", "known-but-moved"} {
			Expect(named(report, name).Result).To(Equal(reports.Fail))
			Expect(report.Explain(named(report, name), 0)).To(ContainSubstring("known"))
		}
	})

	It("explains the failure of a subject that hangs", func() {
		s := named(report, "freezes")
		Expect(s.Result).To(Equal(reports.Fail))
		Expect(s.Failure.Timeline).To(ContainElements(HaveField("Kind", reports.MomentStep), HaveField("Kind", reports.MomentWrite)))
		Expect(r.output()).To(MatchRegexp(`(?s)S-1: Questions are answered.{1,300}freezes/01-assert.yaml.{1,300}never`))
	})

	It("fails a subject that exits without waiting for the step, and shows its last words as text", func() {
		s := named(report, "exits")
		Expect(s.Result).To(Equal(reports.Fail))
		Expect(s.Failure.Message).To(ContainSubstring("exit status 3"))
		Expect(s.Seconds).To(BeNumerically("<", patience.Seconds()))
		Expect(r.output()).To(ContainSubstring(`giving up \x1b[2J<b>now</b>`))
		Expect(os.ReadFile(r.path("out/index.html"))).To(ContainSubstring("&lt;b&gt;now"))
	})

	It("is rid of a subject that forks and ignores SIGTERM", func() {
		Expect(named(report, "clings").Result).To(Equal(reports.Pass))
		r.expectNothingLeft()
	})

	It("judges a subject that is never quiet", func() {
		Expect(named(report, "floods-api").Result).To(Equal(reports.Pass))
	})

	It("keeps only the end of a flooded log", func() {
		Expect(named(report, "floods-log").Failure.Log).To(ContainElement("the flood is over"))
		Expect(got(os.Stat(r.path("out/report.json"))).Size()).To(BeNumerically("<", 1<<20))
		AddReportEntry("peak memory in MiB", r.peakKiB>>10)
		// The race detector multiplies memory.
		if !slices.Contains(got(buildinfo.ReadFile(program("reconform"))).Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
			Expect(r.peakKiB >> 10).To(And(BeNumerically(">", 0), BeNumerically("<", floodMiB)))
		}
	})

	It("shows no secret anywhere", func() {
		failure := named(report, "leaks").Failure
		Expect(failure.Message).To(ContainSubstring(`expected "other", got "[redacted]"`))
		Expect(failure.Log).To(ContainElements("plain [redacted]", `quoted "[redacted]"`, "escaped [redacted]", HaveSuffix("201 Created")))
		Expect(failure.Timeline).To(ContainElement(HaveField("Text", ContainSubstring("the password is [redacted]"))))

		texts := files{"the terminal": r.output()}
		for _, name := range reportFiles {
			texts[name] = string(got(os.ReadFile(r.path("out/" + name))))
		}
		kongToken := path.Base(got(url.Parse(r.note("kong"))).Path)
		for place, text := range texts {
			for _, secret := range []string{"Zq81xw7Lm3", inBase64(password)[:20], inBase64("user:" + password)[8:28], keyLine, kongKey, r.note("token"), kongToken} {
				Expect(strings.Contains(text, secret)).To(BeFalse(), "%q is in %s", secret, place)
			}
		}
	})
})
