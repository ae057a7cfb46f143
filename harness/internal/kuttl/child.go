package kuttl

import (
	"bufio"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/go-logr/logr"
	kuttlapi "github.com/kudobuilder/kuttl/pkg/apis/testharness/v1beta1"
	"github.com/kudobuilder/kuttl/pkg/test"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/log"
)

// Variable names the file with the child's spec, and marks the child.
const Variable = "RECONFORM_KUTTL_SPEC"

// The child prints these lines, and then waits for a line on its input.
const (
	stepLine    = "=== step "
	cleanupLine = "=== cleanup"
	// doneLine ends a case that has not failed, if its spec is Reusable. The answer is the path of the next spec.
	doneLine = "=== done"
)

// endEarly is the answer to the other lines that ends the case there. The empty one lets it go on.
const endEarly = "end"

// answers are the parent's.
var answers = bufio.NewScanner(os.Stdin)

// RunChild runs the case that the file at path describes, and any that the parent sends after it, and exits.
func RunChild(path string) {
	log.SetLogger(logr.Discard())
	os.Args = []string{os.Args[0], "-test.v=true"}
	runAll := func(t *testing.T) {
		for path != "" {
			spec, err := enter(path)
			if err != nil {
				fmt.Fprintln(os.Stderr, err)
				os.Exit(2)
			}
			if !t.Run("case", spec.run) || !spec.Reusable {
				return
			}
			path = ask(doneLine)
		}
	}
	testing.Main(func(string, string) (bool, error) { return true, nil }, []testing.InternalTest{{Name: "kuttl", F: runAll}}, nil, nil)
}

// enter reads a spec, and takes up its directory and its environment. That lacks what is meant for the child alone,
// since a step's commands inherit it.
func enter(path string) (spec spec, _ error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return spec, err
	}
	if err := json.Unmarshal(text, &spec); err != nil {
		return spec, err
	}
	os.Clearenv()
	for _, variable := range spec.Env {
		name, value, _ := strings.Cut(string(variable), "=")
		_ = os.Setenv(name, value) // It refuses only what no program could read.
	}
	return spec, os.Chdir(filepath.Dir(path))
}

// run is what kuttl's own RunTests does for one case.
func (spec spec) run(t *testing.T) {
	config, err := clientcmd.BuildConfigFromFlags("", os.Getenv("KUBECONFIG"))
	if err != nil {
		t.Fatal(err)
	}
	config.QPS, config.Impersonate.UserName = -1, spec.As
	if spec.ApplyToken != "" {
		deleting := new(atomic.Bool)
		config.Wrap(func(next http.RoundTripper) http.RoundTripper { return backToBack{next, spec.ApplyToken, deleting} })
	}
	if spec.ReportsPauses {
		pauses, done := newPauseWatcher(), make(chan struct{})
		t.Cleanup(func() { close(done) }) // It runs after kuttl's own cleanup.
		go pauses.watch(done)
		config.Wrap(pauses.wrap)
	}
	h := test.Harness{T: t, TestSuite: spec.Suite, RunLabels: spec.RunLabels, TemplateVars: spec.Vars}
	// A given Config wins over StartControlPlane, which then only spares the wait for a default ServiceAccount.
	h.TestSuite.Config, h.TestSuite.StartControlPlane = &kuttlapi.RestConfig{RC: config}, true
	h.Setup()

	parent := filepath.Dir(spec.Dir)
	cases, err := h.LoadTests(parent)
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range cases {
		if c.GetName() != filepath.Base(spec.Dir) {
			continue
		}
		c.SetLogger(h.GetLogger().WithPrefix(c.GetName()))
		if err := c.LoadTestSteps(); err != nil {
			t.Fatal(err)
		}
		c.Run(t, announceSteps(t, h.NewSuiteReport(parent).NewTestReporter(c.GetName())))
		handOver(t, cleanupLine) // kuttl cleans up when this function has returned.
		return
	}
	t.Fatalf("kuttl finds no case at %s", spec.Dir)
}

// ask tells the parent where the child has got to, and waits for its answer.
func ask(line string) string {
	fmt.Println(line)
	answers.Scan() // If the parent is gone, its watchdog ends us.
	return answers.Text()
}

// handOver returns if the case may go on.
func handOver(t *testing.T, line string) {
	if ask(line) == endEarly {
		t.SkipNow()
	}
}

// reporter is kuttl's TestReporter, which it tells of each step before it sends anything for it.
// The type of a step's reporter is internal to kuttl, so it has to be inferred.
type reporter[Step any] interface {
	Step(name string) Step
	Done()
}

type announcer[Step any] struct {
	reporter[Step]
	t *testing.T
}

func announceSteps[Step any](t *testing.T, r reporter[Step]) announcer[Step] {
	return announcer[Step]{r, t}
}

func (a announcer[Step]) Step(name string) Step {
	if step, ok := strings.CutPrefix(name, "step "); ok {
		handOver(a.t, stepLine+strconv.Quote(step))
	}
	return a.reporter.Step(name)
}
