package main

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"syscall"

	"al.essio.dev/pkg/shellescape"
	"github.com/spf13/cobra"

	"github.com/reconform/reconform/harness/internal/env"
	"github.com/reconform/reconform/harness/internal/runner"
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

func (f *upFlags) run(cmd *cobra.Command, command []string) error {
	s, err := f.load()
	if err != nil {
		return err
	}
	defer s.close()
	var jobs []runner.Job
	for _, c := range s.scenarios {
		jobs = append(jobs, s.job(c, 0))
	}
	options, err := s.environment(jobs)
	if err != nil {
		return err
	}
	options.NoGate = f.noGate
	e, err := startEnv(cmd.Context(), options, cmd.ErrOrStderr())
	if err != nil {
		return err
	}
	defer e.Close()
	dir, err := e.Workspace.NewDir("up")
	if err != nil {
		return err
	}
	variables, err := e.Driver().Kubeconfigs(dir)
	if err != nil {
		return err
	}
	if len(command) > 0 {
		variables["PATH"] = os.Getenv("PATH") + string(os.PathListSeparator) + e.Assets
		variables["RECONFORM_TESTS"], variables["RECONFORM_EXCLUSIVE_TESTS"] = testPattern(jobs, false), testPattern(jobs, true)
		return runCommand(cmd, e, command, variables)
	}

	out := cmd.OutOrStdout()
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		fmt.Fprintf(out, "export %s=%s\n", name, shellescape.Quote(variables[name]))
	}
	fmt.Fprintf(out, "export PATH=\"$PATH\":%s\n", shellescape.Quote(e.Assets))
	fmt.Fprintf(out, "# Paste these into another shell, then try:\n#   kubectl get crds\n#   kubectl kuttl test %s\n# Ctrl-C stops the environment.\n",
		shellescape.Quote(s.profiles[0].Dir))
	select {
	case <-cmd.Context().Done():
		return nil
	case <-e.Done():
		return e.Err()
	}
}

// testPattern matches the scenarios that are neither skipped nor known to fail. It is empty if there are none.
func testPattern(jobs []runner.Job, exclusive bool) string {
	var names []string
	for _, job := range jobs {
		if job.Skip == "" && (job.Exclusive != "") == exclusive && (job.Subject == nil || job.Subject.KnownFailure(job.Profile.Name, job.Name) == nil) {
			names = append(names, regexp.QuoteMeta(job.Name))
		}
	}
	if names == nil {
		return ""
	}
	return "^(" + strings.Join(names, "|") + ")$"
}

func runCommand(cmd *cobra.Command, e *env.Env, command []string, variables map[string]string) error {
	child := exec.CommandContext(cmd.Context(), command[0], command[1:]...)
	child.Stdin, child.Stdout, child.Stderr = cmd.InOrStdin(), cmd.OutOrStdout(), cmd.ErrOrStderr()
	child.Cancel = func() error { return child.Process.Signal(syscall.SIGTERM) }
	child.Env = append(child.Environ(), e.Workspace.Marker())
	for name, value := range variables {
		child.Env = append(child.Env, name+"="+value)
	}
	err := child.Run()
	if e.Err() != nil {
		return e.Err()
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() > 0 {
		return exitWith(exit.ExitCode())
	}
	return err
}
