package main

import (
	"errors"
	"fmt"
	"strings"

	"al.essio.dev/pkg/shellescape"
	"github.com/spf13/cobra"

	"github.com/reconform/reconform/harness/internal/deploy"
	"github.com/reconform/reconform/harness/internal/driver"
	"github.com/reconform/reconform/harness/internal/driver/command"
	"github.com/reconform/reconform/harness/internal/kong"
	"github.com/reconform/reconform/harness/internal/project"
	"github.com/reconform/reconform/harness/internal/render"
	"github.com/reconform/reconform/harness/internal/runner"
	"github.com/reconform/reconform/harness/internal/sandbox"
	"github.com/reconform/reconform/harness/internal/selection"
	"github.com/reconform/reconform/harness/internal/terminal"
)

type upFlags struct {
	selectionFlags
	clusterFlags
	project projectFlags
	verbose bool
	noGate  bool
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
scenarios that the subject should pass, side by side and one at a time.`,
		Example: `  reconform up
  reconform up --project .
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
	return cmd
}

func (f *upFlags) run(cmd *cobra.Command, args []string) error {
	file := ""
	if cmd.Flags().Changed("subject") {
		file = f.subjectName
	}
	if hasProject, err := f.project.adopt(file, f.bin); err != nil {
		return err
	} else if hasProject {
		return f.runProject(cmd, args)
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
	variables := map[string]string{"RECONFORM_TESTS": selection.TestPattern(jobs, false), "RECONFORM_EXCLUSIVE_TESTS": selection.TestPattern(jobs, true)}
	return f.keepUp(cmd, args, options, variables, "kubectl kuttl test "+shellescape.Quote(s.Profiles[0].Dir))
}

func (f *upFlags) runProject(cmd *cobra.Command, args []string) error {
	for _, name := range []string{"profile", "scenario", "scenarios"} {
		if cmd.Flags().Changed(name) {
			return fmt.Errorf("--%s is for the profiles, which --project leaves out", name)
		}
	}
	p, err := project.Load(cmd.Context(), f.project.projectOptions(cmd))
	if err != nil {
		return err
	}
	options := runnerOptions(cmd, false)
	options.Environment = deploy.Environment()
	setup := deploy.Setup{Project: p, Options: deploy.Options{Log: cmd.ErrOrStderr(), KeepAlive: true}}
	if f.verbose {
		setup.Output = cmd.ErrOrStderr()
	}
	options.Setup = setup
	example := "kubectl get pods --namespace " + p.Deployment.Namespace
	if len(p.Samples) > 0 && render.IsManifest(p.Samples[0].File) {
		example = "kubectl apply -f " + shellescape.Quote(p.Samples[0].File)
	}
	return f.keepUp(cmd, args, options, nil, example)
}

// keepUp runs the command in args with the variables or, without one, waits and suggests the example.
func (f *upFlags) keepUp(cmd *cobra.Command, args []string, options runner.Options, variables map[string]string, example string) error {
	options.Environment.NoGate = f.noGate
	f.chooseCluster(&options.Environment.Fakes)
	equip(cmd, &options.Environment, kong.Mock)
	r, err := runner.Start(cmd.Context(), options)
	if err != nil {
		return err
	}
	defer r.Close(cmd.Context())

	program := &command.Command{Args: args, Stdin: cmd.InOrStdin(), Stdout: cmd.OutOrStdout(), Stderr: cmd.ErrOrStderr(), Env: variables}
	var chosen driver.Driver = program
	if len(args) == 0 {
		chosen = command.Interactive{Out: cmd.OutOrStdout(), Examples: []string{"kubectl get crds", example}}
	}
	r.Sandboxes = sandbox.Shared{Host: r.Env.Host} // What the driver leaves goes with the control plane.
	outcome := r.Attempt(cmd.Context(), runner.HostJob("up", chosen), runner.Hooks{})
	for _, w := range outcome.Warnings {
		fmt.Fprintln(cmd.ErrOrStderr(), "warning:", terminal.Text(w.Message))
	}
	switch {
	case outcome.Error != "":
		return errors.New(outcome.Error)
	case outcome.Failure != nil:
		fmt.Fprintln(cmd.ErrOrStderr(), terminal.Text(strings.Join(append([]string{outcome.Failure.Message}, outcome.Failure.Log...), "\n")))
		return exitWith(1)
	}
	return exitWith(program.ExitCode)
}
