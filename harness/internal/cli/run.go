package cli

import (
	"errors"
	"time"

	"github.com/spf13/cobra"

	"github.com/reconform/reconform/harness/internal/engine/runner"
	"github.com/reconform/reconform/harness/internal/profile/catalog"
	"github.com/reconform/reconform/harness/internal/profile/kcp"
	"github.com/reconform/reconform/reports"
)

func defaultParallel() int { return min(16, runner.SideBySide()) }

const strictUsage = "fail a scenario that has a warning, such as a recovered panic or a hot loop"

const fastForwardUsage = "skip ahead while a step waits for a controller that is idle; timeouts count on the controller's clock"

type runFlags struct {
	selectionFlags
	clusterFlags
	kongFlags
	perturbFlags
	shard       catalog.Shard
	out         string
	timeout     time.Duration
	parallel    int
	verbose     bool
	strict      bool
	fastForward bool
}

func newRunCommand() *cobra.Command {
	var f runFlags
	cmd := &cobra.Command{
		Use:   "run",
		Short: "Run the conformance scenarios on a controller",
		Long: `Run the conformance scenarios, or your own, and write the reports.
The default subject is the reference controllers.`,
		Example: `  reconform run
  reconform run --profile programmed --scenario secret
  reconform run --subject kic --bin ./manager
  reconform run --subject my-controller.yaml --scenarios ./scenarios
  reconform run --profile related-resources --kcp ./kcp
  reconform run --profile applyset --perturb all --budget 2m`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return f.run(cmd) },
	}
	flags := cmd.Flags()
	f.addScenarioFlags(flags)
	f.addSubjectFlags(flags)
	f.addClusterFlags(flags)
	f.addKongFlags(flags)
	f.addPerturbFlags(flags)
	kcp.AddFlag(flags, &f.kcp)
	flags.Var(&f.shard, "shard", "run only this part of the selection, counting from 0")
	flags.StringVar(&f.out, "out", "reports/out", "the `directory` for the reports")
	flags.DurationVar(&f.timeout, "timeout", 0, "the limit of each step (default: the subject's, or 15s)")
	flags.IntVar(&f.parallel, "parallel", defaultParallel(), "how many scenarios run at once")
	flags.BoolVar(&f.strict, "strict", false, strictUsage)
	flags.BoolVar(&f.fastForward, "fast-forward", false, fastForwardUsage)
	flags.BoolVarP(&f.verbose, "verbose", "v", false, "print kuttl's log, the timeline and the subject's log of each scenario")
	return cmd
}

func (f *runFlags) run(cmd *cobra.Command) error {
	claim, err := reports.Claim(f.out)
	if err != nil {
		return err
	}
	defer claim.Close()
	if f.parallel < 1 || f.timeout < 0 {
		return errors.New("--parallel and --timeout must be positive")
	} else if f.kcp != "" && f.asked() {
		return errors.New("replays run only on the stand-in for kcp: leave out --kcp, or --perturb and --replay")
	}
	s, err := f.load()
	if err != nil {
		return err
	}
	defer s.Close()
	plan := runner.Plan{Options: runnerOptions(cmd, f.verbose), Jobs: s.Jobs(f.timeout)}
	if f.asked() && !cmd.Flags().Changed("parallel") {
		f.parallel += f.parallel / 2 // A replay also waits for its fault to pass.
		plan.Spare = runner.SpareReplays
	}
	plan.Parallel, plan.Strict, plan.Shorten = f.parallel, f.strict, s.Shorten
	plan.FastForward = f.fastForward
	if plan.Jobs, err = f.parsePerturbFlags(cmd, plan.Jobs); err != nil {
		return err
	}
	report := newReport(cmd, s.Subjects.Describe(cmd.Root().Version))
	report.Profiles, report.Versions.Kcp = s.Describe(plan.Jobs), s.KcpVersion()
	plan.Jobs, report.Shard = f.shard.Take(plan.Jobs)
	if plan.Environment, err = s.Environment(plan.Jobs); err != nil {
		return err
	}
	plan.Setup = s.Setup(plan.Jobs, plan.Log)
	f.chooseCluster(&plan.Environment.Fakes)
	backend, err := f.kongBackend(cmd)
	if err != nil {
		return err
	}
	equip(cmd, &plan.Environment, backend)
	if f.dir != "" {
		s.Warn(cmd.ErrOrStderr())
	}
	return f.execute(cmd, plan, report, f.out)
}
