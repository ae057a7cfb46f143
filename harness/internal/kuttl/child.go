package kuttl

import (
	"encoding/json"
	"errors"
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
)

// RunChild runs the case that the file at path describes, and exits.
func RunChild(path string) {
	var spec spec
	text, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(text, &spec)
	}
	if err == nil {
		err = spec.restoreEnvironment()
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(2)
	}
	log.SetLogger(logr.Discard())
	os.Args = []string{os.Args[0], "-test.v=true"}
	testing.Main(func(string, string) (bool, error) { return true, nil }, []testing.InternalTest{{Name: "kuttl", F: spec.run}}, nil, nil)
}

// restoreEnvironment takes back what was meant for the child alone, since a step's commands inherit the rest.
func (spec spec) restoreEnvironment() error {
	err := os.Unsetenv(Variable)
	for name := range tuning {
		if value, set := spec.Untuned[name]; set {
			err = errors.Join(err, os.Setenv(name, value))
		} else {
			err = errors.Join(err, os.Unsetenv(name))
		}
	}
	return err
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
		c.Run(t, announceSteps(h.NewSuiteReport(parent).NewTestReporter(c.GetName())))
		handOver(cleanupLine) // kuttl cleans up when this function has returned.
		return
	}
	t.Fatalf("kuttl finds no case at %s", spec.Dir)
}

// handOver tells the parent where the case has got to, and waits until it may go on.
func handOver(line string) {
	fmt.Println(line)
	_, _ = os.Stdin.Read(make([]byte, 1)) // If the parent is gone, its watchdog ends us.
}

// reporter is kuttl's TestReporter, which it tells of each step before it sends anything for it.
// The type of a step's reporter is internal to kuttl, so it has to be inferred.
type reporter[Step any] interface {
	Step(name string) Step
	Done()
}

type announcer[Step any] struct{ reporter[Step] }

func announceSteps[Step any](r reporter[Step]) announcer[Step] { return announcer[Step]{r} }

func (a announcer[Step]) Step(name string) Step {
	if step, ok := strings.CutPrefix(name, "step "); ok {
		handOver(stepLine + strconv.Quote(step))
	}
	return a.reporter.Step(name)
}
