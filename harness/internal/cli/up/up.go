// Package up is `reconform up`: it leaves an environment to a command or to a person, and replays a command's writes under faults.
package up

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/reconform/reconform/harness/internal/base/manifest"
	"github.com/reconform/reconform/harness/internal/cli/terminal"
	"github.com/reconform/reconform/harness/internal/engine/driver"
	"github.com/reconform/reconform/harness/internal/engine/runner"
	"github.com/reconform/reconform/harness/internal/project"
	"github.com/reconform/reconform/harness/internal/sandbox"
)

// Example is a command to try on a project's operator.
func Example(p *project.Project) string {
	if len(p.Samples) > 0 && manifest.HasExtension(p.Samples[0].File) {
		return "kubectl apply -f " + shellescape.Quote(p.Samples[0].File)
	}
	return "kubectl get pods --namespace " + p.Deployment.Namespace
}

// Run starts an environment, and keeps it for as long as the driver acts. It writes the warnings and a failure to the options' Log.
func Run(ctx context.Context, o runner.Options, d driver.Driver) (failed bool, _ error) {
	r, err := runner.Start(ctx, o)
	if err != nil {
		return false, err
	}
	defer r.Close(ctx)
	r.Sandboxes = sandbox.Shared{Host: r.Env.Host} // What the driver leaves goes with the control plane.
	outcome := r.Attempt(ctx, runner.HostJob("up", d), runner.Hooks{})
	for _, w := range outcome.Warnings {
		fmt.Fprintln(r.Log, "warning:", terminal.Text(w.Message))
	}
	if outcome.Error != "" {
		return false, errors.New(outcome.Error)
	}
	if f := outcome.Failure; f != nil {
		fmt.Fprintln(r.Log, terminal.Text(strings.Join(append([]string{f.Message}, f.Log...), "\n")))
	}
	return outcome.Failure != nil, nil
}
