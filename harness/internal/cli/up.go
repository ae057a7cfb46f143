package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"al.essio.dev/pkg/shellescape"
	"github.com/spf13/cobra"

	"github.com/reconform/reconform/harness/internal/base/limits"
	"github.com/reconform/reconform/harness/internal/base/manifest"
	"github.com/reconform/reconform/harness/internal/base/printable"
	"github.com/reconform/reconform/harness/internal/engine/driver"
	"github.com/reconform/reconform/harness/internal/engine/driver/command"
	"github.com/reconform/reconform/harness/internal/engine/replay"
	"github.com/reconform/reconform/harness/internal/engine/runner"
	"github.com/reconform/reconform/harness/internal/profile/catalog"
	"github.com/reconform/reconform/harness/internal/profile/kong"
	"github.com/reconform/reconform/harness/internal/project"
	"github.com/reconform/reconform/harness/internal/project/deploy"
	"github.com/reconform/reconform/harness/internal/sandbox"
	"github.com/reconform/reconform/reports"
)

type upFlags struct {
	selectionFlags
	clusterFlags
	perturbFlags
	project         projectFlags
	verbose, noGate bool
	out             string
	patience        time.Duration
}

func newUpCommand() *cobra.Command {
	var f upFlags
	cmd := &cobra.Command{
		Use:   "up [-- COMMAND...]",
		Short: "Keep the environment running, for kubectl or stock kuttl",
		Long: `Start the environment with the profiles' CRDs, print how to reach it, and keep it
running until Ctrl-C. Each Controller object then starts the subject.
With --project, that project is installed in place of the CRDs, and its operator runs.

Given a command, run it with those variables set, and end with its status.
RECONFORM_TESTS and RECONFORM_EXCLUSIVE_TESTS are patterns for kuttl's --test: the
scenarios that the subject should pass, side by side and one at a time.
With --project and --perturb, the command's writes are then replayed under faults.`,
		Example: `  reconform up
  reconform up --project .
  reconform up --project . --perturb all -- ./test/e2e.sh
  reconform up --subject kic --bin ./manager
  reconform up -- kubectl kuttl test scenarios/programmed`,
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) > 0 && cmd.ArgsLenAtDash() != 0 {
				return errors.New("put -- before the command")
			}
			return nil
		},
		RunE: f.run,
	}
	f.addScenarioFlags(cmd.Flags())
	f.addSubjectFlags(cmd.Flags())
	f.addClusterFlags(cmd.Flags())
	f.project.addProjectFlags(cmd.Flags())
	cmd.Flags().StringVar(&f.project.Dir, "project", "", projectUsage)
	f.project.addCRDFlag(cmd.Flags())
	f.project.own.BoolVar(&f.verbose, "verbose", false, "print the log of the project's operator")
	cmd.Flags().AddFlag(f.project.own.Lookup("verbose"))
	cmd.Flags().BoolVar(&f.noGate, "no-gate", false, "do not hold reads until the subject is quiet")
	f.addPerturbFlags(cmd.Flags())
	cmd.Flags().Lookup("perturb").Usage = "replay the command's writes under these `kinds` of fault: crash, error, watch, stale or all"
	cmd.Flags().DurationVar(&f.patience, "patience", limits.Time.ConfirmPatience,
		"how long the operator gets to recover from a fault before that is a finding")
	cmd.Flags().StringVar(&f.out, "out", "reports/out", "the `directory` for the reports and the findings of --perturb")
	return cmd
}

func (f *upFlags) run(cmd *cobra.Command, args []string) error {
	file := ""
	if cmd.Flags().Changed("subject") {
		file = f.subjectName
	}
	program := &command.Command{Args: args, Stdin: cmd.InOrStdin(), Stdout: cmd.OutOrStdout(), Stderr: cmd.ErrOrStderr()}
	switch hasProject, err := f.project.adopt(file, f.bin); {
	case err != nil:
		return err
	case f.project.Samples != nil && len(args) > 0:
		return errors.New("--sample only chooses the example that is suggested, and with a command there is none")
	case f.asked() && hasProject:
		return f.perturb(cmd, program)
	case slices.ContainsFunc([]string{"budget", "seed", "patience", "out"}, cmd.Flags().Changed):
		return errors.New("--budget, --seed, --patience and --out are only for replays, which need both --project and --perturb")
	case f.asked():
		return errors.New("replays need both --project and --perturb")
	case hasProject:
		options, setup, err := f.loadProject(cmd)
		if err != nil {
			return err
		}
		return f.keepUp(cmd, options, program, exampleFor(setup.Project))
	}
	s, err := f.load()
	if err != nil {
		return err
	}
	defer s.Close()
	jobs, options := s.Jobs(0), runnerOptions(cmd, false)
	if options.Environment, err = s.Environment(jobs); err != nil {
		return err
	}
	options.Environment.CertManager = f.project.certManager
	program.Env = map[string]string{"RECONFORM_TESTS": catalog.TestPattern(jobs, false), "RECONFORM_EXCLUSIVE_TESTS": catalog.TestPattern(jobs, true)}
	return f.keepUp(cmd, options, program, "kubectl kuttl test "+shellescape.Quote(s.Profiles[0].Dir))
}

