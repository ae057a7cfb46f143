package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/reconform/reconform/harness/internal/base/clock"
	"github.com/reconform/reconform/harness/internal/base/limits"
	"github.com/reconform/reconform/harness/internal/base/printable"
	"github.com/reconform/reconform/harness/internal/check/explore"
	"github.com/reconform/reconform/harness/internal/profile/kong"
	"github.com/reconform/reconform/harness/internal/project"
	"github.com/reconform/reconform/harness/internal/project/deploy"
	"github.com/reconform/reconform/harness/internal/sandbox/env"
)

// exploreFlags are those of the commands that generate inputs.
type exploreFlags struct {
	projectFlags
	clusterFlags
	explore       explore.Options
	base, baseBin string
	verbose       bool
}

func (f *exploreFlags) addExploreFlags(flags *pflag.FlagSet) {
	o := &f.explore
	o.Patience = limits.Time.ConfirmPatience
	f.addProjectFlags(flags)
	f.addProgramFlags(flags)
	f.addClusterFlags(flags)
	flags.StringVar(&f.base, "base", "", "the project before the change, as a git `ref` or a folder")
	flags.StringVar(&f.baseBin, "base-bin", "", "the `path` of the base's program (by default it is built with go build)")
	flags.StringSliceVar(&o.Kinds, "kind", nil, "try only this `kind`; may be repeated")
	flags.DurationVar(&o.Budget, "budget", 3*time.Minute, "try no further input after this time")
	flags.Int64Var(&o.Seed, "seed", 1, "fixes the order of equally promising inputs")
	flags.IntVar(&o.Runner.Parallel, "parallel", 0,
		"how many control planes run at once, each with a copy of the operator (by default as the cores and the memory allow)")
	flags.StringVar(&o.Out, "out", "reports/out", "the `directory` for the reports")
	flags.BoolVarP(&f.verbose, "verbose", "v", false, "print the timeline and the operator's log of each history")
}

func (f *exploreFlags) validate(cmd *cobra.Command) error {
	switch o := f.explore; {
	case o.Budget <= 0 || o.Patience <= 0 || cmd.Flags().Changed("parallel") && o.Runner.Parallel < 1:
		return errors.New("--budget, --patience and --parallel must be positive")
	case f.base == "" && cmd.Flags().Changed("base"):
		return errors.New("--base is empty; name a git ref or a folder")
	case f.base == "" && f.baseBin != "":
		return errors.New("--base-bin needs --base")
	}
	return nil
}

// prepare completes options that have their project, which was loaded as load says. The caller closes the base.
func (f *exploreFlags) prepare(cmd *cobra.Command, o *explore.Options, load project.Options) (closeBase func(), _ error) {
	if !f.verbose {
		slog.SetLogLoggerLevel(slog.LevelError) // Generated inputs lead to Pods that Kubernetes refuses, of which the cluster fakes would warn.
	}
	capacity := env.CapacityFor(o.Project.CRDs)
	// Operands keep real time, so a confirmation mostly waits for them.
	realWaits := o.Project.File.RealTime || len(o.Project.File.Operands) > 0 || !clock.MayMove(o.Project.Container.Program)
	parallel := cmp.Or(o.Runner.Parallel, capacity.Planes(realWaits))
	if warning := capacity.Warning(parallel); warning != "" {
		fmt.Fprintf(cmd.ErrOrStderr(), "warning: --parallel: %s.\n", warning)
	}
	o.Runner = runnerOptions(cmd, f.verbose)
	o.Runner.Parallel, o.Runner.Environment = parallel, deploy.Environment()
	o.Runner.Environment.APIServerMemory = capacity.APIServerMemory
	equip(cmd, &o.Runner.Environment, kong.Mock)
	f.chooseCluster(&o.Runner.Environment.Fakes)

	if f.base == "" {
		return func() {}, nil
	}
	base, err := project.OpenBase(cmd.Context(), f.base, f.baseBin, o.Project, load)
	if err != nil {
		return nil, err
	}
	o.Base = &explore.Base{Name: f.base, Project: base.Project, Build: func(ctx context.Context) error {
		fmt.Fprintf(cmd.ErrOrStderr(), "The base is %s:\n", printable.Text(f.base))
		return base.Build(ctx)
	}}
	return base.Close, nil
}
