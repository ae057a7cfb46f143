package suite

import (
	"bytes"
	"errors"
	"os"
	"strings"
	"testing"
	"time"
)

func TestKuttlsReportReplacesOnlyOurOwn(t *testing.T) {
	failed := kuttlCase{Name: "a", Timestamp: time.Now(), Failure: &kuttlFailure{Text: "expected <1>\ngot 2"}}
	report := kuttlReport{Tests: 1, Suites: []*kuttlSuite{{Name: "e2e", Cases: []kuttlCase{failed}}}}
	for _, format := range []reportFormat{xmlReport, jsonReport} {
		c := &Config{}
		c.ArtifactsDir, c.ReportName, c.ReportFormat = t.TempDir(), "kuttl-report", format.extension
		path := c.reportPath(format)
		unsealed, err := format.encode(report)
		if err := errors.Join(err, os.WriteFile(path, unsealed, 0o600), c.writeReport(kuttlReport{}), c.writeReport(report)); err != nil {
			t.Fatalf("an earlier release's report, or this one's, is not replaced: %v", err)
		}
		sealed, err := os.ReadFile(path)
		var read kuttlReport
		if err := errors.Join(err, format.unmarshal(sealed, &read)); err != nil || read.Tests != 1 {
			t.Fatalf("%v in\n%s", err, sealed)
		}
		for _, text := range [][]byte{[]byte("mine"), []byte("{}\n"), bytes.Replace(sealed, []byte("got 2"), []byte("got 3"), 1)} {
			if err := os.WriteFile(path, text, 0o600); err != nil {
				t.Fatal(err)
			}
			err := c.writeReport(report)
			if left, _ := os.ReadFile(path); err == nil || !strings.Contains(err.Error(), path) || !bytes.Equal(left, text) {
				t.Errorf("%q became %q, with the error %v", text, left, err)
			}
		}
	}
}
