package catalog

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/reconform/reconform/fakes/cluster"
	"github.com/reconform/reconform/harness/internal/base/limits"
	"github.com/reconform/reconform/harness/internal/base/proc"
	"github.com/reconform/reconform/harness/internal/engine/runner"
	"github.com/reconform/reconform/harness/internal/kuttl"
	"github.com/reconform/reconform/harness/internal/observe/tap"
	"github.com/reconform/reconform/harness/internal/profile/kcp"
	"github.com/reconform/reconform/harness/internal/sandbox/env"
	"github.com/reconform/reconform/harness/internal/sandbox/objects"
	"github.com/reconform/reconform/harness/internal/sandbox/subject"
)

// Options say which scenarios run, and on which subject.
type Options struct {
	// Profiles and Pattern narrow the choice. Pattern is a regular expression for a scenario's name or ID.
	Profiles []string
	Pattern  string
	// Dir, if set, has the scenarios, in place of Shipped.
	Dir      string
	Shipped  fs.FS
	Subjects Subjects
	// Fakes are what a profile can name for a further cluster.
	Fakes map[string]env.Fake
	// Kcp, if set, is the path of the program that takes the stand-in's place.
	Kcp string
}

// Selection is what the Options come to. It holds files until it is closed.
type Selection struct {
	Subjects  Subjects
	Profiles  Catalog
	Scenarios []*Scenario

	fakes map[string]env.Fake
	kcp   *kcp.Program
	// unpacked holds the shipped scenarios, as kuttl reads only from disk.
	unpacked  string
	workspace *proc.Workspace
}

// Load reads the scenarios, and chooses among them.
func (f Options) Load() (_ *Selection, err error) {
	pattern, err := regexp.Compile(f.Pattern)
	if err != nil {
		return nil, fmt.Errorf("--scenario: %w", err)
	}
	s := &Selection{Subjects: f.Subjects, fakes: f.Fakes}
	if f.Kcp != "" {
		if s.kcp, err = kcp.Find(f.Kcp); err != nil {
			return nil, fmt.Errorf("--kcp %s: %w", f.Kcp, err)
		}
	}
	if s.workspace, err = proc.NewWorkspace(); err != nil {
		return nil, err
	}
	if err := s.choose(f, pattern); err != nil {
		s.Close()
		return nil, errors.New(s.Shorten(err.Error()))
	}
	return s, nil
}

func (s *Selection) choose(f Options, pattern *regexp.Regexp) (err error) {
	if s.unpacked, err = s.workspace.NewDir("scenarios"); err != nil {
		return err
	}
	if err := os.CopyFS(s.unpacked, f.Shipped); err != nil {
		return err
	}
	shipped, err := Load(s.unpacked, nil)
	if err != nil {
		return err
	}
	offered := shipped
	if f.Dir != "" {
		if offered, err = Load(f.Dir, shipped); err != nil {
			return err
		}
	}
	if s.Profiles, err = offered.Select(f.Profiles); err != nil {
		return err
	}
	if f.Dir == "" {
		// Any subject file may name what only another folder of scenarios has.
		if err := s.Subjects.Check(shipped); err != nil && len(s.Subjects) == 1 {
			return err
		}
		if len(f.Profiles) == 0 {
			s.Profiles = slices.DeleteFunc(s.Profiles, func(p *Profile) bool { return s.Subjects.forProfile(p) == nil })
		}
	}
	s.Profiles = slices.DeleteFunc(s.Profiles, func(p *Profile) bool {
		before := len(s.Scenarios)
		for _, c := range p.Scenarios {
			if pattern.MatchString(c.Name) || pattern.MatchString(c.ID()) {
				s.Scenarios = append(s.Scenarios, c)
			}
		}
		return len(s.Scenarios) == before
	})
	if len(s.Scenarios) == 0 {
		return errors.New("no scenario is selected; `reconform list` shows them")
	}
	if s.kcp != nil && !slices.ContainsFunc(s.Profiles, (*Profile).UsesKcp) {
		return errors.New("--kcp: none of the selected scenarios uses kcp")
	}
	return nil
}

// Close removes the files.
func (s *Selection) Close() { _ = s.workspace.Close() } // Only scratch files would stay.

