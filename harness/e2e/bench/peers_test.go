//go:build peers

package bench

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"

	kongmock "github.com/reconform/reconform/kong-mock"
	"github.com/reconform/reconform/reports"
)

// warmUp is a suite command that sets start-up aside for everyone. For five seconds after a CRD is
// established, an apiserver delays each creation by two; reconform spares its users that, and kuttl does not.
const warmUp = "- command: sleep 7\n"

// peers holds the programs. Each starts its own control plane, from the same binaries.
type peers struct{ reconform, kuttl string }

func newPeers(b *testing.B) peers {
	p := peers{program(b, "RECONFORM_BIN"), program(b, "KUTTL")}
	setup := run(b, ".", p.reconform, "setup")
	b.Setenv("KUBEBUILDER_ASSETS", setup.lines[len(setup.lines)-1])
	return p
}

// suite writes a plain kuttl suite of one case, with the reference ingress controller as its background command.
func (p peers) suite(b *testing.B, steps int, commands string, more files) (dir string) {
	mock, err := kongmock.New(kongmock.Options{})
	if err != nil {
		b.Fatal(err)
	}
	kong := httptest.NewServer(mock)
	b.Cleanup(kong.Close)
	f := renames("cases/renames", steps, "kong", ".yaml")
	for _, name := range []string{"crd-kong.yaml", "crd-gateway.yaml"} {
		crds, err := os.ReadFile("../../../scenarios/flattened-errors/" + name)
		if err != nil {
			b.Fatal(err)
		}
		f["crds/"+name] = string(crds)
	}
	f["kuttl-test.yaml"] = `apiVersion: kuttl.dev/v1beta1
kind: TestSuite
startControlPlane: true
crdDir: crds
testDirs: [cases]
commands:
- command: $RECONFORM_BIN reference ingress --kubeconfig=$KUBECONFIG --publish-address=192.0.2.10 --kong-admin-url=` + kong.URL + `
  background: true
` + commands
	maps.Copy(f, more)
	return f.write(b)
}

// chainsaw runs the same files. It brings no control plane, so it borrows kuttl's and its controller.
func (p peers) chainsaw(b *testing.B, steps int) float64 {
	test := "apiVersion: chainsaw.kyverno.io/v1alpha1\nkind: Test\nmetadata: {name: renames}\nspec:\n  steps:\n"
	for i := 1; i <= steps; i++ {
		test += fmt.Sprintf("  - try: [{apply: {file: %02d-rename.yaml}}, {assert: {file: %02[1]d-assert.yaml}}]\n", i)
	}
	command := fmt.Sprintf("- script: '\"%s\" test cases --skip-delete --no-color'\n", program(b, "CHAINSAW"))
	dir := p.suite(b, steps, warmUp+command, files{"cases/renames/chainsaw-test.yaml": test, "none/README": ""})
	return run(b, dir, p.kuttl, "test", "none").find(b, `--- PASS: chainsaw/renames \(([\d.]+)s\)`)
}

// BenchmarkTenSteps compares the time of one case, as each tool reports it.
func BenchmarkTenSteps(b *testing.B) {
	p := newPeers(b)
	program(b, "CHAINSAW")
	var ours, kuttl, chainsaw float64
	for b.Loop() {
		dir := p.suite(b, 10, warmUp, nil)
		run(b, dir, p.reconform, "test")
		var report reports.Report
		text, err := os.ReadFile(filepath.Join(dir, "reports/out/report.json"))
		if err == nil {
			err = json.Unmarshal(text, &report)
		}
		if err != nil {
			b.Fatal(err)
		}
		ours += report.Scenarios[0].Seconds
		kuttl += run(b, p.suite(b, 10, warmUp, nil), p.kuttl, "test").find(b, `--- PASS: kuttl/harness/renames \(([\d.]+)s\)`)
		chainsaw += p.chainsaw(b, 10)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(ours/float64(b.N), "s/reconform")
	b.ReportMetric(kuttl/float64(b.N), "s/kuttl")
	b.ReportMetric(chainsaw/float64(b.N), "s/chainsaw")
	b.ReportMetric(kuttl/ours, "times-kuttl")
	b.ReportMetric(chainsaw/ours, "times-chainsaw")
}

// BenchmarkSixtySteps compares whole commands, from their start to their exit.
func BenchmarkSixtySteps(b *testing.B) {
	p := newPeers(b)
	var ours, kuttl float64
	for b.Loop() {
		ours += run(b, p.suite(b, 60, "", nil), p.reconform, "test").total
		kuttl += run(b, p.suite(b, 60, "", nil), p.kuttl, "test").total
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(ours/float64(b.N), "s/reconform")
	b.ReportMetric(kuttl/float64(b.N), "s/kuttl")
	b.ReportMetric(kuttl/ours, "times-kuttl")
}
