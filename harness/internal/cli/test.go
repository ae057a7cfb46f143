package cli

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	kuttl "github.com/kudobuilder/kuttl/pkg/apis/testharness/v1beta1"
	"github.com/spf13/cobra"

	"github.com/reconform/reconform/fakes/cluster"
	"github.com/reconform/reconform/harness/internal/base/limits"
	"github.com/reconform/reconform/harness/internal/engine/runner"
	"github.com/reconform/reconform/harness/internal/kuttl/suite"
	"github.com/reconform/reconform/harness/internal/profile/kong"
	"github.com/reconform/reconform/harness/internal/project"
	"github.com/reconform/reconform/harness/internal/sandbox/env"
	"github.com/reconform/reconform/harness/internal/sandbox/subject"
	"github.com/reconform/reconform/reports"
)

type testFlags struct {
	perturbFlags
	projectFlags
	clusterFlags
	kuttl        *suite.Flags
	controllers  []string
	subject, bin string
	shared       bool
	account      string
	rbac         []string
	noFakes      []string
	quiet        time.Duration
	out          string
	verbose      bool
	strict       bool
	fastForward  bool
}

func newTestCommand() *cobra.Command { return new(testFlags).command() }

func (f *testFlags) command() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "test [DIR]...",
		Short: "Run your own kuttl suite, in place of `kubectl kuttl test`",
		Long: `Run a kuttl suite on reconform's control plane, with the same kuttl-test.yaml and flags.
Each DIR is a folder of cases, and replaces the file's testDirs.`,
		Example: `  reconform test --project .
  reconform test tests/e2e --crd-dir config/crd/bases --controller bin/manager
  reconform test --service-account system/manager --rbac config/rbac/role.yaml,config/rbac/role_binding.yaml`,
		RunE: f.run,
	}
	flags := cmd.Flags()
	f.kuttl = suite.AllFlags(flags)
	f.addPerturbFlags(flags)
	f.addProjectFlags(flags)
	f.addClusterFlags(flags)
	flags.StringVar(&f.Dir, "project", "", projectUsage)
	flags.StringArrayVar(&f.controllers, "controller", nil, "a `command` to run in the background, after the suite's own")
	flags.StringVar(&f.subject, "subject", "", "a subject, by name or file, to start for each case")
	flags.StringVar(&f.bin, "bin", "", "the subject's program")
	flags.BoolVar(&f.shared, "shared", false, "start one copy of --subject for all cases, with its profiles' CRDs, as check does")
	flags.StringVar(&f.account, "service-account", "", "run the background commands as this `NAMESPACE/NAME`")
	flags.StringSliceVar(&f.rbac, "rbac", nil, "manifest `files` with that ServiceAccount's roles and bindings")
	addNoFakesFlag(flags, &f.noFakes)
	flags.DurationVar(&f.quiet, "quiet", limits.Time.Quiet, "how long the background commands must be silent before a check")
	flags.StringVar(&f.out, "out", "reports/out", "the `directory` for reconform's reports")
	flags.BoolVar(&f.strict, "strict", false, strictUsage)
	flags.BoolVar(&f.fastForward, "fast-forward", false, fastForwardUsage)
	flags.BoolVar(&f.verbose, "verbose", false, "print kuttl's log, the timeline and the controller's log of each case")
	return cmd
}

func (f *testFlags) run(cmd *cobra.Command, dirs []string) error {
	earlier, _ := reports.Read(filepath.Join(f.out, "report.json")) // Without it, the cases start in their own order.
	claim, err := reports.Claim(f.out)
	if err != nil {
		return err
	}
	defer claim.Close()
	run, environment, err := f.prepare(cmd, dirs)
	if err != nil {
		return err
	}
	plan := runner.Plan{Options: runnerOptions(cmd, f.verbose), Jobs: run.Jobs}
	plan.Environment, plan.Setup, plan.Shorten = environment, run, suite.Shorten
	plan.Parallel, plan.Cores, plan.Strict, plan.Earlier = run.Parallel, run.Cores, f.strict, earlier
	plan.FastForward = f.fastForward
	if run.Cores > 0 { // The user has set no limit.
		plan.Spare = runner.SpareReplays
	}
	report := newReport(cmd, run.Describe())
	verdict := f.execute(cmd, plan, report, f.out)
	return cmp.Or(run.WriteKuttlReport(report), verdict)
}