// Shorten gives the shipped scenarios their paths in the repository.
func (s *Selection) Shorten(text string) string {
	if s.unpacked != "" {
		text = strings.ReplaceAll(text, s.unpacked, "scenarios")
	}
	if here, err := os.Getwd(); err == nil && filepath.Dir(here) != here {
		text = strings.ReplaceAll(text, here+string(filepath.Separator), "")
	}
	return text
}

// Job pairs a scenario with its subject. A zero timeout means the subject's own.
func (s *Selection) Job(c *Scenario, timeout time.Duration) runner.Job {
	job := s.pair(c, timeout)
	// To read all the shipped scenarios would delay each run. One of those has to say that it is exclusive.
	if !strings.HasPrefix(c.Dir, s.unpacked) && job.Exclusive == "" && (kuttl.Case{Dir: c.Dir}).HasClock() {
		job.Exclusive = "it has a Clock"
	}
	return s.placeInKcp(c, job)
}

func (s *Selection) pair(c *Scenario, timeout time.Duration) runner.Job {
	chosen := s.Subjects.forProfile(c.Profile)
	if chosen == nil {
		job := c.Job(nil, cmp.Or(timeout, limits.Time.Step))
		// A user's own profile may do without a subject, unless one was asked for.
		if len(s.Subjects) == 1 {
			job.Skip = fmt.Sprintf("the subject %s does not take part in %s", s.Subjects[0].Name, c.Profile.Name)
		}
		return job
	}
	job := c.Job(chosen, cmp.Or(timeout, chosen.Timeout))
	missing := slices.DeleteFunc(slices.Clone(c.Features), func(feature string) bool { return slices.Contains(chosen.Features, feature) })
	if len(missing) > 0 {
		job.Skip = "the subject does not declare the feature " + strings.Join(missing, ", ")
	}
	return job
}

// Jobs returns the Job of each scenario.
func (s *Selection) Jobs(timeout time.Duration) []runner.Job {
	jobs := make([]runner.Job, len(s.Scenarios))
	for i, c := range s.Scenarios {
		jobs[i] = s.Job(c, timeout)
	}
	return jobs
}

// subjectFor serves the Controllers that name their profile.
func (s *Selection) subjectFor(profile string) (*subject.Subject, error) {
	if len(s.Subjects) == 1 {
		return s.Subjects[0], nil
	}
	p := cmp.Or(s.Profiles.Find(profile), &Profile{Lineage: []string{profile}})
	if found := s.Subjects.forProfile(p); found != nil {
		return found, nil
	}
	return nil, fmt.Errorf("no reference controller takes part in the profile %q: set spec.profile, or give --subject", profile)
}

// Environment describes what the jobs need.
func (s *Selection) Environment(jobs []runner.Job) (env.Options, error) {
	o := env.Options{Objects: objects.Config{SubjectFor: s.subjectFor}}
	seen := map[string]bool{}
	once := func(key string) bool { defer func() { seen[key] = true }(); return !seen[key] }
	for _, job := range jobs {
		p := s.Profiles.Find(job.Profile)
		if job.Skip != "" || !once(p.Dir) {
			continue
		}
		o.Install = append(o.Install, p.Install...)
		features, err := cluster.Features(0).With(strings.Join(p.ClusterFeatures, ","))
		if err != nil {
			return o, err
		}
		o.Fakes.Features |= features
		for _, c := range p.Clusters {
			if s.kcp != nil && c.Name == kcp.Cluster {
				continue
			}
			if once("cluster " + c.Name) {
				o.Clusters = append(o.Clusters, env.Cluster{Name: c.Name})
			}
			cluster := &o.Clusters[slices.IndexFunc(o.Clusters, func(e env.Cluster) bool { return e.Name == c.Name })]
			if cluster.Install = append(cluster.Install, c.Install...); c.WorkspacePaths {
				cluster.Workspaces = tap.FakeWorkspaces
			}
			for _, name := range c.Fakes {
				fake, ok := s.fakes[name]
				if !ok {
					return o, fmt.Errorf("profile %s: there is no fake %q", job.Profile, name)
				}
				if once("fake " + c.Name + " " + name) {
					cluster.Fakes = append(cluster.Fakes, fake)
				}
			}
		}
	}
	return o, nil
}
