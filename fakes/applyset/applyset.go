// Package applyset is the reference reconciler of the applyset profile.
//
// One process serves one sync, a RootSync or a RepoSync. It applies the objects
// in a source directory, marks them as members of the sync's ApplySet, and
// watches only that mark. Every event leads to the same pass, which compares
// the whole commit with the cluster; nothing that it needs is kept in memory
// alone, so it may be killed between any two writes.
package applyset

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/pflag"
	"golang.org/x/sync/errgroup"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/reconform/reconform/fakes/reference"
)

// Reference returns the reconciler and its deliberate defects.
func Reference() reference.Controller {
	c := reference.Controller{Name: "applyset", Run: run}
	for _, d := range defects() {
		c.Defects = append(c.Defects, d.Defect)
	}
	return c
}

func run(ctx context.Context, args []string, defect string) error {
	flags := pflag.NewFlagSet("applyset", pflag.ContinueOnError)
	kubeconfig := flags.String("kubeconfig", "", "path of the kubeconfig")
	scope := flags.String("scope", "", `the namespace of a RepoSync, or ":root" for a RootSync`)
	name := flags.String("sync-name", "", "name of the RootSync or RepoSync")
	link := flags.String("source-dir", "", "symbolic link to a directory that is named after its commit")
	metricsAddress := flags.String("metrics-address", "", "where to serve Prometheus metrics; by default nowhere")
	if err := flags.Parse(args); err != nil {
		return err
	}
	if *kubeconfig == "" || *scope == "" || *name == "" || *link == "" {
		return errors.New("--kubeconfig, --scope, --sync-name and --source-dir are required")
	}
	config, err := clientcmd.BuildConfigFromFlags("", *kubeconfig)
	if err != nil {
		return fmt.Errorf("--kubeconfig: %w", err)
	}
	config.QPS = -1

	r, err := newReconciler(config, identity{scope: *scope, name: *name}, *link)
	if err != nil {
		return err
	}
	if err := inject(r, defect); err != nil {
		return err
	}
	group, ctx := errgroup.WithContext(ctx)
	if *metricsAddress != "" {
		if err := r.metrics.serve(ctx, group, *metricsAddress); err != nil {
			return fmt.Errorf("--metrics-address: %w", err)
		}
	}
	r.run(ctx)
	return group.Wait()
}
