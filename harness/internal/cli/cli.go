// Package cli is the reconform command: it parses the flags, joins the parts, and shows the result.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/go-logr/logr"
	"github.com/spf13/cobra"
	"k8s.io/klog/v2"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/reconform/reconform/harness/internal/base/printable"
	"github.com/reconform/reconform/harness/internal/cli/role"
)

// exitUnusable is for bad usage, bad input and no environment.
const exitUnusable = 2

// exitError ends the program with a status, when all has been said already.
type exitError struct{ code int }

func (e exitError) Error() string { return fmt.Sprintf("exit status %d", e.code) }

// exitWith is nil for 0.
func exitWith(code int) error {
	if code == 0 {
		return nil
	}
	return exitError{code}
}

// Main runs the command that os.Args names, and returns its exit status. release is the version, if the linker has set one.
func Main(release string) int {
	role.Enter()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	// When a reader of our output goes away, as "| head" does, the run must still end with its reports.
	// signal.Ignore would do that too, but child processes would inherit it.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	// A second signal ends us at once, and leaves the cleanup to the watchdog.
	context.AfterFunc(ctx, stop)
	cmd, err := newRootCommand(release).ExecuteContextC(ctx)
	if exit, ok := errors.AsType[exitError](err); ok {
		return exit.code
	} else if err != nil {
		fmt.Fprintln(os.Stderr, "reconform:", printable.Text(newRedactor(cmd).String(err.Error())))
		return exitUnusable
	}
	return 0
}

func newRootCommand(release string) *cobra.Command {
	root := &cobra.Command{
		Use:   "reconform",
		Short: "Test a Kubernetes controller against a real apiserver, without a cluster",
		Long: `reconform runs an unmodified controller against a real kube-apiserver. It finds bugs
with generated inputs (check), shows what a change does (diff), runs your kuttl suite (test), or runs conformance
profiles, for which it also provides a Kong Admin API (run).

Exit status: 0 all held; 1 a scenario failed, or check or lint found something;
2 bad usage, bad input, no environment, or nothing to run.`,
		Version:       version(release),
		SilenceErrors: true,
		SilenceUsage:  true,
		PersistentPreRun: func(cmd *cobra.Command, args []string) {
			chooseControlPlane(cmd, args)
			// client-go logs each watch that we end.
			klog.SetLogger(logr.Discard())
			log.SetLogger(logr.Discard())
		},
	}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see `%s --help`", err, cmd.CommandPath())
	})
	root.AddCommand(
		newCheckCommand(), newDiffCommand(), newAcceptCommand(),
		newRunCommand(), newTestCommand(), newInitCommand(), newLintCommand(), newUpCommand(),
		newSetupCommand(), newListCommand(), newVersionCommand(), newReferenceCommand(), newDefectsCommand(), newReportCommand(),
	)
	return root
}
