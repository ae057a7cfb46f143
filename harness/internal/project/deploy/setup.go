package deploy

import (
	"context"

	"github.com/reconform/reconform/fakes/cluster"
	"github.com/reconform/reconform/harness/internal/engine/runner"
	"github.com/reconform/reconform/harness/internal/project"
	"github.com/reconform/reconform/harness/internal/sandbox"
	"github.com/reconform/reconform/harness/internal/sandbox/env"
)

// Environment returns the options for an environment that a project is installed in: one with all that a real cluster has.
func Environment() env.Options {
	return env.Options{Fakes: cluster.Options{Features: cluster.AllFeatures}}
}

// Setup is a runner.Setup that starts a project's operator. It can serve several environments at once.
type Setup struct {
	runner.Bare
	Project *project.Project
	Options
}

// Start installs the project in e.
func (s Setup) Start(ctx context.Context, e *env.Env) error {
	e.Quiet = s.Project.File.Quiet
	_, err := Start(ctx, e, s.Project, s.Options)
	return err
}

// Sandboxes share the operator.
func (Setup) Sandboxes(h *sandbox.Host) sandbox.Provider { return sandbox.Shared{Host: h} }
