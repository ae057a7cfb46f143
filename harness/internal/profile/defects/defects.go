package defects

import (
	"context"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"sync/atomic"
	"time"

	"github.com/reconform/reconform/fakes/reference"
	"github.com/reconform/reconform/harness/internal/base/printable"
	"github.com/reconform/reconform/harness/internal/engine/fault"
	"github.com/reconform/reconform/harness/internal/engine/replay"
	"github.com/reconform/reconform/harness/internal/engine/runner"
	"github.com/reconform/reconform/harness/internal/profile/catalog"
	"github.com/reconform/reconform/harness/internal/sandbox/subject"
	"github.com/reconform/reconform/reports"
)

// Variable switches on a defect of a reference controller.
const Variable = "RECONFORM_DEFECT"

// Hunt is the defects that were chosen.
type Hunt []target

type target struct {
	reference.Defect
	// controller is the reference controller's name.
	controller string
	// scenario must catch the defect, and sound runs it on the controller without the defect.
	scenario *catalog.Scenario
	sound    runner.Job
	kinds    replay.Catalog
}

// Plan finds, among the scenarios, the one for each defect whose name matches the pattern.
func Plan(controllers []reference.Controller, pattern *regexp.Regexp, s *catalog.Selection, timeout time.Duration,
	kinds replay.Catalog,
) (hunt Hunt, _ error) {
	for _, controller := range controllers {
		for _, d := range controller.Defects {
			if !pattern.MatchString(d.Name) && !pattern.MatchString(controller.Name+"/"+d.Name) {
				continue
			}
			i := slices.IndexFunc(s.Scenarios, func(c *catalog.Scenario) bool { return c.ID() == d.Scenario })
			if i < 0 {
				return nil, fmt.Errorf("the defect %s names the unknown scenario %s", d.Name, d.Scenario)
			}
			own := slices.DeleteFunc(slices.Clone(kinds), func(k fault.Kind) bool { return k.Name != d.Perturb })
			hunt = append(hunt, target{d, controller.Name, s.Scenarios[i], s.Job(s.Scenarios[i], timeout), own})
		}
	}
	if hunt == nil {
		return nil, fmt.Errorf("no defect matches %s", pattern)
	}
	return hunt, nil
}

// Jobs returns those that the hunt runs.
func (h Hunt) Jobs() (jobs []runner.Job) {
	for _, t := range h {
		jobs = append(jobs, t.sound)
	}
	return jobs
}

// Run prints a line for each defect, and returns how many were missed.
func (h Hunt) Run(ctx context.Context, r *runner.Runner, w io.Writer) int {
	var missed atomic.Int32
	r.Each(len(h), func(i int) bool { return h[i].sound.Exclusive != "" }, func(i int) {
		caught, how := h[i].hunt(ctx, r)
		verdict := "caught"
		if !caught {
			verdict = "MISSED"
			missed.Add(1)
		}
		fmt.Fprintf(w, "%s  %s/%s: %s %s\n", verdict, h[i].controller, h[i].Name, h[i].Scenario, printable.Text(how))
	})
	fmt.Fprintf(w, "%d of %d defects caught\n", len(h)-int(missed.Load()), len(h))
	return int(missed.Load())
}

// defective is the job with the defect switched on.
func (t target) defective() runner.Job {
	job, file := t.sound, *t.sound.Sandbox.Subject
	file.Env = map[string]string{Variable: t.Name}
	maps.Copy(file.Env, t.sound.Sandbox.Subject.Env)
	job.Sandbox.Subject = &file
	return job
}

func (t target) hunt(ctx context.Context, r *runner.Runner) (caught bool, how string) {
	job, hooks := t.defective(), runner.Hooks{}
	replays := replay.New(replay.Options{Kinds: t.kinds, UntilFound: true})
	if t.Perturb != "" {
		hooks = replays.Record(job)
	}
	switch o := r.Attempt(ctx, job, hooks); {
	case o.Error != "" || o.Skip != "":
		return false, "did not run: " + o.Error + o.Skip
	case t.Perturb != "" && o.Failure != nil:
		return false, fmt.Sprintf("failed with no fault, at step %s:\n%s", o.Failure.Step, o.Failure.Message)
	case t.Perturb != "":
		return t.huntByReplay(ctx, *r, replays)
	case o.Failure == nil:
		return false, "passed"
	case !subject.SameStep(t.Step, o.Failure.Step):
		return false, fmt.Sprintf("failed at step %s, not %s:\n%s", o.Failure.Step, t.Step, o.Failure.Message)
	default:
		return true, "failed at step " + o.Failure.Step
	}
}

// huntByReplay counts only a finding that the sound controller does not give too.
func (t target) huntByReplay(ctx context.Context, r runner.Runner, replays *replay.Replayer) (caught bool, how string) {
	r.Parallel = 2
	result, err := replays.Run(ctx, &r, []runner.Job{t.defective()})
	if err != nil {
		return false, err.Error()
	}
	i := slices.IndexFunc(result.Findings, func(f reports.Finding) bool { return f.Confirmed })
	if i < 0 {
		return false, fmt.Sprintf("survived %d replays", result.Ran)
	}
	finding := result.Findings[i]
	id, err := t.kinds.ParseID(finding.ID)
	if err != nil {
		return false, err.Error()
	}
	control, err := replay.New(replay.Options{Kinds: t.kinds, Only: &id}).Run(ctx, &r, []runner.Job{t.sound})
	return judge(finding, control, err)
}

// judge weighs a finding against the same replay on the sound controller.
func judge(finding reports.Finding, control *reports.Perturbation, err error) (caught bool, how string) {
	switch {
	case err != nil:
		return false, "the same replay on the sound controller decided nothing: " + err.Error()
	case len(control.Findings) > 0:
		return false, "the sound controller fails " + finding.ID + " too:\n" + control.Findings[0].Failure.Message
	}
	return true, "failed a replay: " + finding.Fault
}
