// Package suite runs a user's own kuttl suite, in place of "kubectl kuttl test".
package suite

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	kuttl "github.com/kudobuilder/kuttl/pkg/apis/testharness/v1beta1"
	"github.com/spf13/pflag"
	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/reconform/reconform/harness/internal/base/manifest"
	"github.com/reconform/reconform/harness/internal/kuttl/steps"
)

// kuttl's defaults.
const (
	defaultFile     = "kuttl-test.yaml"
	defaultTimeout  = 30
	defaultParallel = 8
)

// Config is a TestSuite with kuttl's flags laid over it.
type Config struct {
	kuttl.TestSuite
	// File is where the TestSuite came from, if anywhere.
	File string
	// Test selects cases by name.
	Test      string
	RunLabels labels.Set
	Vars      map[string]any
	// As is a user for kuttl to impersonate.
	As string
	// Cores is for runner.Plan. It is set unless the user has chosen Parallel.
	Cores int

	// dir is the folder that the TestSuite's paths and commands start from. It is empty for the working directory.
	dir string

	controlPlaneConfig string
	// commandTimeout is Timeout as it was given: without one, the suite's commands may take any time.
	commandTimeout int
	// lateCleanup says that SkipDelete is only implied.
	lateCleanup bool
	// alsoJSON says that kuttl would write JSON, as it does for any reportFormat in a file but a lower-case "xml".
	alsoJSON bool
}

// Flags are those of "kubectl kuttl test".
type Flags struct {
	// Project, if set, is the project's folder. If the working directory has no TestSuite, that of a test folder or of the project is used.
	Project string

	set    *pflag.FlagSet
	given  Config
	labels string
	vars   []string
	// overlays copy the value of a flag, by its name, to a Config.
	overlays map[string]func(*Config)
}

func bind[T any](f *Flags, define func(*T, string, T, string), name string, value T, usage string, field func(*Config) *T) {
	define(field(&f.given), name, value, usage)
	f.overlays[name] = func(c *Config) { *field(c) = *field(&f.given) }
}

// StepFlags defines the flags that decide what a case holds.
func StepFlags(set *pflag.FlagSet) *Flags {
	f := &Flags{set: set, overlays: map[string]func(*Config){}}
	set.StringVar(&f.labels, "test-run-labels", "", "labels of this run, which TestFiles select by, as KEY=VALUE,...")
	set.StringArrayVar(&f.vars, "template-var", nil, "a variable for templates, as NAME=YAML")
	return f
}

// AllFlags defines every flag of "kubectl kuttl test".
func AllFlags(set *pflag.FlagSet) *Flags {
	f := StepFlags(set)
	set.StringVar(&f.given.File, "config", "", "the TestSuite file (default "+defaultFile+", if there is one)")
	set.StringVarP(&f.given.Namespace, "namespace", "n", "", "run every case in this namespace")
	f.overlays["namespace"] = func(c *Config) { c.Namespace = f.given.Namespace }
	set.StringSlice("suppress-log", nil, "accepted; events are shown only with a failure")
	set.IntP("v", "v", 0, "accepted; it is the verbosity of kind")

	bind(f, set.StringVar, "crd-dir", "", "install the CRDs in this folder first", func(c *Config) *string { return &c.CRDDir })
	bind(f, set.StringSliceVar, "manifest-dir", nil, "apply the manifests in these folders first", func(c *Config) *[]string { return &c.ManifestDirs })
	bind(f, set.StringVar, "test", "", "run only the cases whose folder's name matches this regular expression", func(c *Config) *string { return &c.Test })
	bind(f, set.StringVar, "as", "", "a user for the steps to impersonate", func(c *Config) *string { return &c.As })
	bind(f, set.IntVar, "parallel", defaultParallel, "how many cases run at once; unless it is given, each waits for a free core", func(c *Config) *int { return &c.Parallel })
	bind(f, set.IntVar, "timeout", defaultTimeout, "seconds for each step", func(c *Config) *int { return &c.Timeout })
	bind(f, set.BoolVar, "skip-delete", false, "do not delete what a case created", func(c *Config) *bool { return &c.SkipDelete })
	bind(f, set.StringVar, "artifacts-dir", "", "the folder for kuttl's report (default .)", func(c *Config) *string { return &c.ArtifactsDir })
	bind(f, set.StringVar, "report", "", "write kuttl's report as JSON or XML", func(c *Config) *string { return &c.ReportFormat })
	bind(f, set.StringVar, "report-name", "kuttl-report", "the name of kuttl's report", func(c *Config) *string { return &c.ReportName })
	bind(f, set.StringVar, "report-granularity", "step", "an entry in kuttl's report for each step or each test", func(c *Config) *string { return &c.ReportGranularity })
	bind(f, set.BoolVar, "start-control-plane", false, "as in kuttl, cases do not clean up; a control plane is always started", func(c *Config) *bool { return &c.StartControlPlane })
	bind(f, set.BoolVar, "start-kind", false, "accepted; the control plane stands in for kind", func(c *Config) *bool { return &c.StartKIND })
	bind(f, set.StringVar, "kind-config", "", "accepted, and named as not honoured", func(c *Config) *string { return &c.KINDConfig })
	bind(f, set.StringVar, "kind-context", "", "accepted, and named as not honoured", func(c *Config) *string { return &c.KINDContext })
	bind(f, set.BoolVar, "skip-cluster-delete", false, "accepted, and named as not honoured", func(c *Config) *bool { return &c.SkipClusterDelete })
	bind(f, set.BoolVar, "attach-control-plane-output", false, "accepted, and named as not honoured", func(c *Config) *bool { return &c.AttachControlPlaneOutput })
	bind(f, set.StringVar, "control-plane-config", "", "accepted; it has no effect in kuttl either", func(c *Config) *string { return &c.controlPlaneConfig })
	return f
}

