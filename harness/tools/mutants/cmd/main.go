// Command cmd is `make mutants`. It builds itself again with the mutants, and that copy is the subject of the scenarios.
package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/signal"
	"regexp"
	"runtime"
	"syscall"
	"time"

	"github.com/go-logr/logr"
	"github.com/spf13/pflag"
	"k8s.io/klog/v2"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/reconform/reconform/harness/internal/cli/role"
	"github.com/reconform/reconform/harness/internal/engine/runner"
	"github.com/reconform/reconform/harness/internal/profile/catalog"
	"github.com/reconform/reconform/harness/internal/profile/kong"
	"github.com/reconform/reconform/harness/internal/profile/references"
	"github.com/reconform/reconform/harness/internal/sandbox/objects"
	"github.com/reconform/reconform/harness/tools/mutants"
)

var errBelowTarget = errors.New("too few mutants were killed")

type options struct {
	scenarios        catalog.Options
	sample           mutants.Sample
	timeout          time.Duration
	parallel, target int
}

func main() {
	role.Enter()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop)
	if err := run(ctx, os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "mutants:", err)
		if errors.Is(err, errBelowTarget) {
			os.Exit(1)
		}
		os.Exit(2)
	}
}

func run(ctx context.Context, args []string) error {
	if len(args) > 1 && args[0] == "reference" {
		return references.Run(ctx, args[1], args[2:])
	}
	klog.SetLogger(logr.Discard())
	log.SetLogger(logr.Discard())
	o, err := parse(args)
	if err != nil {
		return err
	}
	shipped, err := catalog.ShippedSubjects(os.DirFS("harness/internal/cli"))
	if err == nil {
		o.scenarios.Subjects, err = shipped.Choose(catalog.Reference, "")
	}
	if err != nil {
		return fmt.Errorf("run this in the root of a clone: %w", err)
	}
	s, err := o.scenarios.Load()
	if err != nil {
		return err
	}
	defer s.Close()
	return o.measure(ctx, s)
}

func parse(args []string) (o options, err error) {
	o.scenarios = catalog.Options{Shipped: os.DirFS("scenarios"), Fakes: references.Fakes()}
	flags := pflag.NewFlagSet("mutants", pflag.ExitOnError)
	flags.StringSliceVar(&o.scenarios.Profiles, "profile", nil, "only this profile; may be repeated")
	flags.StringVar(&o.scenarios.Pattern, "scenario", "", "only the scenarios whose name matches this `regex`")
	flags.IntVar(&o.sample.Size, "size", 150, "how many mutants to draw; with 0, only what the scenarios reach is measured")
	flags.Uint64Var(&o.sample.Seed, "seed", rand.Uint64N(1e6), "the seed of the sample; a new one each time")
	only := flags.String("only", "", "try only those of the sample whose description matches this `regex`")
	flags.IntVar(&o.target, "target", 90, "fail if less than this `percentage` is killed")
	flags.DurationVar(&o.timeout, "timeout", 0, "the limit of each step (default: that of make conformance)")
	// Most of them spend their time waiting for a step's limit.
	flags.IntVar(&o.parallel, "parallel", min(32, 6*runtime.GOMAXPROCS(0)), "how many mutants run at once")
	_ = flags.Parse(args) // It exits on an error.
	switch {
	case flags.NArg() > 0:
		return o, fmt.Errorf("unexpected argument %q", flags.Arg(0))
	case o.parallel < 1 || o.timeout < 0 || o.sample.Size < 0:
		return o, errors.New("--parallel, --timeout and --size must be positive")
	}
	o.sample.Only, err = regexp.Compile(*only)
	return o, err
}

func (o options) measure(ctx context.Context, s *catalog.Selection) error {
	jobs := s.Jobs(o.timeout)
	trial, err := mutants.Build(ctx, references.All(), s, o.timeout, "bin/mutants")
	if err != nil {
		return err
	}
	environment, err := s.Environment(jobs)
	if err != nil {
		return err
	}
	environment.Progress, environment.Objects.Dependencies = os.Stderr, []objects.Dependency{&kong.Dependency{Backend: kong.Mock}}
	r, err := runner.Start(ctx, runner.Options{Environment: environment, Parallel: o.parallel, Log: os.Stderr, Shorten: s.Shorten})
	if err != nil {
		return err
	}
	defer r.Close(ctx)
	if err := trial.Survey(ctx, r); err != nil {
		return err
	}
	if err := trial.ReportReach(os.Stdout); err != nil || o.sample.Size == 0 {
		return err
	}
	drawn, err := trial.Draw(o.sample, os.Stdout)
	if err != nil {
		return err
	}
	killed, err := trial.Kill(ctx, r, drawn, os.Stdout)
	if err == nil && 100*killed < o.target*len(drawn) {
		return errBelowTarget
	}
	return err
}
