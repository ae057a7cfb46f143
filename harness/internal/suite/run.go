package suite

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"time"

	kuttl "github.com/kudobuilder/kuttl/pkg/apis/testharness/v1beta1"
	"k8s.io/client-go/rest"

	"github.com/reconform/reconform/harness/internal/catalog"
	"github.com/reconform/reconform/harness/internal/engine"
	"github.com/reconform/reconform/harness/internal/env"
	"github.com/reconform/reconform/harness/internal/lint"
	"github.com/reconform/reconform/harness/internal/runner"
	"github.com/reconform/reconform/harness/internal/steps"
	"github.com/reconform/reconform/harness/internal/subject"
	"github.com/reconform/reconform/harness/internal/terminal"
	"github.com/reconform/reconform/reports"
)

// caseNamespace matches the namespaces that the runner makes up.
var caseNamespace = regexp.MustCompile(`^rc-[a-z2-7]{8}$`)

// Options are what reconform adds to kuttl's settings.
type Options struct {
	// Subject, if set, is started for each case.
	Subject *subject.Subject
	// Account, if set, is who the background commands act as. Its namespace must be set.
	Account *subject.ServiceAccount
	// Quiet is the gate's period for the background commands.
	Quiet time.Duration
	// InTurn lets the controller react to each applied object before the next, so that its writes repeat from run to run.
	InTurn bool
}

// Run is one run of a suite.
type Run struct {
	*Config
	Options
	// Jobs has one for each case.
	Jobs []runner.Job

	log       io.Writer
	cases     []testCase
	manifests []steps.Object

	env  *env.Env
	user string
	// leftRunning are the process groups, as negative IDs, that outlived their command.
	leftRunning []int
}

// Prepare reads everything that needs no control plane, and writes its notes and warnings to log.
func Prepare(c *Config, o Options, log io.Writer) (_ *Run, err error) {
	r := &Run{Config: c, Options: o, log: &lockedWriter{w: log}}
	for _, finding := range (lint.Options{Options: c.steps(""), Gated: true}).Suite(c.File, c.existingDirs()) {
		r.warn("%s", finding)
	}
	if r.cases, err = c.cases(); err != nil {
		return nil, err
	}
	if r.manifests, err = c.manifests(); err != nil {
		return nil, err
	}
	if note := c.standIn(); note != "" {
		fmt.Fprintln(r.log, "note:", note)
	}
	notes := append(c.unhonoured(), r.undeployed()...)
	for _, t := range r.cases {
		notes = append(notes, t.unhonoured()...)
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
	job := runner.Job{
		Scenario: &catalog.Scenario{Name: t.name, Dir: dir, Level: reports.Core, Profile: &catalog.Profile{Name: t.profile()}},
		Subject:  r.Subject, Quiet: r.Quiet, Timeout: time.Duration(r.Timeout) * time.Second,
		Kuttl: &engine.Spec{RunLabels: r.RunLabels, Vars: r.Vars, As: r.As, Suite: kuttl.TestSuite{
			Namespace: r.Namespace, SkipDelete: r.SkipDelete, IgnoreFiles: r.IgnoreFiles,
			Suppress: []string{"events"}, // A failure's timeline has them.
		}},
	}
	if t.loadErr == nil && len(t.content.Steps) == 0 {
		job.Skip = "it has no steps"
	}
	return job, err
}

// Describe names what is tested.
func (r *Run) Describe() reports.Subject {
	if r.Subject != nil {
		return reports.Subject{Name: r.Subject.Name, Version: r.Subject.Version}
	}
	return reports.Subject{Name: cmp.Or(r.Name, "kuttl suite")}
}

func (r *Run) warn(format string, args ...any) {
	fmt.Fprintln(r.log, "warning:", terminal.Text(fmt.Sprintf(format, args...)))
}

// Start installs the suite's manifests in e and runs its commands. Close follows, whatever it returns.
func (r *Run) Start(ctx context.Context, e *env.Env) error {
	r.env = e
	if !r.InTurn {
		token := e.Bystander("kuttl").Token
		for _, job := range r.Jobs {
			job.Kuttl.ApplyToken = token
		}
	}
	main, err := e.Cluster("")
	if err != nil {
		return err
	}
	if err := install(ctx, main.Direct, r.adminConfig(), r.manifests); err != nil {
		return err
	}
	if a := r.Account; a != nil {
		r.user = "system:serviceaccount:" + a.Namespace + ":" + a.Name
		if err := e.InstallRBAC(ctx, &subject.Subject{ServiceAccount: a}, a.Namespace); err != nil {
			return err
		}
	}
	return r.commands(ctx)
}

func (r *Run) adminConfig() *rest.Config {
	config := r.env.Bystander("harness").Config()
	config.WarningHandler = rest.NoWarnings{}
	return config
}

// Close asks everything that the commands started to end, so that it can write its coverage.
// The error is that of a background command that failed before it was asked.
func (r *Run) Close() error {
	for _, group := range r.leftRunning {
		_ = syscall.Kill(group, syscall.SIGTERM) // Fails only if it is gone.
	}
	r.env.StopSubjects()
	deadline := time.Now().Add(3 * time.Second)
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
	return l.w.Write(p)
}
