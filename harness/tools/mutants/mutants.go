// Package mutants measures the scenarios against bugs that nobody planted: small mechanical changes to the reference controllers.
package mutants

import (
	"context"
	"io/fs"
	"maps"
	"os"
	"path"
	"strings"
	"time"

	"github.com/reconform/reconform/fakes/reference"
	"github.com/reconform/reconform/harness/internal/engine/runner"
	"github.com/reconform/reconform/harness/internal/profile/catalog"
	"github.com/reconform/reconform/harness/tools/mutants/rewrite"
)

// Trial is the program with all the mutants, and the scenarios that are to kill them.
type Trial struct {
	program *rewrite.Program
	dir     string
	jobs    []runner.Job
	// scenarios are those of the jobs, by ID.
	scenarios map[string]*catalog.Scenario
	// reached has an entry for each job, once Survey has run.
	reached []reach
}

// Build builds the mutants into dir, from the clone that is the working directory.
func Build(ctx context.Context, controllers []reference.Controller, s *catalog.Selection, timeout time.Duration, dir string) (*Trial, error) {
	files, err := sourceFiles(os.DirFS("."), controllers)
	if err != nil {
		return nil, err
	}
	t := &Trial{dir: dir, scenarios: map[string]*catalog.Scenario{}}
	for _, c := range s.Scenarios {
		job := s.Job(c, timeout)
		if job.Skip == "" && !c.CRDOnly && job.Sandbox.Subject != nil {
			t.jobs, t.scenarios[c.ID()] = append(t.jobs, job), c
		}
	}
	t.program, err = rewrite.Build(ctx, "./harness/tools/mutants/cmd", files, dir)
	return t, err
}

// sourceFiles leaves out tests, generators, the deliberate defects, and each controller's start-up file. A mutant
// of its flags could act in every namespace, and so make the scenarios of other mutants fail.
func sourceFiles(clone fs.FS, controllers []reference.Controller) (files []string, _ error) {
	for _, c := range controllers {
		root := path.Join("fakes", c.Name)
		err := fs.WalkDir(clone, root, func(name string, _ fs.DirEntry, err error) error {
			base := path.Base(name)
			if path.Ext(name) == ".go" && !strings.HasSuffix(base, "_test.go") && !strings.HasPrefix(base, "defects") &&
				base != "main.go" && name != path.Join(root, c.Name+".go") {
				files = append(files, name)
			}
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return files, nil
}

// with returns a job whose subject is the program with the mutants, with one more environment variable.
func (t *Trial) with(job runner.Job, variable, value string) runner.Job {
	file := *job.Sandbox.Subject
	file.Command = append([]string{t.program.Path}, file.Command[1:]...)
	file.Env = map[string]string{variable: value}
	maps.Copy(file.Env, job.Sandbox.Subject.Env)
	job.Sandbox.Subject = &file
	return job
}
