package main

import (
	"fmt"
	"log/slog"
	"os"
	"runtime/debug"
	"slices"

	"github.com/go-logr/logr"
	"github.com/spf13/cobra"
	"k8s.io/klog/v2"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/reconform/reconform/fakes/applyset"
	"github.com/reconform/reconform/fakes/ingress"
	"github.com/reconform/reconform/fakes/kcp"
	"github.com/reconform/reconform/fakes/operator"
	"github.com/reconform/reconform/fakes/reference"
	"github.com/reconform/reconform/fakes/syncagent"
	"github.com/reconform/reconform/harness/internal/defects"
	"github.com/reconform/reconform/harness/internal/env"
)

// references are joined to the harness here and nowhere else.
func references() []reference.Controller {
	return []reference.Controller{ingress.Reference(), applyset.Reference(), operator.Reference(), syncagent.Reference()}
}

// fakes are what a profile can name for a further cluster.
func fakes() map[string]env.Fake {
	return map[string]env.Fake{"kcp": kcp.Start}
}

func newReferenceCommand() *cobra.Command {
	return &cobra.Command{
		Use:                "reference NAME [flags]",
		Short:              "Run a reference controller, as the shipped subject files do",
		Hidden:             true,
		DisableFlagParsing: true,
		Args:               cobra.MinimumNArgs(1),
		PersistentPreRun: func(*cobra.Command, []string) {
			debug.SetGCPercent(400) // It lives for a second, on a small heap.
			logger := logr.FromSlogHandler(slog.NewTextHandler(os.Stderr, nil))
			log.SetLogger(logger)
			klog.SetLogger(logger)
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			all := references()
			i := slices.IndexFunc(all, func(c reference.Controller) bool { return c.Name == args[0] })
			if i < 0 {
				return fmt.Errorf("there is no reference controller %q", args[0])
			}
			return all[i].Run(cmd.Context(), args[1:], os.Getenv(defects.Variable))
		},
	}
}
