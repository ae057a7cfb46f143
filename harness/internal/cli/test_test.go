package cli

import (
	"bytes"
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/reconform/reconform/fakes/cluster"
)

const sampleSuite = "../kuttl/suite/testdata/suite"

func runReconform(t *testing.T, args string) (string, error) {
	t.Helper()
	var out bytes.Buffer
	root := newRootCommand("")
	root.SetArgs(strings.Fields(args))
	root.SetOut(&out)
	root.SetErr(&out)
	err := root.ExecuteContext(t.Context())
	return out.String(), err
}

func TestTestRefusesBadFlagsBeforeItStarts(t *testing.T) {
	t.Chdir(sampleSuite)
	for args, want := range map[string]string{
		"--no-fakes=pods":           `"pods" is not one of`,
		"--cluster=kind":            "must be fake or real",
		"--cluster-features=nodes":  `"nodes" is no feature`,
		"--service-account=manager": "takes NAMESPACE/NAME",
		"--rbac=rbac.yaml":          "--rbac needs --service-account",
		"--bin=manager":             "--bin needs --subject",
		"--subject=reference":       "names several",
		"--test=nothing":            "no test cases",
		"--crd-dir=gone":            "no such file",
		"--perturb=everything":      "--perturb:",
		"--template-var=a":          "key=value",
	} {
		if _, err := runReconform(t, "test "+args); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", args, err, want)
		}
	}
}

func TestOnlyASuiteForARealClusterHasItsFeatures(t *testing.T) {
	t.Chdir(sampleSuite)
	for args, want := range map[string]cluster.Options{
		"":                          {Features: cluster.AllFeatures},
		"--cluster-features=-quota": {Features: cluster.AllFeatures &^ cluster.Quota},
		"--start-kind=false --start-control-plane":                                        {},
		"--start-kind=false --start-control-plane --cluster-features=node --cluster=real": {Features: cluster.Node, RealControllers: true},
	} {
		var f testFlags
		cmd := f.command()
		cmd.SetContext(t.Context())
		cmd.SetErr(io.Discard)
		if err := cmd.ParseFlags(strings.Fields(args)); err != nil {
			t.Fatal(err)
		}
		if _, got, err := f.prepare(cmd, nil); got.Fakes != want || err != nil {
			t.Errorf("%q: got %+v and %v, want %+v", args, got.Fakes, err, want)
		}
	}
}

func TestLintExitCodes(t *testing.T) {
	t.Chdir(sampleSuite)
	if out, err := runReconform(t, "lint cases/passes"); out != "" || err != nil {
		t.Errorf("a sound case: got %q, %v", out, err)
	}
	if out, err := runReconform(t, "lint cases/unloadable"); !strings.HasPrefix(out, "cases/unloadable/00-create.yaml:3: ") || !errors.Is(err, exitError{1}) {
		t.Errorf("a finding: got %q, %v", out, err)
	}
	if _, err := runReconform(t, "lint gone"); err == nil || errors.Is(err, exitError{1}) {
		t.Errorf("no such folder: got %v", err)
	}
}
