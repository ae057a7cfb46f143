// Package command leaves the driving to someone else's program, or to a person.
package command

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"

	"al.essio.dev/pkg/shellescape"

	"github.com/reconform/reconform/harness/internal/base/proc"
	"github.com/reconform/reconform/harness/internal/engine/driver"
	"github.com/reconform/reconform/harness/internal/sandbox"
	"github.com/reconform/reconform/reports"
)

// Command is a driver.Driver that runs a program against the whole host.
type Command struct {
	// Args are the program and its arguments.
	Args []string
	// Env is added to its environment, beside the kubeconfigs.
	Env            map[string]string
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	// ExitCode is set by Drive.
	ExitCode int
}

// Drive runs the program to its end. Its exit code is for the caller to judge.
func (c *Command) Drive(ctx context.Context, s *sandbox.Sandbox, o driver.Observer) (*reports.Failure, error) {
	variables, err := s.Host.Driver().Kubeconfigs(s.Dir)
	if err != nil {
		return nil, err
	}
	maps.Copy(variables, c.Env)
	variables["PATH"] = os.Getenv("PATH") + string(os.PathListSeparator) + s.Host.Assets
	child := exec.CommandContext(ctx, c.Args[0], c.Args[1:]...)
	child.Stdin, child.Stdout, child.Stderr = c.Stdin, c.Stdout, c.Stderr
	child.Cancel = func() error { return child.Process.Signal(syscall.SIGTERM) }
	child.Env = append(proc.Environ(child), s.Host.Workspace.Marker())
	for name, value := range variables {
		child.Env = append(child.Env, name+"="+value)
	}
	err = child.Run()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() > 0 {
		c.ExitCode, err = exit.ExitCode(), nil
	}
	if err != nil {
		return nil, err
	}
	problems, err := o.Finished(ctx)
	if problems == nil {
		return nil, err
	}
	return &reports.Failure{Message: strings.Join(problems, "\n")}, err
}

// Interactive is a driver.Driver that says how to reach the host, and waits.
type Interactive struct {
	Out io.Writer
	// Examples are commands to suggest.
	Examples []string
}

// Drive returns when ctx ends.
func (i Interactive) Drive(ctx context.Context, s *sandbox.Sandbox, _ driver.Observer) (*reports.Failure, error) {
	variables, err := s.Host.Driver().Kubeconfigs(s.Dir)
	if err != nil {
		return nil, err
	}
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		fmt.Fprintf(i.Out, "export %s=%s\n", name, shellescape.Quote(variables[name]))
	}
	fmt.Fprintf(i.Out, "export PATH=\"$PATH\":%s\n", shellescape.Quote(s.Host.Assets))
	fmt.Fprintf(i.Out, "# Paste these into another shell, then try:\n#   %s\n# Ctrl-C stops the environment.\n", strings.Join(i.Examples, "\n#   "))
	<-ctx.Done()
	return nil, nil
}
