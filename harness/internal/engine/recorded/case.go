package recorded

import (
	"errors"
	"os"
	"path/filepath"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"github.com/reconform/reconform/harness/internal/base/api/v1alpha1"
)

const (
	// A read of the Replay waits for its end, so kuttl need not try again.
	assertFile = `apiVersion: kuttl.dev/v1beta1
kind: TestAssert
timeout: 1
---
apiVersion: reconform.test/v1alpha1
kind: Replay
metadata:
  name: replay
status:
  verdict: Holds
  message: ""
`
	secretsNote = "# The values of Secrets have been replaced. If the operator needs valid ones, put them in.\n"
)

// Case is a replay that has failed.
type Case struct {
	// Fault is as in a Replay object.
	Fault string
	// Step is the last one to keep. If it is empty, all are kept.
	Step     string
	Patience time.Duration
}

// WriteCase stores the recording in dir as a kuttl case, which fails for as long as the fault makes a difference.
// It reports whether it has replaced the values of Secrets.
func (r *Recorder) WriteCase(dir string, c Case) (replaced bool, _ error) {
	spec, values := v1alpha1.ReplaySpec{Fault: c.Fault, Patience: metav1.Duration{Duration: c.Patience}}, standIns{}
	for i, request := range r.script.Requests {
		request, err := values.hideIn(request)
		if err != nil {
			return false, err
		}
		if spec.Requests = append(spec.Requests, request); r.script.step(i) == c.Step {
			break
		}
	}
	text, err := yaml.Marshal(map[string]any{"apiVersion": v1alpha1.Group + "/" + v1alpha1.Version, "kind": "Replay", "metadata": map[string]any{"name": "replay"}, "spec": spec})
	if replaced = len(values) > 0; replaced {
		text = append([]byte(secretsNote), text...)
	}
	return replaced, errors.Join(err, os.MkdirAll(dir, 0o777),
		os.WriteFile(filepath.Join(dir, "01-replay.yaml"), text, 0o666), os.WriteFile(filepath.Join(dir, "01-assert.yaml"), []byte(assertFile), 0o666))
}
