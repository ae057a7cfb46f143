package suite

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"time"

	"k8s.io/apiserver/pkg/authentication/serviceaccount"
	"k8s.io/client-go/rest"

	"github.com/reconform/reconform/harness/internal/base/limits"
	"github.com/reconform/reconform/harness/internal/base/manifest"
	"github.com/reconform/reconform/harness/internal/base/printable"
	"github.com/reconform/reconform/harness/internal/engine/runner"
	"github.com/reconform/reconform/harness/internal/kuttl"
	"github.com/reconform/reconform/harness/internal/kuttl/lint"
	"github.com/reconform/reconform/harness/internal/project"
	"github.com/reconform/reconform/harness/internal/project/deploy"
	"github.com/reconform/reconform/harness/internal/sandbox"
	"github.com/reconform/reconform/harness/internal/sandbox/env"
	"github.com/reconform/reconform/harness/internal/sandbox/install"
	"github.com/reconform/reconform/harness/internal/sandbox/subject"
	"github.com/reconform/reconform/reports"
)

// Options are what reconform adds to kuttl's settings.
type Options struct {
	// Subject, if set, is started for each case.
	Subject *subject.Subject
	// Project, if set, is installed first, and its operator serves all cases.
	Project *project.Project
	// Account, if set, is who the background commands act as. Its namespace must be set.
	Account *subject.ServiceAccount
	// Quiet is the gate's period for the background commands.
	Quiet time.Duration
	// InTurn lets the controller react to each applied object before the next, so that its writes repeat from run to run.
	InTurn bool
}

// Run is one run of a suite. It is a runner.Setup.
type Run struct {
	*Config
	Options
	// Jobs has one for each case.
	Jobs []runner.Job

	log       io.Writer
	cases     []testCase
	manifests []manifest.Object

	env  *env.Env
	user string
	// leftRunning are the process groups, as negative IDs, that outlived their command.
	leftRunning []int
}

// Prepare reads everything that needs no control plane, and writes its notes and warnings to log.
func Prepare(ctx context.Context, c *Config, o Options, log io.Writer) (_ *Run, err error) {
	r := &Run{Config: c, Options: o, log: &lockedWriter{w: log}}
	for _, finding := range (lint.Options{Options: c.steps(""), Gated: true}).Suite(c.File, c.existingDirs()) {
		r.warn("%s", finding)
	}
	if r.cases, err = c.cases(); err != nil {
		return nil, err
	}
	if r.manifests, err = r.readManifests(ctx); err != nil {
		return nil, err
	}
	if note := c.standIn(); note != "" {
		fmt.Fprintln(r.log, "note:", note)
	}
	hasOperands := r.Project != nil && len(r.Project.File.Operands) > 0
	notes := append(c.unhonoured(hasOperands), r.undeployed()...)
	for _, t := range r.cases {
		notes = append(notes, t.unhonoured(hasOperands)...)
		job, err := r.job(t)
		if err != nil {
			return nil, err
		}
		r.Jobs = append(r.Jobs, job)
	}
	for _, note := range notes {
		r.warn("%s", note)
	}
	return r, nil
}

func (r *Run) job(t testCase) (runner.Job, error) {
	dir, err := filepath.Abs(t.dir())
	timeout := time.Duration(r.Timeout) * time.Second
	job := runner.Job{
		Name: t.name, Profile: t.profile(), Level: reports.Core,
		Sandbox: sandbox.Options{Namespace: r.Namespace, Subject: r.Subject, Quiet: r.Quiet}, Timeout: timeout,
		Driver: kuttl.Case{
			Dir: dir, Timeout: timeout, CleanUp: !r.SkipDelete, BackToBack: !r.InTurn,
			RunLabels: r.RunLabels, Vars: r.Vars, As: r.As, IgnoreFiles: r.IgnoreFiles,
		},
	}
	if t.runsAlone() {
		job.Exclusive, job.Sandbox.Scope = "it has a Check, a Replay or a Clock", sandbox.WholeHost
	}
	if t.loadErr == nil && len(t.content.Steps) == 0 {
		job.Skip = "it has no steps"
	}
	return job, err
}

// Describe names what is tested.
func (r *Run) Describe() reports.Subject {
	if r.Project != nil {
		return reports.Subject{Name: r.Project.File.Name, Version: r.Project.File.Version}
	}
	if r.Subject != nil {
		return reports.Subject{Name: r.Subject.Name, Version: r.Subject.Version}
	}
	return reports.Subject{Name: cmp.Or(r.Name, "kuttl suite")}
}

func (r *Run) warn(format string, args ...any) {
	fmt.Fprintln(r.log, "warning:", printable.Text(fmt.Sprintf(format, args...)))
}

// Start installs the suite's manifests in e and runs its commands. Stop follows, whatever it returns.
func (r *Run) Start(ctx context.Context, e *env.Env) error {
	r.env = e
	if r.Project != nil {
		if _, err := deploy.Start(ctx, e, r.Project, deploy.Options{Log: r.log}); err != nil {
			return err
		}
	}
	if err := (install.Installer{Client: e.Main().Direct, Method: install.CreateOrMerge}).Install(ctx, r.manifests); err != nil {
		return err
	}
	if a := r.Account; a != nil {
		r.user = serviceaccount.MakeUsername(a.Namespace, a.Name)
		if err := (install.Installer{Client: e.Main().Direct}).RBAC(ctx, *a, filepath.Clean); err != nil {
			return err
		}
	}
	if err := r.commands(ctx); err != nil {
		return err
	}
	return r.warnOfUnservedWebhooks(ctx)
}

func (r *Run) adminConfig() *rest.Config {
	config := r.env.Bystander("harness").Config()
	config.WarningHandler = rest.NoWarnings{}
	return config
}

// Stop cleans up, and asks everything that the commands started to end, so that it can write its coverage.
// The error is that of a background command that failed before it was asked.
func (r *Run) Stop(ctx context.Context) error {
	r.cleanUp(ctx)
	for _, group := range r.leftRunning {
		_ = syscall.Kill(group, syscall.SIGTERM) // Fails only if it is gone.
	}
	r.env.StopSubjects()
	deadline := time.Now().Add(limits.Time.StopGrace)
	for _, group := range r.leftRunning {
		// They are not our children, so there is nothing to wait on.
		for syscall.Kill(group, 0) == nil && time.Now().Before(deadline) {
			time.Sleep(10 * time.Millisecond)
		}
		_ = syscall.Kill(group, syscall.SIGKILL)
	}
	return r.env.SharedErr()
}

// Shorten makes the paths in a message relative to the user's directory.
func Shorten(message string) string {
	dir, err := os.Getwd()
	if err != nil || dir == "/" {
		return message
	}
	return strings.ReplaceAll(message, dir+"/", "")
}

// lockedWriter lets commands and warnings share a writer.
type lockedWriter struct {
	mu sync.Mutex
	w  io.Writer
}

func (l *lockedWriter) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	_, _ = l.w.Write(p) // A command must not fail because nobody reads our output.
	return len(p), nil
}