// Steps returns what the flags of [StepFlags] say.
func (f *Flags) Steps() (steps.Options, error) {
	runLabels, err := labels.ConvertSelectorToLabelsMap(f.labels)
	if err != nil {
		return steps.Options{}, fmt.Errorf("--test-run-labels: %w", err)
	}
	o := steps.Options{RunLabels: runLabels, Vars: map[string]any{}}
	// The flag is a list so that a replay can repeat it. Each item is split as kuttl's flag splits it.
	pairs := pflag.NewFlagSet("", pflag.ContinueOnError)
	vars := pairs.StringToString("template-var", nil, "")
	for _, item := range f.vars {
		if err := pairs.Set("template-var", item); err != nil {
			return o, err
		}
	}
	for name, text := range *vars {
		var value any
		if err := yaml.Unmarshal([]byte(text), &value); err != nil {
			return o, fmt.Errorf("--template-var %s: %w", name, err)
		}
		o.Vars[name] = value
	}
	return o, nil
}

// Config reads the TestSuite and lays the flags over it. testDirs, if any, replace the file's.
func (f *Flags) Config(testDirs []string) (*Config, error) {
	c := &Config{File: f.given.File}
	if _, err := os.Stat(defaultFile); err == nil {
		c.File = cmp.Or(c.File, defaultFile)
	}
	// The Operator SDK's scorecard keeps the TestSuite beside the cases.
	for _, dir := range append(slices.Clone(testDirs), f.Project) {
		if _, err := os.Stat(filepath.Join(dir, defaultFile)); err == nil && c.File == "" && f.Project != "" {
			c.File, c.dir = filepath.Join(dir, defaultFile), f.Project
		}
	}
	if err := c.read(); err != nil {
		return nil, err
	}
	c.CRDDir = c.resolve(c.CRDDir)
	for _, paths := range [][]string{c.TestDirs, c.ManifestDirs} {
		for i := range paths {
			paths[i] = c.resolve(paths[i])
		}
	}
	f.set.Visit(func(flag *pflag.Flag) {
		if overlay, ok := f.overlays[flag.Name]; ok {
			overlay(c)
		}
	})
	if f.set.Changed("namespace") && strings.TrimSpace(c.Namespace) == "" {
		return nil, errors.New("--namespace cannot be empty")
	}
	// Such suites have never been cleaned up after, and their cases may lean on what others leave.
	if c.StartControlPlane && !c.SkipDelete && !f.set.Changed("skip-delete") {
		c.SkipDelete, c.lateCleanup = true, true
	}
	c.StartKIND = c.StartKIND || f.set.Changed("kind-config")
	c.commandTimeout = c.Timeout
	if len(testDirs) > 0 {
		c.TestDirs = testDirs
	}
	if c.Parallel == 0 {
		c.Cores = runtime.GOMAXPROCS(0)
	}
	c.Timeout, c.Parallel = cmp.Or(c.Timeout, defaultTimeout), cmp.Or(c.Parallel, defaultParallel)
	c.alsoJSON = c.ReportFormat != "xml" && !f.set.Changed("report")
	c.ReportName, c.ReportFormat = cmp.Or(c.ReportName, "kuttl-report"), strings.ToLower(c.ReportFormat)
	o, err := f.Steps()
	if err != nil {
		return nil, err
	}
	c.RunLabels, c.Vars = o.RunLabels, o.Vars
	return c, c.validate()
}

func (c *Config) read() error {
	if c.File == "" {
		return nil
	}
	objects, err := manifest.ReadDocuments(c.File)
	if err != nil {
		return err
	}
	for _, o := range objects {
		// kuttl passes over one of another group, such as kudo.dev. Lint warns of it.
		if o.GetKind() == "TestSuite" && o.GroupVersionKind().Group == steps.KuttlGroup {
			c.TestSuite = kuttl.TestSuite{}
			if err := steps.Convert(o, &c.TestSuite); err != nil {
				return err
			}
		}
	}
	return nil
}

func (c *Config) validate() error {
	switch {
	case len(c.TestDirs) == 0:
		return errors.New("no tests: name their folders as arguments, or as testDirs in " + cmp.Or(c.File, defaultFile))
	case c.StartControlPlane && c.StartKIND:
		return errors.New("only one of --start-control-plane and --start-kind can be set")
	case c.Timeout < 0:
		return errors.New("the timeout cannot be negative: kuttl would check nothing")
	case c.Parallel < 0:
		return errors.New("parallel cannot be negative")
	case c.ReportFormat != "" && c.ReportFormat != "json" && c.ReportFormat != "xml" && c.ReportFormat != "nil":
		return fmt.Errorf("the report's format must be JSON or XML, not %q", c.ReportFormat)
	case c.ReportGranularity != "" && c.ReportGranularity != "step" && c.ReportGranularity != "test":
		return fmt.Errorf("the report's granularity must be step or test, not %q", c.ReportGranularity)
	}
	for _, pattern := range c.IgnoreFiles {
		if _, err := filepath.Match(pattern, "x"); err != nil {
			return fmt.Errorf("ignoreFiles: %q: %w", pattern, err)
		}
	}
	return nil
}

// KeepNamespaces is for an environment in which a deleted namespace never goes.
func (c *Config) KeepNamespaces() { c.SkipDelete, c.lateCleanup = true, false }

// steps returns how to read a case that runs in the namespace.
func (c *Config) steps(namespace string) steps.Options {
	return steps.Options{Namespace: namespace, Vars: c.Vars, RunLabels: c.RunLabels, IgnoreFiles: c.IgnoreFiles}
}
