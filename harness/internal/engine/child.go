package engine

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"runtime/debug"
	"sync/atomic"
	"testing"

	"github.com/go-logr/logr"
	kuttl "github.com/kudobuilder/kuttl/pkg/apis/testharness/v1beta1"
	"github.com/kudobuilder/kuttl/pkg/test"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/log"
)

// specVariable names the file with the child's Spec, and marks the child.
const specVariable = "RECONFORM_KUTTL_SPEC"

// awaitingCleanup is the line with which the child offers a look at a failed case's objects.
const awaitingCleanup = "=== awaiting cleanup"

// The child is this same program, which may be a user's test binary, so its
// role cannot wait for a main function to hand it out.
func init() {
	path := os.Getenv(specVariable)
	if path == "" {
		return
	}
	var spec Spec
	text, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(text, &spec)
	}
	if err == nil {
		err = os.Unsetenv(specVariable) // A step's commands may run this program too.
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(2)
	}
	debug.SetGCPercent(400) // It lives for a case, on a small heap.
	log.SetLogger(logr.Discard())
	os.Args = []string{os.Args[0], "-test.v=true"}
	testing.Main(func(string, string) (bool, error) { return true, nil }, []testing.InternalTest{{Name: "kuttl", F: spec.run}}, nil, nil)
}

// run is what kuttl's own RunTests does for one case.
func (spec Spec) run(t *testing.T) {
	config, err := clientcmd.BuildConfigFromFlags("", os.Getenv("KUBECONFIG"))
	if err != nil {
		t.Fatal(err)
	}
	config.QPS, config.Impersonate.UserName = -1, spec.As
	if spec.ApplyToken != "" {
		deleting := new(atomic.Bool)
		config.Wrap(func(next http.RoundTripper) http.RoundTripper { return backToBack{next, spec.ApplyToken, deleting} })
	}
	h := test.Harness{T: t, TestSuite: spec.Suite, RunLabels: spec.RunLabels, TemplateVars: spec.Vars}
	// A given Config wins over StartControlPlane, which then only spares the wait for a default ServiceAccount.
	h.TestSuite.Config, h.TestSuite.StartControlPlane = &kuttl.RestConfig{RC: config}, true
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
		c.Run(t, h.NewSuiteReport(parent).NewTestReporter(c.GetName()))
		if t.Failed() {
			fmt.Println(awaitingCleanup)
			_, _ = io.Copy(io.Discard, os.Stdin) // However it ends, the parent has seen enough.
		}
		return
	}
	t.Fatalf("kuttl finds no case at %s", spec.Dir)
}
