package mutants

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/reconform/reconform/harness/internal/engine/runner"
	"github.com/reconform/reconform/harness/tools/mutants/rewrite"
	"github.com/reconform/reconform/internal/mutant"
)

// reach is the set of lines that a scenario has left in the log of package mutant.
type reach map[int]bool

// Survey finds out what each scenario reaches with no mutant on. All must pass. What it has
// learnt is kept, so a scenario runs again only when its files or the controllers have changed.
func (t *Trial) Survey(ctx context.Context, r *runner.Runner) error {
	t.reached = make([]reach, len(t.jobs))
	errs := make([]error, len(t.jobs))
	r.Each(len(t.jobs), func(i int) bool { return t.jobs[i].Exclusive != "" }, func(i int) {
		if t.reached[i], errs[i] = t.survey(ctx, r, t.jobs[i]); errs[i] != nil {
			errs[i] = fmt.Errorf("%s: %w", t.jobs[i].ID(), errs[i])
		}
	})
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return errors.Join(errs...)
}

func (t *Trial) survey(ctx context.Context, r *runner.Runner, job runner.Job) (reach, error) {
	kept, err := t.logPath(job)
	if err != nil {
		return nil, err
	}
	if found, err := readReach(kept); !errors.Is(err, fs.ErrNotExist) {
		return found, err
	}
	log := fmt.Sprint(kept, ".", os.Getpid())
	defer os.Remove(log)
	switch o := r.Attempt(ctx, t.with(job, mutant.LogVariable, log), runner.Hooks{}); {
	case o.Error != "" || o.Skip != "":
		return nil, errors.New("did not run: " + o.Error + o.Skip)
	case o.Failure != nil:
		return nil, fmt.Errorf("failed with no mutant, at step %s:\n%s", o.Failure.Step, o.Failure.Message)
	}
	if err := os.Rename(log, kept); err != nil {
		return nil, err
	}
	return readReach(kept)
}

// logPath names a scenario's log after the controllers, the scenario's files and its profile's fixtures.
func (t *Trial) logPath(job runner.Job) (string, error) {
	digest := sha256.New()
	digest.Write(t.program.Digest)
	c := t.scenarios[job.ID()]
	for _, pattern := range []string{filepath.Join(c.Dir, "*.yaml"), filepath.Join(c.Profile.Dir, "fixture-*.yaml")} {
		names, _ := filepath.Glob(pattern) // The pattern is sound.
		for _, name := range names {
			text, err := os.ReadFile(name)
			if err != nil {
				return "", err
			}
			fmt.Fprintf(digest, "%s\n%s\n", filepath.Base(name), text)
		}
	}
	return filepath.Join(filepath.Dir(t.program.Path), fmt.Sprintf("%s-%.8x.log", job.Name, digest.Sum(nil))), nil
}

func readReach(path string) (reach, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	found := reach{}
	for line := range strings.FieldsSeq(string(text)) {
		number, err := strconv.Atoi(line)
		if err != nil {
			return nil, fmt.Errorf("%s is damaged, so delete it: %w", path, err)
		}
		found[number] = true
	}
	return found, nil
}

func (t *Trial) reaches(p rewrite.Point) bool {
	return slices.ContainsFunc(t.reached, func(r reach) bool { return r[p.Number] || r[-p.Number] })
}

// ReportReach lists in a file the statements that no scenario reaches, and prints how many there are.
func (t *Trial) ReportReach(w io.Writer) error {
	var unreached []string
	statements := 0
	for _, p := range t.program.Points {
		if p.Kind != rewrite.Statement {
			continue
		}
		if statements++; !t.reaches(p) {
			unreached = append(unreached, fmt.Sprintf("%s:%d %s: %s\n", p.File, p.Line, p.Function, p.Code))
		}
	}
	list := filepath.Join(t.dir, "unreached.txt")
	fmt.Fprintf(w, "%d scenarios reach %d of %d statements. %s lists the others.\n", len(t.jobs), statements-len(unreached), statements, list)
	return os.WriteFile(list, []byte(strings.Join(unreached, "")), 0o600)
}
