package e2e

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"
	"github.com/onsi/gomega/gexec"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/reconform/reconform/reports"
)

const (
	// homeVariable names a run's directory. Every process of the run inherits it.
	homeVariable = "RECONFORM_E2E_RUN"
	nobody       = 65534
)

// files maps paths to contents.
type files map[string]string

// A run is one invocation of reconform, with directories of its own.
type run struct {
	*gexec.Session
	cmd             *exec.Cmd
	home, work, tmp string
	peakKiB         int
}

// prepare writes the files to a new working directory.
func prepare(input files, args ...string) *run {
	GinkgoHelper()
	home := got(os.MkdirTemp(root, "a run "))
	r := &run{home: home, work: filepath.Join(home, "work dir"), tmp: filepath.Join(home, "tmp dir")}
	Expect(os.Mkdir(r.work, 0o755)).To(Succeed())
	Expect(os.Mkdir(r.tmp, 0o755)).To(Succeed())
	for name, text := range input {
		Expect(os.MkdirAll(filepath.Dir(r.path(name)), 0o755)).To(Succeed())
		Expect(os.WriteFile(r.path(name), []byte(text), 0o644)).To(Succeed())
	}
	r.cmd = exec.Command(program("reconform"), args...)
	r.cmd.Dir = r.work
	r.cmd.Env = []string{"PATH=/usr/bin:/bin", "HOME=" + home, "TMPDIR=" + r.tmp, "KUBEBUILDER_ASSETS=" + root, homeVariable + "=" + home}
	// A group of its own, as a shell gives it, so that Ctrl-C can be sent to all of it.
	r.cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
	if os.Geteuid() == 0 {
		r.cmd.SysProcAttr.Credential = &syscall.Credential{Uid: nobody, Gid: nobody}
	}
	return r
}

func (r *run) start() *run {
	GinkgoHelper()
	Expect(filepath.WalkDir(r.home, func(path string, _ fs.DirEntry, err error) error {
		if err != nil || r.cmd.SysProcAttr.Credential == nil {
			return err
		}
		return os.Chown(path, nobody, nobody)
	})).To(Succeed())
	r.Session = got(gexec.Start(r.cmd, GinkgoWriter, GinkgoWriter))
	DeferCleanup(func() {
		r.Kill().Wait()
		for pid := range r.processes() {
			_ = syscall.Kill(pid, syscall.SIGKILL)
		}
		Expect(r.output()).NotTo(MatchRegexp(`DATA RACE|goroutine \d+ \[running\]`))
	})
	return r
}

var highWaterMark = regexp.MustCompile(`VmHWM:\s*(\d+)`)

// wait returns the exit code, and notes the peak memory of reconform's own process.
func (r *run) wait() int {
	GinkgoHelper()
	Eventually(func() <-chan struct{} {
		status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", r.cmd.Process.Pid))
		if m := highWaterMark.FindSubmatch(status); m != nil {
			r.peakKiB = got(strconv.Atoi(string(m[1])))
		}
		return r.Exited
	}).Should(BeClosed(), "reconform should end")
	return r.ExitCode()
}

func (r *run) path(name string) string { return filepath.Join(r.work, name) }

func (r *run) output() string {
	return string(slices.Concat(r.Out.Contents(), r.Err.Contents()))
}

// note waits for what the subject has put down under a name.
func (r *run) note(name string) string {
	GinkgoHelper()
	path := filepath.Join(r.home, name)
	Eventually(func() error {
		_, err := os.Stat(path)
		if err != nil && r.ExitCode() >= 0 {
			return StopTrying("reconform has ended").Wrap(err)
		}
		return err
	}).Should(Succeed())
	return string(got(os.ReadFile(path)))
}

func (r *run) awaitOutput(pattern string) {
	GinkgoHelper()
	Eventually(r.Out).Should(gbytes.Say(pattern))
}

// processes maps the IDs of the run's live processes to their command lines.
func (r *run) processes() map[int]string {
	found := map[int]string{}
	for _, dir := range got(filepath.Glob("/proc/[0-9]*")) {
		environ, _ := os.ReadFile(dir + "/environ")
		if bytes.Contains(environ, []byte(homeVariable+"="+r.home+"\x00")) {
			line, _ := os.ReadFile(dir + "/cmdline")
			found[got(strconv.Atoi(filepath.Base(dir)))] = strings.ReplaceAll(string(line), "\x00", " ")
		}
	}
	return found
}

func (r *run) expectNothingLeft() {
	GinkgoHelper()
	Eventually(r.processes, "30s").Should(BeEmpty())
	Expect(os.ReadDir(r.tmp)).To(BeEmpty())
}

var reportFiles = []string{"badge.svg", "index.html", "junit.xml", "report.json", "summary.md"}

// report reads out/report.json, having checked it against the schema and that the other files are there.
func (r *run) report() *reports.Report {
	GinkgoHelper()
	Expect(fs.Glob(os.DirFS(r.path("out")), "*")).To(Equal(append([]string{".reconform-files"}, reportFiles...)))
	data := got(os.ReadFile(r.path("out/report.json")))
	schema := got(jsonschema.NewCompiler().Compile("../../reports/report.schema.json"))
	Expect(schema.Validate(got(jsonschema.UnmarshalJSON(bytes.NewReader(data))))).To(Succeed())
	var report reports.Report
	Expect(json.Unmarshal(data, &report)).To(Succeed())
	return &report
}

func named(report *reports.Report, name string) reports.Scenario {
	GinkgoHelper()
	var found reports.Scenario
	Expect(report.Scenarios).To(ContainElement(HaveField("Name", name), &found))
	return found
}

func results(report *reports.Report) map[string]reports.Result {
	byName := map[string]reports.Result{}
	for _, s := range report.Scenarios {
		byName[s.Name] = s.Result
	}
	return byName
}
