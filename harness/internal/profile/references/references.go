// Package references joins the reference controllers, and the fakes that they need, to the harness.
package references

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"slices"

	"github.com/go-logr/logr"
	"k8s.io/klog/v2"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/reconform/reconform/fakes/applyset"
	"github.com/reconform/reconform/fakes/ingress"
	"github.com/reconform/reconform/fakes/kcp"
	"github.com/reconform/reconform/fakes/operator"
	"github.com/reconform/reconform/fakes/reference"
	"github.com/reconform/reconform/fakes/syncagent"
	"github.com/reconform/reconform/harness/internal/profile/defects"
	"github.com/reconform/reconform/harness/internal/sandbox/env"
)

// All returns the reference controllers.
func All() []reference.Controller {
	return []reference.Controller{ingress.Reference(), applyset.Reference(), operator.Reference(), syncagent.Reference()}
}

// Fakes returns what a profile can name for a further cluster.
func Fakes() map[string]env.Fake {
	return map[string]env.Fake{"kcp": kcp.Start}
}

// Run makes this process one of the reference controllers.
func Run(ctx context.Context, name string, args []string) error {
	logger := logr.FromSlogHandler(slog.NewTextHandler(os.Stderr, nil))
	log.SetLogger(logger)
	klog.SetLogger(logger)
	all := All()
	i := slices.IndexFunc(all, func(c reference.Controller) bool { return c.Name == name })
	if i < 0 {
		return fmt.Errorf("there is no reference controller %q", name)
	}
	return all[i].Run(ctx, args, os.Getenv(defects.Variable))
}
