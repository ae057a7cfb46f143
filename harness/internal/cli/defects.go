package cli

import (
	"regexp"
	"time"

	"github.com/spf13/cobra"

	"github.com/reconform/reconform/harness/internal/engine/runner"
	"github.com/reconform/reconform/harness/internal/profile/defects"
	"github.com/reconform/reconform/harness/internal/profile/kcp"
	"github.com/reconform/reconform/harness/internal/profile/kong"
	"github.com/reconform/reconform/harness/internal/profile/references"
)

func newDefectsCommand() *cobra.Command {
	var timeout time.Duration
	var verbose bool
	var parallel int
	var f selectionFlags
	cmd := &cobra.Command{
		Use:    "defects [REGEX]",
		Short:  "Show that each deliberate defect of the reference controllers is caught",
		Hidden: true,
		Args:   cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			pattern, err := regexp.Compile(append(args, "")[0])
			if err != nil {
				return err
			}
			options := runnerOptions(cmd, verbose)
			options.Parallel = parallel
			return f.huntDefects(cmd, options, pattern, timeout)
		},
	}
	cmd.Flags().DurationVar(&timeout, "timeout", 6*time.Second, "the limit of each step")
	cmd.Flags().IntVar(&parallel, "parallel", defaultParallel(), "how many run at once")
	cmd.Flags().BoolVarP(&verbose, "verbose", "v", false, "print the logs and the timeline of each scenario")
	kcp.AddFlag(cmd.Flags(), &f.kcp)
	return cmd
}

func (f *selectionFlags) huntDefects(cmd *cobra.Command, options runner.Options, pattern *regexp.Regexp, timeout time.Duration) error {
	s, err := f.load()
	if err != nil {
		return err
	}
	defer s.Close()
	hunt, err := defects.Plan(references.All(), pattern, s, timeout, faultKinds())
	if err == nil {
		hunt, err = hunt.Narrow(f.kcp != "", cmd.OutOrStdout())
	}
	if err != nil {
		return err
	}
	if options.Environment, err = s.Environment(hunt.Jobs()); err != nil {
		return err
	}
	options.Shorten, options.Setup = s.Shorten, s.Setup(hunt.Jobs(), options.Log)
	equip(cmd, &options.Environment, kong.Mock)
	r, err := runner.Start(cmd.Context(), options)
	if err != nil {
		return err
	}
	defer r.Close(cmd.Context())
	return exitWith(min(1, hunt.Run(cmd.Context(), r, cmd.OutOrStdout())))
}
