package kuttl

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/go-logr/logr/funcr"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reconform/reconform/harness/internal/base/limits"
	"github.com/reconform/reconform/harness/internal/kuttl/explain"
	"github.com/reconform/reconform/harness/internal/kuttl/steps"
	"github.com/reconform/reconform/reports"
)

func (r *run) step(name string) (steps.Step, bool) {
	i := slices.IndexFunc(r.steps, func(s steps.Step) bool { return s.Name == name })
	if i < 0 {
		return steps.Step{}, false
	}
	return r.steps[i], true
}

// compare repeats the failed checks, since kuttl names only the first mismatch.
func (r *run) compare(ctx context.Context, result result) {
	if step, ok := r.step(result.step); ok && result.checked && ctx.Err() == nil {
		ctx, cancel := context.WithTimeout(ctx, limits.Time.Explain)
		defer cancel()
		for _, mismatch := range explain.Step(ctx, step, r.sandbox.Namespace, r.clientFor) {
			r.mismatches = append(r.mismatches, mismatch.String())
			if mismatch.Object != "" {
				r.sandbox.Redactor.Keep(mismatch.Path) // Without an object it is an expression, which may quote a secret.
			}
			if mismatch.Full != nil {
				r.values = append(r.values, *mismatch.Full)
			}
		}
	}
}

// failure is nil if kuttl has passed and nothing else was found.
func (r *run) failure(result result) *reports.Failure {
	f := &reports.Failure{Step: result.step}
	switch {
	case r.problems != nil:
		// Whatever went wrong in the cleanup came later.
		f.Step, f.Message = r.latest, strings.Join(r.problems, "\n")
	case result.passed || r.endedEarly:
		return nil
	default:
		f.Message, f.Values = r.message(result), r.values
	}
	if step, ok := r.step(f.Step); ok {
		f.Files = slices.Clone(step.Files)
	}
	return f
}

// message says why kuttl failed.
func (r *run) message(result result) string {
	lines := r.mismatches
	explained, ranCommands := lines != nil, false
	for _, text := range result.errors {
		command := strings.HasPrefix(text, "command ")
		if step, _ := r.step(result.step); command && result.checked {
			if own := explainCommand(step, result.runs, text, explained); own != nil {
				lines = append(lines, own...)
				continue
			}
		}
		ranCommands = ranCommands || command
		// kuttl's diffs print whole objects, Secrets too.
		if command || !explained && !strings.HasPrefix(text, "--- ") {
			lines = append(lines, text)
		}
	}
	if ranCommands {
		lines = append(lines, result.log...)
	}
	return strings.Join(append(lines, result.afterwards...), "\n")
}

func (r *run) clientFor(kubeconfig string) (client.Client, error) {
	config, err := clientcmd.BuildConfigFromFlags("", cmp.Or(kubeconfig, r.kubeconfigs["KUBECONFIG"]))
	if err != nil {
		return nil, err
	}
	config.QPS, config.WarningHandler = -1, rest.NoWarnings{}
	// Without a logger, the client asks for the global one, which complains on standard error if it is not set.
	silent := funcr.New(func(string, string) {}, funcr.Options{})
	return client.New(config, client.Options{Scheme: runtime.NewScheme(), Log: silent})
}
