package runner

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/go-logr/logr/funcr"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reconform/reconform/harness/internal/engine"
	"github.com/reconform/reconform/harness/internal/explain"
	"github.com/reconform/reconform/harness/internal/steps"
	"github.com/reconform/reconform/harness/internal/terminal"
	"github.com/reconform/reconform/reports"
)

const (
	explainLimit = 20 * time.Second
	logLines     = 40
	verboseLines = 200
)

func (a *attempt) step(name string) (steps.Step, bool) {
	i := slices.IndexFunc(a.steps, func(s steps.Step) bool { return s.Name == name })
	if i < 0 {
		return steps.Step{}, false
	}
	return a.steps[i], true
}

// compare repeats the failed checks, since kuttl names only the first mismatch.
func (a *attempt) compare(ctx context.Context, result engine.Result) {
	if step, ok := a.step(result.Step); ok && result.Checked && ctx.Err() == nil {
		ctx, cancel := context.WithTimeout(ctx, explainLimit)
		defer cancel()
		for _, mismatch := range explain.Step(ctx, step, a.session.Namespace, a.clientFor) {
			a.mismatches = append(a.mismatches, mismatch.String())
		}
	}
}

// explain says why kuttl failed.
func (a *attempt) explain(result engine.Result) *reports.Failure {
	lines := a.mismatches
	explained, ranCommands := lines != nil, false
	for _, text := range result.Errors {
		command := strings.HasPrefix(text, "command ")
		ranCommands = ranCommands || command
		// kuttl's diffs print whole objects, Secrets too.
		if command || !explained && !strings.HasPrefix(text, "--- ") {
			lines = append(lines, text)
		}
	}
	if ranCommands {
		lines = append(lines, result.Log...)
	}
	return &reports.Failure{Step: result.Step, Message: strings.Join(append(lines, result.Afterwards...), "\n")}
}

func (a *attempt) clientFor(kubeconfig string) (client.Client, error) {
	config, err := clientcmd.BuildConfigFromFlags("", cmp.Or(kubeconfig, a.kubeconfigs["KUBECONFIG"]))
	if err != nil {
		return nil, err
	}
	config.QPS, config.WarningHandler = -1, rest.NoWarnings{}
	// Without a logger, the client asks for the global one, which complains on standard error if it is not set.
	silent := funcr.New(func(string, string) {}, funcr.Options{})
	return client.New(config, client.Options{Scheme: runtime.NewScheme(), Log: silent})
}

// complete adds the step's files, the subject's log and the timeline, and takes out the secrets.
func (a *attempt) complete(f *reports.Failure) {
	s := a.session
	if step, ok := a.step(f.Step); ok {
		for _, file := range step.Files {
			f.Files = append(f.Files, a.shorten(file))
		}
	}
	f.Message = a.shorten(strings.Join(append([]string{f.Message}, s.MissingRules()...), "\n"))
	f.Log, f.Timeline = s.Log(logLines), s.Timeline()
	s.Redactor.Failure(f)
}

func (a *attempt) shorten(text string) string {
	if a.Shorten == nil {
		return text
	}
	return a.Shorten(text)
}

func (a *attempt) showVerbose() {
	if a.Verbose == nil {
		return
	}
	lines := append([]string{"=== " + a.job.ID() + ": kuttl"}, a.kuttlLog.Last(verboseLines)...)
	lines = append(lines, "=== timeline")
	for _, m := range a.session.Timeline() {
		lines = append(lines, fmt.Sprintf("%7.3f %-7s %-10s %s", m.Seconds, m.Kind, m.Actor, m.Text))
	}
	lines = append(append(lines, "=== subject"), a.session.Log(verboseLines)...)
	fmt.Fprintln(a.Verbose, terminal.Text(a.session.Redactor.String(strings.Join(lines, "\n"))))
}
