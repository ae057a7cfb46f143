package suite

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/google/shlex"
	kuttl "github.com/kudobuilder/kuttl/pkg/apis/testharness/v1beta1"

	"github.com/reconform/reconform/harness/internal/engine"
	"github.com/reconform/reconform/harness/internal/session"
	"github.com/reconform/reconform/reports"
)

// How long the first case waits for the background commands.
const (
	// silentLimit is for ones that sit idle and have not called the apiserver. startLimit is for busy ones, such as "go run".
	silentLimit = 5 * time.Second
	startLimit  = 3 * time.Minute
	// watchLimit is the time from the first request to the first watch.
	watchLimit = 2 * time.Second
	// syncPeriod of silence ends a start. controller-runtime looks at its caches every 100 ms.
	syncPeriod = 250 * time.Millisecond
	syncLimit  = 10 * time.Second
)

// argv splits a command as kuttl does, given the variables that kuttl adds.
func argv(c kuttl.Command, variables map[string]string) ([]string, error) {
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

// command prepares one of the suite's commands, to run in the user's directory under an identity.
func (r *Run) command(c kuttl.Command, id *session.Identity) (*exec.Cmd, error) {
	userDir, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	scratch, err := r.env.Workspace.NewDir("command")
	if err != nil {
		return nil, err
	}
	variables, err := id.Kubeconfigs(scratch)
	if err != nil {
		return nil, err
	}
	variables["NAMESPACE"], variables["PATH"] = "default", engine.Path(userDir, r.env.Assets)
	args, err := argv(c, variables)
	if err != nil {
		return nil, err
	}
	// The shell looks the program up on the command's PATH, which is not ours.
	launch := `exec "$@"`
	if c.SkipLogOutput {
		launch += " >/dev/null 2>&1"
	}
	cmd := exec.Command("/bin/sh", append([]string{"-c", launch, "reconform"}, args...)...)
	cmd.Env = append(cmd.Environ(), r.env.Workspace.Marker())
	for name, value := range variables {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	return cmd, nil
}

// commands runs the suite's commands in order, and waits for those in the background to start up.
func (r *Run) commands(ctx context.Context) error {
	watcher, err := r.env.Open(session.Options{Everything: true})
	if err != nil {
		return err
	}
	defer watcher.Close()
	for _, c := range r.Commands {
		if c.Background {
			err = r.background(ctx, c)
		} else {
			err = r.foreground(ctx, c)
		}
		if err != nil {
			return fmt.Errorf("the suite's command %q: %w", c.String(), cmp.Or(r.env.SharedErr(), err))
		}
	}
	if len(r.env.Shared()) > 0 {
		r.awaitControllers(ctx, watcher)
	}
	return nil
}

// foreground runs a command to its end. What it leaves running, as with "nohup ... &", stays until Close.
func (r *Run) foreground(ctx context.Context, c kuttl.Command) error {
	cmd, err := r.command(c, r.env.Bystander("commands"))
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

func (r *Run) background(ctx context.Context, c kuttl.Command) error {
	p := r.env.AddShared(session.SharedOptions{
		Name:    c.String(),
		User:    r.user,
		Command: func(id *session.Identity) (*exec.Cmd, error) { return r.command(c, id) },
		Excuse: func(state *os.ProcessState) bool {
			// One that ends well was a one-off job, unless nothing else is left that can have been the controller.
			excused := c.IgnoreFailure || state.Success() && (!r.watched() || r.running())
			if excused {
				r.warn("the background command %q has ended: %s", c.String(), state)
			}
			return excused
		},
	})
	return p.Start(ctx)
}

func (r *Run) running() bool { return slices.ContainsFunc(r.env.Shared(), (*session.Process).Running) }

func (r *Run) watched() bool {
	return slices.ContainsFunc(r.env.Permissions(), func(p reports.Permission) bool { return slices.Contains(p.Verbs, "watch") })
}

// awaitControllers keeps the first case from running before a controller can act. Nothing says which
// command is one, so it goes by their traffic: a first request, a first watch, then silence.
func (r *Run) awaitControllers(ctx context.Context, watcher *session.Session) {
	waiting, stop := context.WithCancel(ctx)
	defer stop()
	go func() {
		defer stop()
		watcher.Settle(waiting, silentLimit, startLimit)
	}()
	var called time.Time
	for tick := time.Tick(10 * time.Millisecond); !r.watched(); <-tick {
		if !r.running() || watcher.Err() != nil || ctx.Err() != nil {
			return
		}
		if called.IsZero() && len(r.env.Permissions()) > 0 {
			called = time.Now()
		}
		if waiting.Err() != nil || !called.IsZero() && time.Since(called) > watchLimit {
			r.warn("no background command watches the apiserver, so a step cannot tell when a controller has acted")
			return
		}
	}
	watcher.Settle(ctx, max(syncPeriod, r.Quiet), syncLimit)
}
