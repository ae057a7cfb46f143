package suite

import (
	"io"
	"os"
	"reflect"
	"strings"
	"testing"

	kuttl "github.com/kudobuilder/kuttl/pkg/apis/testharness/v1beta1"
	"github.com/spf13/pflag"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/reconform/reconform/harness/internal/base/manifest"
	"github.com/reconform/reconform/harness/internal/kuttl/steps"
)

func configure(t *testing.T, file string, args ...string) (*Config, error) {
	t.Helper()
	t.Chdir(t.TempDir())
	if err := os.MkdirAll("empty/case", 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(defaultFile, []byte("\ufeff---\r\napiVersion: kuttl.dev/v1beta1\r\nkind: TestSuite\r\n"+file), 0o644); err != nil {
		t.Fatal(err)
	}
	set := pflag.NewFlagSet("", pflag.ContinueOnError)
	flags := AllFlags(set)
	if err := set.Parse(args); err != nil {
		t.Fatal(err)
	}
	return flags.Config(set.Args())
}

func TestFlagsWinOverTheFile(t *testing.T) {
	c, err := configure(t, "testDirs: [a]\ntimeout: 5\nparallel: 2\nstartControlPlane: true",
		"--timeout=7", "--skip-delete=false", "-n", "shared", "--template-var", "n=3", "--test-run-labels=a=b", "b")
	if err != nil {
		t.Fatal(err)
	}
	want := kuttl.TestSuite{TypeMeta: c.TypeMeta, TestDirs: []string{"b"}, Timeout: 7, Parallel: 2, StartControlPlane: true, Namespace: "shared", ReportName: "kuttl-report"}
	if !reflect.DeepEqual(c.TestSuite, want) || c.Vars["n"] != 3 || c.RunLabels["a"] != "b" {
		t.Errorf("got %+v", c)
	}
}

func TestRefusals(t *testing.T) {
	for _, tc := range []struct{ file, args, want string }{
		{"", "", "no tests: name their folders"},
		{"testDirs: [empty]", "", "no test cases in empty"},
		{"", "empty --test=x", `match --test "x"`},
		{"", "empty --test=(", "--test: error parsing regexp"},
		{"", "gone", "no such file or directory"},
		{"", "http://127.0.0.1/suite.tgz", "does not download"},
		{"timeout: -1", "empty", "cannot be negative"},
		{"timeout: 5s", "empty", "kuttl-test.yaml:2: TestSuite has a field of the wrong type"},
		{"", "empty --report=html", "JSON or XML"},
		{"startKIND: true", "empty --start-control-plane", "only one of"},
	} {
		c, err := configure(t, tc.file, strings.Fields(tc.args)...)
		if err == nil {
			_, err = Prepare(t.Context(), c, Options{}, io.Discard)
		}
		if err == nil || !strings.Contains(err.Error(), tc.want) {
			t.Errorf("%+v: got %v", tc, err)
		}
	}
}

func TestWantsPendingPods(t *testing.T) {
	assert := func(kind string, status map[string]any) manifest.Object {
		return manifest.Object{Unstructured: &unstructured.Unstructured{Object: map[string]any{"kind": kind, "status": status}}}
	}
	pending := assert("Pod", map[string]any{"phase": "Pending"})
	for i, tc := range []struct {
		asserts []manifest.Object
		want    bool
	}{
		{[]manifest.Object{pending, assert("Pod", map[string]any{"qosClass": "BestEffort"}), assert("Deployment", nil)}, true},
		{[]manifest.Object{pending, assert("Pod", map[string]any{"phase": "Running"})}, false},
		{[]manifest.Object{pending, assert("Deployment", map[string]any{"readyReplicas": 1})}, false},
		{[]manifest.Object{assert("PersistentVolumeClaim", map[string]any{"phase": "Pending"})}, false},
	} {
		r := Run{cases: []testCase{{content: &steps.Case{Steps: []steps.Step{{Assert: tc.asserts}}}}}}
		if got := r.WantsPendingPods(); got != tc.want {
			t.Errorf("%d: got %v", i, got)
		}
	}
}

func TestNeedsContainer(t *testing.T) {
	for command, want := range map[string]string{
		"kubectl -n $NAMESPACE exec web -- ls":      "kubectl exec",
		"set -e\nx=$(oc logs web)":                  "oc logs",
		"kind load docker-image a":                  "kind load",
		"# kubectl logs web":                        "",
		"kubectl get pods | grep logs":              "",
		"kubectl apply -f logs.yaml && exec ./next": "",
	} {
		if got, _, _ := strings.Cut(needsContainer(command, false), " cannot"); got != want {
			t.Errorf("%q: got %q, want %q", command, got, want)
		}
	}
	if exec, top := needsContainer("kubectl exec web -- ls", true), needsContainer("kubectl top pod", true); exec != "" || top == "" {
		t.Errorf("with operands, exec gets %q and top gets %q", exec, top)
	}
}