func (f *upFlags) loadProject(cmd *cobra.Command) (options runner.Options, setup deploy.Setup, err error) {
	for _, name := range []string{"profile", "scenario", "scenarios"} {
		if cmd.Flags().Changed(name) {
			return options, setup, fmt.Errorf("--%s is for the profiles, which --project leaves out", name)
		}
	}
	setup.Project, err = project.Load(cmd.Context(), f.project.projectOptions(cmd))
	if setup.Log, setup.KeepAlive = cmd.ErrOrStderr(), true; f.verbose {
		setup.Output = cmd.ErrOrStderr()
	}
	options = runnerOptions(cmd, false)
	options.Environment, options.Setup = deploy.Environment(), setup
	return options, setup, err
}

// keepUp runs the program or, without one, waits and suggests the example.
func (f *upFlags) keepUp(cmd *cobra.Command, options runner.Options, program *command.Command, example string) error {
	var chosen driver.Driver = program
	if len(program.Args) == 0 {
		chosen = command.Interactive{Out: cmd.OutOrStdout(), Examples: []string{"kubectl get crds", example}}
	}
	if failed, err := runDriver(cmd.Context(), f.equipped(cmd, options), chosen); failed || err != nil {
		return cmp.Or(err, exitWith(1))
	}
	return exitWith(program.ExitCode)
}

// perturb runs the command once, and then replays its writes.
func (f *upFlags) perturb(cmd *cobra.Command, program *command.Command) error {
	claim, err := reports.ClaimWithCases(f.out, false)
	if err != nil {
		return err
	}
	defer claim.Close()
	replays, err := newCommandReplays(program, f.out, f.patience)
	if err != nil {
		return err
	}
	if _, err := f.parsePerturbFlags(cmd, replays.jobs); err != nil {
		return err
	}
	f.options.Command = func(id replay.ID) string {
		return caseCommand(cmd, false, f.project.Dir, f.out, replays.caseName(id.String()))
	}
	options, setup, err := f.loadProject(cmd)
	if err != nil {
		return err
	}
	if err := reports.RemoveCases(f.out); err != nil {
		return err
	}
	report := newReport(cmd, reports.Subject{Name: setup.Project.File.Name, Version: setup.Project.File.Version})
	verdict := f.execute(cmd, replays.plan(f.equipped(cmd, options), setup), report, f.out)
	return cmp.Or(replays.writeCases(report, cmd.ErrOrStderr()), exitWith(program.ExitCode), verdict)
}

func (f *upFlags) equipped(cmd *cobra.Command, options runner.Options) runner.Options {
	options.Environment.NoGate = f.noGate
	f.chooseCluster(&options.Environment.Fakes)
	equip(cmd, &options.Environment, kong.Mock)
	return options
}

// exampleFor is a command to try on a project's operator.
func exampleFor(p *project.Project) string {
	if len(p.Samples) > 0 && manifest.HasExtension(p.Samples[0].File) {
		return "kubectl apply -f " + shellescape.Quote(p.Samples[0].File)
	}
	return "kubectl get pods --namespace " + p.Workload.Namespace
}

// runDriver starts an environment, and keeps it for as long as the driver acts. It writes the warnings and a failure to the options' Log.
func runDriver(ctx context.Context, o runner.Options, d driver.Driver) (failed bool, _ error) {
	r, err := runner.Start(ctx, o)
	if err != nil {
		return false, err
	}
	defer r.Close(ctx)
	r.Sandboxes = sandbox.Shared{Host: r.Env.Host} // What the driver leaves goes with the control plane.
	outcome := r.Attempt(ctx, runner.HostJob("up", d), runner.Hooks{})
	for _, w := range outcome.Warnings {
		fmt.Fprintln(r.Log, "warning:", printable.Text(w.Message))
	}
	if outcome.Error != "" {
		return false, errors.New(outcome.Error)
	}
	if f := outcome.Failure; f != nil {
		fmt.Fprintln(r.Log, printable.Text(strings.Join(append([]string{f.Message}, f.Log...), "\n")))
	}
	return outcome.Failure != nil, nil
}
