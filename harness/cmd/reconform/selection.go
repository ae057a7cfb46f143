package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/reconform/reconform/harness/internal/catalog"
	"github.com/reconform/reconform/harness/internal/env"
	"github.com/reconform/reconform/harness/internal/proc"
	"github.com/reconform/reconform/harness/internal/runner"
	"github.com/reconform/reconform/harness/internal/subject"
	"github.com/reconform/reconform/scenarios"
)

// selectionFlags say which scenarios run, and on which subject.
type selectionFlags struct {
	profiles         []string
	pattern, dir     string
	subjectName, bin string
}

func (f *selectionFlags) addScenarioFlags(flags *pflag.FlagSet) {
	flags.StringSliceVar(&f.profiles, "profile", nil, "only this profile; may be repeated")
	flags.StringVar(&f.pattern, "scenario", "", "only the scenarios whose name, or profile/name, matches this `regex`")
	flags.StringVar(&f.dir, "scenarios", "", "take the scenarios from this `directory`, in place of the shipped ones")
}

func (f *selectionFlags) addSubjectFlags(flags *pflag.FlagSet) {
	flags.StringVar(&f.subjectName, "subject", referenceName, "the controller under test: a shipped `name`, or a subject file")
	flags.StringVar(&f.bin, "bin", "", "the `path` of the subject's program")
}

// selection is what the flags come to. It holds files until it is closed.
type selection struct {
	subjects  subjects
	profiles  catalog.Catalog
	scenarios []*catalog.Scenario
	// unpacked holds the shipped scenarios, as kuttl reads only from disk.
	unpacked  string
	workspace *proc.Workspace
}

func (f *selectionFlags) load() (_ *selection, err error) {
	pattern, err := regexp.Compile(f.pattern)
	if err != nil {
		return nil, fmt.Errorf("--scenario: %w", err)
	}
	s := &selection{}
	if s.subjects, err = loadSubjects(cmp.Or(f.subjectName, referenceName), f.bin); err != nil {
		return nil, err
	}
	if s.workspace, err = proc.NewWorkspace(); err != nil {
		return nil, err
	}
	if err := s.choose(f, pattern); err != nil {
		s.close()
		return nil, errors.New(s.shorten(err.Error()))
	}
	return s, nil
}

func (s *selection) choose(f *selectionFlags, pattern *regexp.Regexp) (err error) {
	if s.unpacked, err = s.workspace.NewDir("scenarios"); err != nil {
		return err
	}
	if err := os.CopyFS(s.unpacked, scenarios.FS); err != nil {
		return err
	}
	shipped, err := catalog.Load(s.unpacked, nil)
	if err != nil {
		return err
	}
	offered := shipped
	if f.dir != "" {
		if offered, err = catalog.Load(f.dir, shipped); err != nil {
			return err
		}
	}
	if s.profiles, err = offered.Select(f.profiles); err != nil {
		return err
	}
	if f.dir == "" {
		// Any subject file may name what only another folder of scenarios has.
		if err := s.subjects.check(shipped); err != nil && len(s.subjects) == 1 {
			return err
		}
		if len(f.profiles) == 0 {
			s.profiles = slices.DeleteFunc(s.profiles, func(p *catalog.Profile) bool { return s.subjects.forProfile(p) == nil })
		}
	}
	s.profiles = slices.DeleteFunc(s.profiles, func(p *catalog.Profile) bool {
		before := len(s.scenarios)
		for _, c := range p.Scenarios {
			if pattern.MatchString(c.Name) || pattern.MatchString(c.ID()) {
				s.scenarios = append(s.scenarios, c)
			}
		}
		return len(s.scenarios) == before
	})
	if len(s.scenarios) == 0 {
		return errors.New("no scenario is selected; `reconform list` shows them")
	}
	return nil
}

func (s *selection) close() { _ = s.workspace.Close() } // Only scratch files would stay.

// shorten gives the shipped scenarios their paths in the repository.
func (s *selection) shorten(text string) string {
	if s.unpacked != "" {
		text = strings.ReplaceAll(text, s.unpacked, "scenarios")
	}
	if here, err := os.Getwd(); err == nil && filepath.Dir(here) != here {
		text = strings.ReplaceAll(text, here+string(filepath.Separator), "")
	}
	return text
}

// job pairs a scenario with its subject. A zero timeout means the subject's own.
func (s *selection) job(c *catalog.Scenario, timeout time.Duration) runner.Job {
	job := runner.Job{Scenario: c, Subject: s.subjects.forProfile(c.Profile), Timeout: cmp.Or(timeout, subject.DefaultTimeout)}
	if job.Subject == nil {
		// A user's own profile may do without a subject, unless one was asked for.
		if len(s.subjects) == 1 {
			job.Skip = fmt.Sprintf("the subject %s does not take part in %s", s.subjects[0].Name, c.Profile.Name)
		}
		return job
	}
	job.Timeout = cmp.Or(timeout, job.Subject.Timeout)
	missing := slices.DeleteFunc(slices.Clone(c.Features), func(feature string) bool { return slices.Contains(job.Subject.Features, feature) })
	if len(missing) > 0 {
		job.Skip = "the subject does not declare the feature " + strings.Join(missing, ", ")
	}
	return job
}

// subjectFor serves the Controllers that name their profile.
func (s *selection) subjectFor(profile string) (*subject.Subject, error) {
	if len(s.subjects) == 1 {
		return s.subjects[0], nil
	}
	p := cmp.Or(s.profiles.Find(profile), &catalog.Profile{Lineage: []string{profile}})
	if found := s.subjects.forProfile(p); found != nil {
		return found, nil
	}
	return nil, fmt.Errorf("no reference controller takes part in the profile %q: set spec.profile, or give --subject", profile)
}

// environment describes what the jobs need.
func (s *selection) environment(jobs []runner.Job) (env.Options, error) {
	o := env.Options{SubjectFor: s.subjectFor, Progress: os.Stderr}
	seen := map[string]bool{}
	once := func(key string) bool { defer func() { seen[key] = true }(); return !seen[key] }
	for _, job := range jobs {
		if job.Skip != "" || !once(job.Profile.Dir) {
			continue
		}
		o.Install = append(o.Install, job.Profile.Install...)
		for _, c := range job.Profile.Clusters {
			if once("cluster " + c.Name) {
				o.Clusters = append(o.Clusters, env.Cluster{Name: c.Name})
			}
			cluster := &o.Clusters[slices.IndexFunc(o.Clusters, func(e env.Cluster) bool { return e.Name == c.Name })]
			cluster.Install, cluster.WorkspacePaths = append(cluster.Install, c.Install...), cluster.WorkspacePaths || c.WorkspacePaths
			for _, name := range c.Fakes {
				fake, ok := fakes()[name]
				if !ok {
					return o, fmt.Errorf("profile %s: there is no fake %q", job.Profile.Name, name)
				}
				if once("fake " + c.Name + " " + name) {
					cluster.Fakes = append(cluster.Fakes, fake)
				}
			}
		}
	}
	return o, nil
}
