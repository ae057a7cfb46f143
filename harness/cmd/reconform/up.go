package main

import (
	"errors"
	"fmt"
	"strings"

	"al.essio.dev/pkg/shellescape"
	"github.com/spf13/cobra"

	"github.com/reconform/reconform/harness/internal/driver"
	"github.com/reconform/reconform/harness/internal/driver/command"
	"github.com/reconform/reconform/harness/internal/kong"
	"github.com/reconform/reconform/harness/internal/runner"
	"github.com/reconform/reconform/harness/internal/sandbox"
	"github.com/reconform/reconform/harness/internal/selection"
	"github.com/reconform/reconform/harness/internal/terminal"
)

type upFlags struct {
	selectionFlags
	noGate bool
}

func newUpCommand() *cobra.Command {
	var f upFlags
	cmd := &cobra.Command{
		Use:   "up [-- COMMAND...]",
		Short: "Keep the environment running, for kubectl or stock kuttl",
		Long: `Start the environment with the profiles' CRDs, print how to reach it, and keep it
running until Ctrl-C. Each Controller object then starts the subject.

Given a command, run it with those variables set, and end with its status.
RECONFORM_TESTS and RECONFORM_EXCLUSIVE_TESTS are patterns for kuttl's --test: the
scenarios that the subject should pass, side by side and one at a time.`,
		Example: `  reconform up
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
	cmd.Flags().BoolVar(&f.noGate, "no-gate", false, "do not hold reads until the subject is quiet")
	return cmd
}

func (f *upFlags) run(cmd *cobra.Command, args []string) error {
	s, err := f.load()
	if err != nil {
		return err
	}
	defer s.Close()
	jobs, options := s.Jobs(0), runnerOptions(cmd, false)
	if options.Environment, err = s.Environment(jobs); err != nil {
		return err
	}
	options.Environment.NoGate = f.noGate
	equip(cmd, &options.Environment, kong.Mock)
	r, err := runner.Start(cmd.Context(), options)
	if err != nil {
		return err
	}
	defer r.Close(cmd.Context())

	program := &command.Command{Args: args, Stdin: cmd.InOrStdin(), Stdout: cmd.OutOrStdout(), Stderr: cmd.ErrOrStderr(), Env: map[string]string{
		"RECONFORM_TESTS": selection.TestPattern(jobs, false), "RECONFORM_EXCLUSIVE_TESTS": selection.TestPattern(jobs, true),
	}}
	var chosen driver.Driver = program
	if len(args) == 0 {
		chosen = command.Interactive{Out: cmd.OutOrStdout(), Examples: []string{"kubectl get crds", "kubectl kuttl test " + shellescape.Quote(s.Profiles[0].Dir)}}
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
