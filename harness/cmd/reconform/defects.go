package main

import (
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"sync/atomic"
	"time"

	"github.com/spf13/cobra"

	"github.com/reconform/reconform/fakes/reference"
	"github.com/reconform/reconform/harness/internal/catalog"
	"github.com/reconform/reconform/harness/internal/perturb"
	"github.com/reconform/reconform/harness/internal/runner"
	"github.com/reconform/reconform/harness/internal/subject"
	"github.com/reconform/reconform/harness/internal/terminal"
	"github.com/reconform/reconform/reports"
)

func newDefectsCommand() *cobra.Command {
	var timeout time.Duration
	var verbose bool
	r := &runner.Runner{}
	cmd := &cobra.Command{
		Use:    "defects [REGEX]",
		Short:  "Show that each deliberate defect of the reference controllers is caught",
		Hidden: true,
		Args:   cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			pattern, err := regexp.Compile(append(args, "")[0])
			if err != nil {
				return err
			}
			if verbose {
				r.Verbose = cmd.OutOrStdout()
			}
			return huntDefects(cmd, r, pattern, timeout)
		},
	}
	cmd.Flags().DurationVar(&timeout, "timeout", 6*time.Second, "the limit of each step")
	cmd.Flags().IntVar(&r.Parallel, "parallel", defaultParallel(), "how many run at once")
	cmd.Flags().BoolVarP(&verbose, "verbose", "v", false, "print the logs and the timeline of each scenario")
	return cmd
}

func huntDefects(cmd *cobra.Command, r *runner.Runner, pattern *regexp.Regexp, timeout time.Duration) error {
	s, err := (&selectionFlags{}).load()
	if err != nil {
		return err
	}
	defer s.close()
	var defects []reference.Defect
	var jobs []runner.Job
	for _, controller := range references() {
		for _, d := range controller.Defects {
			if !pattern.MatchString(d.Name) && !pattern.MatchString(controller.Name+"/"+d.Name) {
				continue
			}
			i := slices.IndexFunc(s.scenarios, func(c *catalog.Scenario) bool { return c.ID() == d.Scenario })
			if i < 0 {
				return fmt.Errorf("the defect %s names the unknown scenario %s", d.Name, d.Scenario)
			}
			job := s.job(s.scenarios[i], timeout)
			job.Subject = withDefect(*job.Subject, d.Name)
			d.Name = controller.Name + "/" + d.Name
			defects, jobs = append(defects, d), append(jobs, job)
		}
	}
	if jobs == nil {
		return fmt.Errorf("no defect matches %s", pattern)
	}
	options, err := s.environment(jobs)
	if err != nil {
		return err
	}
	if r.Env, err = startEnv(cmd.Context(), options, cmd.ErrOrStderr()); err != nil {
		return err
	}
	defer r.Env.Close()
	r.Shorten = s.shorten

	var missed atomic.Int32
	r.Each(len(jobs), func(i int) bool { return jobs[i].Exclusive != "" }, func(i int) {
		caught, how := hunt(cmd.Context(), r, jobs[i], defects[i])
		verdict := "caught"
		if !caught {
			verdict = "MISSED"
			missed.Add(1)
		}
		fmt.Fprintf(cmd.OutOrStdout(), "%s  %s: %s %s\n", verdict, defects[i].Name, defects[i].Scenario, terminal.Text(how))
	})
	fmt.Fprintf(cmd.OutOrStdout(), "%d of %d defects caught\n", len(jobs)-int(missed.Load()), len(jobs))
	return exitWith(min(1, int(missed.Load())))
}

func withDefect(s subject.Subject, name string) *subject.Subject {
	env := map[string]string{}
	maps.Copy(env, s.Env)
	env[defectVariable] = name
	s.Env = env
	return &s
}

func hunt(ctx context.Context, r *runner.Runner, job runner.Job, d reference.Defect) (caught bool, how string) {
	campaign, hooks := perturb.New(perturb.Options{Kinds: []string{d.Perturb}, UntilFound: true}), runner.Hooks{}
	if d.Perturb != "" {
		hooks = campaign.Record(job)
	}
	switch o := r.Attempt(ctx, job, hooks); {
	case o.Error != "" || o.Skip != "":
		return false, "did not run: " + o.Error + o.Skip
	case d.Perturb != "" && o.Failure != nil:
		return false, fmt.Sprintf("failed with no fault, at step %s:\n%s", o.Failure.Step, o.Failure.Message)
	case d.Perturb != "":
		return huntByReplay(ctx, *r, campaign, job)
	case o.Failure == nil:
		return false, "passed"
	case !subject.SameStep(d.Step, o.Failure.Step):
		return false, fmt.Sprintf("failed at step %s, not %s:\n%s", o.Failure.Step, d.Step, o.Failure.Message)
	default:
		return true, "failed at step " + o.Failure.Step
	}
}

// huntByReplay counts only a finding that the sound controller does not give too.
func huntByReplay(ctx context.Context, r runner.Runner, campaign *perturb.Campaign, job runner.Job) (caught bool, how string) {
	r.Parallel = 2
	result, err := campaign.Run(ctx, &r, []runner.Job{job})
	if err != nil {
		return false, err.Error()
	}
	i := slices.IndexFunc(result.Findings, func(f reports.Finding) bool { return f.Confirmed })
	if i < 0 {
		return false, fmt.Sprintf("survived %d replays", result.Ran)
	}
	finding := result.Findings[i]
	id, err := perturb.ParseID(finding.ID)
	if err != nil {
		return false, err.Error()
	}
	job.Subject = withDefect(*job.Subject, "")
	control, err := perturb.New(perturb.Options{Only: &id}).Run(ctx, &r, []runner.Job{job})
	if err == nil && len(control.Findings) > 0 {
		return false, "the sound controller fails " + finding.ID + " too:\n" + control.Findings[0].Failure.Message
	}
	return true, "failed a replay: " + finding.Fault
}
