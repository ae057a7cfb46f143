package suite

import (
	"io"
	"slices"

	kuttlapi "github.com/kudobuilder/kuttl/pkg/apis/testharness/v1beta1"

	"github.com/reconform/reconform/harness/internal/engine/runner"
)

// CanCopy reports whether all that the suite keeps running is an isolated operator. Any other program may bind a port of the machine.
func (r *Run) CanCopy() bool {
	return r.Project != nil && r.Project.Isolated && r.Subject == nil && r.leftRunning == nil &&
		!slices.ContainsFunc(r.Commands, func(c kuttlapi.Command) bool { return c.Background })
}

// Copy returns the same suite for another environment. It prints nothing, as this one has said it all.
func (r *Run) Copy() runner.Setup {
	config := *r.Config
	config.lateCleanup = false
	return &Run{Config: &config, Options: r.Options, log: io.Discard, manifests: r.manifests}
}