func (f *testFlags) prepare(cmd *cobra.Command, dirs []string) (*suite.Run, env.Options, error) {
	var options env.Options
	equip(cmd, &options, kong.Mock)
	hasProject, err := f.chooseProject()
	if err != nil {
		return nil, options, err
	}
	f.kuttl.Project = f.Dir
	config, err := f.kuttl.Config(dirs)
	if err != nil {
		return nil, options, err
	}
	if err := config.RemoveKuttlReport(); err != nil {
		return nil, options, err
	}
	// Only a suite that starts its own control plane was written for a bare one.
	if hasProject || !config.StartControlPlane {
		options.Fakes.Features = cluster.AllFeatures
	}
	f.chooseCluster(&options.Fakes)
	for _, command := range f.controllers {
		config.Commands = append(config.Commands, kuttl.Command{Command: command, Background: true})
	}
	if err := switchOffFakes(&options.Fakes, f.noFakes); err != nil {
		return nil, options, err
	}
	if options.Fakes.NoNamespaceDeletion {
		config.KeepNamespaces()
	}
	o, err := f.suiteOptions(config)
	if err != nil {
		return nil, options, err
	}
	if !hasProject {
		options.CertManager = f.certManager || !cmd.Flags().Changed("cert-manager") && config.UsesCertManager()
	} else if o.Project, err = f.loadProject(cmd, config); err != nil {
		return nil, options, err
	} else if !cmd.Flags().Changed("quiet") {
		o.Quiet = cmp.Or(o.Project.File.Quiet, o.Quiet)
	}
	run, err := suite.Prepare(cmd.Context(), config, o, cmd.ErrOrStderr())
	if err != nil {
		return nil, options, err
	}
	if run.Jobs, err = f.parsePerturbFlags(cmd, run.Jobs); err != nil {
		return nil, options, err
	}
	if !cmd.Flags().Changed("no-fakes") && run.WantsPendingPods() {
		fmt.Fprintln(cmd.ErrOrStderr(), "note: the suite asserts that Pods stay Pending, so the workloads fake is off; --no-fakes= keeps it on")
		options.Fakes.NoWorkloads = true
	}
	return run, options, nil
}

// chooseProject reports whether one operator serves all cases.
func (f *testFlags) chooseProject() (bool, error) {
	if !f.shared {
		return f.adopt(f.subject, f.bin)
	}
	if !isBare(f.subject) {
		return false, errors.New("--shared needs --subject, with a shipped name or a file that has a command")
	}
	f.File, f.Bin = f.subject, f.bin
	return true, nil
}

func (f *testFlags) loadProject(cmd *cobra.Command, config *suite.Config) (*project.Project, error) {
	o := f.projectOptions(cmd)
	if o.Samples != nil { // It is no error, since the commands in earlier releases' reports have the flag.
		fmt.Fprintln(cmd.ErrOrStderr(), "warning: --sample has no effect here: a suite creates its own objects")
	}
	if f.shared {
		return loadBare(cmd, o)
	}
	o.SuiteInstalls, o.SuiteUsesCertManager = config.Installs(), config.UsesCertManager()
	return project.Load(cmd.Context(), o)
}

func (f *testFlags) suiteOptions(config *suite.Config) (suite.Options, error) {
	account, err := subject.ParseServiceAccount(f.account, f.rbac)
	o := suite.Options{Quiet: f.quiet, InTurn: f.asked(), Account: account}
	switch {
	case err != nil:
		return o, err
	case f.quiet <= 0:
		return o, errors.New("--quiet must be positive")
	case f.subject == "" && f.bin != "" && f.Dir == "":
		return o, errors.New("--bin needs --subject or --project; to run a program in the background, use --controller")
	case account != nil && !slices.ContainsFunc(config.Commands, func(c kuttl.Command) bool { return c.Background }):
		return o, errors.New("--service-account is for background commands, and there are none; a subject file has serviceAccount")
	}
	// With a project, --subject and --bin are for its operator.
	if f.subject == "" || f.Dir != "" || f.shared {
		return o, nil
	}
	chosen, err := loadSubjects(f.subject, f.bin)
	if err == nil {
		o.Subject, err = onlySubject(f.subject, chosen)
	}
	return o, err
}
