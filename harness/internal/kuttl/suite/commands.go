package suite

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/google/shlex"
	kuttlapi "github.com/kudobuilder/kuttl/pkg/apis/testharness/v1beta1"

	"github.com/reconform/reconform/harness/internal/base/proc"
	"github.com/reconform/reconform/harness/internal/kuttl"
	"github.com/reconform/reconform/harness/internal/sandbox"
	"github.com/reconform/reconform/harness/internal/sandbox/subject"
)

// assignment matches a word that sets a variable for the command after it, as in a shell.
var assignment = regexp.MustCompile(`^[A-Za-z_]\w*=`)

// argv splits a command as kuttl does, given the variables that kuttl adds.
func argv(c kuttlapi.Command, variables map[string]string) ([]string, error) {
	switch {
	case (c.Command == "") == (c.Script == ""):
		return nil, errors.New("set either command or script")
	case c.Script != "" && c.Namespaced:
		return nil, errors.New("a script cannot be namespaced; use $NAMESPACE in it")
	case c.Script != "":
		return []string{"sh", "-c", c.Script}, nil
	}
	args, err := shlex.Split(os.Expand(c.Command, func(name string) string {
		if name == "$" {
			return "$"
		}
		return cmp.Or(variables[name], os.Getenv(name))
	}))
	if err == nil && len(args) == 0 {
		err = errors.New("it is empty once its variables are expanded")
	}
	if c.Namespaced && !slices.ContainsFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "--namespace") || strings.HasPrefix(arg, "-n") }) {
		args = append(args, "--namespace", variables["NAMESPACE"])
	}
	return args, err
}

// command prepares one of the suite's commands, to run in the user's directory with the given kubeconfigs.
func (r *Run) command(c kuttlapi.Command, kubeconfigs map[string]string) (*exec.Cmd, error) {
	userDir, err := filepath.Abs(r.dir)
	if err != nil {
		return nil, err
	}
	variables := maps.Clone(kubeconfigs)
	variables["NAMESPACE"], variables["PATH"] = "default", kuttl.Path(userDir, r.env.Assets)
	args, err := argv(c, variables)
	if err != nil {
		return nil, err
	}
	// The shell looks the program up on the command's PATH, which is not ours.
	launch := `exec "$@"`
	if assignment.MatchString(args[0]) {
		launch = `exec env "$@"`
	}
	if c.SkipLogOutput {
		launch += " >/dev/null 2>&1"
	}
	cmd := exec.Command("/bin/sh", append([]string{"-c", launch, "reconform"}, args...)...)
	cmd.Dir = r.dir
	cmd.Env = append(proc.Environ(cmd), r.env.Workspace.Marker())
	for name, value := range variables {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	if c.IgnoreFailure {
		return cmd, findProgram(args, cmd)
	}
	return cmd, nil
}

// findProgram looks for the program that cmd is to start. As in kuttl, ignoreFailure excuses a failure and not a missing program.
func findProgram(args []string, cmd *exec.Cmd) error {
	program := args[max(0, slices.IndexFunc(args, func(arg string) bool { return !strings.Contains(arg, "=") }))]
	find := exec.Command("/bin/sh", "-c", `command -v "$0"`, program)
	find.Dir, find.Env = cmd.Dir, cmd.Env
	if find.Run() != nil {
		return &exec.Error{Name: program, Err: exec.ErrNotFound}
	}
	return nil
}

// commands runs the suite's commands in order, and waits for those in the background to start up.
func (r *Run) commands(ctx context.Context) error {
	watcher, err := r.env.Open(sandbox.Options{Scope: sandbox.WholeHost, Quiet: r.Quiet})
	if err != nil {
		return err
	}
	defer watcher.Close()
	kubeconfigs, err := r.kubeconfigs(r.env.Bystander("commands"))
	if err != nil {
		return err
	}
	for _, c := range r.Commands {
		if c.Background {
			err = r.background(ctx, c, kubeconfigs)
		} else {
			err = r.foreground(ctx, c, kubeconfigs)
		}
		if err != nil {
			return fmt.Errorf("the suite's command %q: %w", c.String(), cmp.Or(r.env.SharedErr(), err))
		}
	}
	background := slices.ContainsFunc(r.Commands, func(c kuttlapi.Command) bool { return c.Background })
	if background && watcher.AwaitControllers(ctx) {
		r.warn("no background command watches the apiserver, so a step cannot tell when a controller has acted")
	}
	return nil
}

// foreground runs a command to its end. What it leaves running, as with "nohup ... &", stays until Stop.
func (r *Run) foreground(ctx context.Context, c kuttlapi.Command, kubeconfigs map[string]string) error {
	cmd, err := r.command(c, kubeconfigs)
	if err != nil {
		return err
	}
	cmd.Stdout, cmd.Stderr = r.log, r.log
	cmd.SysProcAttr, cmd.WaitDelay = &syscall.SysProcAttr{Setpgid: true}, time.Second
	if limit := cmp.Or(c.Timeout, r.commandTimeout); limit > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, time.Duration(limit)*time.Second, fmt.Errorf("it took more than %d s", limit))
		defer cancel()
	}
	fmt.Fprintln(r.log, "Running", c.String())
	if err := cmd.Start(); err != nil {
		return err
	}
	group := -cmd.Process.Pid
	keep := context.AfterFunc(ctx, func() { _ = syscall.Kill(group, syscall.SIGKILL) })
	err = cmd.Wait()
	if keep() && syscall.Kill(group, 0) == nil {
		r.leftRunning = append(r.leftRunning, group)
	}
	if c.IgnoreFailure || errors.Is(err, exec.ErrWaitDelay) {
		return nil
	}
	return cmp.Or(context.Cause(ctx), err)
}

func (r *Run) background(ctx context.Context, c kuttlapi.Command, kubeconfigs map[string]string) error {
	p := r.env.AddShared(subject.Options{
		Name: c.String(),
		User: r.user,
		Launcher: subject.LauncherFunc(func(_ context.Context, p *subject.Process) (subject.Launch, error) {
			own, err := r.kubeconfigs(r.env.IdentityOf(p))
			if err == nil {
				err = inheritKubeconfig(own["KUBECONFIG"], kubeconfigs["KUBECONFIG"])
			}
			if err != nil {
				return subject.Launch{}, err
			}
			cmd, err := r.command(c, own)
			return subject.Launch{Cmd: cmd}, err
		}),
		Excuse: func(state *os.ProcessState) bool {
			// One that ends well was a one-off job, unless nothing else is left that can have been the controller.
			excused := c.IgnoreFailure || state.Success() && (!r.env.Watched() || r.env.SharedRunning())
			if excused {
				r.warn("the background command %q has ended: %s", c.String(), state)
			}
			return excused
		},
	})
	return p.Start(ctx)
}
